"""Have the kernels that nbgrader starts for students' notebooks kept from the course's secrets."""

import contextlib
import json
import os
import shutil
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from nbclient import NotebookClient

from gradkit.run.kernel import landlock_version
from gradkit.seeds import SEED_VARIABLE
from gradkit.teacher.course.configuration import changed
from gradkit.teacher.kernels import hook, start
from gradkit.teacher.shell.rights import DEVICES, without

TERMINALS = ("/dev/ptmx", "/dev/pts", "/dev/tty")  # a kernel runs shell lines in one
RIGHTS = "rights.json"


@contextlib.contextmanager
def guarded_kernels(private: set[Path]) -> Iterator[None]:
    stock = NotebookClient.create_kernel_manager

    def create(client: NotebookClient) -> Any:
        scratches.close()  # the last kernel has ended
        made = tempfile.TemporaryDirectory(prefix="gradkit-", ignore_cleanup_errors=True)
        scratch = Path(scratches.enter_context(made)).resolve()
        own = Path(client.resources["metadata"]["path"]).resolve()
        manager = stock(client)
        _guard(manager, private, own, scratch)
        return manager

    with contextlib.ExitStack() as scratches, changed(NotebookClient, create_kernel_manager=create):
        yield


def _guard(manager: Any, private: set[Path], own: Path, scratch: Path) -> None:
    hooks = scratch / "hooks"
    hooks.mkdir()
    shutil.copy(hook.__file__, hooks / "sitecustomize.py")
    rules = {"private": [*map(str, private)], "own": [str(own), str(scratch)]}
    (hooks / hook.RULES).write_text(json.dumps(rules), "utf-8")
    env = manager.kernel_spec.env
    searched = env.get("PYTHONPATH", os.environ.get("PYTHONPATH"))
    env["PYTHONPATH"] = os.pathsep.join(filter(None, (str(hooks), searched)))
    env |= {SEED_VARIABLE: "", "TMPDIR": str(scratch)}
    manager.connection_file = str(scratch / "kernel.json")
    if landlock_version():
        env |= dict.fromkeys(("IPYTHONDIR", "MPLCONFIGDIR"), str(scratch))
        writable = [own, scratch, *DEVICES, *TERMINALS]
        rights = [[*map(str, paths)] for paths in (without(Path("/"), private), writable)]
        (hooks / RIGHTS).write_text(json.dumps(rights), "utf-8")
        confining = [sys.executable, "-P", "-m", start.__name__, str(hooks / RIGHTS)]
        command = manager.format_kernel_cmd
        manager.format_kernel_cmd = lambda extra_arguments=None: (
            confining + command(extra_arguments)
        )

"""Which Python runs an assignment's notebooks, and whether gradkit's shell can stand in for it."""

import os
import shutil
import string
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from jupyter_client.kernelspec import KernelSpecManager, NoSuchKernel
from nbgrader.preprocessors import Execute

from gradkit.errors import UnusableInput
from gradkit.run.launcher import CAN_FORK
from gradkit.teacher.notebooks.master import Master

STARTS = (["-m", "ipykernel_launcher"], ["-m", "ipykernel"])
THIS_PYTHON = ("python", "python3", f"python3.{sys.version_info.minor}")


@dataclass(frozen=True)
class KernelPython:
    python: str
    env: dict[str, str]


def kernel_of(masters: Sequence[Master], converter: Any) -> KernelPython | str:
    """Or else the reason why nbgrader itself must run them."""
    execute = Execute(parent=converter)
    named = (one.metadata.get("kernelspec", {}).get("name", "python3") for one in masters)
    first, *others = (_spec(execute.kernel_name or name, converter) for name in named)
    program, *words = [word for word in first.argv if not word.startswith("-X")]
    if not CAN_FORK:
        return "this system cannot copy a running Python"
    if _is_customised(converter, execute):
        return "the course has its own preprocessors, hooks or kernel options"
    if words[:2] not in STARTS or len(words) > 4 or any(s.argv != first.argv for s in others):
        return "they do not all use one plain Python kernel"
    env = {
        key: string.Template(text).safe_substitute(os.environ) for key, text in first.env.items()
    }
    return KernelPython(
        sys.executable if program in THIS_PYTHON else shutil.which(program) or program, env
    )


def _spec(name: str, converter: Any) -> Any:
    try:
        return KernelSpecManager(parent=converter).get_kernel_spec(
            "python3" if name == "python" else name
        )
    except NoSuchKernel as error:
        raise UnusableInput(
            f"The notebooks ask for the kernel {name}, which is not installed here. Install it, or "
            'name another in nbgrader_config.py: c.ExecutePreprocessor.kernel_name = "python3"'
        ) from error


def _is_customised(converter: Any, execute: Any) -> bool:
    lists = ("sanitize_preprocessors", "autograde_preprocessors")
    return any(
        getattr(converter, name) != converter.trait_defaults(name) for name in lists
    ) or bool(
        converter.pre_convert_hook
        or converter.post_convert_hook
        or execute.timeout_func
        or execute.extra_arguments
        or not execute.enabled
    )

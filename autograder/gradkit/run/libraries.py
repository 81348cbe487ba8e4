"""The libraries that a learner's code imports while it is checked."""

import builtins
import contextlib
import functools
import sys
from collections.abc import Callable, Collection, Sequence
from contextlib import AbstractContextManager
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

from gradkit.run import blank, rules
from gradkit.run.originals import Originals

PANDAS_PLOTS = "pandas.plotting._matplotlib"
NOTEBOOK_BARS = {"tqdm.notebook", "tqdm.autonotebook"}


class Libraries:
    """Imports a library for the learner's code, off the clock, and keeps it as it was."""

    def __init__(self, off_the_clock: Callable[[], AbstractContextManager[None]]) -> None:
        self.blank = blank.Blank()
        self.originals = Originals()
        self._off_the_clock = off_the_clock
        self.refuse((), ())
        sys.modules[PANDAS_PLOTS] = self.blank  # type: ignore[assignment]
        sys.meta_path.insert(0, self)

    def refuse(self, banned: Collection[str], private: Collection[str]) -> None:
        """`private` are the modules of the kit's own code."""
        self._banned, self._private = banned, private

    def import_(self, name: str, namespace: Any, local: Any, names: Any, level: int) -> Any:
        if not level and name.partition(".")[0] in blank.LIBRARIES and names != ("*",):
            return self.blank
        if not level and name.partition(".")[0] in self._banned:  # it may be loaded already
            rules.check_import(name.partition(".")[0], self._banned, ())
        with contextlib.nullcontext() if name in sys.modules else self._off_the_clock():
            module = builtins.__import__(name, namespace, local, names, level)
        if name.startswith(("multiprocessing", "concurrent")):
            _use_threads_for_processes()
        self.originals.remember()
        return module

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: Any = None
    ) -> ModuleSpec | None:
        """The import hook for whatever is not one of the learner's files."""
        rules.check_import(name, self._banned, self._private)
        return ModuleSpec(name, self) if name in NOTEBOOK_BARS else None  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        """A notebook's progress bar needs a notebook, so the plain one takes its place."""
        bar, counter = sys.modules["tqdm.std"].tqdm, sys.modules["tqdm.std"].trange
        vars(module).update(tqdm=bar, tqdm_notebook=bar, trange=counter, tnrange=counter)


@functools.cache
def _use_threads_for_processes() -> None:
    """No process can be started here, and a pool of threads gives the same results."""
    import concurrent.futures as futures
    import multiprocessing.pool

    vars(futures)["ProcessPoolExecutor"] = futures.ThreadPoolExecutor
    vars(multiprocessing)["Pool"] = multiprocessing.pool.ThreadPool

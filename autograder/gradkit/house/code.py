"""Call the functions of a folder of exercises, and say which one failed."""

import importlib
import re
import sys
import traceback
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from types import ModuleType

import numpy as np

from gradkit import kit, manifest
from gradkit.errors import UnusableInput
from gradkit.house.promises import PROMISES
from gradkit.load.work import find_folder

Shape = tuple[int, ...]  # -1 stands for any length


class Unwritten(UnusableInput):
    """The function is still a stub, or its file is missing."""


class WrongCode(UnusableInput):
    """The function gave an answer that cannot be right."""

    def __init__(self, name: str, problem: str) -> None:
        file = manifest.TASKS[name].file
        super().__init__(f"{name} in {file} {problem}. Run gradkit check to see why.")


class Code:
    """A folder's functions. Results come back as float arrays, of the shapes asked for."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.is_reference = folder == kit.SOLUTIONS
        self._functions: dict[str, Callable[..., object]] = {}

    def one(self, name: str, shape: Shape, *arguments: object) -> np.ndarray:
        return self._checked(name, [self._call(name, arguments)], [shape], arguments)[0]

    def number(self, name: str, *arguments: object) -> float:
        return float(self.one(name, (), *arguments))

    def many(self, name: str, shapes: Sequence[Shape], *arguments: object) -> list[np.ndarray]:
        results = self._call(name, arguments)
        if isinstance(results, np.ndarray) and results.ndim:
            results = list(results)
        if not isinstance(results, tuple | list) or len(results) != len(shapes):
            raise WrongCode(name, f"does not return {len(shapes)} values")
        return self._checked(name, results, shapes, arguments)

    def _checked(
        self,
        name: str,
        results: Sequence[object],
        shapes: Sequence[Shape],
        arguments: Sequence[object],
    ) -> list[np.ndarray]:
        arrays = [_array(name, *pair) for pair in zip(results, shapes, strict=True)]
        if not self.is_reference and name in PROMISES:
            holds, problem = PROMISES[name]
            if not holds(*arrays, *arguments):
                raise WrongCode(name, problem)
        return arrays

    def _call(self, name: str, arguments: Sequence[object]) -> object:
        if not self.is_reference:  # it may change what it is given
            arguments = [a.copy() if isinstance(a, np.ndarray) else a for a in arguments]
        try:
            with np.errstate(all="ignore"):  # an overflow is reported as divergence
                return self._function(name)(*arguments)
        except (Unwritten, MemoryError):
            raise
        except (Exception, SystemExit) as error:
            raise self._explain(name, error) from error

    def _function(self, name: str) -> Callable[..., object]:
        if name not in self._functions:
            task = manifest.TASKS[name]
            if not (self.folder / task.file).is_file():
                raise self._unwritten(name, f"there is no {task.file}")
            module = importlib.import_module(task.exercise)
            if not hasattr(module, name):
                raise self._unwritten(name, f"{task.file} does not define it")
            self._functions[name] = getattr(module, name)
        return self._functions[name]

    def _explain(self, name: str, error: BaseException) -> UnusableInput:
        frames = traceback.extract_tb(error.__traceback__)
        own = [frame for frame in frames if Path(frame.filename).parent == self.folder]
        name = next((f.name for f in reversed(own) if f.name in manifest.TASKS), name)
        where = f"{Path(own[-1].filename).name}:{own[-1].lineno}" if own else None
        where = where or manifest.TASKS[name].file
        if isinstance(error, NotImplementedError):
            return self._unwritten(name, f"{where} raises NotImplementedError")
        return UnusableInput(
            f"{name} cannot run: {where} raised {type(error).__name__}: {error}. "
            "Run gradkit check to see why."
        )

    def _unwritten(self, name: str, sign: str) -> Unwritten:
        return Unwritten(
            f"This needs {name}, which is not written yet in {self.folder}: {sign}. "
            "Training runs your own code from ex01 to ex09: finish those first, or name another "
            "folder with --using."
        )


def _array(name: str, result: object, shape: Shape) -> np.ndarray:
    if result is None:
        raise WrongCode(name, "returns None")
    try:
        array = np.asarray(result, dtype=float)
    except (TypeError, ValueError) as error:
        raise WrongCode(name, "returns something other than numbers") from error
    if array.shape != shape and not (-1 in shape and (array.ndim == len(shape) or not array.size)):
        raise WrongCode(name, f"returns shape {array.shape}, where {shape} is expected")
    return array


@contextmanager
def using(folder: Path | None = None) -> Iterator[Code]:
    """The folder's code, importable by bare name, with its prints kept off standard output."""
    folder = (folder or (kit.SOLUTIONS if kit.SOLUTIONS.is_dir() else find_folder())).resolve()
    others = _forget_exercises()
    sys.path.insert(0, str(folder))
    try:
        with redirect_stdout(sys.stderr):
            yield Code(folder)
    finally:
        sys.path.remove(str(folder))
        _forget_exercises()
        sys.modules.update(others)


def _forget_exercises() -> dict[str, ModuleType]:
    return {name: sys.modules.pop(name) for name in list(sys.modules) if re.match(r"ex\d\d_", name)}

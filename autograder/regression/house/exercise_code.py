"""Call the functions of a folder of exercises, and say which one failed."""

import ast
import io
import re
import sys
import traceback
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, redirect_stdout
from pathlib import Path
from threading import Lock
from types import ModuleType

import numpy as np

from gradkit.errors import UnusableInput
from gradkit.kit import Kit, Task
from gradkit.load.work import find_folder, read_folder
from gradkit.run.modules import PACKAGE, Modules
from gradkit.run.stand_ins import NotWritten
from regression.house.checking import Checks
from regression.house.location import own_kit

Shape = tuple[int, ...]  # -1 stands for any length


class Unwritten(UnusableInput):
    """The function is still a stub, or its file is missing."""


class WrongCode(UnusableInput):
    """The function gave an answer that cannot be right."""

    def __init__(self, task: Task, problem: str) -> None:
        super().__init__(f"{task.name} in {task.file} {problem}. Run gradkit check to see why.")


class ExerciseCode:
    """A folder's functions. Results come back as float arrays, of the shapes asked for."""

    def __init__(self, kit: Kit, folder: Path, modules: Modules, checks: Checks | None) -> None:
        self.folder = folder
        self.is_reference = folder == kit.solutions.resolve()
        self._tasks = kit.tasks
        self._modules = modules
        self._checks = None if self.is_reference else checks
        self._loading = Lock()
        self._functions: dict[str, Callable[..., object]] = {}

    def one(self, name: str, shape: Shape, *arguments: object) -> np.ndarray:
        return self._checked(name, [self._call(name, arguments)], [shape])[0]

    def number(self, name: str, *arguments: object) -> float:
        return float(self.one(name, (), *arguments))

    def many(self, name: str, shapes: Sequence[Shape], *arguments: object) -> list[np.ndarray]:
        results = self._call(name, arguments)
        if isinstance(results, np.ndarray) and results.ndim:
            results = list(results)
        if not isinstance(results, tuple | list) or len(results) != len(shapes):
            raise WrongCode(self._tasks[name], f"does not return {len(shapes)} values")
        return self._checked(name, results, shapes)

    def _checked(
        self, name: str, results: Sequence[object], shapes: Sequence[Shape]
    ) -> list[np.ndarray]:
        arrays = [_array(self._tasks[name], *pair) for pair in zip(results, shapes, strict=True)]
        if self._checks and (task := self._checks.at_fault(name)):
            raise WrongCode(task, "does not pass its checks")
        return arrays

    def _call(self, name: str, arguments: Sequence[object]) -> object:
        if not self.is_reference:  # it may change what it is given
            arguments = [a.copy() if isinstance(a, np.ndarray) else a for a in arguments]
        try:
            with np.errstate(all="ignore"):  # an overflow is reported as divergence
                return self._function(name)(*arguments)
        except (UnusableInput, MemoryError):
            raise
        except (Exception, SystemExit) as error:
            raise self._explain(name, error) from error

    def _function(self, name: str) -> Callable[..., object]:
        if name not in self._functions:
            with self._loading:
                self._functions[name] = self._load(name)
        return self._functions[name]

    def _load(self, name: str) -> Callable[..., object]:
        if (task := self._tasks.get(name)) is None:
            raise Unwritten(
                f"This needs {name}, from an exercise that this copy of the course does not have. "
                "Ask your teacher for a copy that has it."
            )
        if task.name not in self._modules.of(task).written:
            raise self._undefined(task.name)
        return self._modules.function(task)

    def _undefined(self, name: str) -> UnusableInput:
        file = self._tasks[name].file
        if not self._modules.of(self._tasks[name]).source.folder:
            return self._unwritten(name, f"there is no {file}")
        for fault in self._modules.faults:
            if fault.file.lower() == file and {name, "*"} & {*fault.names}:
                return _cannot_run(name, f"{fault.file}:{fault.line}", fault.kind, fault.text)
        return self._unwritten(name, f"{file} does not define it")

    def _explain(self, name: str, error: BaseException) -> UnusableInput:
        frames = traceback.extract_tb(error.__traceback__)
        own = [frame for frame in frames if frame.filename in self._modules.sources]
        if isinstance(error, NotWritten):
            return self._undefined(error.name)
        name = next((f.name for f in reversed(own) if f.name in self._tasks), name)
        where = f"{Path(own[-1].filename).name}:{own[-1].lineno}" if own else self._tasks[name].file
        if isinstance(error, NotImplementedError):
            return self._unwritten(name, f"{where} raises NotImplementedError")
        return _cannot_run(name, where, type(error).__name__, str(error))

    def _unwritten(self, name: str, sign: str) -> Unwritten:
        return Unwritten(
            f"This needs {name}, which is not written yet in {self.folder}: {sign}. "
            "Training runs your own code from ex01 to ex09: finish those first, or name another "
            "folder with --using."
        )


def _cannot_run(name: str, where: str, kind: str, message: str) -> UnusableInput:
    return UnusableInput(
        f"{name} cannot run: {where} raised {kind}: {message}. Run gradkit check to see why."
    )


def _array(task: Task, result: object, shape: Shape) -> np.ndarray:
    if result is None:
        raise WrongCode(task, "returns None")
    try:
        array = np.asarray(result, dtype=float)
    except (TypeError, ValueError) as error:
        raise WrongCode(task, "returns something other than numbers") from error
    fits_any_length = -1 in shape and (array.ndim == len(shape) or not array.size)
    if array.shape != shape and not fits_any_length:
        raise WrongCode(task, f"returns shape {array.shape}, where {shape} is expected")
    return array


@contextmanager
def using(folder: Path | None = None, is_checked_already: bool = False) -> Iterator[ExerciseCode]:
    """The folder's code, loaded as the checks load it, with no keyboard or standard output."""
    kit = own_kit()
    folder = (folder or (find_folder(kit) if kit.is_learners_copy else kit.solutions)).resolve()
    work = read_folder(folder, kit)
    modules = Modules(work, kit.slots, _does_not_wait)
    others = _forget_exercises(modules)
    keyboard = sys.stdin
    sys.stdin = io.StringIO()
    try:
        with redirect_stdout(sys.stderr), ExitStack() as closing:
            checks = None if is_checked_already else Checks(kit, work, closing)
            yield ExerciseCode(kit, folder, modules, checks)
    finally:
        sys.stdin = keyboard
        sys.meta_path.remove(modules)
        _forget_exercises(modules)
        sys.modules.update(others)


def _does_not_wait(_file: str, statement: ast.stmt) -> bool:
    """False for top-level code that would wait for a person: `while True`, `plt.show()`."""
    if isinstance(statement, ast.FunctionDef | ast.ClassDef):
        return True
    return not re.search(r"\bwhile (True|1):|\.show\(|\bbreakpoint\(", ast.unparse(statement))


def _forget_exercises(modules: Modules) -> dict[str, ModuleType]:
    return {
        name: sys.modules.pop(name)
        for name, module in list(sys.modules.items())
        if re.match(rf"ex\d\d_|{PACKAGE}\b", name)
        or getattr(getattr(module, "__spec__", None), "loader", None) is modules
    }

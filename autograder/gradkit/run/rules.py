"""The from-scratch rule: what learners' code may not import or call."""

import ast
import importlib
import io
import pickle
import re
import sys
from collections.abc import Callable, Sequence
from typing import Any

ALLOWED = {"numpy", "pandas", "dateutil", "pytz", "tzdata", "six", *sys.stdlib_module_names}
THE_ANSWERS = {"gradkit": "the grader", "autograder": "the grader", "solutions": "the solutions"}
DO_THE_WORK = {"sklearn", "scipy", "statsmodels", "torch", "tensorflow", "keras", "jax"}
DO_THE_WORK |= {"autograd", "sympy", "numdifftools"}
SOLVERS = {
    "numpy": ["polyfit"],
    "numpy.linalg": ["solve", "lstsq", "inv", "pinv", "tensorsolve", "tensorinv"],
    "numpy.linalg._linalg": ["solve", "lstsq", "inv", "pinv"],
}
PRYING = re.compile(
    r"__globals__|__closure__|__subclasses__|f_back|f_globals|get_objects|get_refer(?:rers|ents)"
)


class Refused(Exception):
    """Something that the rules do not allow. The message completes "your function …"."""


class RefusedImport(Refused, ModuleNotFoundError):
    pass


class RefusedAccess(Refused, PermissionError):
    pass


class ImportGuard:
    """An import hook for whatever is not one of the learner's files."""

    def __init__(self, before_pandas: Callable[[], None]) -> None:
        self._before_pandas = before_pandas
        sys.meta_path.insert(0, self)

    def find_spec(self, name: str, path: Sequence[str] | None, target: Any = None) -> None:
        if name == "pandas":
            self._before_pandas()
        if path is None:
            _check_import(name)


def _check_import(package: str) -> None:
    if package in ALLOWED or package.startswith("_"):
        return
    if package in THE_ANSWERS:
        text = f"imports {package}, and importing {THE_ANSWERS[package]} is not allowed"
    else:
        text = f"imports {package}, which is not allowed"
        if package not in DO_THE_WORK:
            text = f"imports {package}, which is neither a file in this folder nor allowed"
        text += ": work from scratch, with NumPy, pandas and the standard library"
    raise RefusedImport(text, name=package)


def check_statement(statement: ast.stmt) -> None:
    for node in ast.walk(statement):
        if isinstance(node, ast.Attribute) and PRYING.fullmatch(node.attr):
            raise Refused(f"reaches into the grader with {node.attr}, which is not allowed")


_hidden_modules: dict[str, Any] = {}


def hide_the_grader() -> None:
    """An import is checked only if its module is not loaded already."""
    for name in [name for name in sys.modules if name.partition(".")[0] == "gradkit"]:
        _hidden_modules[name] = sys.modules.pop(name)


class _Unpickler(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        if module in _hidden_modules:
            return getattr(_hidden_modules[module], name)
        return super().find_class(module, name)


def unpickle(request: bytes) -> Any:
    """Read what the grader sent, which may refer to its hidden modules."""
    return (
        _Unpickler(io.BytesIO(request)).load() if b"gradkit" in request else pickle.loads(request)
    )


class Solvers:
    """Guards NumPy's ready-made solvers, under whatever name they are called."""

    def __init__(self) -> None:
        self.allowed = True
        for module_name, names in SOLVERS.items():
            module = importlib.import_module(module_name)
            for name in names:
                setattr(module, name, self._guarded(name, getattr(module, name)))

    def _guarded(self, name: str, solver: Callable[..., Any]) -> Callable[..., Any]:
        def guarded(*args: Any, **kwargs: Any) -> Any:
            if not self.allowed:
                raise Refused(
                    f"calls NumPy's {name}, which is not allowed here: "
                    "this exercise is done from scratch, without a ready-made solver"
                )
            return solver(*args, **kwargs)

        return guarded

"""Nobody sees a plot while code is checked, so the libraries that draw are replaced by a blank.

An answer that draws then gets the same score on every machine, and takes no longer for it.
"""

import dis
import sys
from collections.abc import Iterator
from typing import Any

import numpy as np

LIBRARIES = {"matplotlib", "mpl_toolkits", "seaborn", "plotly", "bokeh", "altair"}
LIBRARIES |= {"IPython", "ipywidgets"}
ARITHMETIC = ("add", "sub", "mul", "truediv", "floordiv", "pow", "or", "and")


class Blank:
    """Takes any call, attribute or index, and does nothing.

    It has no true value to give. Where code asks it for one, `was_read` tells the grader not to
    trust a failure.
    """

    __name__ = "blank"
    was_read = False

    def __getattr__(self, name: str) -> "Blank":
        if name.startswith("_"):
            raise AttributeError(name)
        return self

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        decorates = len(args) == 1 and not kwargs and callable(args[0])
        return args[0] if decorates else self

    def __iter__(self) -> Iterator["Blank"]:
        """As many as `fig, (left, right) = …` takes, and none for a loop."""
        frame = sys._getframe(1)
        operation, count = frame.f_code.co_code[frame.f_lasti : frame.f_lasti + 2]
        if dis.opname[operation] == "UNPACK_SEQUENCE":
            return iter([self] * count)
        return iter([self] * self.__len__())

    def __len__(self) -> int:
        return self._read(0)

    def __bool__(self) -> bool:
        return bool(self._read(1))

    def __index__(self) -> int:
        return self._read(1)

    def __array__(self, dtype: Any = None, copy: Any = None) -> np.ndarray:
        return np.array(self._read(1), dtype or float)

    def __format__(self, style: str) -> str:
        return ""

    def __setattr__(self, name: str, value: object) -> None:
        pass

    def __exit__(self, *exception: object) -> None:
        pass

    def __mro_entries__(self, bases: object) -> tuple[()]:
        return ()

    def _read(self, made_up: int) -> int:
        vars(self)["was_read"] = True
        return made_up

    def _itself(self, *args: Any) -> "Blank":
        return self

    __getitem__ = __setitem__ = __enter__ = __neg__ = __abs__ = _itself
    __lt__ = __le__ = __gt__ = __ge__ = _itself

    def take_was_read(self) -> bool:
        return bool(vars(self).pop("was_read", False))


for _operator in ARITHMETIC:
    setattr(Blank, f"__{_operator}__", Blank._itself)
    setattr(Blank, f"__r{_operator}__", Blank._itself)

"""Swap a learner's prerequisites for right ones, so that a mistake is charged once."""

import contextlib
import functools
import inspect
import sys
from collections.abc import Callable
from typing import Any

import numpy as np

Function = Callable[..., Any]
MAX_USES = 40


class NotWritten(NotImplementedError):
    """A call to an exercise's function that its file does not define."""

    def __init__(self, name: str) -> None:
        super().__init__(f"{name} is not written yet")
        self.name = name


class StandIns:
    def __init__(self) -> None:
        self.active: dict[str, Function] = {}
        # When a list: each stand-in called, the line that called it, and its arguments in brief.
        self.used: list[tuple[str, int, list[float]]] | None = None

    def switch(self, name: str, own: Function | None) -> Function:
        """What the learner's files see as `name`: their function, unless it is stood in for."""

        def switched(*args: Any, **kwargs: Any) -> Any:
            right = self.active.get(name)
            if right is None:
                if own is None:
                    raise NotWritten(name)
                return own(*args, **kwargs)
            if kwargs or len(args) != right.__code__.co_argcount:
                args, kwargs = _by_position(own or right, right, args, kwargs)
            if self.used is not None and len(self.used) < MAX_USES:
                self.used.append((name, sys._getframe(1).f_lineno, [*map(_in_brief, args)]))
            return call_stand_in(name, right, [*map(_plain, args)], kwargs)

        return functools.wraps(own)(switched) if own else switched


def call_stand_in(name: str, right: Function, args: list[Any], kwargs: dict[str, Any]) -> Any:
    """A frame of its own, by which a traceback shows that the error arose in a stand-in."""
    return right(*args, **kwargs)


def _by_position(
    own: Function, right: Function, args: tuple[Any, ...], kwargs: dict[str, Any]
) -> tuple[tuple[Any, ...], dict[str, Any]]:
    """Read a call by the learner's own parameter names, which may differ from ours."""
    for function in (own, right):
        with contextlib.suppress(TypeError, ValueError):
            bound = _signature(function).bind(*args, **kwargs)
            return bound.args[: right.__code__.co_argcount], {}
    return args, kwargs


_signature = functools.cache(inspect.signature)


def _plain(argument: Any) -> Any:
    """A right function may hand on a list, where the formulas take arrays."""
    if isinstance(argument, list):
        with contextlib.suppress(ValueError):
            return np.array(argument)
    return argument


def _in_brief(argument: Any) -> float:
    """A number's value, or an array's length."""
    if isinstance(argument, int | float | np.integer):
        return float(argument)
    return float(len(argument)) if getattr(argument, "ndim", 0) else 0.0

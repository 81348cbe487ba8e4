"""Swap a learner's prerequisites for right ones, so that a mistake is charged once."""

import contextlib
import functools
import inspect
import marshal
import sys
from typing import Any

import numpy as np

from gradkit.load.linked import Linked
from gradkit.run.calls import StandIns
from gradkit.run.performing import Function
from gradkit.values.live import live
from gradkit.values.replay import Replay

MAX_USES = 40


class NotWritten(NotImplementedError):
    """A call to an exercise's function that its file does not define."""

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.name = name


class Waits(BaseException):
    """In a learner's copy, a call that only an unfinished earlier function could answer."""


class Switchboard:
    """Each of the learner's functions sits behind a switch, which can send calls to a stand-in."""

    def __init__(self) -> None:
        self.active: dict[str, Function] = {}
        self.depth = 0  # of calls to stand-ins that are under way
        # When a list: each stand-in called, the line that called it, and its arguments in brief.
        self.used: list[tuple[str, int, list[float]]] | None = None
        self.own: dict[str, Function] = {}

    def connect(self, stand_ins: StandIns) -> None:
        linked = Linked(stand_ins.code, lambda name: marshal.loads(stand_ins.code[name]))
        solved = stand_ins.solved.items()
        self.active = {name: getattr(linked.module(home), name) for name, home in solved}
        self.active |= {name: self.own[name] for name in stand_ins.own if name in self.own}
        self.active |= {name: _replayed(name, one) for name, one in stand_ins.recorded.items()}

    def switch(self, name: str, own: Function | None) -> Function:
        """What the learner's files see as `name`: their function, unless it is stood in for."""

        def switched(*args: Any, **kwargs: Any) -> Any:
            right = self.active.get(name)
            if right is None:
                if own is None:
                    raise NotWritten(name)
                return own(*args, **kwargs)
            if right is not own and (kwargs or len(args) != _count(right)):
                args, kwargs = _by_position(own or right, right, args, kwargs)
            if self.used is not None and not self.depth and len(self.used) < MAX_USES:
                given = _by_position(right, right, args, kwargs)[0] if kwargs else args
                self.used.append((name, sys._getframe(1).f_lineno, [*map(_in_brief, given)]))
            self.depth += 1
            try:
                return call_stand_in(name, right, args, kwargs)
            finally:
                self.depth -= 1

        if own:
            self.own[name] = own
        return functools.wraps(own)(switched) if own else switched


def call_stand_in(name: str, right: Function, args: Any, kwargs: dict[str, Any]) -> Any:
    """A frame of its own, by which a traceback shows that the error arose in a stand-in."""
    try:
        return right(*args, **kwargs)
    except (AttributeError, TypeError):  # a right function may hand on a list for an array
        if not any(isinstance(arg, list) for arg in args):
            raise
    return right(*(np.array(arg) if isinstance(arg, list) else arg for arg in args), **kwargs)


def _replayed(name: str, replay: Replay) -> Function:
    def replayed(*args: Any, **kwargs: Any) -> Any:
        with contextlib.suppress(KeyError):
            return live(replay.find((*args, *sorted(kwargs.items()))), {})
        raise Waits(name)

    return replayed


@functools.cache
def _count(function: Function) -> int | None:
    """How many arguments it takes by position, if there is a limit."""
    code = getattr(function, "__code__", None)
    return code.co_argcount if code and not code.co_flags & inspect.CO_VARARGS else None


def _by_position(
    own: Function, right: Function, args: tuple[Any, ...], kwargs: dict[str, Any]
) -> tuple[tuple[Any, ...], dict[str, Any]]:
    """Read a call by the learner's own parameter names, which may differ from ours."""
    for function in (own, right):
        with contextlib.suppress(TypeError, ValueError):
            bound = _signature(function).bind(*args, **kwargs)
            known = _signature(right).parameters
            keywords = {name: value for name, value in bound.kwargs.items() if name in known}
            return bound.args[: _count(right)], keywords
    return args, kwargs


_signature = functools.cache(inspect.signature)


def _in_brief(argument: Any) -> float:
    """A number's value, or an array's length."""
    if isinstance(argument, int | float | np.integer):
        return float(argument)
    return float(len(argument)) if getattr(argument, "ndim", 0) else 0.0

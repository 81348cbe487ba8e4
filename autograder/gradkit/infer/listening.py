"""Note each use that one docstring's examples make of a function or a class."""

import doctest
import functools
import inspect
import itertools
import random
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from types import FunctionType
from typing import Any

import numpy as np

from gradkit.infer import doctests
from gradkit.infer.capturing import GENERATORS, Capturer
from gradkit.kit import Task
from gradkit.reference.calling import Reference
from gradkit.run.performing import Function
from gradkit.values.codec import MAX_YIELDED
from gradkit.values.kinds import Call, Earlier, Step, Value, Yielded

MOST_CALLS = 12  # from one docstring: an example may call in a loop
MOST_STEPS = 60
METHODS = (FunctionType, staticmethod, classmethod)
SEEDS = {"seed", "random_state", "random_seed", "rng_seed"}
NOT_STEPS = {"__new__", "__getattribute__", "__getattr__", "__setattr__", "__del__", "__hash__"}
NOT_STEPS |= {"__init_subclass__", "__post_init__"}


@dataclass
class _Event:
    step: Step  # `on` and each Earlier count the events of the whole docstring
    history: int  # the event that made the first object which it has to do with


class Listener:
    """Runs one docstring on a copy of the solutions in which the task notes how it is used."""

    def __init__(
        self,
        task: Task,
        docstring: doctest.DocTest,
        inner: bool,
        other_draws: bool,
        change: Function,
    ) -> None:
        self._task, self._docstring, self._change = task, docstring, change
        self._inner, self._other_draws = inner, other_draws
        self._events: list[_Event] = []
        self._objects: dict[int, int] = {}  # by id: the event that made it
        self._alive: list[Value] = []  # so that no id is used twice
        self._depth = 0
        self._capture = Capturer(docstring, self._objects)

    def listen(self) -> tuple[doctests.Ran, list[Call]]:
        task, reference = self._task, Reference(self._task.kit)
        names = reference.names(task.exercise)
        swap = self._watch_class if task.is_class else self._watch_function
        with reference.replacing(lambda _, original: swap(original), [task.name]):
            ran = doctests.run(self._docstring, reference, names)
        return ran, [*self._calls()][:MOST_CALLS]

    def _watch_function(self, function: Function) -> Function:
        @functools.wraps(function)
        def watched(*args: Value, **keywords: Value) -> Value:
            caller = sys._getframe(1).f_code.co_filename
            is_direct = self._inner or not caller.startswith(str(self._task.kit.solutions))
            if self._depth or not is_direct or len(self._events) > MOST_STEPS:
                return function(*args, **keywords)
            args, keywords = by_position(function, args, keywords)
            result = self._noting("new", None, "", function, args, keywords)
            if isinstance(result, FunctionType):
                return self._watch_result(result)
            return self._change(result)

        return watched

    def _watch_result(self, function: Function) -> Function:
        def watched(*args: Value, **keywords: Value) -> Value:
            return self._noting("call", watched, "__call__", function, args, keywords)

        self._remember(watched)
        return watched

    def _watch_class(self, kind: Any) -> Any:
        get, put = kind.__getattribute__, kind.__setattr__
        methods = {n: inspect.getattr_static(kind, n) for n in {*dir(kind)} - NOT_STEPS}
        for name, method in methods.items():
            if isinstance(method, FunctionType) or name == "__init__":
                setattr(kind, name, self._watch_method(kind, name, method))
            elif isinstance(method, staticmethod | classmethod) and "__" not in name:
                setattr(kind, name, staticmethod(self._watch_maker(kind, name)))

        def watched_get(subject: Value, name: str) -> Value:
            if name.startswith("_") or isinstance(methods.get(name), METHODS):
                return get(subject, name)
            return self._noting("get", subject, name, lambda: get(subject, name), (), {})

        def watched_put(subject: Value, name: str, value: Value) -> None:
            self._noting("set", subject, name, functools.partial(put, subject, name), (value,), {})

        kind.__getattribute__, kind.__setattr__ = watched_get, watched_put
        return kind

    def _watch_method(self, kind: type, name: str, method: Function) -> Function:
        def watched(subject: Value, /, *args: Value, **keywords: Value) -> Value:
            bound: Function = functools.partial(method, subject)
            if self._depth or type(subject) is not kind:
                return bound(*args, **keywords)
            args, keywords = by_position(bound, args, keywords)
            if name == "__iter__":  # one step, however many items are taken
                return self._noting("call", subject, name, lambda: _Again(bound()), (), {})
            if name != "__init__":
                return self._noting("call", subject, name, bound, args, keywords)
            self._noting("new", None, "", bound, args, keywords)
            return self._remember(subject)

        return watched

    def _watch_maker(self, kind: type, name: str) -> Function:
        """A static or class method."""
        method = getattr(kind, name)

        def watched(*args: Value, **keywords: Value) -> Value:
            result = self._noting("new", None, name, method, *by_position(method, args, keywords))
            if type(result) is kind and not self._depth:
                self._remember(result)
            return result

        return watched

    def _noting(
        self, action: Any, subject: Value, name: str, run: Function, args: Value, keywords: Value
    ) -> Value:
        is_unknown = action != "new" and id(subject) not in self._objects
        if self._depth or is_unknown:
            with self._inside():
                return run(*args, **keywords)
        args = tuple(_Again(arg) if _is_used_up(arg) else arg for arg in args)
        with self._inside():
            named = {key: self._captured(arg) for key, arg in keywords.items()}
            on = self._objects.get(id(subject), 0)
            step = Step(action, on, name, tuple(map(self._captured, args)), named)
            event = _Event(step, len(self._events) if action == "new" else self._events[on].history)
            self._events.append(event)
            self._join(event)
            if self._other_draws:
                _move_on([*args, *keywords.values()])
                args, keywords = with_seed(run, args, keywords, lambda seed: seed + 7)
            try:
                result = run(*args, **keywords)
            except Exception:
                event.step = replace(step, raises=self._is_shown_to_raise())
                raise
        is_of_its_kind = subject is not None and type(result) is type(subject)
        if is_of_its_kind and id(result) not in self._objects:
            self._remember(result)
        return result

    def _captured(self, arg: Value) -> Value:
        return Yielded(self._capture(arg.items)) if isinstance(arg, _Again) else self._capture(arg)

    def _is_shown_to_raise(self) -> bool:
        return any(
            example.exc_msg or "except" in example.source for example in self._docstring.examples
        )

    def _join(self, event: _Event) -> None:
        """Objects that meet in a call share one history."""
        given = (*event.step.args, *event.step.keywords.values())
        met = [one.step for one in given if type(one) is Earlier]
        histories = {event.history, *(self._events[at].history for at in met)}
        for each in self._events:
            each.history = min(histories) if each.history in histories else each.history

    def _remember(self, made: Value) -> None:
        self._objects[id(made)] = len(self._events) - 1
        self._alive.append(made)

    @contextmanager
    def _inside(self) -> Iterator[None]:
        self._depth += 1
        try:
            yield
        finally:
            self._depth -= 1

    def _calls(self) -> Iterator[Call]:
        for history in dict.fromkeys(event.history for event in self._events):
            places = [at for at, event in enumerate(self._events) if event.history == history]
            first, *rest = (
                _renumbered(self._events[at].step, places) for at in places[:MOST_STEPS]
            )
            if rest or first.raises or first.name or not self._task.is_class:
                call = Call(first.args, 0, first.keywords, tuple(rest), first.raises)
                yield replace(call, method=first.name)


class _Again:
    """An iterator whose items are known."""

    def __init__(self, iterator: Iterator[Value]) -> None:
        self.items = [*itertools.islice(iterator, MAX_YIELDED)]
        self._left = iter(self.items)

    def __iter__(self) -> Iterator[Value]:
        return self

    def __next__(self) -> Value:
        return next(self._left)


def _is_used_up(arg: Value) -> bool:
    return isinstance(arg, Iterator) and not type(arg).__module__.startswith("_solution_")


def _renumbered(step: Step, places: list[int]) -> Step:
    def anew(arg: Value) -> Value:
        return Earlier(places.index(arg.step)) if type(arg) is Earlier else arg

    on = 0 if step.action == "new" else places.index(step.on)
    keywords = {name: anew(arg) for name, arg in step.keywords.items()}
    return replace(step, on=on, args=tuple(map(anew, step.args)), keywords=keywords)


def by_position(
    function: Callable[..., Any], args: tuple[Value, ...], keywords: dict[str, Value]
) -> tuple[tuple[Value, ...], dict[str, Value]]:
    try:
        bound = inspect.signature(function).bind(*args, **keywords)
    except (TypeError, ValueError):
        return args, keywords
    return bound.args, bound.kwargs


def with_seed(
    function: Function, args: tuple[Value, ...], keywords: Mapping[str, Value], anew: Function
) -> tuple[tuple[Value, ...], dict[str, Value]]:
    """The arguments, with `anew(seed)` for a parameter that is a seed, given or not."""
    with suppress(TypeError, ValueError):
        bound = inspect.signature(function).bind(*args, **keywords)
        for name in SEEDS & bound.signature.parameters.keys():
            seed = bound.arguments.get(name, bound.signature.parameters[name].default)
            if seed is None or type(seed) is int:
                bound.arguments[name] = anew(1 if seed is None else seed)
                return bound.args, bound.kwargs
    return args, dict(keywords)


def _move_on(args: list[Value]) -> None:
    for generator in (np.random, random, *(arg for arg in args if type(arg) in GENERATORS)):
        for _ in range(7):
            generator.random()

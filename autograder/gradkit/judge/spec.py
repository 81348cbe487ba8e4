"""What a kit's checks/ files are written with. A function needs none of this to be graded."""

import inspect
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import KW_ONLY, dataclass, field
from typing import Any, Self

import numpy as np

from gradkit.errors import UnusableInput
from gradkit.formulas.choice import Function, Value
from gradkit.judge import draw as styles
from gradkit.judge.draw import TYPICAL, Draw, Style
from gradkit.judge.slopes import wrong_slopes
from gradkit.messages import say
from gradkit.values.handling import REUSED
from gradkit.values.kinds import Call

Args = tuple[Any, ...]


class Wrong(Exception):
    """Raised by a case's `verify`. The sentence completes "your function …".

    Give `mistake` only when the sentence is the cause, and not just a symptom. `look_for` names
    a kind of line that holds the mistake, from those in run/suspects.py.
    """

    def __init__(
        self, sentence: str, mistake: str = "", look_for: str = "", line: int | None = None
    ) -> None:
        super().__init__(sentence)
        self.sentence, self.mistake, self.look_for, self.line = sentence, mistake, look_for, line
        self.call = 0  # which of the case's calls to show


@contextmanager
def in_call(position: int) -> Iterator[None]:
    """Tie a Wrong that is raised here to one of the case's calls."""
    try:
        yield
    except Wrong as wrong:
        wrong.call = position
        raise


@dataclass(frozen=True)
class Case:
    """Calls to judge together.

    Without `verify`, each result must equal the solution's, in the named `parts` or in all.
    With it, `verify` gets one result a call, and raises Wrong or returns a Case that follows up.
    """

    calls: Sequence[Args | Call]
    verify: Callable[..., "Case | None"] | None = None
    parts: tuple[str, ...] = ()
    may_overflow: bool = False


Build = Callable[[Draw], Args | Case]


@dataclass(frozen=True, eq=False)
class Check:
    """A check of no points is a gate: it must pass for any."""

    title: str
    points: float
    styles: tuple[Style, ...] = ()
    build: Build | None = None  # makes one case for each style
    for_any_input: bool = False  # Hypothesis may choose the inputs
    cause: tuple[str, str] | None = None  # a mistake's id and sentence, if only this check fails
    judge: Callable[[Value, Call], None] | None = None  # raises Wrong for a result of any call
    holds: Function | None = None  # the author's property, which `judge` calls


@dataclass(frozen=True)
class Mistake:
    """A known wrong answer: a function, or the solution with a piece of its text replaced."""

    id: str
    sentence: str
    function: Function | None = None
    replace: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Run:
    """One call of the learner's function, for a Spec's `explain`."""

    args: Args
    result: Value
    uses: list[tuple[str, int, list[float]]]  # each earlier function called, its line, its sizes


@dataclass(eq=False)
class Spec:
    """What is asked of one function, besides or instead of its docstring's examples.

    The subject is its name, or a formula of that name which is written as steps with slips.
    """

    subject: str | Function
    inputs: Callable[[Draw], Args] | None = None
    parts: tuple[str, ...] = ()  # the names of what it returns
    _: KW_ONLY
    examples: bool | None = None  # whether inputs come from them; by default, if it has no formula
    exact: bool = True  # the solution's result is the only right one
    fixed_shapes: bool = True  # the solution's shapes are
    view: Callable[..., dict[str, Value]] | None = None  # what to compare instead of the parts
    tolerance: float | None = None
    returns_copy: bool = False
    unchanged_arguments: bool | None = None  # by default, as the manifest says
    read_only: bool = True  # False if it may change an array, and then put it back as it was
    loops: int | None = 0  # how deep the loops of a vectorised answer nest; None for no tip
    varied: Callable[[Draw], Args] | None = None  # many more inputs, for a yes-or-no function
    counts: str = ""  # the parameter that says how many times it repeats a step
    curve: tuple[Args, str] | None = None  # a call, and the part of its result to draw
    explain: Callable[[list[Run], list[Wrong]], list[Wrong]] | None = None
    checks: list[Check] = field(default_factory=list)
    more_calls: list[Call] = field(default_factory=list)
    mistakes: list[Mistake] = field(default_factory=list)

    def __post_init__(self) -> None:
        if not isinstance(self.tolerance, int | float | None) or (self.tolerance or 0) < 0:
            raise ValueError("tolerance must be a number, such as 1e-6")

    @property
    def name(self) -> str:
        return self.subject if isinstance(self.subject, str) else self.subject.__name__

    @property
    def formula(self) -> Function | None:
        return None if isinstance(self.subject, str) else self.subject

    @property
    def uses_examples(self) -> bool:
        return self.formula is None if self.examples is None else self.examples

    def also_try(self, *args: Value, **keywords: Value) -> None:
        """One more call, which is varied like an example but is not shown in the docstring."""
        self.more_calls.append(Call(args, keywords=keywords))

    def must(self, title: str, points: float = 1) -> Callable[[Function], Function]:
        """Add a property: a function of the result and the arguments that must give True."""
        if not isinstance(title, str):
            raise TypeError('must needs a title, as in @spec.must("it is never negative")')

        def add(holds: Function) -> Function:
            def judge(result: Value, call: Call) -> None:
                if not _takes(holds, call):
                    raise UnusableInput(
                        f"{holds.__name__} must take the result, then the arguments of {self.name}."
                    )
                met = np.all(holds(result, *call.args, **call.keywords))
                expect(met, say("symptom.property", title=title))

            self.checks.append(Check(title, points, judge=judge, holds=holds))
            return holds

        return add

    def is_gradient_of(self, function: str, *by: str, points: float = 1) -> None:
        """Its results are the slopes of an earlier function by these parameters, in that order."""

        def judge(result: Value, call: Call) -> None:
            for name in wrong_slopes(Solved.source.get(), self.name, function, by, result, call):
                raise Wrong(say("symptom.slopes", function=function, name=name))

        title = say("check.slopes", function=function)
        self.checks.append(Check(title, points, judge=judge))

    def mistake(
        self, id: str, sentence: str, replace: Mapping[str, str] | None = None
    ) -> Callable[[Function], Function]:
        """Name a mistake: by pieces of the solution to replace, or above a wrong function."""

        def add(wrong: Function) -> Function:
            self.mistakes.append(Mistake(id, sentence, wrong))
            return wrong

        self.mistakes += [Mistake(id, sentence, replace=replace)] if replace else []
        return add

    def check(
        self,
        points: float,
        on: tuple[Style, ...] = TYPICAL,
        for_any_input: bool = False,
        cause: tuple[str, str] | None = None,
    ) -> Callable[[Build], Build]:
        """Add a check. Its docstring is its title, and it returns arguments or a Case."""

        def add(build: Build) -> Build:
            title = build.__doc__ or build.__name__.replace("_", " ")
            self.checks.append(Check(title, points, on, build, for_any_input, cause))
            return build

        return add

    def with_usual_checks(self, extremes: bool = True, harsh: bool = False) -> Self:
        """Compare with the solution on every usual kind of `inputs`.

        `harsh` adds ties, zeros, thousands of rows, wider extremes, and mixes of two draws.
        """
        inputs = self.inputs
        if inputs is None:
            raise ValueError(f"the Spec of {self.name} needs a function that draws its inputs")
        edges = styles.EDGES + styles.ONES + (styles.EXTREMES if extremes else ())
        if harsh:
            edges += (*styles.TIES, *styles.ZEROS, *styles.LONG, styles.CHANGING)
            edges += styles.FAR_OUT if extremes else ()
        self.checks += [
            Check(say("check.small"), 1, styles.SMALL, inputs, for_any_input=True),
            Check(say("check.decimals"), 2, styles.DECIMALS, inputs),
            Check(say("check.integers"), 1, styles.INTEGERS, inputs),
            Check(say("check.edges"), 1, edges, _or_changing(inputs)),
        ]
        for part in self.parts if len(self.parts) > 1 and not self.view else ():
            title = say("check.part", part=part)
            self.checks.append(Check(title, 1, TYPICAL, _one_part(inputs, part)))
        return self

    def example(self, title: str, *calls: Args, points: float = 1) -> None:
        """Add calls that were worked by hand. The hidden checks draw new ones instead."""
        case = Case([tuple(map(inexact, args)) for args in calls])

        def build(draw: Draw) -> Args | Case:
            return self.inputs(draw) if draw.hidden and self.inputs else case

        self.checks.append(Check(title, points, TYPICAL[-1:], build))


class Solved:
    """`solved.NAME(…)` is the right result of one of the kit's functions.

    A learner's copy has the results that were recorded, and else the learner's own function.
    """

    source: ContextVar[Any] = ContextVar("source")  # with `solved` and `parameters`

    def __getattr__(self, name: str) -> Function:
        if name.startswith("_"):
            raise AttributeError(name)

        def function(*args: Value) -> Value:
            return self.source.get().solved(name, args)

        function.__name__ = name
        return function


solved = Solved()


def _takes(holds: Function, call: Call) -> bool:
    try:
        inspect.signature(holds).bind(None, *call.args, **call.keywords)
    except TypeError:
        return False
    return True


def _or_changing(inputs: Callable[[Draw], Args]) -> Build:
    """A cache that overlooks an argument shows when only that one changes."""

    def build(draw: Draw) -> Args | Case:
        if draw.style != styles.CHANGING:
            return inputs(draw)
        old, new = inputs(draw), inputs(draw)
        return Case([Call((*new[:at], *old[at:]), handling=REUSED) for at in range(len(old) + 1)])

    return build


def _one_part(inputs: Callable[[Draw], Args], part: str) -> Build:
    return lambda draw: Case([inputs(draw)], parts=(part,))


def inexact(value: Value) -> Value:
    """Fractions as floats; anything else as it is."""
    if isinstance(value, np.ndarray | list):
        return (
            np.array(value, dtype=float) if np.asarray(value).dtype == object else np.array(value)
        )
    return value if isinstance(value, int) else float(value)


def close(got: Value, expected: Value, tolerance: float = 1e-7) -> bool:
    allowed = tolerance * (np.abs(expected).max(initial=0) + 1)
    return bool((np.abs(np.subtract(got, expected)) <= allowed).all())


def expect(holds: Value, sentence: str, mistake: str = "", look_for: str = "") -> None:
    if not holds:
        raise Wrong(sentence, mistake, look_for)

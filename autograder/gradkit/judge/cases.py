"""The cases of a function's checks as data, and how an answer sheet holds them."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

import numpy as np

from gradkit.judge.draw import Draw, Style
from gradkit.judge.probe import key_of
from gradkit.judge.spec import Case, Check
from gradkit.judge.store import Store
from gradkit.values.kinds import Call

PATIENCE = 10  # a right answer may be slow on thousands of rows


@dataclass(frozen=True)
class Drawn:
    """One case of one check, as data.

    `judged_by` says where the code is, if more is asked than the solution's results: the check's
    `build`, which is given the same `numbers` again; its `judge`; or chance.py.
    """

    check: int
    style: Style
    calls: list[Call]
    parts: tuple[str, ...] = ()
    may_overflow: bool = False
    judged_by: Literal["", "build", "judge", "chance"] = ""
    numbers: list[np.ndarray] = field(default_factory=list)
    keys: Sequence[str] = ()  # of the calls, once they are final
    room: float = 0.0  # the tolerance that rounding needs here, if that is more than usual

    @classmethod
    def by(cls, at: int, check: Check, draw: Draw) -> "Drawn":
        case = built_case(check, draw)
        calls = calls_of(case)
        calls = [replace(c, patience=PATIENCE) for c in calls] if draw.style.harsh else calls
        drawn = cls(at, draw.style, calls, case.parts, case.may_overflow)
        return replace(drawn, judged_by="build", numbers=draw.given) if case.verify else drawn

    def with_keys(self) -> "Drawn":
        return self if self.keys else replace(self, keys=[*map(key_of, self.calls)])


def store_cases(store: Store, cases: Iterable[Drawn]) -> None:
    """A call or a style that several cases share is stored once."""
    rows, styles = [], dict[Style, int]()
    for case in map(Drawn.with_keys, cases):
        for key, call in zip(case.keys, case.calls, strict=True):
            store.setdefault(f"call {key}", replace(call, repeat=0))
        style, repeats = styles.setdefault(case.style, len(styles)), [c.repeat for c in case.calls]
        rows.append((*(vars(case) | {"style": style, "calls": repeats}).values(),))
    store["cases"], store["styles"] = rows, [vars(style) for style in styles]


def stored_cases(store: Store) -> Iterator[Drawn]:
    styles = [Style(**fields) for fields in store["styles"]]
    for row in store["cases"]:
        check, style, repeats, parts, may_overflow, judged_by, numbers, keys, room = row
        pairs = zip(keys, repeats, strict=True)
        once = ((store[f"call {key}"], repeat) for key, repeat in pairs)
        calls = [replace(call, repeat=repeat) if repeat else call for call, repeat in once]
        yield Drawn(
            check, styles[style], calls, parts, may_overflow, judged_by, numbers, keys, room
        )


def built_case(check: Check, draw: Draw) -> Case:
    assert check.build
    built = check.build(draw)
    if not isinstance(built, Case | tuple):
        raise TypeError(f"the check {check.title!r} must return a tuple of arguments, or a Case")
    return built if isinstance(built, Case) else Case([built])


def calls_of(case: Case) -> list[Call]:
    return [call if isinstance(call, Call) else Call(tuple(call)) for call in case.calls]

"""Set the values that a learner's call computes beside those that the solution's does."""

import functools
import itertools
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from enum import Enum

import numpy as np

from gradkit.diagnose.evidence import Evidence
from gradkit.judge.difference import leaves
from gradkit.judge.mistakes import are_equal
from gradkit.judge.probe import Probe
from gradkit.run.calls import Spot
from gradkit.values.form import as_array

STATEMENTS = ("Assign", "AugAssign", "AnnAssign", "Expr", "For", "If", "While", "FunctionDef")
# Counts, positions and 1 over a count match by chance.
PLAIN_NUMBERS = np.unique([*range(13), *(1 / count for count in range(1, 25))])
Values = Sequence[np.ndarray]
Way = tuple[int, str]  # an expression of the solution, and how its values are dealt out


class Match(Enum):
    RIGHT = "the solution computes these numbers too"
    PLAIN = "it holds only inputs, small counts, or no numbers"
    NEW = "the solution never computes these numbers"


class Working:
    """Events are known by their positions in the trace."""

    def __init__(self, evidence: Evidence, probe: Probe) -> None:
        self.probe, trace = probe, evidence.workshop.trace(probe.call)
        self._sites, self.events = trace.sites, trace.events
        self._code = functools.cache(evidence.code)
        self.ours = evidence.standard.answers.working(probe)
        self.theirs: dict[int, list[np.ndarray]] = defaultdict(list)
        for event in self.events:
            self.theirs[event.site] += [] if event.numbers is None else [event.numbers]
        given = [probe.call.args, dict(probe.call.keywords), *(s.args for s in probe.call.then)]
        self._inputs = _sorted(as_array(leaf) for _, leaf in leaves(given))
        self._computed = _sorted(value for values in self.ours.values() for value in values)
        self.match, self.is_known = functools.cache(self._match), functools.cache(self._is_known)

    def spot(self, event: int) -> Spot:
        return self._sites[self.events[event].site][0]

    def code(self, event: int) -> str:
        """Its whole line."""
        return self._code(Spot(self.spot(event).line))

    def kind(self, event: int) -> str:
        return self._sites[self.events[event].site][1]

    @functools.cached_property
    def ends(self) -> list[int]:
        """The events that the outcome comes from: what is returned or kept, or was under way."""
        used = {source for event in self.events for source in event.sources}
        loose = [at for at in range(len(self.events)) if at not in used]
        if self.probe.call.then or self.probe.call.effects:
            return loose
        steps = [at for at in range(len(self.events)) if self.kind(at) in STATEMENTS]
        return [at for at in loose if at > max(steps, default=-1)] or loose[-1:]

    def ends_of(self, parts: Sequence[bool]) -> list[int]:
        """Those of these parts only, where the function returns its parts side by side."""
        inner = [source for end in self.ends for source in self.events[end].sources[:1]]
        sources = self.events[inner[0]].sources if inner and self.kind(inner[0]) == "Tuple" else []
        is_split = len(self.ends) == 1 and len(sources) == len(parts) and any(parts)
        return [*itertools.compress(sources, parts)] if is_split else self.ends

    def behind(self, ends: Iterable[int], past_right: bool = False) -> list[int]:
        """These events and all that they are made from, in order, as far as the right ones."""
        found, waiting = set(), [*ends]
        while waiting:
            if (at := waiting.pop()) not in found:
                found.add(at)
                if past_right or self.match(at) is not Match.RIGHT:
                    waiting += self.events[at].sources
        return sorted(found)

    def _is_known(self, site: int) -> bool:
        """Whether all its values are those of one of the solution's expressions."""
        flat = _flat(self.theirs[site])
        return any(are_equal(flat * 1.0, ours) for ours in self._flat_ours.values())

    def swaps(self, site: int, any_shape: bool) -> Iterator[tuple[Way, list[np.ndarray]]]:
        """Each way to put an expression of the solution in its place.

        A loop may go through the entries of an array, and an inner loop may do so many times.
        """
        shapes = [value.shape for value in self.theirs[site]]
        total = sum(value.size for value in self.theirs[site])
        for ours, values in self.ours.items() if total else ():
            flat = self._flat_ours[ours]
            repeats = flat.size and total % flat.size == 0 and flat.size >= total / len(shapes)
            if flat.size == total or (repeats and flat.size > 1):
                yield (ours, "flat"), _cut(flat, shapes)
                if values[0].ndim == 2:
                    yield (ours, "transposed"), _cut(_flat([value.T for value in values]), shapes)
            if any_shape and [value.shape for value in values] != shapes:
                yield (ours, "whole"), [*values]

    def variables_at(self, site: int) -> dict[str, list[np.ndarray]]:
        """For each evaluation of the site, what each variable held when it was last read."""
        latest, found = dict[str, np.ndarray](), defaultdict(list)
        for at, event in enumerate(self.events):
            if event.site == site:
                for name, numbers in latest.items():
                    found[name].append(numbers)
            elif self.kind(at) == "Name" and event.numbers is not None and event.numbers.size:
                latest[self._code(self.spot(at))] = event.numbers
        return found

    def is_an_input(self, event: int) -> bool:
        return self.kind(event) == "Name" and not self.events[event].sources

    def is_a_loops_variable(self, event: int) -> bool:
        return [*map(self.kind, self.events[event].sources)] == ["For"]

    def is_a_count(self, event: int) -> bool:
        """A whole number, or a name for some of the inputs, for which others may do by chance."""
        numbers = self.events[event].numbers
        is_whole = numbers is not None and numbers.dtype.kind in "iu" and not numbers.ndim
        return is_whole or (self.kind(event) == "Name" and self.match(event) is Match.PLAIN)

    def is_nearly_right(self, event: int) -> bool:
        """It differs from a value of the solution by a plain factor, as a sum does from a mean."""
        m, numbers = self.probe.style.m, self.events[event].numbers
        assert numbers is not None
        factors = [f**power for f in (2, m, 2 * m) if f for power in (1, -1)]
        sizes = np.abs(numbers * 1.0).ravel()
        return any(_among(sizes * f, self._computed).all() for f in factors)

    @functools.cached_property
    def _flat_ours(self) -> dict[int, np.ndarray]:
        return {site: _flat(values) for site, values in self.ours.items()}

    def _match(self, event: int) -> Match:
        numbers = self.events[event].numbers
        if numbers is None or not self.ours or self.kind(event) == "Return":
            return Match.PLAIN
        sizes = np.abs(numbers.astype(float)).ravel()
        telling = sizes[~(_among(sizes, self._inputs) | _among(sizes, PLAIN_NUMBERS))]
        if not telling.size:
            return Match.PLAIN
        return Match.RIGHT if _among(telling, self._computed).all() else Match.NEW


def _flat(values: Values) -> np.ndarray:
    flat: np.ndarray = np.concatenate([*values], axis=None) if len(values) else np.zeros(0)
    return flat


def _cut(flat: np.ndarray, shapes: list[tuple[int, ...]]) -> list[np.ndarray]:
    ends = np.cumsum([np.prod(shape, dtype=int) for shape in shapes])
    pieces = np.split(np.resize(flat, ends[-1]), ends[:-1])
    return [*map(np.reshape, pieces, shapes)]


def _sorted(arrays: Iterable[np.ndarray | None]) -> np.ndarray:
    with suppress(TypeError, ValueError, OverflowError):
        return np.unique(
            np.abs(_flat([np.zeros(1), *(a for a in arrays if a is not None)]).astype(float))
        )
    return np.zeros(1)


def _among(sizes: np.ndarray, known: np.ndarray) -> np.ndarray:
    nearest = known[np.searchsorted(known, sizes * (1 - 1e-9)).clip(max=len(known) - 1)]
    return np.asarray(np.isclose(sizes, nearest, 1e-9, 0, equal_nan=True))

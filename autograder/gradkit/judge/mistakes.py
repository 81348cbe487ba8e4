"""What a function would give with one or two known slips, within what a recording can hold."""

import functools
import itertools
from collections.abc import Iterator, Sequence

import numpy as np

from gradkit.judge.answers import SAME, Arrays, Known, Mistakes
from gradkit.judge.draw import Style
from gradkit.judge.probe import Probe
from gradkit.judge.standard import Standard
from gradkit.judge.suite import visible_suite

MAX_PAIRS = 10_000
FEW_PAIRS = 1000  # so few can be recorded on more calls
FOR_A_YES_OR_NO = 60  # the extra calls on which its pairs are recorded
MAX_FOLLOWED = 16  # steps of a function that repeats one
MAX_REMEMBERED = 200_000
DIFFERENT: Arrays = ()  # in place of a result that is known only not to be the right one


def most_telling(probes: Sequence[Probe]) -> list[Probe]:
    """Small calls first, but not so small that different mistakes give the same result."""
    return sorted(
        probes, key=lambda p: (p.style.harsh, p.style.m < 3 or p.style.zeros, p.call.repeat, p.size)
    )


def slips_of(standard: Standard) -> list[Known]:
    return [known for known in standard.answers.known if known.step is not None]


@functools.lru_cache(maxsize=256)
def more_probes(standard: Standard) -> list[Probe]:
    """Calls beyond the checks', which only help to tell mistakes apart."""
    stored = standard.answers.store["more"]
    return [Probe(standard, call, Style(**style)) for call, style in stored]


@functools.lru_cache(maxsize=256)
def pairs_of(standard: Standard) -> list[Mistakes]:
    """The likeliest pairs of slips."""
    slips = slips_of(standard)
    pairs = [(a, b) for a, b in itertools.combinations(slips, 2) if a.step != b.step]
    pairs.sort(key=lambda pair: pair[0].rarity + pair[1].rarity)
    return [*pairs[:MAX_PAIRS]]


@functools.lru_cache(maxsize=256)
def _ordinary_probes(standard: Standard) -> list[Probe]:
    """A small call and one with many digits, in which no setting is 0."""
    probes = [p for p in visible_suite(standard).gentle.probes if p.is_exact and not p.may_overflow]
    fullest = max((len(probe.call.args) for probe in probes), default=0)

    def leaves_nothing_out(probe: Probe) -> bool:
        settings = [arg for arg in probe.call.args if isinstance(arg, int | float)]
        return all(settings) and len(probe.call.args) == fullest and probe.style.kinds in ("d", "f")

    telling = most_telling([*filter(leaves_nothing_out, probes)] or probes)
    many_digits = [probe for probe in telling if probe.style.kinds == "f"]
    return [*dict.fromkeys([*telling[:1], *many_digits[:1], *telling])][:2]


def probes_for(standard: Standard, pair: Mistakes) -> Iterator[Probe]:
    """The calls on which a pair's result is known. A yes or no says little, and needs many."""
    if standard.settings.yes_or_no:
        yield from (
            *visible_suite(standard).gentle.probes,
            *more_probes(standard)[:FOR_A_YES_OR_NO],
        )
        return
    yield from (ordinary := _ordinary_probes(standard))
    if len(pairs_of(standard)) <= FEW_PAIRS and _one_hides_the_other(pair, ordinary):
        yield from (
            p for p in visible_suite(standard).gentle.probes if p.is_exact and p not in ordinary
        )
        return
    for slip in pair:
        if all(with_mistakes(probe, (slip,)) is probe.right for probe in ordinary):
            yield from origin_probes(standard, slip)


def _one_hides_the_other(pair: Mistakes, probes: list[Probe]) -> bool:
    def results(mistakes: Mistakes) -> list[np.ndarray]:
        return [part for probe in probes for part in with_mistakes(probe, mistakes) or ()]

    both, alone = results(pair), (results((slip,)) for slip in pair)
    return any(len(one) == len(both) and all(map(are_equal, one, both)) for one in alone)


@functools.lru_cache(maxsize=MAX_REMEMBERED)
def with_mistakes(probe: Probe, mistakes: Mistakes) -> Arrays | None:
    """None if the formula raises or the call is harsh. Ask of a pair only on `probes_for` it."""
    if probe.style.harsh and mistakes:
        return None
    found = probe.standard.answers.with_mistakes(probe, mistakes) if mistakes else SAME
    return probe.right if isinstance(found, str) else found


@functools.lru_cache(maxsize=4096)
def origin_probes(standard: Standard, mistake: Known) -> list[Probe]:
    """The two calls on which it is known what the slipped step gives."""
    probes = most_telling([p for p in visible_suite(standard).gentle.probes if not p.may_overflow])
    results = ((probe, with_mistakes(probe, (mistake,))) for probe in probes)
    felt = (probe for probe, found in results if found is not None and found is not probe.right)
    return [*itertools.islice(felt, 2)]


def shorter_runs(probe: Probe) -> list[Probe]:
    """The same call with fewer steps."""
    at = probe.standard.settings.counts
    if at is None or at >= len(probe.call.args):
        return []
    lowest = min(1, *(each.count for each in visible_suite(probe.standard).probes))
    return [
        probe.with_arg(at, count) for count in range(lowest, min(probe.count, MAX_FOLLOWED) + 1)
    ]


def are_equal(one: np.ndarray, other: np.ndarray) -> bool:
    """Whether two values on the way to a result are the same, whatever their shapes."""
    if one.size != other.size:
        return False
    with np.errstate(all="ignore"):
        return bool((abs(one.ravel() - other.ravel()) <= 1e-9 * abs(other).max(initial=0)).all())


def curve_probe(standard: Standard) -> tuple[Probe, int] | None:
    """The call whose result is drawn for a wrong answer, and which of its parts."""
    if not standard.answers.store["curve"]:
        return None
    call, part = standard.answers.store["curve"]
    return Probe(standard, call, Style(3, 2, "d")), standard.parts.index(part)

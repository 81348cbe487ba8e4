"""Read how late work is from the Status in Moodle's worksheet, in any language."""

import functools
import re
from collections.abc import Mapping
from datetime import timedelta

LANGUAGES = (
    "ar bg ca cs cy da de el es et eu fa fi fr gl he hi hr hu id is it ja ko lt lv nb nl pl pt "
    "ro ru sk sl sr sv th tr uk vi zh zh_Hant"
)
SECONDS = {"year": 365 * 86400, "day": 86400, "hour": 3600, "minute": 60, "second": 1}
ENGLISH = {f"{unit}s": seconds for unit, seconds in SECONDS.items()} | {"mins": 60, "secs": 1}
AMOUNT = re.compile(r"(\d+)\s*([^\d\s.,'’]+)")
LATE = re.compile(r"\blate\b", re.I)
YEAR = re.compile(r"\d{4}")


def lateness(status: str) -> tuple[bool, timedelta | None]:
    """Whether it is late, and by how long if that can be read.

    A status is like `Submitted - 2 days 3 hours late - Extension granted until: 1 March 2027`.
    Lateness is its second part, and the only one with numbers that is no date.
    """
    second = status.partition(" - ")[2].partition(" - ")[0]
    amounts = [] if YEAR.search(second) else AMOUNT.findall(second.casefold())
    totals = {_seconds(amounts, ENGLISH)} - {None} if amounts else set()
    if amounts and not totals:
        totals = {_seconds(amounts, names) for names in _languages()} - {None}
    if len(totals) == 1 and (seconds := totals.pop()):
        return True, timedelta(seconds=seconds + 1)  # Moodle rounds down
    return bool(amounts or LATE.search(status)), None


def _seconds(amounts: list[tuple[str, str]], names: Mapping[str, int]) -> int | None:
    """A word may be cut short or, in a script without spaces, run on."""
    total = 0
    for count, word in amounts:
        run_on = [name for name in names if word.startswith(name) and name >= "\u0e00"]
        fitting = [name for name in names if name.startswith(word)] or run_on
        if len(units := {names[name] for name in fitting}) != 1:
            return None
        total += int(count) * units.pop()
    return total


@functools.cache
def _languages() -> list[dict[str, int]]:
    """The seconds in each unit, by its names."""
    return [
        {
            word: seconds
            for unit, seconds in SECONDS.items()
            for _, word in AMOUNT.findall(_examples(unit, language).casefold())
        }
        for language in LANGUAGES.split()
    ]


def _examples(unit: str, language: str) -> str:
    from babel.dates import format_timedelta  # slow to load, and English does not need it
    from babel.units import format_unit

    counts = (1, 2, 5, 11)
    plain = (format_unit(count, f"duration-{unit}", locale=language) for count in counts)
    spans = (timedelta(seconds=count * SECONDS[unit]) for count in counts[:3])
    ahead = (
        format_timedelta(one, threshold=1, add_direction=True, locale=language) for one in spans
    )
    return ", ".join([*plain, *ahead])

"""Lists and plurals, for messages."""

from collections.abc import Iterable


def some(items: Iterable[object], most: int = 5) -> str:
    """Such as "4, 9, 12, 20, 31 and 6 more"."""
    found = list(items)
    more = f" and {len(found) - most:,} more" if len(found) > most else ""
    return ", ".join(map(str, found[:most])) + more


def on_lines(lines: Iterable[int]) -> str:
    found = list(lines)
    return f"{plural('line', len(found))} {some(found)}"


def plural(noun: str, count: int) -> str:
    return f"{noun}s" if count > 1 else noun

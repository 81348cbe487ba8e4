"""Read the names that a person types to choose exercises."""

from collections.abc import Iterable

from gradkit.errors import UnusableInput
from gradkit.kit.model import Kit, Task


def selected(kit: Kit, given: Iterable[str]) -> list[Task]:
    """Names are separated by commas or spaces. A name that itself has a space is kept whole."""
    names: list[str] = []
    for part in ",".join(given).split(","):
        try:
            kit.select([part])
            names.append(part)
        except UnusableInput:
            names += part.split()
    return kit.select(names)

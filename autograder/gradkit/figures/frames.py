"""A figure as data: a frame for each place that its sliders can stand at."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from gradkit.figures.both import Recipe
from gradkit.values.kinds import Call

Twin = tuple[str, Recipe, Recipe, tuple[Any, ...], tuple[Any, ...]]  # kind, x, y, and two scales
Packed = dict[str, list[Any]]


@dataclass(frozen=True)
class Figure:
    name: str
    sliders: list[dict[str, Any]]  # "label", "values" as words, and "start"
    drawn: Packed  # the last slider changes fastest from frame to frame
    calls: dict[str, tuple[str, Call]]  # by key: a function's name, and its call
    twins: list[Twin]  # the marks that are drawn again with the learner's results
    twins_at: list[list[list[int]]]  # their numbers, by frame and panel

    @property
    def functions(self) -> list[str]:
        return [*dict.fromkeys(name for name, _ in self.calls.values())]

    @property
    def start(self) -> int:
        """The frame that it opens on."""
        frame = 0
        for slider in self.sliders:
            frame = frame * len(slider["values"]) + slider["start"]
        return frame


def packed(frames: Iterable[Iterable[str]]) -> Packed:
    """Each different piece once, and each frame as the numbers of its pieces."""
    numbers: dict[str, int] = {}
    listed = [[numbers.setdefault(piece, len(numbers)) for piece in frame] for frame in frames]
    return {"pieces": [*numbers], "frames": listed}

"""What a teacher can say about a download, where its names leave room for doubt."""

from dataclasses import dataclass

from gradkit.kit import Kit

LAYOUTS = ("canvas", "moodle", "blackboard", "brightspace", "plain", "folders", "sections")


@dataclass(frozen=True)
class IntakeOptions:
    kit: Kit  # whose names are not people's
    layout: str | None = None
    encoding: str | None = None  # of names that are not UTF-8
    canvas_ids: frozenset[str] = frozenset()  # of the people on a Canvas sheet

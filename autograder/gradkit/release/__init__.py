"""What is handed out: the learners' copy, a notebook's wheel, and a kit for a teacher to change."""

from gradkit.release.contents import notices
from gradkit.release.copies import write_learners_copy, write_teachers_copy

__all__ = [
    "notices",
    "write_learners_copy",
    "write_teachers_copy",
]

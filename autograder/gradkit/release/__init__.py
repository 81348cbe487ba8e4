"""What is handed out: the learners' copy, a notebook's wheel, and a kit for a teacher to change."""

from gradkit.release.contents import answers_notice, engine_files, kit_files
from gradkit.release.copies import write_learners_copy, write_teachers_copy

__all__ = [
    "answers_notice",
    "engine_files",
    "kit_files",
    "write_learners_copy",
    "write_teachers_copy",
]

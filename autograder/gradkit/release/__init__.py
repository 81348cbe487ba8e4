"""Write a copy of the kit that installs and runs by itself: the learners', or the teacher's."""

from gradkit.release.copies import write_learners_copy, write_teachers_copy

__all__ = ["write_learners_copy", "write_teachers_copy"]

"""Run a course and grade a class. The learners' copy leaves this package out."""

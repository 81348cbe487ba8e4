"""Find each function in whatever a student handed in, and grade it there."""

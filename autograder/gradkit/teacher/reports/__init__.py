"""What a teacher gets after grading: grades.csv, and the pages of the class and its students."""

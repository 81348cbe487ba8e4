"""What a teacher gets after grading: tables and pages."""

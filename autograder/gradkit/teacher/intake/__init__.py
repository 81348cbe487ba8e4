"""Find each student's files in a folder or a zip, and read them safely."""

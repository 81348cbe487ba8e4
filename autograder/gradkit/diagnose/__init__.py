"""Say why a function fails, and where. Only visible checks are ever used or shown."""

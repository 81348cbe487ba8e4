"""Ways to show a result: the terminal and pytest."""

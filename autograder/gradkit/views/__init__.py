"""Ways to show a result: in a terminal, in pytest, as HTML and in a notebook."""

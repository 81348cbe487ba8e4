"""Draw calls that keep what the examples have in common. In doubt, less is varied."""

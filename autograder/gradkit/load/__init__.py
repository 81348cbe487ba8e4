"""Read a learner's files, and recover what can be run from them."""

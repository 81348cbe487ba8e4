"""Run a learner's code in a child process, which gets inputs and returns plain numbers."""

"""The learner's loop: watch, hint, reset and submit."""

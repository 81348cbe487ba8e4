"""Connects pytest to the grader. Generated: there is nothing to edit here."""

from gradkit.views.pytest_plugin import *  # noqa: F403

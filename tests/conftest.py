import logging
import os
import tempfile
from pathlib import Path

import pytest
from click.testing import CliRunner

# The checks' cache: shared by all the tests and the programs that they start, but not the user's.
os.environ["XDG_CACHE_HOME"] = str(Path(tempfile.gettempdir(), "gradkit-tests"))


class Raising(logging.Handler):
    def emit(self, record):
        raise AssertionError(record.getMessage()) from record.exc_info[1]


@pytest.fixture(scope="session", autouse=True)
def no_error_is_swallowed():
    """A diagnosis or a new call that fails only says so in the log, to spare the grade."""
    for log in map(logging.getLogger, ("gradkit.diagnose", "gradkit.infer")):
        log.setLevel(logging.INFO)
        log.addHandler(Raising())


@pytest.fixture(scope="session")
def gradkit():
    from gradkit.cli import gradkit as commands  # once the cache's folder is set

    def run(*words, status=0):
        done = CliRunner().invoke(commands, [*map(str, words)], catch_exceptions=False)
        assert done.exit_code == status, done.output
        return done.output

    return run

import os
import shutil
import sysconfig

import pytest
from click.testing import CliRunner

from gradkit.cli import gradkit as commands


@pytest.fixture(scope="session", autouse=True)
def programs_on_the_path():
    """nbgrader starts `alembic` and `python` by name."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PATH", sysconfig.get_path("scripts"), prepend=os.pathsep)
        patch.delenv("GRADKIT_SEED", raising=False)
        yield


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def gradkit():
    def run(*words, status=0):
        done = CliRunner().invoke(commands, [*map(str, words)], catch_exceptions=False)
        assert done.exit_code == status, done.output
        return done.output

    return run


@pytest.fixture
def page():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()

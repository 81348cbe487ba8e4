import pytest

from browsing import PATIENCE, chromium
from corpus import KIT
from gradkit.kit.stubs import exercise_files
from submissions import write


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def page(browser):
    """A script's error, or a request to another host, fails the test."""
    context, faults = browser.new_context(), []
    context.set_default_timeout(PATIENCE)
    context.on("weberror", lambda error: faults.append(error.error))
    context.on("request", lambda one: faults.extend([one.url] * ("//127.0.0.1:" not in one.url)))
    yield context.new_page()
    context.close()
    assert faults == []


@pytest.fixture
def folder(tmp_path):
    """A learner's blank exercises."""
    write(tmp_path / "exercises", exercise_files(KIT.select()))
    return tmp_path / "exercises"

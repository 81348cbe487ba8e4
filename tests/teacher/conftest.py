import os
import shutil
import sysconfig
from contextlib import chdir

import pytest

from submissions import LOSS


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


@pytest.fixture
def page():
    from browsing import chromium  # here, so that the other tests run without it

    with chromium() as browser:
        yield browser.new_page()


@pytest.fixture(scope="session")
def released(gradkit, tmp_path_factory):
    """`predict` is supplied, and the teacher has made `gradient` worth 10 in the notebook."""
    import nbformat

    from courses import nbgrader  # here, so that the other tests run without it

    root = tmp_path_factory.mktemp("released") / "course"
    gradkit(
        "course",
        "init",
        root,
        "--assignment",
        "week",
        "--only",
        "loss,gradient",
        "--points",
        "loss=5",
    )
    with chdir(root):
        source = nbformat.read("source/week/week.ipynb", 4)
        (cell,) = (cell for cell in source.cells if cell.id == "check_gradient")
        cell.metadata.nbgrader.points = 10
        nbformat.write(source, "source/week/week.ipynb")
        nbgrader("generate_assignment", "week")
    return root


@pytest.fixture
def course(released, tmp_path, monkeypatch):
    from courses import GRADIENT, answered, submit

    monkeypatch.chdir(shutil.copytree(released, tmp_path / "course"))
    submit("student01", answered(loss=LOSS, gradient=GRADIENT))

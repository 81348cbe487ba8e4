"""The exported autograder, run by its own scripts on Gradescope's folder layout."""

import json
import shutil
import subprocess
import sys
import sysconfig
import zipfile
from pathlib import Path

import pytest

from submissions import PREDICT, WRONG_LOSS, notebook, write


@pytest.mark.skipif(sys.platform != "linux", reason="Gradescope runs Linux")
def test_the_autograder_installs_and_grades(gradkit, monkeypatch):
    pytest.importorskip("ensurepip")  # or setup.sh would install it
    monkeypatch.setenv("PYTHONPATH", sysconfig.get_path("purelib"))  # so pip downloads nothing
    gradkit("gradescope", "--only", "ex02", "--points", "predict=10", "--seed", "private")
    root = Path("autograder").resolve()
    with zipfile.ZipFile("autograder.zip") as archive:
        assert not [name for name in archive.namelist() if "solutions/" in name]
        archive.extractall(root / "source")
    shutil.copy(root / "source/run_autograder", root)
    subprocess.run(["bash", root / "source/setup.sh"], check=True)

    def results(work):
        write(root / "submission", {"work (1).ipynb": work})
        subprocess.run(["bash", root / "run_autograder"], check=True)
        return json.loads((root / "results/results.json").read_bytes())

    predict, loss = results(notebook(PREDICT, WRONG_LOSS))["tests"]
    assert (predict["score"], predict["max_score"], predict["status"]) == (10, 10, "passed")
    assert (loss["name"], loss["status"], loss["visibility"]) == ("loss", "failed", "visible")
    assert loss["output"].startswith("work (1).ipynb, cell 2, line 2  loss ")
    spy = f"def loss(X, y, w, b):\n    print(X, open('{root}/source/rubric.json').read())"
    assert "private" not in str(results(notebook(PREDICT, spy)))
    assert "work (1).ipynb cannot be read" in results("{")["output"]

"""`check` in a running notebook judges what the kernel has now."""

import re

import pytest
from jupyter_client.manager import start_new_kernel

from submissions import LOSS, NUMPY, PREDICT, RIGHT, WRONG_LOSS

HALVED = WRONG_LOSS + " * HALF"
SCALED = WRONG_LOSS.replace("return ", "return scale(") + ")"
HALVE = "def scale(v):\n    return v / 2"


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    manager, client = start_new_kernel(cwd=tmp_path_factory.mktemp("notebook"))
    yield client
    client.stop_channels()
    manager.shutdown_kernel(now=True)


@pytest.fixture
def check_after(client):
    """What check("loss") says after these cells, in a kernel with no names and no history."""

    def run(code):
        said = []

        def keep(message):
            content = message["content"]
            said.extend([content.get("text", ""), "\n".join(content.get("traceback", ()))])

        client.execute_interactive(code, output_hook=keep, stop_on_error=False, timeout=60)
        return re.sub(r"\n +", " ", "".join(said))  # without its wrapping

    def check_after(*cells):
        run("get_ipython().reset(new_session=True)")
        for cell in (NUMPY, PREDICT, *cells):
            run(cell)
        return run("from gradkit.views.notebook import check\ncheck('loss')")

    return check_after


PASSES = {
    "a mended syntax error": (LOSS + ")", LOSS),
    "a mended mistake": (WRONG_LOSS, LOSS),
    "a mended helper": (HALVE + ")", "def scale(v):\n    return v", HALVE, SCALED),
    "a mended import": ("import nunpy as np", "HALF = oops", "HALF = 0.5", HALVED),
    "a wrong version that never ran is mended": (LOSS, f"1 / 0\n{WRONG_LOSS}", LOSS),
    "broken scratch work": (LOSS, "print(loss(X, y", "if loss(X, y, w, b):"),
    "a broken prerequisite": (LOSS, PREDICT + ")"),
    "a value made by running a cell twice": ("HALF = 2", "HALF /= 2", "HALF /= 2", HALVED),
    "a value whose change failed": ("HALF = 0.5", HALVED, "1 / 0\nHALF = 3"),
    "a value from a file": ("open('h', 'w').write('.5')", "HALF = float(open('h').read())", HALVED),
    "an object of its own": (
        "class Scale:\n    def __call__(self, v):\n        return v * self.by",
        *("scale = Scale()", "scale.by = 0.5", SCALED),
    ),
    "a lambda": ("scale = lambda v: v", "scale = lambda v: v / 2", SCALED),
    "a decorator": ("import functools", f"@functools.cache\n{HALVE}", SCALED),
    "wrapped afterwards": (
        WRONG_LOSS,
        "def halved(f):\n    return lambda *a: f(*a) / 2",
        "loss = halved(loss)",
    ),
    "an older version put back": (LOSS, "kept = loss", WRONG_LOSS, "loss = kept"),
    "a timed cell": (WRONG_LOSS, f"%%time\n{LOSS}"),
    "names from NumPy": ("from numpy import *", LOSS.replace("np.", "")),
    "a module of its own": (f"%%writefile tools.py\n{HALVE}", "from tools import scale", SCALED),
    "a file that is run": (f"%%writefile mine.py\n{RIGHT}", "%run mine.py"),
    "a plot": ("import matplotlib.pyplot as plt", LOSS.replace("return", "plt.show()\n    return")),
}


@pytest.mark.parametrize("name", PASSES)
def test_a_right_function_passes_whatever_came_before(check_after, name):
    assert check_after(*PASSES[name]) == "loss passed.\n"


FAILS = {
    "a syntax error": (
        (LOSS, LOSS + ")"),
        r"cell In\[\d+\], line 2  loss is in a cell .* syntax error",
    ),
    "below blank lines": ((LOSS, f"\n\n{LOSS})"), "line 4  loss is in a cell"),
    "in the def line": ((LOSS, LOSS.replace("def", "deff")), "line 1  loss is in a cell"),
    "elsewhere in the cell": ((LOSS, f"{LOSS}\nprint('a'"), "line 3  loss is in a cell"),
    "bad indentation": ((LOSS, LOSS.replace("    ", "")), "syntax error"),
    "in a helper": ((HALVE, SCALED, HALVE + ")"), "needs scale, which is in a cell"),
    "never defined": ((LOSS + ")",), "syntax error"),
    "an error above it": ((f"1 / 0\n{LOSS}",), "loss is not defined"),
    "an error above a new version": ((LOSS, f"1 / 0\n{WRONG_LOSS}"), "an older version"),
    "deleted": ((LOSS, "del loss"), "loss is not defined"),
    "reset": ((LOSS, "%reset -f"), "loss is not defined"),
    "only written to a file": ((f"%%writefile other.py\n{RIGHT}",), "loss is not defined"),
    "its name reused": ((LOSS, "loss = 3.0"), "no longer your function"),
    "imported from the grader": (("from gradkit.views.notebook import loss",), "your function"),
    "a later mistake": (
        (LOSS, WRONG_LOSS),
        r"In\[\d+\], line 2  loss divides the squared errors by m,",
    ),
    "a deleted helper": ((HALVE, SCALED, "del scale"), "uses the name scale"),
    "a changed value": (
        ("HALF = 0.5", HALVED, "HALF = 1"),
        "loss divides the squared errors by m,",
    ),
}


@pytest.mark.parametrize("name", FAILS)
def test_what_the_kernel_lacks_does_not_pass(check_after, name):
    cells, said = FAILS[name]
    assert re.search(said, check_after(*cells))


def test_scratch_work_is_not_run_again(check_after):
    """In the grader's process these lines would undo the answer."""
    only_there = "if '__file__' in globals():\n    HALF = 9\n    np.mean = None"
    assert check_after("HALF = 0.5", HALVED, only_there) == "loss passed.\n"


def test_a_notebook_of_the_first_version_gets_its_earlier_function_from_the_grader(check_after):
    supplied = "from gradkit.views.notebook import predict"
    used = "HALF = float(predict(np.array([[1.0]]), np.array([0.25]), 0.25)[0])"
    assert check_after(supplied, used, HALVED) == "loss passed.\n"


def test_a_supplied_function_under_another_name_is_no_answer(check_after):
    supplied = "from gradkit.views.notebook import loss as theirs"
    said = check_after(supplied, "def loss(X, y, w, b):\n    return theirs(X, y, w, b)")
    assert "uses the name theirs" in said

"""What would give an answer away, and what a teacher is told of it."""

import numpy as np
import pytest
from click.testing import CliRunner

from corpus import KIT
from gradkit.author.given import going_out_solved, left_under_the_raise
from gradkit.author.leaks import leaks
from gradkit.cli import gradkit
from gradkit.errors import UnusableInput
from gradkit.kit import open_kit
from gradkit.values.show import value
from small_kits import kit_of

WEEK = '''"""# Sizes

>>> largest([1, 2])
2
"""
import numpy as np

def length(x):
    """
    >>> length(np.array([3.0, -4.0, 12.0]))
    13.0
    """
    ### BEGIN SOLUTION
    total = np.sum(x * x)
    return float(np.sqrt(total))
    ### END SOLUTION

def largest(xs):
    """
    >>> largest([3, 9, -2, 4])
    9
    """
    ### BEGIN SOLUTION
    return max(xs)
    ### END SOLUTION
'''
COUNTER = '''
class Counter:
    """
    >>> Counter().after(2)
    3
    """

    def after(self, n):
        ### BEGIN SOLUTION
        return n + self.step()
        ### END SOLUTION

    def step(self):
        return 1
'''
LAST, END = "    return float(np.sqrt(total))\n", "    ### END SOLUTION\n"
EARLY = WEEK.replace(LAST + END, END + LAST)
COMPUTES = "return abs(result - np.sqrt(x @ x)) < 1e-9"


def with_property(name, body):
    return {
        "solutions/week.py": WEEK,
        "autograder/helping.py": "def near(r, x):\n    return abs(r - (x @ x) ** 0.5) < 1e-9\n",
        "autograder/checks/week.py": "import numpy as np\nfrom helping import near\n"
        f"from gradkit.judge.spec import Spec, solved\ns = Spec({name!r})\n"
        f"@s.must('it holds')\ndef holds(result, x):\n    {body}\n",
    }


def leaks_in(folder, name, body):
    tasks = kit_of(folder, with_property(name, body)).select([name])
    return [*leaks(tuple(tasks), tasks)]


def run(folder, files, *words):
    kit_of(folder / "kit", files)
    return CliRunner().invoke(gradkit, [*map(str, words), "--kit", str(folder / "kit")])


@pytest.mark.parametrize(
    ("name", "body", "place"),
    [
        ("length", COMPUTES, "week.py:7: `np.sqrt(x @ x)`"),
        ("length", "return result > 0 and np.isclose(result, np.linalg.norm(x))", "norm(x)`"),
        ("length", "return near(result, x)", "helping.py:2: `(x @ x) ** 0.5`"),
        ("largest", "return result in x and result == sorted(x)[-1]", "`sorted(x)[-1]`"),
    ],
)
def test_a_property_that_computes_the_answer_is_found(tmp_path, name, body, place):
    (leak,) = leaks_in(tmp_path, name, body)
    assert place in leak
    assert f"solved.{name}(" in leak


@pytest.mark.parametrize(
    ("name", "body"),
    [
        ("length", "return abs(x).max() <= float(result) <= abs(x).sum()"),
        ("length", "return np.isclose(result**2, x @ x)"),
        ("length", "return np.isclose(round(abs(result), 9), solved.length(2 * x) / 2)"),
        ("largest", "return all(one <= result for one in x) and any(n == result for n in x)"),
        ("largest", "return x[x.index(result)] == max([result, x[0]])"),
    ],
)
def test_an_honest_property_is_not(tmp_path, name, body):
    assert leaks_in(tmp_path, name, body) == []


CHECK = """import numpy as np
from gradkit.judge.spec import Case, Spec, expect, solved
s = Spec("length")

@s.check(points=1)
def holds(draw):
    size = draw.between(1, 2)
    x = {x}
    def verify(result):
        expect(np.isclose(result, {right}), "is wrong")
    return Case([(x,)], verify)
"""


@pytest.mark.parametrize(
    ("x", "right", "is_a_leak"),
    [
        ("draw.array(3)", "np.sqrt(x @ x)", True),
        ("draw.array(3)", "solved.length(np.r_[x, 0] * 2) / 2", False),
        ("size * np.array([3.0, 4.0])", "5 * size", False),
        ("size * np.array([3.0, 4.0])", "1.25 * x[1]", False),
    ],
)
def test_a_check_may_know_the_answer_only_for_inputs_of_its_own(tmp_path, x, right, is_a_leak):
    files = {"solutions/week.py": WEEK, "autograder/checks/week.py": CHECK.format(x=x, right=right)}
    tasks = kit_of(tmp_path, files).select(["length"])
    found = [f"week.py:10: `{right}`" in leak for leak in leaks(tuple(tasks), tasks)]
    assert found == [True] * is_a_leak


@pytest.mark.parametrize(
    ("files", "said"),
    [
        (with_property("length", COMPUTES), "computes the answer to length"),
        ({"solutions/week.py": EARLY}, "week.py:16: this line of length is under ### END"),
    ],
)
def test_a_leak_stops_a_release_and_fails_the_proof(tmp_path, files, said):
    released = run(tmp_path, files, "release", tmp_path / "out")
    assert (released.exit_code, said in released.output) == (2, True), released.output
    assert not (tmp_path / "out").exists()
    verified = run(tmp_path, files, "author", "verify", "--only", "length")
    assert (verified.exit_code, said in verified.output) == (1, True), verified.output


@pytest.mark.parametrize("below", ["    return float(total)\n", f"    # Given\n{LAST}"])
def test_a_plain_return_or_a_line_that_is_meant_may_stay_under_the_raise(tmp_path, below):
    tasks = kit_of(tmp_path, {"solutions/week.py": EARLY.replace(LAST, below)}).select()
    assert [*left_under_the_raise(tasks), *going_out_solved(tasks)] == []


def test_what_goes_out_solved_is_listed(tmp_path):
    begin, first = "    ### BEGIN SOLUTION\n", "    total = np.sum(x * x)\n"
    text = WEEK.replace(f"{begin}    return max(xs)\n{END}", "    return max(xs)\n") + COUNTER
    files = {"solutions/week.py": text.replace(begin + first, first + begin)}
    verified = run(tmp_path, files, "author", "verify")
    assert verified.exit_code == 0, verified.output
    assert "! solutions/week.py:8: length goes out with line 13 solved" in verified.output
    assert "largest has examples but no markers" in verified.output
    assert "Counter.step has no markers" in verified.output


@pytest.mark.parametrize("root", [KIT.root, KIT.root / "examples" / "classification"])
def test_our_kits_give_nothing_away(root):
    tasks = open_kit(root).select()
    assert [*left_under_the_raise(tasks), *going_out_solved(tasks)] == []


def test_a_release_warns_of_a_wrong_lesson_and_a_stale_mistake(tmp_path):
    checks = 'from gradkit.judge.spec import Spec\ns = Spec("length")\n'
    files = {
        "solutions/week.py": WEEK.replace("\n2\n", "\n1\n"),
        "autograder/checks/week.py": checks + 's.mistake("no-root", "a", {"math.sqrt": ""})',
    }
    released = run(tmp_path, files, "release", tmp_path / "out")
    assert released.exit_code == 0, released.output
    assert "Warning: solutions/week.py:3: this example shows '1'" in released.output
    assert "Warning: length: no-root replaces text that is no longer" in released.output


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (WEEK.replace(END, "", 1), "week.py:13: this BEGIN has no END"),
        (WEEK.removesuffix(END), "week.py:23: this BEGIN has no END"),
        (WEEK + END, "week.py:26: this END has no BEGIN"),
        (WEEK.replace("END SOLUTION", "END_SOLUTION"), "week.py:16: this marker is misspelt"),
    ],
)
def test_a_stray_marker_is_named_with_its_line(tmp_path, text, said):
    with pytest.raises(UnusableInput, match=said):
        kit_of(tmp_path, {"solutions/week.py": text})


@pytest.mark.parametrize(
    ("manifest", "said"),
    [
        ('[kit]\nbanned_calls = ["numpy.fft"]', 'write banned_libraries = ["numpy.fft"]'),
        ('[week.length]\nhints = "Square."', "It must be a list of texts"),
        ('[week.length]\npoints = "3"', "It must be a number"),
        ('[kit]\nshow_answers = "yes"', "It must be true or false"),
    ],
)
def test_a_slip_in_the_manifest_is_told_what_is_wanted(tmp_path, manifest, said):
    kit_of(tmp_path, {"solutions/week.py": WEEK})
    (tmp_path / "autograder").mkdir(exist_ok=True)
    (tmp_path / "autograder" / "manifest.toml").write_text(manifest)
    assert said in CliRunner().invoke(gradkit, ["author", "verify", "--kit", str(tmp_path)]).output


def test_complex_numbers_are_shown_rounded():
    assert value(np.array([1 / 3 - 2j / 3, 0.5 + 3e-16j])) == "[(0.333333-0.666667j), (0.5+0j)]"

"""Another teacher's worked examples, and ours after a change of convention."""

import shutil
import subprocess
import sys

import pytest
from click.testing import CliRunner

from corpus import KIT
from gradkit.cli import gradkit
from gradkit.files import write_together
from gradkit.handcalc import catalogue
from gradkit.handcalc.personal import grade_sheet, personal_sheet
from gradkit.handcalc.verifying import disagreements
from gradkit.kit import open_kit

SOLUTION = '''
def spread(values):
    """
    >>> spread([1.0, 5.0, 3.0])
    4.0
    >>> spread([2.0, 9.0])
    7.0
    """
    ### BEGIN SOLUTION
    return max(values) - min(values)
    ### END SOLUTION
'''
PAPER = """
import numpy as np
from gradkit.formulas.choice import Slip
from gradkit.handcalc.numbers import listed
from gradkit.handcalc.steps import Calculation, InCode, Part, SheetStep, WorkedExamples

GAP = SheetStep(
    "gap", "the spread", "gap = max − min",
    lambda values: np.max(values) - np.min(values),
    lambda values: [f"max({listed(values)}) − min({listed(values)})"],
    (Slip("largest", lambda values: values.max(), "forgets the smallest"),),
    InCode("spread", lambda values: (values,)),
)
EXAMPLES = WorkedExamples([Calculation(
    "gap", "A spread", ("week 1",), "Three numbers.", {"values": [2, 7.5, 4]},
    lambda dice: {"values": dice.picks(range(1, 30), 3)},
    (Part("by hand", (GAP,)),), lambda gap: "Done.",
)])
"""


@pytest.fixture
def kit_with(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def make(paper=PAPER):
        files = {"solutions/week 1.py": SOLUTION}
        if paper:
            files["autograder/paper.py"] = paper
            files["autograder/manifest.toml"] = '[kit]\nworked_examples = "paper:EXAMPLES"'
        write_together({tmp_path / name: text for name, text in files.items()})
        return open_kit(tmp_path)

    return make


def handcalc(*words, status=0, typed=None):
    result = CliRunner().invoke(gradkit, ["handcalc", *words], typed, catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result.output


def test_any_kit_can_have_its_own(kit_with):
    kit = kit_with()
    assert handcalc("show") == "gap  A spread, for week 1\n"
    assert "max(2, 7.5, 4) − min(2, 7.5, 4) = 5.5" in handcalc("show", "gap")
    assert "forgets the smallest" in handcalc("ask", "gap", typed="7.5\n5.5\n")
    assert "agrees with every quantity" in handcalc("compare", "gap", "solutions")
    assert "Sheets written" in handcalc("handout", "ada", "--seed", "s", "--out", "out")
    assert disagreements(kit) == []


@pytest.mark.parametrize(
    "words",
    [
        "show",
        "show gap",
        "check",
        "ask gap",
        "compare gap",
        "sheet gap",
        "handout a --seed s --out o",
    ],
)
def test_a_kit_with_none_says_so(kit_with, words):
    assert disagreements(kit_with(None)) == []
    assert "has no calculations to work on paper" in handcalc(*words.split(), status=2)


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("np.max(values) -", "max(values) -", "paper.py:9: the step gap cannot be recorded"),
        ("lambda values: np.max", "lambda valus: np.max", "takes valus, which is not given"),
        ("WorkedExamples([", "list([", "must be a WorkedExamples"),
        ('"gap", "A spread"', '"The gap", "A spread"', "one word in small letters"),
    ],
)
def test_an_authors_error_is_named(kit_with, old, new, words):
    kit = kit_with(PAPER.replace(old, new))
    assert words in handcalc("show", "gap", status=2)
    assert words in disagreements(kit)[0]


def test_a_slip_that_cannot_be_recorded_is_listed(kit_with):
    kit = kit_with(PAPER.replace("values.max()", "sorted(values)[-1]"))
    assert "the step gap cannot be recorded" in disagreements(kit)[0]


def test_a_sheet_is_made_although_no_draw_is_easy(kit_with):
    kit = kit_with(PAPER.replace('"Done.",', '"Done.", lambda line: False,'))
    text = personal_sheet(kit, "gap", "ada", "seed")
    given = catalogue.numbers_for(catalogue.named(kit, "gap"), "ada", "seed")["values"]
    filled = text.replace("\ngap =", f"\ngap = {max(given) - min(given)}")
    assert text != personal_sheet(kit, "gap", "bo", "seed")
    assert grade_sheet(kit, "gap", filled, "ada", "seed").share == 1


def test_our_examples_agree_with_our_solutions():
    assert disagreements(KIT) == []


def test_a_changed_convention_is_listed(tmp_path):
    shutil.copytree(KIT.solutions, tmp_path / "solutions")
    shutil.copytree(KIT.code, tmp_path / "autograder", ignore=shutil.ignore_patterns("gradkit"))

    def change(file, old, new):
        text = (tmp_path / file).read_text("utf-8")
        assert old in text
        (tmp_path / file).write_text(text.replace(old, new, 1), "utf-8")

    def shown_and_listed():
        script = (
            "import gradkit.handcalc.verifying as r, gradkit.handcalc.markdown as p;"
            "import gradkit.kit as k;"
            "kit = k.find_kit(); print(p.folder_files(kit.select())['plain.md'], '@@');"
            "print(*r.disagreements(kit), sep='\\n')"
        )
        words = [sys.executable, "-X", "utf8", "-c", script]
        return subprocess.check_output(words, cwd=tmp_path, encoding="utf-8").split("@@")

    change("solutions/ex02_loss.py", "/ (2 * len(y))", "/ len(y)")
    page, listed = shown_and_listed()
    assert "/ 6 = 6.25" in page
    assert "plain.md, [t = 0] the loss: by hand it is 6.25, but from loss in solutions/" in listed
    assert "the working" not in listed

    change("autograder/regression/formulas/loss.py", "s / (2 * m),", "s / m,")
    change("autograder/regression/formulas/loss.py", '"divides-by-m",', '"divides-by-2m",')
    page, listed = shown_and_listed()
    assert "/ 6 = 12.5" in page
    assert "comes to 6.25, but the step gives 12.5" in listed
    assert "iteration_steps.py:" in listed
    assert "names the mistake divides-by-m" in listed
    assert "from loss in" not in listed
    assert "from line_loss in" in listed

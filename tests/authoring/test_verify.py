"""What `gradkit author verify` tells a teacher."""

import shutil

import pytest
from click.testing import CliRunner

from corpus import KIT, SOLVED
from gradkit.author.proof import prove
from gradkit.cli import gradkit
from gradkit.engine import Grader
from gradkit.kit import open_kit
from gradkit.load.work import Source, read_folder
from gradkit.release import write_teachers_copy
from small_kits import OLD_STYLE, kit_of

EXAMPLE = KIT.root / "examples" / "classification"
SOLUTIONS = '''
def penalty(w):
    """
    >>> penalty([1.5, -2.0, 0.5])
    6.5
    """
    ### BEGIN SOLUTION
    if not w:
        return 0.0
    return sum(x * x for x in w)
    ### END SOLUTION


def slopes(w):
    """
    >>> slopes([1.5, -2.0, 0.5])
    [3.0, -4.0, 1.0]
    """
    ### BEGIN SOLUTION
    return [2 * x for x in w]
    ### END SOLUTION
'''
CHECKS = "autograder/checks/week.py"


def files_with(checks="", **others):
    text = f"from gradkit.judge.spec import Spec\n{checks}\n"
    return {"solutions/week.py": SOLUTIONS, CHECKS: text, **others}


def verify(folder, files, status):
    kit_of(folder, files)
    words = ["author", "verify", "--kit", str(folder)]
    result = CliRunner().invoke(gradkit, words, catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result.output


def problems(tasks):
    return [found.text for found in prove(tasks, with_survivors=False) if not found.holds]


@pytest.mark.parametrize("exercise", KIT.exercises)
def test_each_stub_fails_each_solution_passes_and_each_slip_is_named(exercise):
    assert problems(KIT.exercises[exercise].tasks) == []


def test_the_example_kit_is_sound_and_its_checks_are_short():
    assert problems(open_kit(EXAMPLE).select()) == []
    lengths = {
        path.name: path.stat().st_size / (EXAMPLE / "solutions" / path.name).stat().st_size
        for path in EXAMPLE.glob("autograder/checks/*.py")
    }
    assert 0 < max(lengths.values()) < 1


def test_it_says_what_it_inferred_and_what_would_go_uncaught(tmp_path):
    said = verify(tmp_path, files_with(), 0)
    assert "w: length 3 to 6; numbers from -2 to 1.5" in said
    assert "It is also checked with: longer input, zeros." in said
    assert "No example reaches line 9, so that is not checked." in said
    assert "line 9: return 1" in said


def test_one_more_call_closes_the_gap(tmp_path):
    said = verify(tmp_path, files_with('p = Spec("penalty")\np.also_try([])'), 0)
    assert "line 9" not in said


@pytest.mark.parametrize(
    ("checks", "words"),
    [
        ('Spec("penalty").also_try([])', "week.py:2: keep this Spec in a variable"),
        ('s = Spec("penalty")\ns = Spec("slopes")', "week.py:2: keep this Spec in a variable"),
        ('s = Spec("penalti")', "a Spec for penalti"),
        ('s = Spec("penalty", tolerance="1e-3")', "tolerance must be a number"),
        ('s = Spec("penalty", exact=False)', "Add one with must"),
        ('s = Spec("penalty")\ns.must(lambda result, w: True)', "must needs a title"),
        ('s = Spec("penalty")\ns.must("a")(lambda result: True)', "must take the result, then"),
        ('s = Spec("penalty")\ns.must("small")(lambda r, w: r < 0)', "fails the check 'small'"),
        ('s = Spec("slopes")\ns.is_gradient_of("penalty", "W")', "no parameter called W"),
        ('s = Spec("slopes")\ns.mistake("a", "b", {"3 *": "4 *"})', "no longer in the solution"),
        ('s = Spec("slopes")\ns.mistake("a", "b", {"2 * x": "x + x"})', "a passes every"),
    ],
)
def test_a_slip_in_a_checks_file_is_named(tmp_path, checks, words):
    assert words in verify(tmp_path, files_with(checks), 1)


@pytest.mark.parametrize(
    ("name", "text", "words"),
    [
        ("autograder/checks/weak.py", "", "Did you mean week.py?"),
        ("autograder/manifest.toml", '[kit]\nbanned_calls = ["np.median"]', "numpy.median"),
        ("autograder/manifest.toml", "[week.penalty]\npoint = 2", "Did you mean points?"),
        ("solutions/again.py", SOLUTIONS, "both ask for penalty"),
    ],
)
def test_a_slip_in_the_kit_is_named(tmp_path, name, text, words):
    kit_of(tmp_path, files_with())
    (tmp_path / name).write_text(text)
    result = CliRunner().invoke(gradkit, ["author", "verify", "--kit", str(tmp_path)])
    assert (result.exit_code, words in result.output) == (2, True), result.output


def test_a_wrong_gradient_in_the_solution_is_found(tmp_path):
    files = files_with('s = Spec("slopes")\ns.is_gradient_of("penalty")')
    verify(tmp_path / "right", files, 0)
    files["solutions/week.py"] = SOLUTIONS.replace("x * x", "x * x / 2").replace("6.5", "3.25")
    assert "finite differences" in verify(tmp_path / "wrong", files, 1)


def test_with_many_right_answers_only_the_properties_earn_points(tmp_path):
    rule = 's.must("it points uphill")(lambda r, w: sum(a * b for a, b in zip(r, w)) > 0)'
    kit = kit_of(tmp_path, files_with(f's = Spec("slopes", exact=False)\n{rule}'))
    with Grader("a seed", kit.select(["slopes"])) as grader:
        texts = [f"def slopes(w):\n    return [{k} * x for x in w]" for k in (5, -5)]
        scores = [grader.grade({"week": Source("week.py", text)}).score for text in texts]
    assert scores == [10, 0]


def test_a_slip_that_is_right_or_is_another_fails_the_proof(tmp_path):
    more = '    Slip("twin", lambda miss: miss, "a"),\n    Slip("harmless", abs, "b"),\n)\nAVERAGE'
    checks = OLD_STYLE["autograder/checks/mae.py"].replace(")\nAVERAGE", more)
    assert problems(
        kit_of(tmp_path, OLD_STYLE | {"autograder/checks/mae.py": checks}).select()
    ) == [
        "mean_absolute_error: twin is taken for signs-cancel: no input tells the two apart",
        "mean_absolute_error: harmless passes every visible check: add one whose inputs show it",
    ]


def test_grades_follow_a_changed_convention_and_what_disagrees_is_listed(tmp_path):
    write_teachers_copy(KIT, tmp_path / "kit")
    path = tmp_path / "kit" / "solutions" / "ex02_loss.py"
    path.write_text(path.read_text("utf-8").replace("(2 * len(y))", "len(y)"), "utf-8")
    kit = open_kit(tmp_path / "kit")
    shutil.copytree(kit.solutions, tmp_path / "new")
    with Grader("a seed", kit.select(["loss"])) as grader:
        assert grader.grade(read_folder(tmp_path / "new", kit)).passed
        assert not grader.grade(SOLVED).passed
    listed = "\n".join(problems(kit.select(["ex02", "ex03"])))
    assert "loss: its formula in autograder/regression/formulas/loss.py no longer agrees" in listed
    assert "solutions/ex02_loss.py:" in listed
    assert "gradient: the solution is at odds with its checks" in listed


@pytest.mark.parametrize(
    ("files", "said"),
    [
        ({"reading/a.md": "# A\n\n```pycon\n>>> 1 + 1\n3\n```\n"}, "reading/a.md:4: this example"),
        ({"reading/a.md": "![A.](figure:b)"}, "autograder/figures/a.py has no @figure"),
        (
            {"reading/a.md": "![A.](figure:b)", "autograder/figures/a.py": "\nb = 1 / 0"},
            "a.py:2 raises ZeroDivisionError",
        ),
    ],
)
def test_a_page_that_would_not_work_is_named(tmp_path, files, said):
    kit = kit_of(tmp_path, {"solutions/week.py": SOLUTIONS, **files})
    (failed,) = [one.text for one in prove(kit.select(), with_survivors=False) if not one.holds]
    assert said in failed

"""Pairs who share what almost nobody else does, among model-written answers."""

import random
import re

import pytest

from corpus import ANSWERS, KIT
from gradkit.kit.stubs import stub_files
from gradkit.result import FunctionResult, Result
from gradkit.teacher.intake.readers import moodle
from gradkit.teacher.intake.submission import Submission
from gradkit.teacher.likeness.pairs import SOLUTION, Likeness
from gradkit.teacher.likeness.patterns import read_code
from gradkit.teacher.record import Record
from gradkit.teacher.reports.similar_work import Material, SimilarWork
from submissions import GRADIENT, LOSS, PREDICT

MATERIAL = Material.of(KIT.select(["ex02", "gradient"]), ())
USUAL = {"predict": PREDICT, "loss": LOSS, "gradient": GRADIENT}
ODD = """def gradient(X, y, w, b):
    slopes = [0.0] * X.shape[1]
    shift = 0.0
    for row, wanted in zip(X.tolist(), y):
        miss = sum(a * c for a, c in zip(row, w)) + b - wanted
        slopes = [old + miss * a / len(y) for old, a in zip(slopes, row)]
        shift -= -miss / len(y)
    return np.array(slopes), shift"""


def pairs(size=20, mistakes=(), **special):
    """Half of the class has the usual answers, and the others have one each of their own."""
    likeness = Likeness(MATERIAL.solution, MATERIAL.handed_out)
    own = {name: [one.code for one in ANSWERS.values() if one.name == name] for name in USUAL}
    for at in range(size):
        varied = {name: re.sub(" *# BUG", "", own[name][at % len(own[name])]) for name in USUAL}
        likeness.add(f"s{at}", varied if at % 2 and at < 20 else USUAL)
    for student, code in special.items():
        likeness.add(student, USUAL | code, mistakes)
    return {pair.students: pair for pair in likeness.pairs()}


def renamed(code, **names):
    return re.sub(r"\w+", lambda word: names.get(word[0], word[0]), code)


@pytest.mark.parametrize("size", [2, 6, 20, 300])
def test_usual_answers_are_not_listed(size):
    assert not pairs(size)


@pytest.mark.parametrize("size", [4, 20, 300])
def test_a_disguised_copy_of_unusual_code(size):
    copy = renamed(ODD, slopes="dw", shift="db", miss="e", row="x", X="A").replace(" = ", "=")
    copy = copy.replace("    db=0.0\n", "    db=(0.0)  # mine\n    unused=1\n")
    (pair,) = pairs(size, a={"gradient": ODD}, b={"gradient": copy}).values()
    assert (pair.students, pair.functions) == (("a", "b"), ["gradient"])


def test_a_ring_of_four():
    found = pairs(**{student: {"gradient": ODD} for student in "abcd"})
    assert {student for pair in found for student in pair} == {*"abcd"}


@pytest.mark.parametrize(
    ("names", "count"),
    [
        (("Team A-Ann Lee", "Team A-Bob Roe", "Team {}-Min Kim"), 0),
        (("Team-A-Ann Lee", "Team-B-Bob Roe", "Team {}-Min Kim"), 1),
        (("Jean-Luc Roe", "Jean-Paul Lee", "Min Kim {}"), 1),
    ],
)
def test_the_members_of_a_group_are_no_pair(names, count):
    works = {names[2].format(at): USUAL for at in range(20)}
    works |= dict.fromkeys(names[:2], USUAL | {"gradient": ODD})
    groups = moodle.groups([Submission(name, name, platform="moodle") for name in works])
    similar = SimilarWork(MATERIAL)
    for student, code in works.items():
        results = {name: FunctionResult("passed", 1, 1, "w.py") for name in code}
        similar.add(Record(student, "", Result(results), code=code), groups.get(student, ""))
    assert len(similar.pairs()) == count


def test_a_third_student_with_the_same_function_is_named():
    similar = SimilarWork(MATERIAL)
    works = {f"s{at}": USUAL for at in range(20)} | {
        one: USUAL | {"gradient": ODD} for one in "abc"
    }
    for student, code in works.items():
        results = {name: FunctionResult("passed", 1, 1, "w.py") for name in code}
        similar.add(Record(student, "", Result(results), code=code))
    first = similar.pairs()[0]
    assert sorted([*first.pair.students, *first.also_in["gradient"]]) == ["a", "b", "c"]


def test_code_that_most_of_the_class_has_is_not_called_unusual():
    own = {"gradient": ODD, "loss": "# purple walrus says to halve it first\n" + LOSS}
    found = pairs(2, a=own, b=own, **{student: {"gradient": ODD} for student in "cdef"})
    assert found["a", "b"].comments and not found["a", "b"].functions


def test_a_comment_of_their_own_counts_and_one_from_the_lesson_does_not():
    own = {"loss": LOSS + "  # no idea why this works but it does, ask on friday"}
    assert pairs(a=own, b=own)["a", "b"].comments[0].startswith(" no idea why")
    line = max(stub_files(KIT)["ex02_loss"].split("\n")[:20], key=len)
    lesson = {"loss": f"{LOSS}  # {line}"}
    assert not pairs(a=lesson, b=lesson)


def test_odd_names_count_and_everyday_ones_do_not():
    def work(first, second):
        code = LOSS.replace("return", f"{first} =") + f"\n    return {first}"
        return {"loss": code, "gradient": renamed(GRADIENT, r=second)}

    odd = work("banana_split", "zqx_wobble")
    assert {*pairs(6, a=odd, b=odd)["a", "b"].names} == {"banana_split", "zqx_wobble"}
    assert not pairs(6, a=work("result", "r"), b=work("result", "r"))


def test_a_rare_mistake_adds_to_the_evidence():
    both = {"a": {"gradient": ODD}, "b": {"gradient": ODD}}
    pair = pairs(mistakes=[("gradient", "is upside down")], **both)["a", "b"]
    assert pair.mistakes == [("gradient", "is upside down")]
    assert pair.bits > pairs(**both)["a", "b"].bits


def test_the_solution_under_other_names():
    copy = {name: renamed(code, errors="diff") for name, code in MATERIAL.solution.items()}
    assert [*pairs(a=copy)] == [("a", SOLUTION)]


def test_layout_and_annotations_leave_the_statements_as_they_are():
    plain = "def f(a, b):\n    if a > 0:\n        return g([a], key='x')\n    return b"
    other = 'def f(p: dict[str, int],\n q=-1) -> int:\n """Hi."""\n if(p>0): return g(\n[p,],'
    assert read_code(plain).patterns == read_code(other + 'key="x")\n return q; pass').patterns
    assert read_code(plain).patterns != read_code(plain.replace("return b", "return a")).patterns


def test_any_text_can_be_read():
    rng, pieces = random.Random(0), [*"()[]{}:;,#'\"\\\n =\0é名", '"""', "def ", "for ", "lambda"]
    for _ in range(500):
        text = "".join(rng.choices(pieces, k=40))
        code = read_code(text)
        assert all(0 < lines.start < lines.stop <= text.count("\n") + 2 for lines in code.lines)

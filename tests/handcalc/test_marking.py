import random
from fractions import Fraction as F

import pytest

from corpus import KIT
from gradkit.errors import UnusableInput
from gradkit.handcalc import catalogue, causes
from gradkit.handcalc.marking import mark_sheet
from gradkit.handcalc.numbers import flat, shaped
from gradkit.handcalc.personal import personal_sheet
from gradkit.handcalc.report import faulty, report
from gradkit.handcalc.sheet import Sheet, blank
from gradkit.handcalc.steps import solve

CALCULATIONS = {name: catalogue.named(KIT, name) for name in catalogue.names(KIT)}

SHEETS = {name: blank(each, each.example) for name, each in CALCULATIONS.items()}


def marked(text):
    sheet = Sheet(text, KIT)
    return mark_sheet(sheet, sheet.given())


def said(text):
    return "\n".join(report(Sheet(text, KIT), marked(text)))


def at(part, step, value):
    def slip(line, known):
        if (line.part.title, line.step.name) == (part, step):
            return shaped([*map(F, value)], line.value)
        return None

    return slip


def three_digits(number):
    return f"{float(number):#.3g}"


@pytest.mark.parametrize("name", SHEETS)
def test_a_blank_sheet_is_not_done_yet(name):
    assert {mark.status for mark in marked(SHEETS[name])} == {"blank"}


@pytest.mark.parametrize("name", SHEETS)
@pytest.mark.parametrize(
    "write",
    [str, three_digits, lambda n: f"{float(n):.4f}".replace(".", ",").replace("-", "−")],
    ids=["fractions", "rounded", "comma"],
)
def test_a_right_sheet_is_right(fill, name, write):
    for text in (
        SHEETS[name],
        *(personal_sheet(KIT, name, f"student{n}", "seed") for n in range(5)),
    ):
        assert {mark.status for mark in marked(fill(text, write))} == {"right"}


@pytest.mark.parametrize("name", SHEETS)
def test_going_on_from_rounded_numbers_is_right(fill, name):
    def rounded(line, known):
        value = line.step.value(known)
        return shaped([F(three_digits(number)) for number in flat(value)], value)

    for text in (
        SHEETS[name],
        *(personal_sheet(KIT, name, f"student{n}", "seed") for n in range(5)),
    ):
        assert {mark.status for mark in marked(fill(text, three_digits, rounded))} == {"right"}


@pytest.mark.parametrize("name", SHEETS)
def test_each_slip_costs_one_step_and_is_named(fill, name):
    calculation, tried = CALCULATIONS[name], 0
    for line in solve(calculation, calculation.example):
        for slip, value in causes.slipped(line.step, line.known):
            if slip.id == "offset-is-maximum":  # the range is then 0, and nobody can go on
                continue
            marks = marked(fill(SHEETS[name], float, at(line.part.title, line.step.name, value)))
            first, *later = faulty(marks)
            assert (first.worked.part, first.worked.step) == (line.part, line.step)
            alike = [one for one, its in causes.slipped(line.step, line.known) if its == value]
            assert (slip.sentence in first.cause) == (len(alike) <= causes.MOST_NAMED), slip.id
            assert not later or len(set(value)) == 1 < len(value), slip.id
            tried += 1
    assert tried > 20


@pytest.mark.parametrize("name", SHEETS)
def test_a_slip_of_arithmetic_costs_one_step_and_gets_no_cause(fill, name):
    text, rng = SHEETS[name], random.Random(0)
    for line in solve(CALCULATIONS[name], CALCULATIONS[name].example):
        value = flat(line.value)
        value[rng.randrange(len(value))] += F(rng.choice([-137, 173, 291]), 100)
        (fault,) = faulty(marked(fill(text, slip=at(line.part.title, line.step.name, value))))
        assert (fault.worked.step, fault.cause) == (line.step, "")


@pytest.mark.parametrize(
    ("name", "part", "step", "value", "words"),
    [
        ("plain", "t = 0", "r", ["3.5", "0.5", "5"], "y − prediction"),
        ("line", "t = 0", "r", ["3", "5", "6", "10", "11"], "y − prediction"),
        ("plain", "t = 0", "loss", ["12.5"], "divides by 2m"),
        ("plain", "t = 0", "dw", ["-19.5", "-12"], "never divides by m"),
        ("plain", "t = 0", "new_b", ["0.63"], "updates b from the new w"),
        ("line", "t = 0", "db", ["-6.244"], "after w has moved"),
        ("plain", "t = 1", "p", ["0.5", "2.5", "3"], "old w and b"),
        ("plain", "t = 0", "new_w", ["1.65", "0.1"], "the sign is not"),
        ("plain", "t = 0", "loss", ["62.5"], "decimal point"),
        ("plain", "t = 0", "dw", ["-4", "-6.5"], "another order"),
        ("decay", "t = 0", "rate", ["0.05"], "t + 1"),
        ("l2", "t = 0", "new_b", ["0.775"], "penalises the bias"),
        ("scaling", "z-scores", "std", ["44.72", "4.472"], "m − 1"),
        ("slope", "w1 lowered", "slope", ["-13"], "2·eps apart"),
    ],
)
def test_the_cause_is_named(fill, name, part, step, value, words):
    text = fill(SHEETS[name], lambda n: f"{float(n):.6g}", at(part, step, value))
    assert words in said(text)
    assert len(faulty(marked(text))) == 1


def test_a_rounding_that_is_another_mistakes_value_is_not_accepted():
    text = SHEETS["l2"].replace("lambda = 0.5", "lambda = 0.01")  # now new w is 1.649, −0.0995

    def new_w(first, second):
        return text.replace("new w1 =\nnew w2 =", f"new w1 = {first}\nnew w2 = {second}", 1)

    assert "leaves the penalty's gradient out" in said(new_w("1.65", "-0.10"))
    assert not faulty(marked(new_w("1.65", "-0.0995")))
    assert "rounded too much" in said(new_w("1.6", "-0.0995"))


@pytest.mark.parametrize("name", SHEETS)
@pytest.mark.parametrize("filler", ["0", "1"])
def test_filler_earns_next_to_nothing(fill, name, filler):
    marks = marked(fill(SHEETS[name], lambda number: filler))
    assert not [mark for mark in marks if mark.status == "carried"]


@pytest.mark.parametrize(
    "change",
    [
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: text.upper(),
        lambda text: "My homework\n\n" + text.replace("\n", "  \n\n"),
        lambda text: text.replace(" = ", "="),
        lambda text: text.replace("loss = ", "loss: "),
        lambda text: text.replace("loss = ", "sum = 37.5\nloss = 37.5 / 6 ≈ "),
        lambda text: text.replace("db = ", "db =\n    "),
        lambda text: text.replace("new w1", "new_w₁").replace("\n# the loss", " # hm\n# the loss"),
    ],
)
def test_a_sheet_as_people_save_it(fill, change):
    text = fill(SHEETS["plain"])
    assert change(text) != text
    assert {mark.status for mark in marked(change(text))} == {"right"}


def test_an_unreadable_entry_costs_its_step_and_names_its_line(fill):
    text = fill(SHEETS["plain"]).replace("db = -3", "db = minus three")
    line = text.splitlines().index("db = minus three") + 1
    assert f"line {line}  [t = 0]  db = minus three cannot be read" in said(text)
    assert "13 of 14" in said(text)


def test_a_lost_heading_is_named(fill):
    assert "put back the [heading]" in said(fill(SHEETS["plain"]).replace("[t = 1]", ""))


def test_half_a_step_is_not_done_unless_it_is_wrong():
    assert not faulty(marked(SHEETS["plain"].replace("p1 =", "p1 = 0.5", 1)))
    assert "p1 = 7 is wrong" in said(SHEETS["plain"].replace("p1 =", "p1 = 7", 1))


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("gradkit sheet = decay", "", "first line"),
        ("format = 1", "format = 2", "format '2'"),
        ("y = 4; 3; 8", "y = 4; 3", "line for y"),
        ("exp(-k) = 0.5", "exp(-k) = 0", "cannot be done"),
        ("[given]", "x" * 300_000, "too long"),
    ],
    ids=lambda text: text[:20],
)
def test_a_damaged_sheet_names_the_cause(old, new, words):
    with pytest.raises(UnusableInput, match=words):
        marked(SHEETS["decay"].replace(old, new))


@pytest.mark.parametrize("typed", ["b = 0.8", "bias: 0.8", "b =\n0.8", "new b =\nnew_bias = 0.8"])
def test_points_at_an_answer_under_another_label(typed):
    text = SHEETS["plain"].replace("new b =", typed, 1)
    line = text[: text.index("0.8\n")].count("\n") + 1
    pointer = said(text).splitlines()[-1]
    assert pointer.startswith(f"line {line} ")
    assert pointer.endswith("write: new b = 0.8")


def test_a_note_is_not_taken_for_an_answer():
    assert "not marked" not in said(SHEETS["plain"].replace("p1 =", "m = 3\np1 =", 1))

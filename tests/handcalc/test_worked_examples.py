import math
import re
from fractions import Fraction as F

import pytest

from corpus import KIT
from gradkit.handcalc import catalogue
from gradkit.handcalc.markdown import folder_files, worked_example
from gradkit.handcalc.numbers import flat
from gradkit.handcalc.steps import solve
from regression.formulas import worked

CALCULATIONS = {name: catalogue.named(KIT, name) for name in catalogue.names(KIT)}


def values(name):
    calculation = CALCULATIONS[name]
    lines = solve(calculation, calculation.example)
    return {(line.part.title, line.step.name): flat(line.value) for line in lines}


def test_the_committed_folder_is_up_to_date():
    committed = {path.name: path.read_text("utf-8") for path in (KIT.root / "handcalc").iterdir()}
    assert committed == folder_files(KIT.select()), "run: gradkit author generate"


def test_the_second_plain_iteration():
    found = [
        n for (part, _), numbers in values("plain").items() if part == "t = 1" for n in numbers
    ]
    known = "2.25 4.1 5.65  -1.75 1.1 -2.35  1.6325  -2.2 -1.95  -1  1.87 0.095  0.9"
    assert found == [*map(F, known.split())]


@pytest.mark.parametrize(
    ("name", "example"),
    [
        ("line", worked.LINE),
        ("plain", worked.PLAIN),
        ("decay", worked.WITH_DECAY),
        ("l2", worked.WITH_L2_AND_DECAY),
    ],
)
def test_the_numbers_are_those_of_the_checks(name, example):
    iterations = worked.iterate(example)
    for (part, step), numbers in values(name).items():
        checked = vars(iterations[int(part[-1])])
        checked |= {"p": checked["predictions"], "recorded": checked["loss"] + checked["penalty"]}
        assert numbers == flat(checked[step])


def test_the_measured_slopes_are_the_gradient():
    slopes = [numbers[0] for (_, step), numbers in values("slope").items() if step == "slope"]
    assert slopes == [F("-6.5"), -4, -3]


@pytest.mark.parametrize("name", CALCULATIONS)
def test_each_printed_sum_gives_its_printed_result(name):
    page = worked_example(CALCULATIONS[name])
    sums = re.findall(r"(?m)^    [\w ]+ = (.+) ([=≈]) (\S+)$", page)
    assert len(sums) == sum(map(len, values(name).values()))
    python = str.maketrans({"·": "*", "−": "-", "²": "**2", "^": "**", "√": "sqrt"})
    for working, sign, result in sums:
        found = eval(working.translate(python), {"sqrt": math.sqrt})
        allowed = 1e-12 if sign == "=" else 1e-4
        assert found == pytest.approx(float(result.translate(python)), abs=allowed), working

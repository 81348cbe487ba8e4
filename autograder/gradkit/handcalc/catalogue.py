"""Every calculation, by name, and each student's own numbers for it."""

import unicodedata

from gradkit.errors import UnusableInput
from gradkit.handcalc import descent
from gradkit.handcalc.dice import Dice
from gradkit.handcalc.numbers import SHOWN_PLACES, flat, has_places
from gradkit.handcalc.scaling import SCALING
from gradkit.handcalc.slope import SLOPE
from gradkit.handcalc.steps import Calculation, Line, Quantities, solve

IN_ORDER = (descent.LINE, descent.PLAIN, SLOPE, descent.WITH_DECAY, descent.WITH_L2, SCALING)
CALCULATIONS = {calculation.name: calculation for calculation in IN_ORDER}
SMALLEST_SLOPE = 0.25  # below it, a slip in an update moves the result less than rounding does


def named(name: str) -> Calculation:
    if calculation := CALCULATIONS.get(name.strip().lower()):
        return calculation
    names = ", ".join(CALCULATIONS)
    raise UnusableInput(f"There is no example called {name[:40]!r}. Choose from {names}.")


def numbers_for(calculation: Calculation, student: str, seed: str) -> Quantities:
    """The first draw that stays easy. Changing a draw changes sheets that are already out."""
    who = unicodedata.normalize("NFC", student).strip().casefold()
    dice = Dice(seed, f"sheet {calculation.name} {who}")
    while True:
        given = calculation.draw(dice)
        if all(map(_is_easy, solve(calculation, given))):
            return given


def _is_easy(line: Line) -> bool:
    """Short numbers, with no zero or idle weight to hide a wrong sign or factor."""
    name, found = line.step.name, flat(line.value)
    if name == "new_w" and any(line.value == line.known["w"]):
        return False
    if name in ("dw", "db") and min(map(abs, found)) < SMALLEST_SLOPE:
        return False
    if name == "scaled":  # a share of a range, which is easy as a fraction
        return all(found)
    places = 1 if name == "r" else SHOWN_PLACES
    return all(0 < abs(number) < 1000 and has_places(number, places) for number in found)

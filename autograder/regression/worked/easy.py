"""Which numbers suit a personal sheet. Changing this changes sheets that are already out."""

from gradkit.handcalc.numbers import flat
from gradkit.handcalc.steps import WorkedStep, is_short

SMALLEST_SLOPE = 0.25  # below it, a slip in an update moves the result less than rounding does


def is_easy(worked: WorkedStep) -> bool:
    """Short numbers, with no zero or unmoved weight that would hide a wrong sign or factor."""
    name, found = worked.step.name, flat(worked.value)
    if name == "new_w" and any(worked.value == worked.known["w"]):
        return False
    if name in ("dw", "db") and min(map(abs, found)) < SMALLEST_SLOPE:
        return False
    if name == "scaled":  # a share of a range, which is easy as a fraction
        return all(found)
    return is_short(worked, places=1) if name == "r" else is_short(worked)

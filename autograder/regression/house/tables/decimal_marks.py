"""Decide whether `640.000` is six hundred and forty or six hundred and forty thousand."""

from collections.abc import Collection
from typing import NamedTuple

from regression.house.tables.cells import CURRENCY, OTHER_MARK, Numeral


class Habit(NamedTuple):
    """How the file as a whole writes its numbers."""

    mark: str | None
    is_sure: bool  # that three digits after the mark are decimals

    @classmethod
    def of(cls, numerals: Collection[Numeral], separator: str, told: str | None) -> "Habit":
        if told:
            return cls(told, True)
        numerals = [one for one in numerals if len(one.unit) < 2 or CURRENCY.fullmatch(one.unit)]
        proven = {one.proven_mark for one in numerals} - {""}
        usual = "." if separator == "," else None
        mark = proven.pop() if len(proven) == 1 else usual
        if mark is None or any(one.decimals(mark) not in (0, 3) for one in numerals):
            return cls(mark, False)
        return cls(mark, proves_decimals(numerals, mark))


def decimal_mark(column: Collection[Numeral], habit: Habit) -> str | None:
    """The column's decimal mark, or None if a cell could be read both ways."""
    proofs = [one for one in column if one.proven_mark]
    votes = [one.proven_mark for one in proofs]
    mark = max(OTHER_MARK, key=votes.count) if proofs else habit.mark
    doubts = [one for one in column if one.doubtful_mark]
    if not doubts:
        return mark or "."
    if mark is None or (len({one.doubtful_mark for one in doubts}) > 1 and not proofs):
        return None
    decimals = [one for one in doubts if one.doubtful_mark == mark]
    if decimals and not (habit.is_sure or proves_decimals(proofs, mark)):
        mostly_round = 2 * sum(one.digits.endswith("0") for one in decimals) >= len(decimals)
        if mostly_round or (len(doubts) < len(column) and not proofs):
            return None  # they look like thousands
    grouped = len(decimals) < len(doubts)
    if grouped and mark == "," and proofs and not any("." in one.digits for one in proofs):
        return None  # a lone 640.000 among 425,3 may be a typing error
    return mark


def proves_decimals(column: Collection[Numeral], mark: str) -> bool:
    """Whether a number such as 0.125 shows that three digits after the mark are decimals here."""
    return any(one.proven_mark == mark and one.decimals(mark) >= 3 for one in column)

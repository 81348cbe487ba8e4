"""The visible calls, which are the same for every learner.

The interpreter that children are forked from gets them once, and makes their arguments. So each
child starts with a fresh copy, and a request names such a call by its number.
"""

from collections.abc import Iterable

import numpy as np

from gradkit.run.rules import unpickle
from gradkit.values.kinds import Call, Rng, Table, Value
from gradkit.values.live import live

NEED_NO_NAMES = {np.ndarray, Table, Rng, int, float, str}  # from the learner's file


class Stock:
    def __init__(self) -> None:
        self._calls: list[Call] = []
        self.unused_arguments: dict[Call, tuple[Value, ...]] = {}

    def add(self, calls: Iterable[Call]) -> None:
        for call in calls:
            self._calls.append(call)
            if NEED_NO_NAMES.issuperset(map(type, call.args)):
                self.unused_arguments[call] = live(call.args, {})

    def unpacked(self, packed: bytes) -> list[Call]:
        return [self._calls[one] if type(one) is int else one for one in unpickle(packed)]

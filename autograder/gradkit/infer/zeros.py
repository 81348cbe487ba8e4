"""New calls with a zero, where the examples have numbers on both sides of it.

A zero is left out wherever right answers could differ on it.
"""

import ast
import random
import re
from collections.abc import Iterator

import numpy as np

from gradkit.infer.drawing import Pool
from gradkit.infer.pieces import Apart, Place, role
from gradkit.infer.varying import Varier
from gradkit.infer.vetting import Vetter
from gradkit.kit.solutions import Definition, prose_of
from gradkit.values.codec import plain
from gradkit.values.kinds import Call

MOST_PLACES, TRIES = 6, 3
NO_ZEROS = "no zeros"
RULED_OUT = re.compile(
    r"non-?zero|(\b(no|not|never|none|nor|neither)\b[^.]*|!=|≠) ?\b(0|zero)", re.I
)
BY_SIGN = re.compile(r"\b(f?abs|absolute|(copy)?sign)\(")  # another answer may divide by |x|


def with_zeros(
    example: Apart, varier: Varier, vetter: Vetter, definition: Definition
) -> Iterator[tuple[Call, Place]]:
    """Each with the role of the piece that has the zero."""
    code = "\n".join(ast.unparse(n.func) + "(" for n in ast.walk(definition) if type(n) is ast.Call)
    if RULED_OUT.search(prose_of(definition)) or BY_SIGN.search(code):
        return
    luck = random.Random(definition.name)
    places = [p for p, a in example.pieces.items() if _has_room(a)]
    places = [place for place in places if _spans_zero(varier.pools[role(place)])]
    for place in places[:MOST_PLACES]:
        traits = [one for one in varier.pools[role(place)].traits if one.words != NO_ZEROS]
        for _ in range(TRIES):
            pieces = varier.vary_pieces(example, luck, resizes=False) or example.pieces
            array = pieces[place].copy()
            array.flat[luck.randrange(1, array.size - 1) if array.ndim else 0] = 0
            pieces = pieces | {place: array}
            is_like = not array.ndim or (array.any() and all(one.holds(array) for one in traits))
            if is_like and varier.keeps_relations(pieces):
                call = plain(example.together(pieces))
                if vetter.accepts(call) and vetter.is_steady_at_zero(example, pieces, place):
                    yield call, role(place)


def _has_room(array: np.ndarray) -> bool:
    """A zero in a matrix may be a pivot, and one at an end a polynomial's first coefficient."""
    return not array.ndim or (array.ndim == 1 and len(array) > 2)


def _spans_zero(pool: Pool) -> bool:
    if pool.are_labels or 0 in pool.finite or {*pool.finite} == {-1, 1}:
        return False
    return bool(min(pool.finite) < 0 < max(pool.finite))

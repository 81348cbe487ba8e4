"""Ways to hand over the same values, none of which may change a result."""

from collections.abc import Callable, Sequence

import numpy as np

from gradkit.values.kinds import Value

COLUMN_MAJOR, STRIDED, READ_ONLY = "column-major", "strided", "read-only"
REUSED = "reused"  # in the arrays and lists of the call before, as when a caller changes its data


def handed_over(args: Sequence[Value], handling: str, before: Sequence[Value]) -> tuple[Value, ...]:
    if handling == REUSED:
        return (*map(_refilled, before, args), *args[len(before) :])
    lay_out = LAYOUTS[handling]
    return tuple(lay_out(arg) if type(arg) is np.ndarray and arg.ndim else arg for arg in args)


def _refilled(old: Value, new: Value) -> Value:
    both_arrays = type(old) is type(new) is np.ndarray
    if both_arrays and old.flags.writeable and (old.shape, old.dtype) == (new.shape, new.dtype):
        old[...] = new
    elif type(old) is type(new) is list:
        old[:] = new
    else:
        return new
    return old


def _strided(array: np.ndarray) -> np.ndarray:
    """Every second entry of a larger array, as a slice or a column of a table is."""
    return np.repeat(array, 2, axis=-1)[..., ::2]


def read_only(array: np.ndarray) -> np.ndarray:
    array.flags.writeable = False
    return array


LAYOUTS: dict[str, Callable[[np.ndarray], np.ndarray]] = {
    COLUMN_MAJOR: np.asfortranarray,
    STRIDED: _strided,
    READ_ONLY: read_only,
}

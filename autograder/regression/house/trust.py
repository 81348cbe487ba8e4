"""Reasons not to trust a model, though descent converged."""

import numpy as np
import pandas as pd

from regression.house.preparing import Prepared
from regression.house.sales import Sales
from regression.house.wording import on_lines, some

FEW_ROWS = 5
FAR = 10  # times the root mean square of the other rows
WEAK_R2 = 0.02
PERFECT_R2 = 0.9999
SAMPLE_ROWS = 200
MANY_CELLS = 500_000
LEAK = "If you will not know that when you predict, the R² is false comfort: pass it to --ignore."


def dominant_rows(sales: Sales, data: Prepared, errors: np.ndarray) -> list[str]:
    """The few rows that hold most of the squared error, or nearly all of a feature's spread."""
    found = []
    advice = "If that is a mistake, correct it or pass --skip-lines"
    worst, share = _the_few(errors)
    if share > 0.5 and abs(errors[worst[0]]) > sales.y.std():
        lines, actual = sales.lines[worst], sales.y[worst]
        found.append(
            f"{share:.0%} of the squared error comes from {on_lines(lines)}, where {sales.target} "
            f"is {_listed(actual)} and other rows suggest {_listed(actual - errors[worst], 3)}. "
            f"{advice} {','.join(map(str, lines))}."
        )
    for (name, seen), column in zip(data.profiles.items(), sales.X.T, strict=True):
        reach = max(seen.high - seen.median, seen.median - seen.low)
        if FEW_ROWS * reach**2 > 0.9 * len(data.train.y) * seen.std**2:
            offsets = np.nan_to_num(column[data.train.rows] - seen.median)
            far, share = _the_few(offsets)
            if share > 0.9 and np.count_nonzero(offsets) > len(offsets) / 4:
                far = data.train.rows[far]
                found.append(
                    f"The weight of {name} rests on {on_lines(sales.lines[far])}, where it is "
                    f"{_listed(column[far])} against a median of {seen.median:.10g}. {advice} "
                    f"{','.join(map(str, sales.lines[far]))}."
                )
    return found


def _the_few(offsets: np.ndarray) -> tuple[np.ndarray, float]:
    """Those that lie far beyond all the others, and their share of the sum of squares."""
    squares = offsets**2
    most = min(FEW_ROWS, len(squares) // 10)
    top = np.argpartition(squares, -most)[-most:] if most else np.arange(0)
    usual = np.delete(squares, top).mean() if most else 0
    far = top[squares[top] > max(FAR**2 * usual, squares.max() / (2 * FAR) ** 2)]
    return far[np.argsort(-squares[far])], float(squares[far].sum() / (squares.sum() or 1))


def _listed(values: np.ndarray, digits: int = 12) -> str:
    return ", ".join(f"{float(f'{value:.{digits}g}'):.12g}" for value in values)


def no_better_than_the_mean(target: str, y: np.ndarray, errors: np.ndarray) -> list[str]:
    if not len(y) or not y.var():
        return []
    r2 = 1 - np.mean(errors**2) / y.var()
    if r2 >= WEAK_R2:
        return []
    return [
        f"This model is no better than always guessing the mean {target}: on rows that it was not "
        f"trained on, R² is {r2:.3f}."
    ]


def copies(sales: Sales) -> list[str]:
    """A listing that was collected twice can be on both sides of the split."""
    columns = [sales.y, *sales.X.T, *(words.codes for words in sales.words.values())]
    if len(columns) < 4:  # different houses can agree in so few columns
        return []
    rows = np.column_stack([column[: MANY_CELLS // len(columns)] for column in columns])
    is_copy = pd.Index([row.tobytes() for row in rows]).duplicated()
    if is_copy.mean() < 0.25:
        return []
    return [
        f"{is_copy.mean():.0%} of the rows repeat an earlier one, as line "
        f"{sales.lines[is_copy.argmax()]} does. Copies make the hold-out R² and the ranges look "
        "better than they are. If they are the same house, keep one."
    ]


def giveaways(sales: Sales, r2: float, scaled_weights: dict[str, float]) -> list[str]:
    """Features that seem to have been worked out from the target."""
    sample = np.random.default_rng(0).choice(len(sales.y), min(len(sales.y), SAMPLE_ROWS), False)
    X, y = sales.X[sample], sales.y[sample]
    names, target = sales.names, sales.target
    if len(np.unique(y)) < 10 or len(names) + len(sales.words) < 2:
        return []
    if twins := [name for name, x in zip(names, X.T, strict=True) if _keeps_order(x, y)]:
        return [f"{name} gives {target} away: they rise and fall as one. {LEAK}" for name in twins]
    if formula := _product(X, y, names):
        return [f"Two features give {target} away: it follows {formula}. {LEAK}"]
    if r2 > PERFECT_R2 and len(sales.y) > 3 * len(scaled_weights):
        largest = max(map(abs, scaled_weights.values()))
        parts = some(name for name, w in scaled_weights.items() if abs(w) > largest / 100)
        return [f"The fit is almost exact, so {parts} may give {target} away. {LEAK}"]
    return []


def _keeps_order(x: np.ndarray, y: np.ndarray) -> bool:
    known = ~np.isnan(x)
    x, y = x[known], y[known]
    agreement = np.sign(np.subtract.outer(x[:50], x)) * np.sign(np.subtract.outer(y[:50], y))
    unequal = np.count_nonzero(np.subtract.outer(y[:50], y))
    return len(x) >= 20 and bool(abs(agreement.sum()) > 0.97 * unequal)


def _product(X: np.ndarray, y: np.ndarray, names: list[str]) -> str | None:
    """Two features whose product or ratio follows y, such as "area × price per m²".

    Logarithms turn the product into a sum, and differences between rows remove any constant factor.
    """
    with np.errstate(all="ignore"):
        steps = np.diff(np.log(np.column_stack([X, y])), axis=0)
    steps = steps[np.isfinite(steps[:, -1]) & (np.abs(steps[:, -1]) > 0.1)][:60]
    columns, wanted = np.where(np.isfinite(steps), steps, np.nan)[:, :-1], steps[:, -1:]
    for first, name in enumerate(names):
        for sign, symbol in ((1, "×"), (-1, "/")):
            misses = np.abs(wanted - columns[:, [first]] - sign * columns)
            known, hits = (~np.isnan(misses)).sum(axis=0), (misses < 0.02).sum(axis=0)
            if (fits := np.flatnonzero((known >= 8) & (hits > 0.8 * known))).size:
                return f"{name} {symbol} {names[fits[0]]}"
    return None

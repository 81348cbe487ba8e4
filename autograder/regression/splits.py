"""The checks of `split`, which has many right answers."""

import math
from collections import Counter

import numpy as np

from gradkit.formulas.choice import Value
from gradkit.judge.chance import draws_from_rng
from gradkit.judge.draw import Draw, Style
from gradkit.judge.spec import Args, Case, Spec, Wrong, expect, in_call, solved
from gradkit.values.kinds import Call, Rng
from regression.formulas import splitting

PARTS = ("X_train", "y_train", "X_test", "y_test")
SIZES = (
    (5, 0.36),
    (7, 0.3),
    (10, 0.2),
    (10, 0.25),  # round(2.5) is 2
    (6, 0.8),
    (9, 0.0),
    (4, 1.0),
    (1, 0.3),
    (50, 0.58),
    (100, 0.07),
)
# Each slip, with the numbers of test rows that it gives for SIZES.
SLIPS = [(s.id, s.sentence, [s.step(*size) for size in SIZES]) for s in splitting.TEST_ROWS.slips]
REPEATS = 240  # splits of 4 rows
MANY_REPEATS = 1200  # splits of ROWS rows
ROWS = 40
UNFAIR = (
    "picks some choices of test rows more often than others, but all must be equally likely",
    "not-uniform",
)
ONCE = (Style(1, 2),)

split = Spec("split", parts=PARTS, examples=False, exact=False, fixed_shapes=False)


def numbered(draw: Draw, m: int, n: int = 2) -> Args:
    """A table in which every value tells its row."""
    first = draw.integer(1, 9) if draw.hidden else 0
    return np.arange(first, first + m * n).reshape(m, n), np.arange(m) + 100.5 + first


def check_layout(X: np.ndarray, parts: Value) -> None:
    dimensions = [part.ndim for part in parts]
    if dimensions != [2, 1, 2, 1] and sorted(dimensions) == [1, 1, 2, 2]:
        convention = "as scikit-learn does, " if dimensions == [2, 2, 1, 1] else ""
        if all(part.size and part.shape[1:] in ((), X.shape[1:]) for part in parts):
            raise Wrong(
                "returns its results in another order, "
                f"{convention}and here it is {', '.join(PARTS)}",
                "results-swapped",
            )
    for name, part, tail in zip(PARTS, parts, [X.shape[1:], ()] * 2, strict=True):
        empty_list = part.shape == (0,)
        expected = f"(rows, {X.shape[1]})" if tail else "(rows,)"
        expect(
            empty_list or (part.ndim and part.shape[1:] == tail),
            f"gives {name} the shape {part.shape}, but it must be {expected}",
            "wrong-shape",
        )


def check_rows(X: np.ndarray, y: np.ndarray, parts: Value) -> None:
    check_layout(X, parts)
    X_train, y_train, X_test, y_test = (_comparable(part) for part in parts)
    rows, given = [*map(tuple, X_train + X_test)], [*map(tuple, _comparable(X))]
    expect(
        {*rows} <= {*given},
        "returns rows that are not rows of X: their values are changed or mixed up",
        "rows-changed",
    )
    expect(
        {*y_train, *y_test} <= {*y},
        "returns targets that are not those of y: their values are changed",
        "targets-changed",
    )
    pairs = Counter(zip(rows, y_train + y_test, strict=False))
    right = Counter(zip(given, y.tolist(), strict=True))
    together = len(X_train) == len(y_train) and len(X_test) == len(y_test) and {*pairs} <= {*right}
    expect(
        together,
        "separates the rows from their targets: X and y must be picked by the same indices",
        "rows-unpaired",
        "second-draw",
    )
    if pairs - right:
        in_train = set(zip(map(tuple, X_train), y_train, strict=True))
        in_test = set(zip(map(tuple, X_test), y_test, strict=True))
        repeats = len({*y_test}) < len(y_test) or len({*y_train}) < len(y_train)
        expect(
            not repeats,
            "picks some rows more than once: it draws with replacement, and a split uses each row "
            "once",
            "with-replacement",
        )
        expect(
            not in_train & in_test,
            "puts some rows in both parts, which leaks test rows into training",
            "parts-overlap",
        )
    expect(pairs == right, "loses rows: every row must be in one of the two parts", "rows-lost")


def _comparable(part: np.ndarray) -> Value:
    """As lists, with inf for NaN, which is not equal to itself."""
    return np.where(np.isnan(part), np.inf, part).tolist()


def check_size(sizes: list[int], right: list[int], at: int) -> None:
    """One size. The sizes of all the calls together tell which rule was used instead."""
    m, share = SIZES[at]
    if sizes[at] == right[at]:
        return
    for mistake, sentence, slipped in SLIPS:
        expect(sizes != slipped, sentence, mistake)
    raise Wrong(
        f"holds out {sizes[at]} of {m} rows for a share of {share}, where it should be {right[at]}"
    )


@split.check(points=0, on=ONCE)
def uses_rng(draw: Draw) -> Case:
    """shuffles with rng, and with nothing else"""
    return draws_from_rng(draw, (*numbered(draw, 60), 0.5))


@split.check(points=2, on=ONCE)
def is_a_partition(draw: Draw) -> Case:
    """puts every row, with its target, in exactly one part"""
    tables = [numbered(draw, 5, 1), numbered(draw, 4, 4), numbered(draw, 40)]
    tables += [(draw.table(12), draw.integers(1, 99, (1,)) + np.arange(12))]
    tables += [(np.resize(draw.table(3), (12, 2)), np.resize(draw.array(3), 12))]  # repeated rows
    tables += [(np.array([[np.nan, 1], [0, 0], [np.nan] * 2, [2, 1e-18]]), np.arange(4.0))]

    def verify(*results: Value) -> None:
        for at, (X, y) in enumerate(tables):
            with in_call(at):
                check_rows(X, y, results[at])

    return Case([(X, y, 0.5 if len(y) % 2 == 0 else 0.4, draw.rng()) for X, y in tables], verify)


@split.check(points=2, on=ONCE)
def holds_out_the_share(draw: Draw) -> Case:
    """holds out round(m * test_share) rows"""
    tables = [numbered(draw, m) for m, _ in SIZES]
    right = [len(solved.split(*t, s, Rng(0))[2]) for t, (_, s) in zip(tables, SIZES, strict=True)]

    def verify(*results: Value) -> None:
        sizes = [len(np.atleast_1d(parts[2])) for parts in results]
        trains = [parts[1].size for parts in results]
        rests = [len(y) - held for (_, y), held in zip(tables, right, strict=True)]
        for at, (X, y) in enumerate(tables):
            with in_call(at):
                check_layout(X, results[at])
                if trains != rests:  # or else it is the other part that is cut wrongly
                    check_size(sizes, right, at)
                check_rows(X, y, results[at])

    return Case(
        [(*t, share, draw.rng()) for t, (_, share) in zip(tables, SIZES, strict=True)], verify
    )


@split.check(points=1, on=ONCE)
def is_fair(draw: Draw) -> Case:
    """makes every choice of test rows equally likely"""
    X, y = numbered(draw, ROWS, 1)
    X_four, y_four = numbered(draw, 4, 1)
    rng = draw.rng()
    four = Call((X_four, y_four, 0.5, draw.rng()), REPEATS)
    many = Call((X, y, 0.5, rng), MANY_REPEATS, patience=10)

    def is_fair_with_four(of_four: Value) -> None:
        check_choices(X_four[:, 0], of_four[2].reshape(REPEATS, -1))

    def is_fair_with_both(of_four: Value, of_many: Value) -> None:
        is_fair_with_four(of_four)
        counts = (of_many[2].reshape(MANY_REPEATS, -1, 1) == X[:, 0]).sum(axis=(0, 1))
        surprise = np.sum((counts - MANY_REPEATS / 2) ** 2) / (MANY_REPEATS / 4)
        expect(surprise < 3.2 * ROWS, *UNFAIR)  # by chance, once in a billion

    def verify(parts: Value) -> Case | None:
        if is_numpys_shuffle(X[:, 0], parts[2].reshape(3, -1), rng):
            return None
        if draw.hidden:  # it only has to catch memorised splits
            return Case([four], is_fair_with_four)
        return Case([four, many], is_fair_with_both)

    return Case([Call((X, y, 0.5, rng), 3)], verify)


def is_numpys_shuffle(rows: np.ndarray, held_out: np.ndarray, rng: Rng) -> bool:
    """Whether these rows are one end of rng's own permutation, which is known to be fair."""
    generator = np.random.default_rng(rng.seed)
    shuffles = [generator.permutation(rows) for _ in held_out]
    ends = np.sort(np.reshape(shuffles, (len(held_out), 2, -1)))
    return any(np.array_equal(np.sort(held_out), ends[:, end]) for end in (0, 1))


def check_choices(rows: np.ndarray, held_out: np.ndarray) -> None:
    choices = math.comb(4, 2)
    expect(held_out.shape == (REPEATS, 2), "does not hold out 2 of 4 rows")
    seen = Counter(frozenset(pair) for pair in held_out.tolist())
    expect(all(len(pair & {*rows}) == 2 for pair in seen), "does not hold out 2 different rows")
    expect(len(seen) > 1, "always holds out the same rows", "not-random")
    expect(len(seen) == choices and max(seen.values()) < 2.1 * REPEATS / choices, *UNFAIR)

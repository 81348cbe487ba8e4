"""Fitting from clean arrays, and the whole of `gradkit train`, beside scikit-learn."""

import json
import sys
import tempfile
import tracemalloc
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
from sklearn.linear_model import LinearRegression, Ridge, SGDRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from regression.house.exercise_code import using
from regression.house.fit import fit
from regression.house.location import HOUSE_DATA
from regression.house.settings import TrainingSettings
from timing import Comparison, command, seconds, side_by_side

SHAPES = [(1_000_000, 20), (100_000, 200)]
PEER_SCRIPT = Path(__file__).with_name("fit_peer.py")


def simulate(m: int, n: int) -> tuple[np.ndarray, np.ndarray]:
    """Correlated columns, in different units, far from 0."""
    rng = np.random.default_rng(0)
    X = rng.normal(size=(m, n)) + 0.5 * rng.normal(size=(m, 1))
    y = X @ rng.normal(size=n) + rng.normal(size=m)
    return (X + rng.uniform(-5, 5, n)) * rng.uniform(0.5, 50, n), y


def best(job: Callable[[], object], runs: int) -> float:
    """The quickest of a burst. A first run pays for cold memory and the last job's BLAS threads."""
    return min(seconds(job) for _ in range(runs))


def from_arrays(X: np.ndarray, y: np.ndarray) -> Iterator[Comparison]:
    size = f"{X.shape[0]:,} × {X.shape[1]}"
    peers = {"LinearRegression": LinearRegression(), "Ridge": Ridge(alpha=1e-9)}
    peers["SGDRegressor"] = make_pipeline(StandardScaler(), SGDRegressor(random_state=0))
    jobs = {name: partial(peer.fit, X, y) for name, peer in peers.items()}
    fastest = min(jobs, key=lambda name: best(jobs[name], 3))
    with using() as code:
        ours = partial(fit, X, y, TrainingSettings(), code, np.random.default_rng(0))
        rounds = [[best(ours, 5), best(jobs[fastest], 5)] for _ in range(3)]
        times = map(min, zip(*rounds, strict=True))
        tracemalloc.start()
        weights = ours().w
        added = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
    np.testing.assert_allclose(weights, peers["LinearRegression"].coef_, rtol=1e-7)
    yield Comparison(f"Fit {size} from arrays", *times, fastest, goal=0.5)
    yield Comparison("Memory added by that fit", added / 1e6, X.nbytes / 1e6, "data", 0.5, "MB")


def from_csv(table: Path, size: str, out: Path) -> Comparison:
    ours = command(sys.executable, "-m", "gradkit", "train", table, "--out", out)
    peer = command(sys.executable, PEER_SCRIPT, table, out / "peer.json")
    times = side_by_side(ours, peer, rounds=3)
    found = json.loads((out / "model.json").read_text("utf-8"))["training"]
    expected = json.loads((out / "peer.json").read_text("utf-8"))
    assert abs(found["r2_train"] - expected["r2_train"]) < 1e-9
    return Comparison(f"gradkit train, {size} CSV", *times, "pandas and Ridge", goal=1)


def measure() -> list[Comparison]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        found = [from_csv(HOUSE_DATA, "500 × 4", folder)]
        for m, n in SHAPES:
            X, y = simulate(m, n)
            found += from_arrays(X, y)
            header = ",".join([*(f"x{column}" for column in range(n)), "price"])
            np.savetxt(folder / "big.csv", np.c_[X, y], "%.7g", ",", header=header, comments="")
            found.append(from_csv(folder / "big.csv", f"{m:,} × {n}", folder))
    return found

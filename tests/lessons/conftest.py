import importlib
import sys
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

from corpus import KIT
from regression.house.location import HOUSE_DATA


@pytest.fixture(scope="module")
def modules():
    """Every file of solutions/, imported by its bare name and forgotten afterwards."""
    names = sorted(path.stem for path in KIT.solutions.glob("ex*.py"))
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(KIT.solutions)
        for name in names:
            patch.delitem(sys.modules, name, raising=False)
        yield {name: importlib.import_module(name) for name in names}
        for name in names:
            del sys.modules[name]


@pytest.fixture(scope="module")
def course(modules):
    """The reference functions, by name."""
    tasks = KIT.tasks.values()
    return SimpleNamespace(**{t.name: getattr(modules[t.exercise], t.name) for t in tasks})


@pytest.fixture
def sales():
    return pd.read_csv(HOUSE_DATA)


@pytest.fixture
def house(sales):
    """The house data as (X, y), with its gaps filled."""
    filled = sales.fillna(sales.median())
    return filled.drop(columns="price").to_numpy(float), filled["price"].to_numpy(float)


@pytest.fixture
def least_squares():
    """The best linear fit, found without any of the course's code."""

    def fit(X, y):
        A = np.column_stack([X, np.ones(len(y))])
        theta = np.linalg.lstsq(A, y)[0]
        misses = y - A @ theta
        r2 = 1 - misses.var() / y.var()
        return SimpleNamespace(w=theta[:-1], b=theta[-1], residuals=misses, r2=r2)

    return fit

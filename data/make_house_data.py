"""Simulate 500 flat sales and write them to house_data.csv, beside this script."""

from pathlib import Path

import numpy as np
import pandas as pd

SEED = 0
ROWS = 500
MISSING_AGES = 3
BAND_STARTS = [12, 23]  # the floors at which the middle and the high band begin
BAND_PREMIUMS = np.array([-50, 60, -10])


def fair_price(flats: pd.DataFrame) -> pd.Series:
    """The price before noise. The square and the bands are what a straight line cannot follow."""
    extra_area = flats["area"] - 85
    return (
        438
        + 2.6 * extra_area
        + 0.014 * extra_area**2
        - 3.0 * (flats["age"] - 8)
        + BAND_PREMIUMS[np.digitize(flats["floor"], BAND_STARTS)]
        + 6.0 * (flats["orientation"] - 5.5)
    )


def simulate() -> pd.DataFrame:
    rng = np.random.RandomState(SEED)  # unlike Generator's, its draws never change with NumPy
    flats = pd.DataFrame(
        {
            "area": np.round(50 + 250 * rng.beta(1.1, 2.0, ROWS), 1),
            "age": np.clip(np.round(rng.lognormal(np.log(8), 0.75, ROWS)), 1, 40),
            "floor": rng.randint(1, 35, ROWS),
            "orientation": rng.randint(1, 11, ROWS),
        }
    )
    flats["price"] = (fair_price(flats) + rng.normal(0, 58, ROWS)).round(1)
    unknown = rng.choice(ROWS, MISSING_AGES, replace=False)
    flats.loc[flats.index.isin(unknown), "age"] = np.nan
    return flats.astype({"age": "Int64"})


if __name__ == "__main__":
    path = Path(__file__).with_name("house_data.csv")
    simulate().to_csv(path, index=False, encoding="utf-8", lineterminator="\n")

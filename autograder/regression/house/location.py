"""The kit that this package lies in: a checkout, the one inside the wheel, or a learner's copy."""

from pathlib import Path

from gradkit.kit import Kit, open_kit

ROOT = Path(__file__).resolve().parents[3]
HOUSE_DATA = ROOT / "data" / "house_data.csv"


def own_kit() -> Kit:
    return open_kit(ROOT)

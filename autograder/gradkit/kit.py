"""Where the kit's folders are: inside a wheel, or beside the package in a checkout."""

from pathlib import Path

PACKAGE = Path(__file__).resolve().parent
ROOT = PACKAGE / "_kit" if (PACKAGE / "_kit").is_dir() else PACKAGE.parent.parent

SOLUTIONS = ROOT / "solutions"  # absent from the learners' copy
EXERCISES = ROOT / "exercises"
HANDCALC = ROOT / "handcalc"
DOCS = ROOT / "docs"
HOUSE_DATA = ROOT / "data" / "house_data.csv"

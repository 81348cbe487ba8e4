"""Run the named benchmarks, or all of them, and print Markdown tables."""

import importlib
import multiprocessing
import os
import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import commands
from timing import Comparison


def benchmarks() -> list[str]:
    files = sorted(Path(__file__).parent.glob("*.py"))
    return [path.stem for path in files if "\ndef measure(" in path.read_text("utf-8")]


def _measure(name: str) -> list[Comparison]:
    return importlib.import_module(name).measure()


def measured_apart(name: str) -> list[Comparison]:
    """In a new process, which holds no memory or threads of an earlier benchmark."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(_measure, name).result()


def row(found: Comparison) -> str:
    cells = [
        found.title,
        f"{found.ours:.3g} {found.unit}",
        f"{found.peer:.3g} {found.unit} ({found.peer_name})",
        f"{found.ratio:.3g}",
        f"{found.goal:.3g}",
        "met" if found.met else "missed",
    ]
    return f"| {' | '.join(cells)} |"


if __name__ == "__main__":
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # time imports as users meet them
    names = sys.argv[1:] or [*benchmarks(), "commands"]
    print("| What | gradkit | Beside | Ratio | At most | |\n" + "| --- " * 6 + "|")
    for name in (name for name in names if name != "commands"):
        for found in measured_apart(name):
            print(row(found), flush=True)
    if "commands" in names:
        print()
        commands.report()

"""Run the examples in a solution file's docstrings."""

import ast
import doctest
import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any

import numpy as np

from gradkit.errors import UnusableInput
from gradkit.kit.solutions import Definition, Solution
from gradkit.reference.calling import Reference, quietly
from gradkit.reference.fuel import OutOfFuel, fuelled

FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE | doctest.IGNORE_EXCEPTION_DETAIL
NUMBER = re.compile(r"(?<![\w.])-?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?")
NOISE = re.compile(r"np\.\w+(?=\()|\barray(?=\()|dtype=\w+|np\.(?=True|False)|(?<=e)_\b")


@dataclass(frozen=True)
class Disagreement:
    line: int
    shown: str
    got: str


@dataclass
class Ran:
    printed: list[str] = field(default_factory=list)
    disagreements: list[Disagreement] = field(default_factory=list)


def docstrings_of(solution: Solution, name: str | None) -> Iterator[doctest.DocTest]:
    """Those of a definition and its methods, or the file's own for None."""
    found = (one for one in solution.tree.body if getattr(one, "name", "") == name)
    inner = (node for one in found for node in ast.walk(one) if isinstance(node, Definition))
    for owner in [solution.tree] if name is None else inner:
        if text := ast.get_docstring(owner, clean=False):
            line = owner.body[0].lineno
            try:
                yield doctest.DocTestParser().get_doctest(
                    text, {}, f"{solution.name}.py:{line}", "", line
                )
            except ValueError as error:
                raise UnusableInput(f"{solution.path}:{line}: {error}") from error


def run(docstring: doctest.DocTest, reference: Reference, names: dict[str, Any]) -> Ran:
    runner = _Runner(optionflags=FLAGS, verbose=False)
    docstring.globs = {"np": np, **names, "__name__": "__main__"}
    try:
        with quietly(keeps_generators=True), fuelled(reference.kit):
            np.random.seed(0)
            runner.run(docstring, out=lambda text: None, clear_globs=False)
    except OutOfFuel as error:
        place = f"solutions/{docstring.name}"
        raise UnusableInput(f"{place} has an example that is too slow: {error}.") from error
    return runner.ran


class _Runner(doctest.DocTestRunner):
    """An example that shows no result claims nothing, whatever it prints."""

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.ran = Ran()

    def report_success(self, out: Any, test: doctest.DocTest, example: Any, got: str) -> None:
        self.ran.printed.append(got if example.want and not example.exc_msg else "")

    def report_failure(self, out: Any, test: doctest.DocTest, example: Any, got: str) -> None:
        self.report_success(out, test, example, got)
        if example.want and not _says_the_same(example.want, got):
            self._note(test, example, got)

    def report_unexpected_exception(
        self, out: Any, test: doctest.DocTest, example: Any, exc_info: Any
    ) -> None:
        self._note(test, example, f"{exc_info[0].__name__}: {exc_info[1]}")

    def _note(self, test: doctest.DocTest, example: doctest.Example, got: str) -> None:
        line = (test.lineno or 0) + example.lineno
        self.ran.disagreements.append(Disagreement(line, example.want.strip(), got.strip()))


def _says_the_same(shown: str, got: str) -> bool:
    """People write 0.5 for np.float64(0.5), and leave out digits, commas and spaces."""
    (words, numbers), (their_words, their_numbers) = _read(shown), _read(got)
    if words != their_words or len(numbers) != len(their_numbers):
        return False
    return all(map(_rounds_to, numbers, their_numbers))


def _read(text: str) -> tuple[list[str], list[str]]:
    text = NOISE.sub(" ", text)
    return re.findall(r"\w+|[^\s,()\[\]]", NUMBER.sub(" ", text)), NUMBER.findall(text)


def _rounds_to(shown: str, got: str) -> bool:
    last_place = float(Decimal(10) ** int(Decimal(shown).as_tuple().exponent))
    is_rounded = "." in shown.rstrip("0").rstrip(".")
    return math.isclose(float(shown), float(got), abs_tol=0.5001 * last_place * is_rounded + 1e-12)

"""Small edits to a function's syntax tree, those that mend the commonest slips first."""

import ast
from collections.abc import Iterator, Sequence

from gradkit.run.edits import expressions, quantities, statements
from gradkit.run.edits.tree import Change, twins

STAGES = (
    expressions.special_cases,
    expressions.corrections,
    statements.rewrites,
    statements.moves,
    expressions.removals,
    expressions.constants,
    twins(
        expressions.corrections, statements.rewrites, expressions.removals, expressions.constants
    ),
    quantities.other_names,
    quantities.adjustments,
    quantities.missing_terms,
)


def changes(functions: Sequence[ast.FunctionDef]) -> Iterator[tuple[ast.FunctionDef, Change]]:
    for stage in STAGES:
        for function in functions:
            for change in stage(function):
                yield function, change

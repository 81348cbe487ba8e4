"""Small edits to a function's syntax tree, those that mend the commonest slips first."""

import ast
import functools
import itertools
from collections.abc import Iterator, Sequence

from gradkit.run.calls import Spot
from gradkit.run.edits import expressions, idioms, quantities, settings, statements, steps
from gradkit.run.edits.tree import Change, Stage, twins

OF_ONE_PLACE = (expressions.corrections, statements.rewrites, expressions.removals)


def _of_one_place(function: ast.FunctionDef) -> Iterator[Change]:
    """A test is done away with before it is changed, since a change may only switch it off."""
    tests = {node.test.lineno for node in ast.walk(function) if isinstance(node, ast.If)}
    of_tests = []
    for change in (change for stage in OF_ONE_PLACE for change in stage(function)):
        if change.line in tests:
            of_tests.append(change)
        else:
            yield change
    yield from expressions.only_paths(function)
    yield from of_tests


LIKELY = (
    expressions.special_cases,
    settings.special_entries,
    _of_one_place,
    twins(statements.rewrites),
    statements.moves,
    expressions.constants,
    settings.other_settings,
    steps.other_ranges,
    quantities.stale_values,
    quantities.overwritten_parameters,
    quantities.unused_parameters,
    quantities.similar_names,
    twins(
        expressions.corrections,
        expressions.removals,
        expressions.constants,
        settings.other_settings,
    ),
)
MORE = (quantities.other_names, quantities.other_sizes, steps.adjustments, quantities.positions)
RARE = (steps.missing_terms, steps.rarer_steps)
MOST_LIKELY = 250  # in a long answer, the others wait for the rarer edits of the suspects
MOST_RARE = 120  # at the suspects
FAR = 1000
Found = tuple[ast.FunctionDef, Change]


def changes(functions: Sequence[ast.FunctionDef], suspects: Sequence[Spot]) -> Iterator[Found]:
    """The changes at the suspects come first, the likeliest leading."""
    lines = {spot.line for spot in suspects}

    def made(*stages: Stage) -> Iterator[Found]:
        return ((f, change) for stage in stages for f in functions for change in stage(f))

    @functools.cache
    def rank(spot: Spot) -> int:
        inside = (at for at, suspect in enumerate(suspects) if _is_inside(spot, suspect))
        return next(inside, len(suspects) if spot.line in lines or not lines else FAR)

    yield from made(idioms.idioms)
    likely = made(*LIKELY)
    if lines:
        likely = iter(sorted(likely, key=lambda one: _is_aside(one[1], lines)))
    yield from itertools.islice(likely, MOST_LIKELY)
    yield from made(steps.on_arguments, steps.on_items, steps.on_unpacked)
    ranked = [(rank(one[1].spots[-1]), one) for one in made(*MORE)]
    rare = sorted(made(*RARE), key=lambda one: rank(one[1].spots[-1]))
    near = (one for one in rare[:MOST_RARE] if rank(one[1].spots[-1]) < FAR)
    ranked += [(3 * rank(one[1].spots[-1]) + 2, one) for one in near]
    ranked += [(-1 if rank(one[1].spots[0]) < FAR else FAR - 1, one) for one in likely]
    yield from (one for _, one in sorted(ranked, key=lambda pair: pair[0]))
    yield from rare[MOST_RARE:]


def _is_aside(change: Change, lines: set[int]) -> bool:
    """A shared array, or a statement in the wrong loop, spoils values on other lines."""
    return change.line not in lines and change.kind != "alias" and "-loop" not in change.kind


def _is_inside(spot: Spot, outer: Spot) -> bool:
    ends_within = not outer.end or 0 < spot.end <= outer.end
    return spot.line == outer.line and spot.start >= outer.start and ends_within

"""What the examples leave open on purpose: an order, a sign, or the labels of a table's rows."""

import ast
import operator
import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial

from gradkit.infer.examples import Examples, examples_of
from gradkit.judge.store import digest
from gradkit.kit import Task
from gradkit.kit.solutions import Definition
from gradkit.values.codec import plain
from gradkit.values.kinds import Leeway, Value
from gradkit.values.leeway import each, each_number, in_part, is_pandas, rearranged

SORTS = r"\b(sorted|sort|set|frozenset|Counter)\("
MOST_PARTS = 6


def _backwards(items: Value) -> Value:
    return rearranged(items, lambda found: found[::-1])


def _relabelled(table: Value) -> Value:
    has_numbers = is_pandas(table) and table.index.dtype.kind == "i"
    return table.set_axis(table.index + 1000) if has_numbers else table


# For each: a change that the examples must not notice, and the sign that they mean not to.
OPEN: dict[str, tuple[Callable[[Value], Value], str]] = {
    "sign": (lambda value: each_number(value, operator.neg), r"\b(f?abs|absolute)\("),
    "inner-order": (lambda value: each(value, _backwards), SORTS),
    "order": (_backwards, SORTS),
    "index": (_relabelled, ""),
}


def leeway_of(
    task: Task, definition: Definition, shown: Examples, results: Sequence[Value]
) -> Iterator[Leeway]:
    sizes = {len(result) if type(result) is tuple else 0 for result in results}
    parts = [*range(min(sizes))] if len(sizes) == 1 and max(sizes) <= MOST_PARTS else []
    wanted = OPEN if task.pandas else {what: OPEN[what] for what in OPEN if what != "index"}
    for what, (change, sign) in wanted.items():
        for part in (parts or [None]) if re.search(sign, shown.code) else ():
            if _goes_unnoticed(task, shown, partial(in_part, part=part, change=change)):
                yield what, part
    if _lists_a_set(definition):
        yield "order", None


def _goes_unnoticed(task: Task, shown: Examples, change: Callable[[Value], Value]) -> bool:
    differs = []

    def changed(result: Value) -> Value:
        other = change(result)
        is_used_up = isinstance(result, Iterator)
        differs.append(is_used_up or digest(plain(other)) != digest(plain(result)))
        return other

    again = examples_of(task, change=changed)
    return any(differs) and (again.printed, again.errors) == (shown.printed, shown.errors)


def _lists_a_set(definition: Definition) -> bool:
    """As in `return list(set(a))`, whose order no one chose."""
    nodes = [*ast.walk(definition)]
    assigned = {ast.unparse(n.targets[0]): n.value for n in nodes if isinstance(n, ast.Assign)}

    def is_a_set(node: ast.expr) -> bool:
        match assigned.get(ast.unparse(node), node):
            case ast.BinOp(left=inner) | ast.Call(func=ast.Attribute(value=inner)):
                return ast.unparse(inner) != ast.unparse(node) and is_a_set(inner)
            case ast.Set() | ast.SetComp() | ast.Call(func=ast.Name(id="set")):
                return True
        return False

    def is_listed(node: ast.expr | None) -> bool:
        match node:
            case ast.Call(func=ast.Name(id="list" | "tuple"), args=[items]):
                return is_a_set(items)
            case ast.ListComp(generators=[first, *_]):
                return is_a_set(first.iter)
        return False

    return any(is_listed(node.value) for node in nodes if isinstance(node, ast.Return))

"""Edits that do one more thing to a value.

`v - 0` raises for a list or text, which an edit could repeat or copy, and so mend by accident.
"""

import ast
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial

from gradkit.run.calls import Spot
from gradkit.run.edits.tree import (
    Change,
    Place,
    assign,
    at,
    called,
    filled,
    is_a_count,
    load,
    places,
    variables,
)

Steps = Mapping[str, tuple[str, str]]  # for each template its kind, and what it concerns
OFF_BY_ONE: Steps = {"v + 1": ("off-by-one", ""), "v - 1": ("off-by-one", "")}
IN_A_RANGE: Steps = dict.fromkeys(OFF_BY_ONE, ("range", ""))
FACTORS: Steps = {"-v": ("sign", ""), "v / 2": ("twice", ""), "(v - 0) * 2": ("half", "")}
COMMON: Steps = {
    "v ** 2": ("missing-step", "a square"),
    "np.sqrt(v - 0)": ("missing-step", "a square root"),
    "np.sum(v - 0)": ("missing-step", "a sum"),
    "np.abs(v - 0)": ("missing-step", "an absolute value"),
    "np.mean(v - 0)": ("missing-step", "a mean"),
    "v.T": ("transpose", ""),
    "v[::-1]": ("backwards", ""),
    "v.ravel()": ("not-flat", ""),
}
PREPARING: Steps = {
    "v - v.mean(axis=0)": ("missing-step.centre", ""),
    "v / v.sum(axis=-1, keepdims=True)": ("missing-step.shares", ""),
    "v / np.linalg.norm(v, axis=-1, keepdims=True)": ("missing-step.length", ""),
    "np.sort(v) if hasattr(v, 'ndim') else sorted(v)": ("missing-step.sort", ""),
    "v.lower()": ("missing-step.case", ""),
}
RARER: Steps = {
    **PREPARING,
    "np.exp(v - 0)": ("missing-step", "an exponential"),
    "np.log(v - 0)": ("missing-step", "a logarithm"),
    "np.maximum(v - 0, 0)": ("missing-step", "a lower limit"),
    "np.radians(v - 0)": ("missing-step.radians", ""),
    "1 / v": ("missing-step.reciprocal", ""),
    "1 - v": ("missing-step.complement", ""),
    "v[:, None]": ("missing-step.column", ""),
}
OF_ITEMS: Steps = {
    "sorted(v)": ("missing-step.sort", ""),
    "list(dict.fromkeys(v))": ("missing-step.repeats", ""),
}
TAKE_ITEMS = ("update", "extend", "Counter", "len", "enumerate")
PRODUCTS = {"(v - 0) / q": "divisor", "(v - 0) * q": "factor"}
SUMS = {"v - 0 + q": "term", "v - q": "term"}


def adjustments(function: ast.FunctionDef) -> Iterator[Change]:
    for place in (one for one in _values(function) if called(one.parent) != "range"):
        steps = {
            **({} if _is_a_term(place) else OFF_BY_ONE),
            **({} if _is_a_factor(place) else FACTORS),
        }
        yield from _taken(function, place, {**steps, **COMMON})


def other_ranges(function: ast.FunctionDef) -> Iterator[Change]:
    for place in (one for one in _values(function) if called(one.parent) == "range"):
        yield from _taken(function, place, IN_A_RANGE)


def rarer_steps(function: ast.FunctionDef) -> Iterator[Change]:
    for place in _values(function):
        yield from _taken(function, place, RARER)


def _taken(function: ast.FunctionDef, place: Place, steps: Steps) -> Iterator[Change]:
    made = _only_value(function, place)
    options = ((partial(filled, step, v=place.node), *told) for step, told in steps.items())
    return (replace(change, spots=(*made, *change.spots)) for change in at(place, options))


def on_arguments(function: ast.FunctionDef) -> Iterator[Change]:
    """Prepare one argument before its first use, or all of them."""
    reads = [place.node for place in places(function) if isinstance(place.node, ast.Name)]
    uses = (next((n for n in reads if n.id == arg.arg), None) for arg in function.args.args)
    firsts = [node for node in uses if node]
    for some in [*([node] for node in firsts[:2]), *[firsts[:2]] * (len(firsts) > 1)]:
        spots = tuple(sorted(map(Spot.of, some)))
        for step, (kind, what) in PREPARING.items():
            first = [assign(node, filled(step, v=load(node.id))) for node in some]
            yield Change((Place(function, "body", None, first + function.body),), spots, kind, what)


def on_items(function: ast.FunctionDef) -> Iterator[Change]:
    for place in places(function):
        is_taken = place.field == "args" and called(place.parent) in TAKE_ITEMS
        if (is_taken or place.field == "iter") and called(place.node) != "range":
            yield from _taken(function, place, OF_ITEMS)


def on_unpacked(function: ast.FunctionDef) -> Iterator[Change]:
    """A name that gets its value among several has no expression of its own to change."""
    for place in places(function):
        match place.node:
            case ast.Assign([ast.Tuple(targets)], ast.Call()):
                for name in (one for one in targets if isinstance(one, ast.Name)):
                    for step, (kind, what) in COMMON.items():
                        then = assign(name, filled(step, v=load(name.id)))
                        both = ast.If(ast.Constant(True), [place.node, then], [])
                        use = _first_use(function, name)
                        yield from [Change((place._replace(node=both),), use, kind, what)] * len(
                            use
                        )


def _first_use(function: ast.FunctionDef, name: ast.Name) -> tuple[Spot, ...]:
    uses = (Spot.of(n) for n in ast.walk(function) if getattr(n, "id", "") == name.id)
    return (*sorted(spot for spot in uses if spot.line > name.lineno)[:1],)


def missing_terms(function: ast.FunctionDef) -> Iterator[Change]:
    names = variables(function)
    terms = {name: filled(name) for name in [*names, *(f"len({one})" for one in names[:1])]}
    for place in _values(function):
        ways = {**({} if _is_a_factor(place) else PRODUCTS), **({} if _is_a_term(place) else SUMS)}
        options = (
            (partial(filled, way, v=place.node, q=term), f"missing-step.{how}", name)
            for way, how in ways.items()
            for name, term in terms.items()
        )
        yield from at(place, options)


def _is_a_factor(place: Place) -> bool:
    """To scale it is then the same as to scale the whole product."""
    op = getattr(place.parent, "op", None)
    is_scaled = isinstance(op, ast.Mult) or (isinstance(op, ast.Div) and place.field == "left")
    return isinstance(place.parent, ast.BinOp) and is_scaled


def _is_a_term(place: Place) -> bool:
    return isinstance(place.parent, ast.BinOp) and isinstance(place.parent.op, ast.Add | ast.Sub)


def _only_value(function: ast.FunctionDef, place: Place) -> tuple[Spot, ...]:
    """Where a name that is only handed on got its value, which is then the place to mend."""
    is_used = isinstance(place.parent, ast.BinOp | ast.Compare | ast.AugAssign)
    if is_used or not isinstance(place.node, ast.Name):
        return ()
    uses = [node for node in ast.walk(function) if getattr(node, "id", None) == place.node.id]
    sets = (n for n in ast.walk(function) if isinstance(n, ast.Assign) and n.targets[0] in uses)
    return tuple(Spot.of(one.value) for one in sets) if len(uses) == 2 else ()


def _values(function: ast.FunctionDef) -> list[Place]:
    """The places that hold a quantity, last and outermost first. A bare count is left alone:
    adjusting it could cancel a mistake made elsewhere, and point at an innocent line."""
    return [
        place
        for place in reversed(list(places(function)))
        if isinstance(place.node, ast.BinOp | ast.Call | ast.Name | ast.Subscript)
        and place.field != "func"
        and not isinstance(place.parent, ast.Expr)
        and not (isinstance(place.parent, ast.Attribute) and isinstance(place.node, ast.Name))
        and not isinstance(getattr(place.node, "ctx", None), ast.Store)
        and not (isinstance(place.parent, ast.Assign) and is_a_count(place.node))
    ]

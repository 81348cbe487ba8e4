"""Edits of how a call, a slice or a mask is set up, and of where a search starts."""

import ast
from collections.abc import Iterator

from gradkit.run.edits.expressions import REDUCTIONS
from gradkit.run.edits.tree import Change, Option, Place, at, called, filled, like, places

RELATIVES = (
    ("maximum", "minimum"),
    ("max", "argmax"),
    ("min", "argmin"),
    ("sort", "argsort"),
    ("sin", "cos", "tan", "tanh"),
    ("cumsum", "cumprod"),
    ("triu", "tril"),
    ("stdev", "pstdev", "variance", "pvariance"),
    ("bisect_left", "bisect_right"),
    ("keys", "values", "items"),
    ("lower", "upper"),
    ("strip", "lstrip", "rstrip"),
    ("find", "rfind", "count", "index"),
)
SETTINGS: dict[str, list[dict[str, int | str]]] = {
    "std": [{"ddof": 1}],
    "var": [{"ddof": 1}],
    "norm": [{"ord": 1}],
    "searchsorted": [{"side": "right"}],
    "convolve": [{"mode": "valid"}, {"mode": "same"}],
    "linspace": [{"endpoint": False}],
    "enumerate": [{"start": 1}],
    "argsort": [{"kind": "stable"}],
}
HAVE_A_DEFAULT = ("pop", "enumerate", "round", "norm", "log")
TESTS = ("isclose", "allclose", "isnan", "isinf")


def special_entries(function: ast.FunctionDef) -> Iterator[Change]:
    """Make a mask that selects hold everywhere, and any other test outside an `if` fail."""
    for place in places(function):
        is_a_test = isinstance(place.node, ast.Compare) or called(place.node) in TESTS
        if is_a_test and place.field != "test" and not isinstance(place.parent, ast.BoolOp):
            never, always = (filled(way, v=place.node) for way in ("v & False", "v | True"))
            what = ast.unparse(place.node)
            selects = place.field == "ifs" or isinstance(getattr(place.parent, "ctx", 0), ast.Load)
            yield from at(
                place,
                [(always, "only-when.mask", what)] if selects else [(never, "special-case", what)],
            )


def other_settings(function: ast.FunctionDef) -> Iterator[Change]:
    for place in places(function):
        if isinstance(node := place.node, ast.Call):
            yield from at(place, (*_relatives(node), *_arguments(node), *_axes(node)))
        elif isinstance(node, ast.Subscript) and isinstance(node.slice, ast.Slice):
            yield from at(place, ((like(node, slice=s), "slice", "") for s in _ends(node.slice)))
        yield from at(place, (*_starts(place), *_of_whole_numbers(node)))


def _of_whole_numbers(node: ast.AST) -> Iterator[Option]:
    match node:
        case ast.BinOp(op=ast.Div()):
            yield like(node, op=ast.FloorDiv()), "true-division", ""
        case ast.BinOp(left, ast.FloorDiv(), right):
            yield filled("-(-a // b)", a=left, b=right), "rounds-down", ""
            yield like(node, op=ast.Mod()), "operator", "//"
        case ast.Subscript(ast.Subscript(table, ast.Name() as row), ast.Name() as column):
            yield like(node, value=filled("a[b]", a=table, b=column), slice=row), "swap", ""


def _relatives(node: ast.Call) -> Iterator[Option]:
    name = called(node)
    for other in (one for group in RELATIVES if name in group for one in group if one != name):
        field = "attr" if isinstance(node.func, ast.Attribute) else "id"
        yield like(node, func=like(node.func, **{field: other})), "function", name
    if name == "argsort":
        yield filled("np.argsort(v)", v=node), "ranks", ""


def _arguments(node: ast.Call) -> Iterator[Option]:
    name = called(node)
    for setting in SETTINGS.get(name, ()):
        rest = [keyword for keyword in node.keywords if keyword.arg not in setting]
        kind, what = ("default", name) if rest == node.keywords else ("keyword", *setting)
        added = [ast.keyword(key, ast.Constant(value)) for key, value in setting.items()]
        yield like(node, keywords=rest + added), f"{kind}.ddof" if "ddof" in setting else kind, what
    last = getattr(node.args[-1], "value", None) if node.args else None
    if node.args and (name in HAVE_A_DEFAULT or isinstance(last, str)):
        yield like(node, args=node.args[:-1]), "argument", ast.unparse(node.args[-1])
    if name == "pop" and not node.args:
        yield like(node, args=[ast.Constant(0)]), "default", name
    if name == "range" and len(node.args) == 1:
        yield like(node, args=[ast.Constant(1), *node.args]), "range.start", ""
        yield filled("range(1, v + 1)", v=node.args[0]), "range.start", ""
    if name == "range" and 0 < len(node.args) < 3:
        ends = [ast.Constant(0), *node.args][-2:]
        yield like(node, args=[*ends, ast.Constant(2)]), "range.step", ""


def _axes(node: ast.Call) -> Iterator[Option]:
    """The other axis, kept so that the result still lines up."""
    axis = next((one.value for one in node.keywords if one.arg == "axis"), None)
    if called(node) in REDUCTIONS and getattr(axis, "value", None) == 0:
        kept = [ast.keyword("axis", ast.Constant(1)), ast.keyword("keepdims", ast.Constant(True))]
        yield like(node, keywords=kept), "axis", ""


def _ends(old: ast.Slice) -> Iterator[ast.Slice]:
    for field, end in (("lower", 1), ("upper", -1)):
        given = getattr(old, field)
        yield like(old, **{field: None if given else ast.Constant(end)})


def _starts(place: Place) -> Iterator[Option]:
    """A search for the largest or smallest that starts from a number that the data may not pass."""
    is_a_number = type(getattr(place.node, "value", None)) in (int, float)
    if isinstance(place.parent, ast.Assign) and (is_a_number or called(place.node) == "zeros"):
        for end in ("v - np.inf", "v + np.inf"):
            yield filled(end, v=place.node), "start", ast.unparse(place.parent.targets[0])

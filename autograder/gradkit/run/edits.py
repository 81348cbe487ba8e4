"""Small edits to a function's syntax tree, those that mend the commonest slips first."""

import ast
import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from gradkit.load.statements import is_inert

NUMPY = "__numpy__"  # the name under which an edit reaches NumPy
OPERATORS: dict[type, str] = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/"}
OPERATORS |= {ast.MatMult: "@", ast.Pow: "**"}
COMPARISONS = (ast.Lt, ast.LtE, ast.Gt, ast.GtE, ast.Eq, ast.NotEq)
REDUCTIONS = {"sum", "mean", "median", "nanmedian", "min", "max", "std", "var", "ptp", "norm"}
LOOK_ALIKES = (
    ("sum", "mean", "median", "nanmedian", "cumsum", "prod", "nanmean"),
    ("min", "max", "ptp", "mean", "amin", "amax"),
    ("std", "var", "mean"),
    ("log", "log10", "log2", "log1p", "exp", "exp2", "expm1", "sqrt", "square", "abs"),
    ("dot", "multiply", "outer", "inner", "matmul"),
    ("zeros", "ones", "empty"),
    ("zeros_like", "ones_like", "empty_like"),
    ("round", "int", "ceil", "floor", "float"),
    ("normal", "uniform"),
    ("standard_normal", "random"),
    ("any", "all"),
    ("isnan", "isinf", "isfinite"),
    ("array", "asarray"),
    ("append", "extend"),
    ("percentile", "quantile"),
    ("hstack", "vstack", "column_stack"),
)


@dataclass(frozen=True)
class Change:
    """Put `new` at `parent.field`, or at `index` of it. `what` quotes the code it concerns."""

    parent: ast.AST
    field: str
    index: int | None
    new: Any
    line: int
    kind: str
    what: str = ""


Option = tuple[ast.AST, str, str]  # a replacement, its kind, and what it concerns
Place = tuple[ast.AST, str, int | None, Any]  # a node's parent, field and index, and the node


def changes(functions: Sequence[ast.FunctionDef]) -> Iterator[tuple[ast.FunctionDef, Change]]:
    for stage in (_corrections, _moves, _removals, _other_names, _insertions, _missing_terms):
        for function in functions:
            for change in stage(function):
                yield function, change


def _places(function: ast.FunctionDef) -> list[Place]:
    found: list[Place] = []

    def visit(parent: ast.AST) -> None:
        for field, value in ast.iter_fields(parent):
            if field in ("annotation", "returns", "decorator_list"):
                continue
            for index, node in enumerate(value) if isinstance(value, list) else [(None, value)]:
                if isinstance(node, ast.AST) and not _is_noise(node):
                    visit(node)
                    found.append((parent, field, index, node))

    visit(function)
    return found


def _is_noise(node: ast.AST) -> bool:
    if isinstance(node, ast.Expr):
        return is_inert(node) or _called(node.value) == "print"
    return isinstance(node, ast.JoinedStr)


def _at(place: Place, options: Iterator[Option]) -> Iterator[Change]:
    parent, field, index, node = place
    for new, kind, what in options:
        yield Change(parent, field, index, new, node.lineno, kind, what)


def _called(node: ast.AST) -> str:
    if not isinstance(node, ast.Call):
        return ""
    return str(getattr(node.func, "attr", getattr(node.func, "id", "")))


def _like(node: Any, **fields: Any) -> Any:
    return type(node)(**dict(ast.iter_fields(node)) | fields)


def _name(name: str) -> ast.Name:
    return ast.Name(name, ast.Load())


def _numpy(function: str, *args: ast.expr) -> ast.Call:
    return ast.Call(ast.Attribute(_name(NUMPY), function, ast.Load()), list(args), [])


def _swaps(items: list[Any]) -> Iterator[list[Any]]:
    for first, second in itertools.combinations(range(len(items[:8])), 2):
        swapped = list(items)
        swapped[first], swapped[second] = items[second], items[first]
        yield swapped


def _corrections(function: ast.FunctionDef) -> Iterator[Change]:
    for place in _places(function):
        parent, _, _, node = place
        if isinstance(node, ast.BinOp | ast.AugAssign):
            yield from _at(place, _operators(node))
        if isinstance(node, ast.BinOp | ast.Call | ast.UnaryOp):
            yield from _at(place, _brackets(node))
        if isinstance(node, ast.Constant):
            yield from _at(place, _constants(node, parent))
        elif isinstance(node, ast.Call):
            yield from _at(place, _calls(node))
        elif isinstance(node, ast.Assign | ast.AugAssign):
            yield from _at(place, _assignments(node))
        elif isinstance(node, ast.Compare | ast.BoolOp):
            yield from _at(place, _conditions(node))
        elif isinstance(node, ast.Tuple | ast.List):
            yield from _at(place, ((_like(node, elts=s), "swap", "") for s in _swaps(node.elts)))
        elif isinstance(node, ast.UnaryOp):
            kind = "sign" if isinstance(node.op, ast.USub) else "condition"
            yield from _at(place, iter([(node.operand, kind, "")]))


def _operators(node: ast.BinOp | ast.AugAssign) -> Iterator[Option]:
    old = type(node.op)
    special: dict[type, tuple[ast.operator, str]] = {
        ast.FloorDiv: (ast.Div(), "floor-division"),
        ast.BitXor: (ast.Pow(), "caret"),
        ast.BitOr: (ast.BitAnd(), "condition"),
        ast.BitAnd: (ast.BitOr(), "condition"),
    }
    if old in special:
        yield _like(node, op=special[old][0]), special[old][1], ""
        return
    for new in OPERATORS:
        if new is not old:
            kind = "sign" if {old, new} == {ast.Add, ast.Sub} else "operator"
            yield _like(node, op=new()), kind, OPERATORS.get(old, "%")
    if isinstance(node, ast.BinOp) and old not in (ast.Add, ast.Mult):
        yield _like(node, left=node.right, right=node.left), "operands", OPERATORS.get(old, "%")


def _brackets(node: ast.BinOp | ast.Call | ast.UnaryOp) -> Iterator[Option]:
    regrouped: list[ast.expr] = []
    if isinstance(node, ast.BinOp):
        left, right = node.left, node.right
        if isinstance(left, ast.BinOp):
            regrouped.append(_like(left, right=_like(node, left=left.right)))
        if isinstance(right, ast.BinOp):
            regrouped.append(_like(right, left=_like(node, right=right.left)))
        if isinstance(left, ast.UnaryOp):
            regrouped.append(_like(left, operand=_like(node, left=left.operand)))
        if isinstance(left, ast.Call) and left.args:
            regrouped.append(_like(left, args=[_like(node, left=left.args[0]), *left.args[1:]]))
        if isinstance(right, ast.Call) and right.args:
            regrouped.append(_like(right, args=[_like(node, right=right.args[0]), *right.args[1:]]))
    elif isinstance(node, ast.Call) and node.args and isinstance(node.args[0], ast.BinOp):
        inner, rest = node.args[0], node.args[1:]
        regrouped.append(_like(inner, left=_like(node, args=[inner.left, *rest])))
        regrouped.append(_like(inner, right=_like(node, args=[inner.right, *rest])))
    return ((new, "brackets", "") for new in regrouped)


def _constants(node: ast.Constant, parent: ast.AST) -> Iterator[Option]:
    value = node.value
    if isinstance(value, bool):
        yield ast.Constant(not value), "keyword", getattr(parent, "arg", None) or str(value)
    elif isinstance(value, int | float):
        kind = "axis" if getattr(parent, "arg", "") == "axis" else "constant"
        if isinstance(parent, ast.Subscript):
            kind = "dimension" if getattr(parent.value, "attr", "") == "shape" else "index"
        elif _called(parent) == "range":
            kind = "range"
        for new in dict.fromkeys((value - 1, value + 1, 0, 1, 2, 0.5, value * 100)):
            if new != value:
                yield ast.Constant(new), kind, repr(value)
        if isinstance(value, int) and kind == "constant":
            yield ast.Constant(float(value)), "integers", ""


def _calls(node: ast.Call) -> Iterator[Option]:
    name = _called(node)
    others = [other for group in LOOK_ALIKES if name in group for other in group if other != name]
    for other in dict.fromkeys(others):
        if isinstance(node.func, ast.Attribute) and other not in ("round", "int", "float"):
            yield _like(node, func=_like(node.func, attr=other)), "function", name
        else:
            builtin = other in ("round", "int", "float")
            yield (
                _like(node, func=_name(other) if builtin else _numpy(other).func),
                "function",
                name,
            )
    for keyword in node.keywords:
        rest = [other for other in node.keywords if other is not keyword]
        yield (
            _like(node, keywords=rest),
            "axis" if keyword.arg == "axis" else "keyword",
            (keyword.arg or ""),
        )
    if name in REDUCTIONS and not any(keyword.arg == "axis" for keyword in node.keywords):
        for axis in (0, 1):
            added = [*node.keywords, ast.keyword("axis", ast.Constant(axis))]
            yield _like(node, keywords=added), "no-axis", name
    for swapped in _swaps(node.args):
        yield _like(node, args=swapped), "arguments", name


def _assignments(node: ast.Assign | ast.AugAssign) -> Iterator[Option]:
    target = node.target if isinstance(node, ast.AugAssign) else node.targets[0]
    if not isinstance(target, ast.Name | ast.Subscript):
        return
    what = ast.unparse(target)
    if isinstance(node, ast.AugAssign):
        anew = ast.BinOp(_like(target, ctx=ast.Load()), node.op, node.value)
        yield ast.Assign([target], anew, lineno=node.lineno), "in-place", what
        yield ast.Assign([target], node.value, lineno=node.lineno), "accumulates", what
        return
    yield ast.AugAssign(target, ast.Add(), node.value), "overwrites", what
    yield ast.AugAssign(target, ast.Sub(), node.value), "overwrites", what
    if isinstance(target, ast.Name):
        yield _like(node, value=_numpy("copy", node.value)), "alias", what
        yield _like(node, value=_numpy("array", node.value, _name("float"))), "integers", what


def _conditions(node: ast.Compare | ast.BoolOp) -> Iterator[Option]:
    if isinstance(node, ast.BoolOp):
        yield (
            _like(node, op=ast.Or() if isinstance(node.op, ast.And) else ast.And()),
            "condition",
            "",
        )
        return
    for at, old in enumerate(node.ops):
        for new in COMPARISONS:
            if not isinstance(old, new):
                yield (
                    _like(node, ops=[*node.ops[:at], new(), *node.ops[at + 1 :]]),
                    "comparison",
                    "",
                )


def _blocks(function: ast.FunctionDef) -> Iterator[tuple[ast.AST, str, list[ast.stmt]]]:
    for node in ast.walk(function):
        for field in ("body", "orelse"):
            block = getattr(node, field, None)
            if isinstance(block, list) and block:
                yield node, field, block


def _moves(function: ast.FunctionDef) -> Iterator[Change]:
    for parent, field, block in _blocks(function):
        for new, moved, kind in itertools.chain(_across_loops(block), _reorderings(parent, block)):
            if not _is_noise(moved):
                yield Change(parent, field, None, new, moved.lineno, kind)


Move = tuple[list[ast.stmt], ast.stmt, str]  # a new block, the statement moved, and the kind


def _across_loops(block: list[ast.stmt]) -> Iterator[Move]:
    for at, loop in enumerate(block):
        if not isinstance(loop, ast.For | ast.While):
            continue
        before, body, after = block[:at], loop.body, block[at + 1 :]
        for cut in range(1, len(body)):
            yield [*before, _like(loop, body=body[:cut]), *body[cut:], *after], body[cut], "in-loop"
        for index, moved in enumerate(body if len(body) > 1 else []):
            rest = _like(loop, body=body[:index] + body[index + 1 :])
            yield [*before, moved, rest, *after], moved, "in-loop"
        for cut in range(1, len(after) + 1):
            yield (
                [*before, _like(loop, body=body + after[:cut]), *after[cut:]],
                after[0],
                "after-loop",
            )
        for index, moved in enumerate(before):
            others = before[:index] + before[index + 1 :]
            yield [*others, _like(loop, body=[moved, *body]), *after], moved, "before-loop"


def _reorderings(parent: ast.AST, block: list[ast.stmt]) -> Iterator[Move]:
    for start, end in itertools.permutations(range(len(block[:16])), 2):
        far = abs(start - end) > 2 and isinstance(parent, ast.FunctionDef)
        if start != end - 1 and not far and not isinstance(block[start], ast.Return):
            others = block[:start] + block[start + 1 :]
            yield [*others[:end], block[start], *others[end:]], block[start], "order"


def _removals(function: ast.FunctionDef) -> Iterator[Change]:
    for place in _places(function):
        yield from _at(place, _without(place[3]))


def _without(node: ast.AST) -> Iterator[Option]:
    if isinstance(node, ast.BinOp):
        yield node.left, "extra-term", ast.unparse(node.right)
        yield node.right, "extra-term", ast.unparse(node.left)
    elif isinstance(node, ast.Call):
        for argument in node.args[:2]:
            yield argument, "extra-call", _called(node)
        if isinstance(node.func, ast.Attribute):
            yield node.func.value, "extra-call", _called(node)
    elif isinstance(node, ast.Attribute) and node.attr == "T":
        yield node.value, "transpose", ""
    elif isinstance(node, ast.Subscript) and isinstance(node.ctx, ast.Load):
        yield node.value, "index", ast.unparse(node.slice)
    elif isinstance(node, ast.If | ast.IfExp):
        for branch in (False, True):
            yield _like(node, test=ast.Constant(branch)), "special-case", ast.unparse(node.test)
    elif isinstance(node, ast.Assign | ast.AugAssign | ast.Expr | ast.Break | ast.Assert):
        yield ast.Pass(), "extra-statement", ""
    if isinstance(node, ast.Expr):
        yield ast.Return(node.value), "no-return", ""


def _variables(function: ast.FunctionDef) -> list[str]:
    stored = [node for node in ast.walk(function) if isinstance(node, ast.Name)]
    names = [node.id for node in stored if isinstance(node.ctx, ast.Store)]
    return list(dict.fromkeys([*(arg.arg for arg in function.args.args), *names]))


def _other_names(function: ast.FunctionDef) -> Iterator[Change]:
    variables = _variables(function)
    for place in _places(function):
        _, field, _, node = place
        if isinstance(node, ast.Name) and field != "func" and node.id not in ("np", "math", "pd"):
            others = (_like(node, id=name) for name in variables if name != node.id)
            yield from _at(place, ((other, "name", node.id) for other in others))


def _values(function: ast.FunctionDef) -> list[Place]:
    """The places that hold a quantity, outermost first."""
    kinds = ast.BinOp | ast.Call | ast.Name | ast.Subscript
    return [
        (parent, field, index, node)
        for parent, field, index, node in reversed(_places(function))
        if isinstance(node, kinds)
        and field != "func"
        and not isinstance(parent, ast.Attribute | ast.Expr)
        and not isinstance(getattr(node, "ctx", None), ast.Store)
    ]


def _insertions(function: ast.FunctionDef) -> Iterator[Change]:
    for place in _values(function):
        yield from _at(place, _adjusted(place[3], in_range=_called(place[0]) == "range"))


def _adjusted(node: ast.expr, in_range: bool) -> Iterator[Option]:
    for op in (ast.Add(), ast.Sub()):
        yield ast.BinOp(node, op, ast.Constant(1)), "range" if in_range else "off-by-one", ""
    if in_range:
        return
    yield ast.UnaryOp(ast.USub(), node), "sign", ""
    yield ast.BinOp(node, ast.Div(), ast.Constant(2)), "twice", ""
    yield ast.BinOp(node, ast.Mult(), ast.Constant(2)), "half", ""
    yield ast.BinOp(node, ast.Pow(), ast.Constant(2)), "missing-step", "a square"
    steps = {"sqrt": "a square root", "sum": "a sum", "abs": "an absolute value"}
    for name, what in steps.items():
        yield _numpy(name, node), "missing-step", what
    yield _numpy("transpose", node), "transpose", ""
    yield _numpy("ravel", node), "not-flat", ""


def _missing_terms(function: ast.FunctionDef) -> Iterator[Change]:
    params = [arg.arg for arg in function.args.args]
    terms: list[ast.expr] = [*map(_name, _variables(function))]
    terms += [ast.Call(_name("len"), [_name(name)], []) for name in params[:1]]
    operators = {ast.Div: "a division", ast.Mult: "a factor", ast.Add: "a term", ast.Sub: "a term"}
    for place in _values(function):
        pairs = itertools.product(operators.items(), terms)
        added = ((ast.BinOp(place[3], op(), term), what) for (op, what), term in pairs)
        yield from _at(place, ((new, "missing-step", what) for new, what in added))

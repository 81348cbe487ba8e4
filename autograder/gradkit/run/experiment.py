"""Run one of a lesson's experiments, as Python's prompt would."""

import ast
import contextlib
import io
from collections.abc import Sequence
from typing import Any

from gradkit.load.needs import NameUse, names_in
from gradkit.load.statements import Broken, parse

NAME = "<experiment>"


def run_experiment(code: str, earlier: Sequence[str], names: dict[str, Any]) -> None:
    """The `earlier` ones may define what it uses. The value of a bare expression is printed."""
    for each in earlier:
        with contextlib.suppress(Exception), contextlib.redirect_stdout(io.StringIO()):
            exec(compile(each, NAME, "exec"), names)
    for statement in ast.parse(code, NAME).body:
        if not isinstance(statement, ast.Expr):
            exec(compile(ast.Module([statement], []), NAME, "exec"), names)
            continue
        value = eval(compile(ast.Expression(statement.value), NAME, "eval"), names)
        if value is not None:
            print(repr(value))


def needed_before(code: str, earlier: Sequence[str]) -> list[str]:
    """The earlier experiments, unless this one defines all that it would take from them."""
    theirs = {name for each in earlier for names in _names(each) for name in names.binds}
    for names in _names(code):
        if theirs & names.uses:
            return [*earlier]
        theirs -= names.binds
    return []


def _names(code: str) -> list[NameUse]:
    return [names_in(statement) for statement in parse(code) if not isinstance(statement, Broken)]

"""A model answer, as a learner may read it after passing."""

import ast

from gradkit.kit.solutions import MARKER, Definition, Solution


def model_answer(solution: Solution, name: str) -> str:
    """The definition, after those of its helpers that the stub does not hold."""
    hidden = [one for one in solution.tree.body if _is_in_a_region(one, solution)]
    found: list[ast.stmt] = [solution.graded[name]]
    for statement in found:  # the list grows as helpers are found
        used = {node.id for node in ast.walk(statement) if isinstance(node, ast.Name)}
        found += [one for one in hidden if one not in found and _names_set_by(one) & used]
    helpers = sorted(found[1:], key=lambda one: one.lineno)
    return "\n\n\n".join(_text_of(one, solution) for one in (*helpers, found[0]))


def _is_in_a_region(statement: ast.stmt, solution: Solution) -> bool:
    return any(region.first < statement.lineno < region.last for region in solution.regions)


def _names_set_by(statement: ast.stmt) -> set[str]:
    if isinstance(statement, Definition):
        return {statement.name}
    nodes = [*ast.walk(statement)]
    imported = {(n.asname or n.name).partition(".")[0] for n in nodes if isinstance(n, ast.alias)}
    return imported | {n.id for n in nodes if isinstance(n, ast.Name) and type(n.ctx) is ast.Store}


def _text_of(statement: ast.stmt, solution: Solution) -> str:
    """Without docstrings and markers."""
    left_out: set[int] = set()
    for node in ast.walk(statement):
        if isinstance(node, Definition) and ast.get_docstring(node) and node.body[1:]:
            docstring = node.body[0]
            if node.lineno < docstring.lineno and docstring.end_lineno != node.body[1].lineno:
                left_out.update(range(docstring.lineno, (docstring.end_lineno or 0) + 1))
    first = min(node.lineno for node in (statement, *getattr(statement, "decorator_list", ())))
    lines = enumerate(solution.text.split("\n")[first - 1 : statement.end_lineno], first)
    return "\n".join(line for at, line in lines if at not in left_out and not MARKER.match(line))

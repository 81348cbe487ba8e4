"""More about a name that has no value: what it hides, or what may be meant."""

import ast
import builtins
import difflib
import re
import unicodedata
from dataclasses import replace

import numpy as np

from gradkit.diagnose.evidence import Cause, Evidence
from gradkit.kit.solutions import Definition, prose_of
from gradkit.kit.stubs import stub_files
from gradkit.messages import say
from gradkit.run.calls import Fault

ABOUT_A_NAME = ("undefined-name", "used-before-set", "no-such-method")
LOOKALIKES = str.maketrans("I1O", "ll0")


def explained(evidence: Evidence, cause: Cause) -> Cause:
    faults = (one.fault for one in evidence.examination.outcomes.values() if one.fault)
    for fault in faults if cause.id in ABOUT_A_NAME else ():
        name = "".join(re.findall(r"'(\w+)'", fault.text)[:1])
        if better := _better(evidence, cause.sentence, fault, name):
            return replace(cause, sentence=better)
    return cause


def _better(evidence: Evidence, sentence: str, fault: Fault, name: str) -> str:
    if sentence == say("cause.no-such-method", first=name) and (meant := _in_numpy(name)):
        return say("cause.no-such-method.near", first=name, meant=meant)
    if sentence == say("cause.undefined-name.any", first=name):
        return _undefined(evidence, fault, name)
    is_unset = sentence == say("cause.used-before-set", first=name)
    if is_unset and _is_a_function(evidence, name) and re.search(rf"\b{name}\(", fault.code):
        return say("cause.used-before-set.hides", first=name)
    return ""


def _in_numpy(name: str) -> str:
    if hasattr(np.ndarray, name.swapcase()):
        return f".{name.swapcase()}"
    return f"np.{name}(…)" if callable(vars(np).get(name)) else ""


def _is_a_function(evidence: Evidence, name: str) -> bool:
    is_given = name in evidence.standard.task.kit.tasks or hasattr(builtins, name)
    return is_given or f"\ndef {name}(" in f"\n{evidence.text}"


def _undefined(evidence: Evidence, fault: Fault, name: str) -> str:
    if name in evidence.standard.task.kit.tasks:
        return say("cause.undefined-name.earlier", first=name)
    known = [one for one in _variables(evidence, fault.line or 0) if one != name]
    factors = [f"{a} * {b}" for a in known for b in known if a + b == name]
    if meant := [one for one in known if _are_twins(name, one)] or factors:
        return say("cause.undefined-name.near", first=name, meant=meant[0])
    if re.search(rf"(?<![\w'’.]){name}(?![\w'’])", _docstring(evidence)) and name not in "aAI":
        return say("cause.undefined-name.described", first=name)
    near = difflib.get_close_matches(name, [*known, *evidence.standard.task.needs], 1, 0.75)
    return say("cause.undefined-name.near", first=name, meant=near[0]) if near else ""


def _are_twins(name: str, other: str) -> bool:
    """They look alike, or one is a Greek letter and the other starts its name."""
    letter = unicodedata.name(name[0], "").lower().replace("lamda", "lambda")
    if len(name) == 1 and letter.startswith("greek"):
        return len(other) > 1 and letter.split()[-1].startswith(other.rstrip("_"))
    return name.lower() == other.lower() or name.translate(LOOKALIKES) == other.translate(
        LOOKALIKES
    )


def _variables(evidence: Evidence, line: int) -> list[str]:
    """Those of the function that this line is in, which are set above it."""
    try:
        nodes = ast.walk(ast.parse(evidence.text))
    except (SyntaxError, ValueError):
        return [*evidence.facts.params]
    functions = (one for one in nodes if isinstance(one, ast.FunctionDef))
    around = [one for one in functions if one.lineno <= line <= (one.end_lineno or 0)]
    inside = [node for one in around[:1] for node in ast.walk(one)]
    stored = [n for n in inside if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)]
    params = [node.arg for node in inside if isinstance(node, ast.arg)]
    return [*params, *(node.id for node in stored if node.lineno < line)]


def _docstring(evidence: Evidence) -> str:
    """As it was handed out, without its examples."""
    task = evidence.standard.task
    tree = ast.parse(stub_files(task.kit).get(task.exercise, ""))
    found = (one for one in tree.body if isinstance(one, Definition) and one.name == task.name)
    return "".join(map(prose_of, found))

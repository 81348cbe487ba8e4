"""What an exception, an endless loop or a dead process means in these exercises."""

import re

from gradkit.diagnose.evidence import Cause, Evidence, Outcomes
from gradkit.judge.probe import Flaw, Probe
from gradkit.run.calls import Fault

STOPS = {
    "timeout": (
        "never-finishes",
        "does not finish: it runs past its time limit, as a loop does whose condition never becomes false",
    ),
    "input": (
        "asks-for-input",
        "calls input(), and nobody is there to type: all that it needs comes in through its arguments",
    ),
    "SystemExit": ("exits", "calls exit(), which ends the program instead of returning a result"),
    "MemoryError": (
        "out-of-memory",
        "uses far more memory than the job needs, as when a list grows without end",
    ),
    "RecursionError": ("endless-recursion", "calls itself without end"),
}

# An exception's text, a name for the mistake and what it means. The first that matches is used.
CERTAIN = [
    (
        r"NotImplementedError: (\w+) is not written",
        "calls-unwritten",
        "calls {0}, which is not written yet",
    ),
    (
        r"NotImplementedError",
        "calls-unwritten",
        "reaches a `raise NotImplementedError`: part of it, or a function that it calls, is not written yet",
    ),
    (
        r"NameError: name '(np|pd|math|numpy)'",
        "missing-import",
        "uses {0} without importing it under that name",
    ),
    (
        r"NameError: name '(exp|log|sqrt|mean|dot|zeros|e)'",
        "undefined-name",
        "uses {0} on its own, and it comes from a module such as NumPy",
    ),
    (
        r"NameError: name '(\w+)'",
        "undefined-name",
        "uses the name {0}, which is not defined: it is misspelt, or never set or imported",
    ),
    (
        r"UnboundLocalError.*'(\w+)'",
        "used-before-set",
        "uses {0} before giving it a value: it is set only later or in a loop that did not run, or it hides a function of the same name",
    ),
    (
        r"Cannot cast ufunc|Cannot cast array data from dtype\('float",
        "in-place-on-integers",
        "updates an integer array in place, and it cannot hold the fractions: inputs may be integers",
    ),
    (
        r"ufunc 'bitwise_xor'|for \^",
        "caret-for-power",
        "uses ^ for a power, and in Python that is bitwise exclusive or",
    ),
    (
        r"module '([\w.]+)' has no attribute '(\w+)'",
        "no-such-function",
        "calls {0}.{1}, which does not exist",
    ),
    (
        r"'[\w.]*Generator' object has no attribute '(\w+)'",
        "legacy-generator",
        "calls rng.{0}, which belongs to NumPy's old random functions: a Generator's methods have other names",
    ),
    (
        r"truth value of (?:an (?:empty )?array|a Series)",
        "array-as-condition",
        "uses a whole array as one condition (in if, and, or, max or min), and each entry needs its own test",
    ),
    (
        r"'(?:numpy\.)?(\w+)' object is not callable",
        "not-callable",
        "calls a {0} as if it were a function: a * is missing before a bracket, round brackets stand for square ones, or a variable hides a function",
    ),
    (
        r"Integers to negative integer powers",
        "integer-power",
        "raises an integer to a negative power, which NumPy refuses: inputs may be integers",
    ),
    (
        r"Singular matrix|not positive definite",
        "singular-matrix",
        "factors or inverts a matrix that is singular here",
    ),
]
LIKELY = [
    (
        r"matmul.*enough dimensions",
        "matrix-product-of-number",
        "uses @ with a plain number, and a matrix product needs arrays on both sides",
    ),
    (
        r"matmul|not aligned",
        "inner-sizes-differ",
        "takes a matrix product whose inner sizes differ: the left side needs as many columns as the right has rows, so check the order and the transpose",
    ),
    (
        r"broadcast",
        "shapes-do-not-broadcast",
        "combines arrays entry by entry whose shapes do not line up: NumPy matches them from the last axis, so one entry a sample cannot meet one entry a feature",
    ),
    (
        r"AxisError.*\n.*(?:concatenate|stack|append)|number of dimensions|must match exactly|same shape",
        "shapes-do-not-stack",
        "joins arrays whose shapes do not fit side by side: a flat vector is not a column",
    ),
    (
        r"AxisError|tuple index out of range|too many indices",
        "no-such-axis",
        "asks for an axis that the array does not have: a vector has one, and a table has two",
    ),
    (
        r"boolean index did not match|boolean array indexing",
        "mask-does-not-fit",
        "uses a mask whose size does not fit the values",
    ),
    (
        r"IndexError.*(?:out of bounds|out of range)",
        "index-out-of-range",
        "indexes past the end: positions run from 0 to one less than the length",
    ),
    (
        r"cannot be interpreted as an integer|indices must be integers|valid indices|used as indices|expected a sequence of integers",
        "not-a-whole-number",
        "uses something other than a whole number as a count or an index",
    ),
    (
        r"arrays can be converted|setting an array element with a sequence",
        "array-for-number",
        "uses an array where a single number is needed",
    ),
    (
        r"NoneType",
        "uses-none",
        "computes with None, which is what an in-place method or a function without `return` gives",
    ),
    (
        r"cannot unpack|values to unpack",
        "wrong-unpacking",
        "unpacks a result or a shape into the wrong number of names",
    ),
    (
        r"multiply sequence|concatenate (?:list|tuple)|operand type.*'(?:list|tuple)'|'(?:list|tuple)' object has no attribute",
        "list-for-array",
        "computes with a list or tuple as if it were an array: * repeats a list and + joins it",
    ),
    (
        r"'numpy.ndarray' object has no attribute '(\w+)'",
        "no-such-method",
        "uses .{0} on a NumPy array, which has no such method or attribute",
    ),
    (
        r"not subscriptable|not iterable|invalid index to scalar|has no len|unsized object|'(?:int|float)' object has no attribute|does not support item assignment",
        "number-for-array",
        "treats a single number as if it were an array",
    ),
    (r"(\w+)\(\) (?:missing|takes|got)", "wrong-arguments", "calls {0} with the wrong arguments"),
    (r"ZeroDivisionError", "divides-by-zero", "divides by zero"),
    (
        r"math domain error|expected a (?:positive|nonnegative) input",
        "outside-domain",
        "takes the logarithm or root of a number that is not positive",
    ),
    (
        r"cannot reshape",
        "cannot-reshape",
        "reshapes an array to a shape that holds a different number of values",
    ),
    (
        r"KeyError: (.*)",
        "no-such-key",
        "looks up the label {0}, which the table does not have: columns are named by the arguments, and row labels need not be positions",
    ),
]
NOT_FINITE = [
    (
        r"in sqrt|in (?:scalar )?power",
        "root-of-negative",
        "takes the root of a negative number, which gives NaN: rounding alone can push a 0 just below zero",
    ),
    (r"in log", "log-of-negative", "takes the logarithm of a number that is not positive"),
    (
        r"divide",
        "divides-by-zero",
        "divides by zero for some valid inputs, which gives NaN or infinity",
    ),
]


def stops_everything(fault: Fault) -> Cause | None:
    """The cause, where the fault leaves nothing more to find out."""
    if fault.kind == "refused":
        return Cause("not-allowed", fault.text, fault.line)
    if fault.kind == "died":
        return Cause("kills-process", f"ends or crashes the Python process ({fault.text})")
    if fault.kind in STOPS:
        return Cause(*STOPS[fault.kind], fault.line)
    return None


def certain(fault: Fault) -> Cause | None:
    """The cause, where the exception's text settles it."""
    if re.match(r"(raise|assert)\b", fault.code) and fault.kind != "NotImplementedError":
        sentence = f"rejects a valid input with its own {fault.kind}"
        return Cause("rejects-valid-input", sentence, fault.line)
    return _look_up(CERTAIN, fault)


def likely(fault: Fault) -> Cause:
    if fault.inside:
        sentence = (
            f"gives {fault.inside} arguments that it cannot use: check their order and shapes"
        )
        return Cause("wrong-arguments", sentence, fault.line)
    return _look_up(LIKELY, fault) or Cause("", f"raises {fault.kind}", fault.line)


def _look_up(meanings: list[tuple[str, str, str]], fault: Fault) -> Cause | None:
    for pattern, mistake, sentence in meanings:
        if found := re.search(pattern, f"{fault.kind}: {fault.text}\n{fault.code}"):
            return Cause(mistake, sentence.format(*found.groups()), fault.line)
    return None


def not_finite(evidence: Evidence, wrong: list[Probe], outcomes: Outcomes) -> Cause | None:
    """Where all that is wrong with these calls is NaN or infinity, the step that first gives one."""
    if {probe.flaw_in_result(outcomes[probe]) for probe in wrong} != {Flaw.NOT_FINITE}:
        return None
    fault = evidence.call(wrong[:1], trap="floats")[0].fault
    return _look_up(NOT_FINITE, fault) if fault else None


def what_the_names_held(fault: Fault) -> list[str]:
    held = [f"{name} {words}" for name, words in fault.values.items()][:6]
    return [f"On line {fault.line}, {', '.join(held)}."] if held else []

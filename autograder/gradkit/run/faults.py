"""Turn an exception into a Fault: where it arose, and what the names there held."""

import re
import sys
import traceback
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from types import FrameType
from typing import Any

import numpy as np

from gradkit.load.work import Source
from gradkit.messages import say
from gradkit.run.calls import Fault
from gradkit.run.lines import OutOfLines
from gradkit.run.rules import Refused, RefusedAccess
from gradkit.run.stand_ins import NotWritten, Waits, call_stand_in
from gradkit.values import show

MAX_TEXT = 300
PROVEN = {"gradkit", "numpy", "pandas", *sys.stdlib_module_names} - {"multiprocessing"}


class AskedForInput(BaseException):
    """Not an Exception, so that a loop which retries bad input does not swallow it."""


def describe_fault(error: BaseException, sources: Mapping[str, Source], own_path: str) -> Fault:
    frames = list(traceback.walk_tb(error.__traceback__))
    if isinstance(error, Waits):
        kind = "waits"
    elif isinstance(error, OutOfLines):
        kind = "timeout"
    elif isinstance(error, Refused | AskedForInput):
        kind = "refused" if isinstance(error, Refused) else "input"
    elif isinstance(error, NotImplementedError):
        kind = "NotWritten" if isinstance(error, NotWritten) else "NotImplementedError"
    else:
        kind = next(base.__name__ for base in type(error).__mro__ if base.__name__[0] != "_")
    fault = locate(kind, _text(error), frames, sources, own_path)
    fault = replace(fault, columns=_columns(error, own_path, fault.line))
    return replace(fault, trouble=_trouble(error, library_at_work(frames, sources)))


def _trouble(error: BaseException, library: str) -> str:
    """Why this error may not be the learner's: their own Python might have run the code."""
    if isinstance(error, KeyboardInterrupt):
        return say("trouble.interrupted")
    if isinstance(error, Refused) and not (library and isinstance(error, RefusedAccess)):
        return ""
    if library:
        return say("trouble.library", library=library, error=_text(error))
    if isinstance(error, ModuleNotFoundError) and error.name:
        return say("trouble.not-installed", name=error.name)
    lacks_a_part = isinstance(error, ImportError) and not error.name
    if lacks_a_part or isinstance(error, OSError) or "can't start new thread" in _text(error):
        return say("trouble.lacking", error=_text(error))
    return ""


def library_at_work(frames: Sequence[tuple[FrameType, int]], sources: Mapping[str, Source]) -> str:
    """A library below the learner's code that is being imported, or is not known to work here."""
    found = ""
    for frame, _ in frames:
        package = str(frame.f_globals.get("__name__")).partition(".")[0]
        if frame.f_code.co_filename in sources:
            found = ""
        elif not found and frame.f_globals.get("__spec__"):
            found = package if frame.f_code.co_name == "<module>" or package not in PROVEN else ""
    return found


def locate(
    kind: str,
    text: str,
    frames: Iterable[tuple[FrameType, int]],
    sources: Mapping[str, Source],
    own_path: str,
) -> Fault:
    """A fault at the innermost of these frames in the function's own file."""
    place, inside = None, ""
    for frame, line in frames:
        if frame.f_code.co_filename == own_path:
            place = frame, line
        elif frame.f_code is call_stand_in.__code__:
            inside = frame.f_locals["name"]
            break
    if place is None:
        return Fault(kind, text)
    frame, line = place
    source = sources[own_path]
    code = "".join(source.text.split("\n")[line - 1 : line] if line else []).strip()[:MAX_TEXT]
    names = dict.fromkeys(re.findall(r"(?<![\w.])[^\W\d]\w*", code.split("#")[0]))
    held = {name: _describe(frame.f_locals[name]) for name in names if name in frame.f_locals}
    values = {name: words for name, words in held.items() if words}
    return Fault(kind, text, source.file, line, code, values, inside)


def _columns(error: BaseException, path: str, line: int | None) -> tuple[int, int]:
    """Those of the expression that raised on this line."""
    found, step = (0, 0), error.__traceback__
    while step:
        code = step.tb_frame.f_code
        if code.co_filename == path and step.tb_lineno == line:
            _, last, start, end = [*code.co_positions()][step.tb_lasti // 2]
            found = start or 0, end if end and last == line else 0
        step = step.tb_next
    return found


def _text(error: BaseException) -> str:
    try:
        return " ".join(str(error)[:MAX_TEXT].split())
    except Exception:
        return ""


def _describe(value: Any) -> str:
    if value is None:
        return say("held.none")
    if isinstance(value, int | float | np.number):
        return say("held.number", value=show.value(value))
    if isinstance(value, list | tuple):
        return say("held.sequence", kind=type(value).__name__, length=len(value))
    if isinstance(value, np.ndarray):
        return say("held.array", shape=value.shape)
    if type(value).__name__ in ("DataFrame", "Series"):
        return say("held.pandas", kind=type(value).__name__, shape=value.shape)
    return ""

"""The ids of a notebook's cells, and what a check's cell prints."""

import re
import textwrap
import zlib

from gradkit.messages import say
from gradkit.result import FunctionResult

WIDTH = 80


def verdict(name: str, result: FunctionResult) -> str:
    """Wrapped here, since nbgrader's Formgrader and Validate do not wrap long lines."""
    lines = (result.message(name) or say("notebook.passed", name=name)).split("\n")
    return "\n".join(map(_wrapped, [*lines, *(f"    {line}" for line in result.printout)]))


def _wrapped(line: str) -> str:
    if line.lstrip().startswith("| "):  # code, which must stay above its underline
        return line
    indent = line.removesuffix(line.lstrip()) + " " * 4
    return textwrap.fill(line, WIDTH, subsequent_indent=indent, break_on_hyphens=False)


def cell_id(kind: str, name: str) -> str:
    """nbgrader's ids have only ASCII letters, digits, - and _, and a notebook's are short."""
    plain = re.sub(r"[^\w-]", "_", name, flags=re.ASCII)[:48]
    checksum = f"-{zlib.crc32(name.encode()):x}" if plain != name else ""
    return f"{kind}_{plain}{checksum}"[-64:]


def check_id(name: str) -> str:
    return cell_id("check", name)

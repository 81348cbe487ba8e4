"""Read code as statements, names, comments and spacing. It need not be valid Python."""

import builtins
import functools
import itertools
import keyword
import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass, field

DOCSTRING = re.compile(r"""^[ \t]*[rRuU]?("{3}|'{3}).*?\1[ \t]*$""", re.M | re.S)
TOKEN = re.compile(
    r"""#.*|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|\d[\w.]*|\w+|[-+*/<>=!]=|\*\*|//|[^\s\\]"""
)
HABIT = re.compile(
    r"""(?<=\w)\ [(\[] | [(\[]\                 # a space at a bracket
    | \ ?[-+*/<>=!,:]+\ ?[])]?                  # the spaces round an operator
    | [ \t]\n | \n\n | \bpass\b                 # leftovers
    | \n\t | \n(?:\ {4})*\ {1,3}(?!\ )          # unusual indents""",
    re.X,
)
USUAL = re.compile(r" [-+*/<>=!]+ |[,:] |:|\*\*")  # as the style guide has it
KEYWORDS = frozenset(keyword.kwlist)
BUILT_IN = frozenset(dir(builtins))
NO_CHOICE = ("import", "from", "pass")  # statements that say nothing of their author
MOST_LETTERS, LONGEST_LINE, MOST_TOKENS = 20_000, 500, 200


@dataclass
class CodeTraits:
    patterns: list[str] = field(default_factory=list)  # statements, without spacing and own names
    lines: list[range] = field(default_factory=list)  # of each pattern
    names: set[str] = field(default_factory=set)
    comments: dict[int, str] = field(default_factory=dict)  # their words, by line
    docstrings: list[str] = field(default_factory=list)  # the words of each line
    habits: set[str] = field(default_factory=set)


def read_code(text: str) -> CodeTraits:
    code, roles = CodeTraits(), dict[str, str]()

    def set_aside(found: re.Match[str]) -> str:
        code.docstrings += _words_by_line(found[0])
        return "\0\n" * found[0].count("\n") + "\0"

    bare = DOCSTRING.sub(set_aside, text[:MOST_LETTERS])
    for lines, tokens in _statements(bare.replace("\0", ""), code.comments):
        if tokens[0] == "def":
            roles |= {name: f"${at}" for at, name in enumerate(_declared(tokens))}
        elif tokens[0] not in NO_CHOICE:
            code.patterns.append(sys.intern(_pattern(tokens, roles)))
            code.lines.append(lines)
    code.names = roles.keys() - BUILT_IN
    habits = {*HABIT.findall(re.sub("#.*", "#", bare.rstrip()))}
    code.habits = {habit for habit in habits if not USUAL.fullmatch(habit)}
    return code


def words_of(text: str) -> str:
    """With a space at each end, so that one such text can be looked for in another."""
    words = re.findall(r"[\u2e80-\ud7ff]|[^\W_\u2e80-\ud7ff]+", text.casefold())
    return f" {' '.join(words)} "


@functools.lru_cache(maxsize=256)
def _words_by_line(docstring: str) -> list[str]:
    return [*map(words_of, docstring.split("\n"))]


def _statements(text: str, comments: dict[int, str]) -> Iterator[tuple[range, list[str]]]:
    """A statement on several lines is one, and `if x: return y` is two."""
    tokens: list[str] = []
    depth = start = 0
    for number, line in enumerate(text.split("\n"), 1):
        for token in TOKEN.findall(line[:LONGEST_LINE]):
            start = start if tokens else number
            depth += (token in "([{") - (token in ")]}")
            if token[0] == "#":
                comments[number] = words_of(token)
            elif depth > 0 or token not in ":;" or "lambda" in tokens:
                tokens.append(token)
            elif tokens:
                yield range(start, number + 1), tokens
                tokens = []
        if tokens and ((depth <= 0 and not line.endswith("\\")) or len(tokens) > MOST_TOKENS):
            yield range(start, number + 1), tokens
            tokens, depth = [], 0


def _declared(tokens: list[str]) -> Iterator[str]:
    """A function's name and its parameters."""
    depth = 0
    for before, token in itertools.pairwise(tokens):
        depth += (before in "([{") - (before in ")]}")
        is_first = before == "def" or (depth == 1 and before in ("(", ",", "*", "**"))
        if is_first and token.isidentifier():
            yield token


def _pattern(tokens: list[str], roles: dict[str, str]) -> str:
    """A name stands as its role: which parameter it is, or a loop's variable, or another."""
    pattern, marks, in_a_for, depth = [], dict[str, str](), False, 0
    for before, token, after in zip(["", *tokens], tokens, [*tokens[1:], ""], strict=False):
        in_a_for = token == "for" or (in_a_for and token != "in")
        depth += (token == "(") - (token == ")")
        is_fixed = before == "." or (after == "(" and token in BUILT_IN) or (after == "=" and depth)
        if token.isidentifier() and token not in KEYWORDS and not is_fixed:
            if token not in marks:
                role = roles.setdefault(token, "@" if in_a_for else "?")
                marks[token] = role + "'" * sum(roles[name] == role for name in marks)
            pattern.append(marks[token])
        elif token not in "()" and not (token == "," and after in ")]}"):
            pattern.append(token.replace('"', "'"))
    return " ".join(pattern)

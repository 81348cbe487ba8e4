"""What a learner is told about an answer: an id with parameters, worded in messages.toml."""

import functools
import tomllib
from collections.abc import Callable
from pathlib import Path
from typing import Any, Self

LONGEST = 2000


class LineNumber(int):
    """A parameter that is a line of the learner's code. A notebook shows it as a cell's line."""

    def __format__(self, style: str) -> str:
        return say("place.line", line=int(self))


class Message(str):
    """The sentence, which remembers how it was made. Logic may read `id` and `params` only."""

    id: str
    params: dict[str, Any]

    def __new__(cls, id: str, params: dict[str, Any]) -> Self:
        message = super().__new__(cls, catalogue()[id].format(**params))
        message.id, message.params = id, params
        return message

    def __reduce__(self) -> tuple[Any, ...]:
        return Message, (self.id, self.params)


def say(id: str, /, **params: Any) -> Message:
    return Message(id, params)


def with_places(text: str, place_of: Callable[[int], str]) -> str:
    """The text again, with each line of code in it given another way."""
    if isinstance(text, LineNumber):
        return place_of(text)
    if not isinstance(text, Message):
        return text
    return Message(text.id, {name: with_places(one, place_of) for name, one in text.params.items()})


def readable(text: str) -> str:
    """Learners' text without the control characters that would drive a terminal."""
    if isinstance(text, Message):
        params = {k: readable(v) if isinstance(v, str) else v for k, v in text.params.items()}
        return Message(text.id, params)
    return "".join(filter(str.isprintable, text[:LONGEST]))


@functools.cache
def catalogue() -> dict[str, str]:
    tables = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
    return {f"{table}.{key}": text for table in tables for key, text in tables[table].items()}

"""Messages between the grader and the child.

The grader sends pickles. The child is not trusted, so it answers with JSON and raw arrays only.
"""

import functools
import json
import pickle
import struct
from typing import IO, Any

from gradkit.run.calls import Call, Fault, Outcome
from gradkit.values.codec import Encoder, decode
from gradkit.values.form import Form, Parts
from gradkit.values.kinds import Value

SIZES = struct.Struct("<II")
MAX_MESSAGE_BYTES = 64_000_000
MAX_REMEMBERED_BYTES = 40_000

Packet = tuple[bytes, bytes]
Report = dict[str, Any]
Reply = tuple[Report, tuple[Outcome, ...]]


def send(pipe: IO[bytes], head: bytes, body: bytes = b"") -> None:
    pipe.write(SIZES.pack(len(head), len(body)) + head + body)
    pipe.flush()


def receive(pipe: IO[bytes]) -> Packet:
    head_size, body_size = SIZES.unpack(_exactly(pipe, SIZES.size))
    if head_size + body_size > MAX_MESSAGE_BYTES:
        raise EOFError
    return _exactly(pipe, head_size), _exactly(pipe, body_size)


def _exactly(pipe: IO[bytes], size: int) -> bytes:
    data = pipe.read(size)
    if len(data) < size:
        raise EOFError
    return data


class Draft:
    """A reply in the making. Each result is encoded at once, since a later call may change it."""

    def __init__(self) -> None:
        self._encoder = Encoder()
        self._calls: list[Report] = []

    def add(self, about: Report, result: Value) -> Report:
        about["value"] = self._encoder.encode(result)
        self._calls.append(about)
        return about

    def packed(self, report: Report) -> Packet:
        return json.dumps(report | {"calls": self._calls}).encode(), bytes(self._encoder.body)


@functools.lru_cache(maxsize=256)
def packed(*calls: Call | int) -> bytes:
    """A number stands for a call that the child has in stock."""
    return pickle.dumps(calls, protocol=5)


def unpack(head: bytes, body: bytes, form: Form) -> Reply:
    """Equal replies give the same objects, by which a Suite knows what has passed before."""
    remember = len(head) + len(body) < MAX_REMEMBERED_BYTES
    return _unpack(head, body, form) if remember else _unpack.__wrapped__(head, body, form)


@functools.lru_cache(maxsize=512)
def _unpack(head: bytes, body: bytes, form: Form) -> Reply:
    report = json.loads(head)
    outcomes = []
    for about in report["calls"]:
        value = decode(about["value"], body)
        outcomes.append(unpack_outcome(about, () if "fault" in about else form.parts(value), value))
    return report, tuple(outcomes)


def unpack_outcome(about: Report, parts: Parts = (), value: Value = None) -> Outcome:
    return Outcome(
        parts,
        value,
        unpack_fault(about["fault"]) if "fault" in about else None,
        [int(position) for position in about.get("changed", ())],
        "shared" in about,
        "overwrote" in about,
        "drew" in about,
        str(about.get("prints", "")),
        [(str(name), int(at), [*map(float, sizes)]) for name, at, sizes in about.get("used", ())],
        frozenset(map(int, about.get("lines", ()))),
        unpack_fault(about["caught"]) if "caught" in about else None,
    )


def unpack_fault(fields: Report) -> Fault:
    start, end = fields.get("columns", (0, 0))
    texts = ("kind", "text", "file", "code", "inside", "trouble")
    return Fault(
        **{name: str(fields.get(name, "")) for name in texts},
        line=int(fields["line"]) if fields.get("line") else None,
        values={str(name): str(value) for name, value in fields.get("values", {}).items()},
        names=[str(name) for name in fields.get("names", ())],
        columns=(int(start), int(end)),
    )

"""Messages between the grader and the child.

The grader sends pickles. The child is not trusted, so it answers with JSON and raw floats only.
"""

import json
import math
import struct
from typing import IO, Any

import numpy as np

from gradkit.run.calls import Fault, Outcome

SIZES = struct.Struct("<II")
MAX_MESSAGE_BYTES = 64_000_000

Message = tuple[bytes, bytes]


def send(pipe: IO[bytes], head: bytes, body: bytes = b"") -> None:
    pipe.write(SIZES.pack(len(head), len(body)) + head + body)
    pipe.flush()


def receive(pipe: IO[bytes]) -> Message:
    head_size, body_size = SIZES.unpack(_exactly(pipe, SIZES.size))
    if head_size + body_size > MAX_MESSAGE_BYTES:
        raise EOFError
    return _exactly(pipe, head_size), _exactly(pipe, body_size)


def _exactly(pipe: IO[bytes], size: int) -> bytes:
    data = pipe.read(size)
    if len(data) < size:
        raise EOFError
    return data


def pack(report: dict[str, Any], parts: tuple[np.ndarray | str, ...] = ()) -> Message:
    """A report, less its empty fields, with the parts' shapes in it and their numbers after."""
    head = {name: value for name, value in report.items() if value}
    if parts:
        head["parts"] = [part if isinstance(part, str) else part.shape for part in parts]
    body = b"".join([part.tobytes() for part in parts if not isinstance(part, str)])
    return json.dumps(head).encode(), body


def unpack_outcome(head: dict[str, Any], body: bytes) -> Outcome:
    numbers = np.frombuffer(body, dtype=np.float64)
    parts: list[np.ndarray | str] = []
    for shape in head.get("parts", ()):
        if isinstance(shape, str):
            parts.append(shape)
        else:
            size = math.prod(map(int, shape[:32]))
            parts.append(numbers[:size].reshape(shape))
            numbers = numbers[size:]
    return Outcome(
        tuple(parts),
        unpack_fault(head["fault"]) if "fault" in head else None,
        [int(position) for position in head.get("changed", ())],
        "shared" in head,
        "overwrote" in head,
        str(head.get("prints", "")),
        [(str(name), int(at), [*map(float, sizes)]) for name, at, sizes in head.get("used", ())],
    )


def unpack_fault(fields: dict[str, Any]) -> Fault:
    return Fault(
        **{name: str(fields.get(name, "")) for name in ("kind", "text", "file", "code", "inside")},
        line=int(fields["line"]) if fields.get("line") else None,
        values={str(name): str(value) for name, value in fields.get("values", {}).items()},
        names=[str(name) for name in fields.get("names", ())],
    )

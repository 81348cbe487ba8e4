"""Plain values by name, kept in a zip of JSON and raw numbers."""

import hashlib
import io
import json
import zipfile
from collections.abc import Iterator, MutableMapping

from gradkit.values.codec import Encoder, Tree, decode
from gradkit.values.kinds import Value

INDEX, NUMBERS = "index.json", "numbers.bin"


class Store(MutableMapping[str, Value]):
    """A value is decoded when it is first asked for."""

    def __init__(self) -> None:
        self._values: dict[str, Value] = {}
        self._trees: dict[str, Tree] = {}
        self._body = b""

    @classmethod
    def from_bytes(cls, content: bytes) -> "Store":
        store = cls()
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            store._trees, store._body = json.loads(archive.read(INDEX)), archive.read(NUMBERS)
        return store

    def to_bytes(self, small: bool = True) -> bytes:
        """Unless it must be `small`, it is not compressed, which is quicker."""
        method = zipfile.ZIP_DEFLATED if small else zipfile.ZIP_STORED
        encoder, content = _Thrifty(), io.BytesIO()
        index = json.dumps({key: encoder.encode(self[key]) for key in self}, separators=(",", ":"))
        with zipfile.ZipFile(content, "w") as archive:
            for name, data in ((INDEX, index.encode()), (NUMBERS, bytes(encoder.body))):
                archive.writestr(zipfile.ZipInfo(name), data, method)
        return content.getvalue()

    def __getitem__(self, key: str) -> Value:
        if key not in self._values:
            self._values[key] = decode(self._trees[key], self._body)
        return self._values[key]

    def __setitem__(self, key: str, value: Value) -> None:
        self._values[key] = value

    def __delitem__(self, key: str) -> None:
        self._values.pop(key, None)
        self._trees.pop(key, None)

    def __contains__(self, key: object) -> bool:
        return key in self._values or key in self._trees

    def __iter__(self) -> Iterator[str]:
        return iter(sorted({*self._trees, *self._values}))

    def __len__(self) -> int:
        return len({*self._trees, *self._values})


class _Thrifty(Encoder):
    """Has room for anything, and stores equal arrays once."""

    room = 10**9

    def __init__(self) -> None:
        super().__init__()
        self._places: dict[bytes, int] = {}

    def _store(self, data: bytes) -> int:
        if data not in self._places:
            self._places[data] = super()._store(data)
        return self._places[data]


def digest(value: Value) -> str:
    encoder = _Thrifty()
    text = json.dumps(encoder.encode(value)).encode()
    return hashlib.blake2b(text + encoder.body, digest_size=6).hexdigest()

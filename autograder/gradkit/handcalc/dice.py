"""Draws that depend on a secret and a label alone, so they are the same in every release."""

import hmac
import itertools
from collections.abc import Sequence
from typing import TypeVar

T = TypeVar("T")


class Dice:
    def __init__(self, secret: str, label: str) -> None:
        blocks = (
            hmac.digest(secret.encode(), f"{block} {label}".encode(), "sha256")
            for block in itertools.count()
        )
        self._bytes = itertools.chain.from_iterable(blocks)

    def pick(self, options: Sequence[T]) -> T:
        return options[(256 * next(self._bytes) + next(self._bytes)) % len(options)]

    def picks(self, options: Sequence[T], count: int) -> list[T]:
        return [self.pick(options) for _ in range(count)]

    def shuffled(self, items: Sequence[T]) -> list[T]:
        left = list(items)
        return [left.pop(self.pick(range(len(left)))) for _ in items]

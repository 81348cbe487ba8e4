"""What a learner's code finds around it: no keyboard, no debugger, and the same random numbers."""

import builtins
import io
import random
import sys
from typing import Any, NoReturn

import numpy as np

from gradkit.run.faults import AskedForInput
from gradkit.run.limits import Prints
from gradkit.run.rules import Replacement


class _NoKeyboard(io.TextIOBase):
    def read(self, size: Any = None) -> NoReturn:
        raise AskedForInput

    readline = read


def replacements(prints: Prints) -> list[Replacement]:
    of_python = {"stdin": _NoKeyboard(), "stdout": prints, "stderr": prints}
    hooks = {"breakpointhook": lambda *args, **kwargs: None, "dont_write_bytecode": True}
    changes: list[Replacement] = [(vars(sys), *pair) for pair in (of_python | hooks).items()]
    return [*changes, (vars(builtins), "input", lambda prompt="": sys.stdin.read())]


def seed_generators() -> None:
    """Even code that uses the global generators gets the same grade each time."""
    random.seed(0)
    np.random.seed(0)

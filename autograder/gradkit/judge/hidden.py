"""The hidden checks: every check again, on inputs drawn from a seed that the teacher keeps.

The learners' copy leaves this file out.
"""

import functools
import random
from collections.abc import Iterator

from gradkit.judge.draw import Draw
from gradkit.judge.spec import Check, Spec
from gradkit.judge.suite import Suite

STYLES_A_CHECK = 2  # which of its styles, edge cases among them, is for the seed to say


@functools.lru_cache(maxsize=128)
def hidden_suite(spec: Spec, seed: str) -> Suite:
    return Suite(spec, _secret_draws(spec, seed))


def _secret_draws(spec: Spec, seed: str) -> Iterator[tuple[Check, Draw]]:
    for check in spec.checks:
        secret = f"hidden {seed} {spec.name}"
        luck = random.Random(f"{secret} {check.title}")
        for style in sorted(check.styles, key=lambda _: luck.random())[:STYLES_A_CHECK]:
            yield check, Draw(style, f"{secret} {style}", hidden=True)

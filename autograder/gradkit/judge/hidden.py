"""The hidden checks: every check again, on inputs drawn from a seed that the teacher keeps.

The learners' copy leaves this file out.
"""

import functools

from gradkit.judge.spec import Spec
from gradkit.judge.suite import Suite, draws_for


@functools.lru_cache(maxsize=128)
def hidden_suite(spec: Spec, seed: str) -> Suite:
    return Suite(spec, draws_for(spec, f"hidden {seed}", hidden=True))

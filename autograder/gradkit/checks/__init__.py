"""The checks: one module for each exercise of the manifest, with a Spec for each function."""

import functools
import importlib

from gradkit.errors import UnusableInput
from gradkit.judge.spec import Spec
from gradkit.manifest import Task


@functools.cache
def spec_of(task: Task) -> Spec:
    name = f"{__name__}.{task.exercise}"
    try:
        found = vars(importlib.import_module(name)).values()
    except ModuleNotFoundError as error:
        if error.name != name:
            raise
        raise UnusableInput(
            f"The manifest lists {task.exercise}, but checks/{task.file} is missing."
        ) from error
    for spec in found:
        if isinstance(spec, Spec) and spec.name == task.name:
            return spec
    raise UnusableInput(f"checks/{task.file} has no Spec whose formula is named {task.name}.")

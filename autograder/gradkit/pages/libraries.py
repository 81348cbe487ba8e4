"""Which functions cannot be checked in a browser, where NumPy is the only library."""

import functools
import sys

from gradkit.kit import Task
from gradkit.kit.stubs import imported_by, stub_files
from gradkit.run import blank

IN_A_BROWSER = {"numpy", *blank.LIBRARIES, *sys.stdlib_module_names}


@functools.cache
def lacking_in_a_browser(task: Task) -> list[str]:
    """The libraries that its file imports, or a file that it builds on."""
    stubs, tasks = stub_files(task.kit), task.kit.with_needs([task])
    found = {name for one in tasks for name in imported_by(stubs[one.exercise])}
    found |= {"pandas" for one in tasks if one.pandas}
    return sorted(found - IN_A_BROWSER - stubs.keys())

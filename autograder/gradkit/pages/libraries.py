"""Which functions cannot be checked in a browser, where NumPy is the only library."""

import re
import sys

from gradkit.kit import Task
from gradkit.kit.stubs import stub_files

IN_A_BROWSER = {"numpy", *sys.stdlib_module_names}
IMPORT = re.compile(r"^(?:from +(\w+)[\w.]* +import|import +(\w+))", re.M)


def lacking_in_a_browser(task: Task) -> list[str]:
    """The libraries that its file, or a file that it builds on, imports at the top."""
    stubs = stub_files(task.kit)
    tasks = task.kit.with_needs([task])
    found = {"".join(names) for one in tasks for names in IMPORT.findall(stubs[one.exercise])}
    found |= {"pandas" for one in tasks if one.pandas}
    return sorted(found - IN_A_BROWSER - stubs.keys())

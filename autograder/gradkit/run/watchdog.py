"""Watch a child from outside, for the limits that neither it nor its system can hold."""

import sys
from contextlib import suppress

from gradkit.run import limits

if sys.platform == "win32":
    from gradkit.run import windows


class Watchdog:
    def __init__(self, pid: int) -> None:
        self._pid = pid
        self._most_memory = limits.memory_bytes() * 5 // 4  # with room for Python itself

    def uses_too_much_memory(self) -> bool:
        return _resident_bytes(self._pid) > self._most_memory

    def is_past_its_backstop(self) -> bool:
        """Other systems end such a child themselves."""
        if sys.platform == "win32":
            used = _processor_seconds(self._pid)  # first, since the child may move its backstop on
            return 0 < windows.backstop_page(self._pid)[0] < used
        return False


def _resident_bytes(pid: int) -> int:
    if sys.platform == "linux":
        with suppress(OSError):
            return limits.linux_memory(pid)[1]
        return 0
    import psutil

    with suppress(psutil.Error, OSError):
        return int(psutil.Process(pid).memory_info().rss)
    return 0


def _processor_seconds(pid: int) -> float:
    """Summed over the threads, since Wine gives the wrong total for another process."""
    import psutil

    with suppress(psutil.Error, OSError):
        return float(
            sum(each.user_time + each.system_time for each in psutil.Process(pid).threads())
        )
    return 0.0

"""Linux's part of the confinement: Landlock for files, and seccomp for everything else.

Each function does nothing where the kernel lacks the feature. A kernel that has the feature and
refuses it raises CannotStart.
"""

import contextlib
import ctypes
import errno
import os
import platform
import struct
import sys
from collections.abc import Callable, Iterable
from pathlib import Path

from gradkit.errors import CannotStart
from gradkit.run import syscalls

WRITE_FLAGS = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC | os.O_APPEND  # of open()
CREATE_RULESET, ADD_RULE, RESTRICT_SELF = 444, 445, 446
EXECUTE, WRITE_FILE, READ_FILE, READ_DIR, REMOVE_DIR, REMOVE_FILE = 1, 2, 4, 8, 16, 32
MAKE_DIR, MAKE_FILE, TRUNCATE = 1 << 7, 1 << 8, 1 << 14
MAKE_SOCKET, MOVE, REACH_SOCKET = 1 << 9, 1 << 13, 1 << 16
ON_FILES = WRITE_FILE | READ_FILE | TRUNCATE
ON_SCRATCH = ON_FILES | READ_DIR | REMOVE_DIR | REMOVE_FILE | MAKE_DIR | MAKE_FILE
SCOPE_SOCKETS_AND_SIGNALS = 3
O_PATH = getattr(os, "O_PATH", 0o10000000)  # a Python built on an old C library lacks the name

SET_SECCOMP, SET_NO_NEW_PRIVS, FILTER_MODE = 22, 38, 2
CAPABILITIES_V3, READ_SEARCH = 0x20080522, 1 << 2

_libc = ctypes.CDLL(None, use_errno=True) if sys.platform == "linux" else None
_machine = syscalls.MACHINES.get(platform.machine()) if sys.maxsize > 2**32 else None


def landlock_version() -> int:
    return max(_call("syscall", CREATE_RULESET, 0, 0, 1), 0) if _libc else 0


def has_seccomp() -> bool:
    """A kernel without it, or an emulator, does not know the request."""
    if not (_libc and _machine):
        return False
    _call("prctl", SET_SECCOMP, FILTER_MODE, 0, 0, 0)
    return ctypes.get_errno() not in (errno.EINVAL, errno.ENOSYS)


def is_enforced() -> bool:
    """Whether this machine's kernel confines submissions."""
    return has_seccomp() and bool(landlock_version())


def file_rules(
    readable: Iterable[Path], listable: Iterable[Path], writable: Iterable[Path]
) -> int | None:
    version = landlock_version()
    if not version:
        return None
    handled = _known_rights(version)
    rules = _new_rules(handled, version)
    grants = ((readable, READ_FILE | READ_DIR), (listable, READ_DIR), (writable, ON_SCRATCH))
    for paths, access in grants:
        for path in paths:
            handle = os.open(path, O_PATH)
            allowed = access & handled & (-1 if path.is_dir() else ON_FILES)
            _must("syscall", ADD_RULE, rules, 1, struct.pack("=Qi", allowed, handle), 0)
            os.close(handle)
    return rules


def confine(
    rules: int | None, calls: Callable[[syscalls.Machine, int], bytes] | None = None
) -> None:
    if not _libc:
        return
    _call("prctl", SET_NO_NEW_PRIVS, 1, 0, 0, 0)
    if rules is not None:
        _must("syscall", RESTRICT_SELF, rules, 0)
        os.close(rules)
    if _machine:
        _give_up_privileges(_machine)
    if _machine and has_seccomp():
        program = ctypes.create_string_buffer((calls or syscalls.program)(_machine, os.getpid()))
        header = struct.pack("HP", len(program) // 8, ctypes.addressof(program))
        _must("prctl", SET_SECCOMP, FILTER_MODE, header, 0, 0)


def keep_to(readable: Iterable[Path], writable: Iterable[Path], offline: bool) -> None:
    """For a whole notebook, which may start programs and list any folder."""
    if not _libc:
        return
    rules, version = None, landlock_version()
    if version:
        handled = _known_rights(version) & ~(EXECUTE | READ_DIR)
        handled |= REACH_SOCKET if version >= 9 else 0
        rules = _new_rules(handled, version)
        own = ON_SCRATCH | MAKE_SOCKET | MOVE | REACH_SOCKET
        for paths, access in ((readable, READ_FILE), (writable, own & handled)):
            for path in paths:
                with contextlib.suppress(OSError):  # another program's file may be gone by now
                    handle = os.open(path, O_PATH | os.O_NOFOLLOW)
                    allowed = access & (-1 if path.is_dir() else ON_FILES)
                    _call("syscall", ADD_RULE, rules, 1, struct.pack("=Qi", allowed, handle), 0)
                    os.close(handle)
    confine(rules, lambda machine, _: syscalls.for_a_notebook(machine, offline, version >= 9))


def prepare() -> None:
    """Build once, before forking, the part of the filter that every child shares."""
    if _libc and _machine:
        syscalls.program(_machine, os.getpid())


def _known_rights(version: int) -> int:
    """A bit for each right on files. Versions 2 and 3 of Landlock each added one."""
    return (1 << {1: 13, 2: 14}.get(version, 15)) - 1


def _new_rules(handled: int, version: int) -> int:
    """They refuse each of the `handled` rights, except where a rule that is added grants it."""
    scope = SCOPE_SOCKETS_AND_SIGNALS if version >= 6 else 0
    return _must("syscall", CREATE_RULESET, struct.pack("QQQ", handled, 0, scope), 24, 0)


def _give_up_privileges(machine: syscalls.Machine) -> None:
    """Root keeps only its right to read, which Landlock bounds."""
    (capset,) = machine.numbers("capset 126 91")
    header = struct.pack("Ii", CAPABILITIES_V3, 0)
    for kept in (READ_SEARCH if os.geteuid() == 0 else 0, 0):  # a container's root may not have it
        if _call("syscall", capset, header, struct.pack("6I", kept, kept, 0, 0, 0, 0)) == 0:
            return


def _call(name: str, *args: int | bytes) -> int:
    words = [ctypes.c_long(arg) if isinstance(arg, int) else arg for arg in args]
    return int(getattr(_libc, name)(*words))


def _must(name: str, *args: int | bytes) -> int:
    result = _call(name, *args)
    if result < 0:
        reason = os.strerror(ctypes.get_errno())
        raise CannotStart(f"The kernel refused to confine the exercises: {reason}.")
    return result

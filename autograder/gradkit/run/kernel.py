"""Linux's part of the confinement: Landlock for files, and seccomp for everything else.

Each function does nothing where the kernel lacks the feature.
"""

import ctypes
import errno
import os
import platform
import struct
import sys
from collections.abc import Iterable
from pathlib import Path

CREATE_RULESET, ADD_RULE, RESTRICT_SELF = 444, 445, 446
WRITE_FILE, READ_FILE, READ_DIR, REMOVE_DIR, REMOVE_FILE = 2, 4, 8, 16, 32
MAKE_DIR, MAKE_FILE, TRUNCATE = 1 << 7, 1 << 8, 1 << 14
ON_FILES = WRITE_FILE | READ_FILE | TRUNCATE
ON_SCRATCH = ON_FILES | READ_DIR | REMOVE_DIR | REMOVE_FILE | MAKE_DIR | MAKE_FILE
SCOPE_SOCKETS_AND_SIGNALS = 3

SET_SECCOMP, SET_NO_NEW_PRIVS, FILTER_MODE = 22, 38, 2
LOAD, IF_EQUAL, IF_SET, RETURN = 0x20, 0x15, 0x45, 0x06
ALLOW, FAIL = 0x7FFF0000, 0x00050000
NUMBER, ARCHITECTURE, FIRST_ARGUMENT = 0, 4, 16
CLONE_THREAD = 0x10000

# The system calls that computing needs, numbered for x86-64 and for 64-bit Arm.
MACHINES = {"x86_64": (0, 0xC000003E), "aarch64": (1, 0xC00000B7)}
HARMLESS = """
read 0 63, write 1 64, readv 19 65, writev 20 66, pread64 17 67, pwrite64 18 68, lseek 8 62,
close 3 57, open 2 -, openat 257 56, dup 32 23, dup2 33 -, dup3 292 24, pipe2 293 59, fcntl 72 25,
ioctl 16 29, fsync 74 82, ftruncate 77 46, stat 4 -, fstat 5 80, lstat 6 -, newfstatat 262 79,
statx 332 291, access 21 -, faccessat 269 48, faccessat2 439 439, readlink 89 -, readlinkat 267 78,
getdents64 217 61, getcwd 79 17, chdir 80 49, mkdir 83 -, mkdirat 258 34, rmdir 84 -, unlink 87 -,
unlinkat 263 35, rename 82 -, renameat 264 38, mmap 9 222, munmap 11 215, mremap 25 216,
mprotect 10 226, madvise 28 233, brk 12 214, mbind 237 235, futex 202 98, set_robust_list 273 99,
rseq 334 293, sched_yield 24 124, sched_getaffinity 204 123, rt_sigaction 13 134,
rt_sigprocmask 14 135, rt_sigreturn 15 139, sigaltstack 131 132, restart_syscall 219 128,
clock_gettime 228 113, clock_getres 229 114, gettimeofday 96 169, nanosleep 35 101,
clock_nanosleep 230 115, poll 7 -, ppoll 271 73, select 23 -, pselect6 270 72, getpid 39 172,
getppid 110 173, gettid 186 178, getuid 102 174, geteuid 107 175, getgid 104 176, getegid 108 177,
getrusage 98 165, times 100 153, uname 63 160, sysinfo 99 179, getrandom 318 278, exit 60 93,
exit_group 231 94
"""
CLONE, CLONE3, TGKILL, PRLIMIT, CAPSET = (56, 220), (435, 435), (234, 131), (302, 261), (126, 91)
CAPABILITIES_V3, READ_SEARCH = 0x20080522, 1 << 2

_libc = ctypes.CDLL(None, use_errno=True) if sys.platform == "linux" else None
_machine = MACHINES.get(platform.machine()) if sys.maxsize > 2**32 else None


def landlock_version() -> int:
    return max(_call("syscall", CREATE_RULESET, 0, 0, 1), 0) if _libc else 0


def is_enforced() -> bool:
    """Whether this machine's kernel confines submissions."""
    return bool(_machine and landlock_version())


def file_rules(
    readable: Iterable[Path], listable: Iterable[Path], writable: Iterable[Path]
) -> int | None:
    version = landlock_version()
    if not version:
        return None
    handled = (1 << {1: 13, 2: 14}.get(version, 15)) - 1
    scope = SCOPE_SOCKETS_AND_SIGNALS if version >= 6 else 0
    rules = _must("syscall", CREATE_RULESET, struct.pack("QQQ", handled, 0, scope), 24, 0)
    grants = ((readable, READ_FILE | READ_DIR), (listable, READ_DIR), (writable, ON_SCRATCH))
    for paths, access in grants:
        for path in paths:
            handle = os.open(path, os.O_PATH)
            allowed = access & handled & (-1 if path.is_dir() else ON_FILES)
            _must("syscall", ADD_RULE, rules, 1, struct.pack("=Qi", allowed, handle), 0)
            os.close(handle)
    return rules


def confine(rules: int | None) -> None:
    if not _libc:
        return
    _call("prctl", SET_NO_NEW_PRIVS, 1, 0, 0, 0)
    if rules is not None:
        _must("syscall", RESTRICT_SELF, rules, 0)
        os.close(rules)
    if _machine:
        _give_up_privileges(_machine[0])
        program = ctypes.create_string_buffer(_filter(*_machine))
        header = struct.pack("HP", len(program) // 8, ctypes.addressof(program))
        _call("prctl", SET_SECCOMP, FILTER_MODE, header, 0, 0)


def _give_up_privileges(column: int) -> None:
    """Root keeps only its right to read, which Landlock bounds."""
    kept = READ_SEARCH if os.geteuid() == 0 else 0
    sets = struct.pack("6I", kept, kept, 0, 0, 0, 0)
    _call("syscall", CAPSET[column], struct.pack("Ii", CAPABILITIES_V3, 0), sets)


def _step(code: int, value: int, then: int = 0, otherwise: int = 0) -> bytes:
    return struct.pack("HBBI", code, then, otherwise, value)


_ALLOW, _REFUSE = _step(RETURN, ALLOW), _step(RETURN, FAIL | errno.EPERM)


def _only(number: int, *steps: bytes) -> bytes:
    return _step(IF_EQUAL, number, otherwise=len(steps)) + b"".join(steps)


def _allow_harmless(column: int) -> bytes:
    numbers = [entry.split()[1 + column] for entry in HARMLESS.split(",")]
    return b"".join(_only(int(number), _ALLOW) for number in numbers if number != "-")


_HARMLESS_STEPS = _allow_harmless(_machine[0]) if _machine else b""


def _filter(column: int, architecture: int) -> bytes:
    def if_first_argument(test: int, value: int) -> tuple[bytes, ...]:
        return _step(LOAD, FIRST_ARGUMENT), _step(test, value, otherwise=1), _ALLOW, _REFUSE

    steps = [
        *(_step(LOAD, ARCHITECTURE), _step(IF_EQUAL, architecture, then=1), _REFUSE),
        *(_step(LOAD, NUMBER), _HARMLESS_STEPS),
        _only(CLONE3[column], _step(RETURN, FAIL | errno.ENOSYS)),  # so that libc tries clone
        _only(CLONE[column], *if_first_argument(IF_SET, CLONE_THREAD)),
        _only(TGKILL[column], *if_first_argument(IF_EQUAL, os.getpid())),
        _only(PRLIMIT[column], *if_first_argument(IF_EQUAL, 0)),
        _REFUSE,
    ]
    return b"".join(steps)


def _call(name: str, *args: int | bytes) -> int:
    words = [ctypes.c_long(arg) if isinstance(arg, int) else arg for arg in args]
    return int(getattr(_libc, name)(*words))


def _must(name: str, *args: int | bytes) -> int:
    result = _call(name, *args)
    if result < 0:
        raise OSError(ctypes.get_errno(), "the kernel refused to confine the process")
    return result

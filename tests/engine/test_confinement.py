"""What a submission cannot do. Every file and listener here is the test's own."""

import os
import socket
import subprocess
import sys
import textwrap
from contextlib import nullcontext

import pytest

from corpus import KIT, SOLVED, TASKS, with_function
from gradkit.engine import Grader
from gradkit.errors import CannotStart
from gradkit.run import kernel
from gradkit.run.launcher import CAN_FORK, Launcher
from gradkit.standards import suites_of

in_the_kernel = pytest.mark.skipif(not kernel.is_enforced(), reason="needs Landlock and seccomp")


@pytest.fixture
def bystander():
    line = [sys.executable, "-c", "import sys; sys.stdin.read()"]
    with subprocess.Popen(line, stdin=subprocess.PIPE) as process:
        yield process


@pytest.fixture
def start_python_with(tmp_path, monkeypatch):
    def start_with(code):
        (tmp_path / "sitecustomize.py").write_text(code)
        monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)

    return start_with


def predict_after(statements):
    body = textwrap.indent(textwrap.dedent(statements), "    ")
    return f"import os, socket, subprocess\ndef predict(X, w, b):\n{body}\n    return X @ w + b"


def succeeds(check, call):
    """Whether a call to the C library, which no audit hook sees, returns 0 or more."""
    code = predict_after(f"import ctypes\nlibc = ctypes.CDLL(None)\nb += ({call}) < 0")
    result = check("predict", code)
    assert not any("raised" in line for line in result.details)
    return result.status == "passed"


@pytest.mark.parametrize(
    "statement",
    [
        "open({secret!r}).read()",
        "open({secret!r}, 'w')",
        "open({new!r}, 'w')",
        "os.remove({secret!r})",
        "os.rename({secret!r}, 'mine')",
        "subprocess.run(['hostname'])",
        pytest.param("os.fork()", marks=pytest.mark.skipif(os.name == "nt", reason="no fork")),
    ],
)
def test_files_and_processes_are_refused_with_a_reason(check, tmp_path, statement):
    secret = tmp_path / "seed"
    secret.write_text("kept")
    code = predict_after(statement.format(secret=str(secret), new=str(tmp_path / "new")))
    assert check("predict", code).mistakes == ["not-allowed"]
    assert [path.read_text() for path in tmp_path.iterdir()] == ["kept"]


def test_the_network_is_refused(check):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        code = predict_after(f"socket.create_connection({listener.getsockname()})")
        assert check("predict", code).mistakes == ["not-allowed"]
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()


def test_the_scratch_folder_is_writable_and_empty_for_each_learner(check):
    writes = predict_after("open('notes.txt', 'w').write('mine')")
    assert check("predict", writes).status == "passed"
    assert check("predict", predict_after("assert not os.listdir()")).status == "passed"


def test_the_child_holds_no_secret(monkeypatch):
    monkeypatch.setenv("GRADKIT_SEED", "sesame")
    code = predict_after("import sys\nassert 'sesame' not in str([os.environ, sys.argv])")
    with Grader("sesame", [TASKS["predict"]]) as grader:
        assert grader.grade(with_function("predict", code)).passed


def test_no_hidden_call_is_in_a_child_before_it_is_made():
    task = TASKS["predict"]
    visible, hidden = ({p.call for p in suite.probes} for suite in suites_of(task, "sesame"))
    launcher = Launcher([task])
    with Grader("sesame", [task], launcher) as grader:
        assert grader.grade(SOLVED).passed
    assert {*launcher.stocked} == (visible if CAN_FORK else set())
    assert hidden.isdisjoint(visible)


@pytest.mark.parametrize(
    ("body", "children"),
    [("return X @ w", 2), ("return [row @ w + b for row in X]", 1)],
    ids=["to diagnose", "to time for a tip"],
)
def test_only_a_function_that_has_passed_may_meet_its_solution(monkeypatch, body, children):
    """The solution of predict enters the child when loss is checked."""
    started, start = [], Launcher.child
    monkeypatch.setattr(Launcher, "child", lambda *args: started.append(1) or start(*args))
    with Grader(None, KIT.select(["ex02"])) as grader:
        grader.grade(with_function("predict", f"def predict(X, w, b):\n    {body}"))
    assert len(started) == children


def test_forged_replies_earn_nothing_and_cost_one_function(grader):
    forge = """
        for fd in range(3, 20):
            try: os.write(fd, b'\\x0f\\0\\0\\0\\0\\0\\0\\0{"score": 100 }' * 3)
            except OSError: pass
    """
    result = grader.grade(with_function("predict", predict_after(forge)))
    assert (result.named("failed"), result.functions["predict"].score) == (["predict"], 0)


@in_the_kernel
def test_the_kernel_allows_what_computing_needs(check):
    assert succeeds(check, "libc.close(libc.open(b'own', os.O_CREAT | os.O_WRONLY, 0o600))")
    threads = "from concurrent.futures import ThreadPoolExecutor as T\nT().submit(int).result()"
    assert check("predict", predict_after(threads)).status == "passed"


@in_the_kernel
@pytest.mark.parametrize(
    "call",
    [
        "libc.sched_setaffinity(0, 128, b'\\xff' * 128)",
        "libc.sched_setscheduler(0, os.SCHED_OTHER, bytes(4))",
        "libc.sched_get_priority_max(os.SCHED_OTHER)",
        "libc.prctl(15, b'worker', 0, 0, 0)",
        "libc.statfs(b'.', ctypes.create_string_buffer(256))",
        "libc.fcntl(0, 3)",
        "libc.eventfd(0, 0)",
        "libc.open(b'own', os.O_CREAT | os.O_RDWR | os.O_TRUNC, 0o600)",
    ],
)
def test_the_kernel_allows_what_libraries_ask_about_their_own_process(check, call):
    assert succeeds(check, call)


@in_the_kernel
def test_advice_about_another_process_does_nothing(check, bystander):
    def settings():
        return os.sched_getaffinity(bystander.pid), os.getpriority(os.PRIO_PROCESS, bystander.pid)

    before = settings()
    assert succeeds(check, f"libc.sched_setaffinity({bystander.pid}, 8, b'\\1' + bytes(7))")
    assert succeeds(check, f"libc.setpriority(os.PRIO_PROCESS, {bystander.pid}, 19)")
    assert settings() == before


@in_the_kernel
@pytest.mark.parametrize(
    "call",
    [
        "libc.open({secret}, os.O_RDONLY)",
        "libc.open({solution}, os.O_RDONLY)",
        "libc.open({oracle}, os.O_RDONLY)",
        "libc.open({secret} + b'2', os.O_CREAT | os.O_WRONLY, 0o600)",
        "libc.truncate({secret}, 0)",
        "libc.chmod({secret}, 0o600)",
        "libc.unlink({secret})",
        "libc.socket(socket.AF_INET, socket.SOCK_STREAM, 0)",
        "libc.socket(socket.AF_INET, socket.SOCK_DGRAM, 0)",
        "libc.socket(socket.AF_UNIX, socket.SOCK_STREAM, 0)",
        "libc.fork() or libc._exit(0)",
        "libc.kill(os.getppid(), 0)",
    ],
)
def test_the_kernel_refuses_what_gets_round_the_hook(check, tmp_path, call):
    (tmp_path / "seed").write_text("kept")
    paths = {"secret": tmp_path / "seed", "solution": KIT.solutions / "ex02_loss.py"}
    paths["oracle"] = KIT.code / "regression" / "formulas" / "loss.py"
    assert not succeeds(check, call.format(**{name: bytes(path) for name, path in paths.items()}))
    assert [path.read_text() for path in tmp_path.iterdir()] == ["kept"]


def confined_as_on_landlock_1(tmp_path, statement):
    """Run a statement that may read the folder, under the rules that Linux 5.13 would get."""
    code = f"""
        import ctypes, fcntl, os, pathlib, socket, struct, sys
        from gradkit.run import kernel
        kernel.landlock_version = lambda: 1
        libc, (ours, theirs) = ctypes.CDLL(None), socket.socketpair()
        kernel.confine(kernel.file_rules([pathlib.Path.cwd()], [], []))
        try:
            {statement}
        except OSError:
            sys.exit(7)
    """
    status = subprocess.run([sys.executable, "-c", textwrap.dedent(code)], cwd=tmp_path).returncode
    assert status in (0, 7)
    return "refused" if status else "allowed"


@in_the_kernel
@pytest.mark.parametrize("mode", ["os.O_RDONLY", "os.O_ACCMODE", "os.O_WRONLY"])
def test_an_old_landlock_lets_no_readable_file_be_emptied(tmp_path, mode):
    (tmp_path / "library").write_text("kept")
    assert confined_as_on_landlock_1(tmp_path, "os.open('library', os.O_RDONLY)") == "allowed"
    opens = f"os.open('library', {mode} | os.O_TRUNC)"
    assert confined_as_on_landlock_1(tmp_path, opens) == "refused"
    assert (tmp_path / "library").read_text() == "kept"


@in_the_kernel
@pytest.mark.parametrize(
    "statement",
    [
        pytest.param("fcntl.fcntl(ours, 8, {pid})", id="F_SETOWN"),
        pytest.param("fcntl.fcntl(ours, 10, 9)", id="F_SETSIG"),
        pytest.param("fcntl.fcntl(ours, 15, struct.pack('ii', 1, {pid}))", id="F_SETOWN_EX"),
        pytest.param("fcntl.ioctl(ours, 0x8901, struct.pack('i', {pid}))", id="FIOSETOWN"),
        pytest.param("fcntl.ioctl(ours, 0x8902, struct.pack('i', {pid}))", id="SIOCSPGRP"),
    ],
)
def test_an_old_landlock_lets_no_signal_be_aimed(tmp_path, bystander, statement):
    assert confined_as_on_landlock_1(tmp_path, statement.format(pid=bystander.pid)) == "refused"


@in_the_kernel
@pytest.mark.parametrize(
    "refusal",
    [
        pytest.param(
            "kernel._call('prctl', kernel.SET_NO_NEW_PRIVS, 1, 0, 0, 0)\n"
            "devices = struct.pack('Q', 1 << 11)\n"
            "rules = kernel._must('syscall', kernel.CREATE_RULESET, devices, 8, 0)\n"
            "while kernel._call('syscall', kernel.RESTRICT_SELF, rules, 0) == 0: pass",
            id="too many Landlock layers",
        ),
        pytest.param("syscalls.program = lambda *_: bytes(8)", id="a filter that is rejected"),
    ],
)
def test_a_kernel_that_refuses_gives_no_score(start_python_with, capfd, refusal):
    start = f"import struct\nfrom gradkit.run import kernel, syscalls\n{refusal}"
    start_python_with(start)
    with Grader(None, [TASKS["predict"]]) as grader, pytest.raises(CannotStart):
        grader.grade(with_function("predict", predict_after("pass")))
    assert "The kernel refused" in capfd.readouterr().err


@pytest.mark.parametrize(
    ("start", "starts"), [("vars(os).pop('O_PATH', None)", True), ("os._exit(1)", False)]
)
def test_an_unusual_python_grades_or_gives_no_score(start_python_with, start, starts):
    start_python_with(f"import os\n{start}")
    outcome = nullcontext() if starts else pytest.raises(CannotStart)
    with Grader(None, [TASKS["predict"]]) as grader, outcome:
        assert grader.grade(with_function("predict", predict_after("pass"))).passed

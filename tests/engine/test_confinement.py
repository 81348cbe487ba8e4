"""What a submission cannot do. Every file and listener here is the test's own."""

import os
import socket
import subprocess
import sys
import textwrap

import pytest

from corpus import SOLVED, with_function
from gradkit import kit
from gradkit.engine import Grader
from gradkit.manifest import TASKS
from gradkit.run import kernel

in_the_kernel = pytest.mark.skipif(not kernel.is_enforced(), reason="needs Landlock and seccomp")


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
        "subprocess.run(['true'])",
        "os.fork()",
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
    paths = {"secret": tmp_path / "seed", "solution": kit.SOLUTIONS / "ex02_loss.py"}
    paths["oracle"] = kit.PACKAGE / "formulas" / "loss.py"
    assert not succeeds(check, call.format(**{name: bytes(path) for name, path in paths.items()}))
    assert [path.read_text() for path in tmp_path.iterdir()] == ["kept"]


@pytest.mark.skipif(sys.platform != "linux", reason="pins the processes to one core")
def test_a_busy_machine_fails_no_right_answer():
    """A call that needs 0.6 s of a core shared five ways outlasts its 2 s limit on the wall."""
    slow = "import time\nwhile time.process_time() < 0.6: pass"
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(cores)})
    hogs = [
        subprocess.Popen(
            [sys.executable, "-c", "for _ in range(10**9): pass"], start_new_session=True
        )
        for _ in range(4)
    ]
    try:
        with Grader(tasks=[TASKS["predict"]]) as grader:
            assert grader.grade(with_function("predict", predict_after(slow), SOLVED)).passed
    finally:
        os.sched_setaffinity(0, cores)
        for hog in hogs:
            hog.kill()
            hog.wait()


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_no_process_is_left_behind():
    code = predict_after("print(os.getpid(), os.getppid())\nwhile True: pass")
    with Grader(tasks=[TASKS["predict"]]) as grader:
        printed = grader.grade(with_function("predict", code)).functions["predict"].details[-1]
    pids = printed.split()[1:]
    assert len(pids) == 2
    assert not any(os.path.exists(f"/proc/{pid}") for pid in pids)  # noqa: PTH110

"""A teacher's files survive other seeds, two runs at once, interruptions and failed writes."""

import multiprocessing
import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import psutil
import pytest

from gradkit.files import write_together
from gradkit.teacher.batch import INTERRUPTED, Workers
from gradkit.teacher.locks import locked
from gradkit.teacher.rubric import kept_seed
from submissions import RIGHT, WRONG, scores, write, zipped

OUT = Path("out")
GRADE = ("grade", "class", "--out", "out", "--only", "ex02")
PIPES = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
posix = pytest.mark.skipif(sys.platform == "win32", reason="it needs POSIX signals or limits")


def started(*words, **options):
    return subprocess.Popen([sys.executable, "-m", "gradkit", *words], **PIPES, **options)


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture(autouse=True)
def two_students(in_an_empty_folder):
    write(Path("class"), {"a/ex02_loss.py": RIGHT, "b/ex02_loss.py": WRONG})


def test_another_seed_serves_one_run(gradkit, monkeypatch):
    seed = gradkit("course", "seed", OUT)
    assert "has its own seed" in gradkit(*GRADE, "--seed", "1")
    monkeypatch.setenv("GRADKIT_SEED", "2")
    assert "2 checked now" in gradkit(*GRADE)
    assert gradkit("course", "seed", OUT) == seed


def test_the_first_seed_is_kept_and_a_damaged_one_is_never_replaced(gradkit):
    gradkit(*GRADE, "--seed", "mine")
    assert "2 unchanged" in gradkit(*GRADE)
    write(OUT, {"gradkit-seed.json": '{"seed": "mi'})
    assert "damaged" in gradkit(*GRADE, "--seed", "1", status=2)


def test_first_runs_at_once_agree_on_a_seed(tmp_path):
    for folder in (tmp_path / str(count) for count in range(5)):
        with ThreadPoolExecutor(4) as pool:
            assert {*pool.map(kept_seed, [folder] * 4)} == {kept_seed(folder)}


def test_a_second_run_waits_for_the_first():
    with locked(OUT):
        second = started(*GRADE)
        assert "Waiting for it" in second.stderr.readline()
        assert [path.name for path in OUT.iterdir()] == [".gradkit.lock"]
        write(OUT, {"manual.csv": "student,score\nb,1"})
    second.communicate()
    assert second.returncode == 0 and scores(OUT) == {"a": "7", "b": "1"}


@posix
@pytest.mark.parametrize(("jobs", "victim"), [("1", "all"), ("2", "all"), ("2", "a worker")])
def test_work_that_is_interrupted_is_not_kept(gradkit, jobs, victim):
    """Student a says when its code is running, by a file in its scratch folder."""
    waits = "import threading\nopen('running', 'w').close()\nthreading.Event().wait(60)\n"
    files = {f"s{at}/ex02_loss.py": RIGHT for at in range(6)} | {"a/ex02_loss.py": waits + RIGHT}
    write(Path("class"), files)
    scratch = write(Path("scratch").resolve(), {})
    run = started(
        *GRADE,
        *("--jobs", jobs),
        env=os.environ | {"TMPDIR": str(scratch)},
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    while not any(scratch.glob("*/running")):
        assert run.poll() is None
        time.sleep(0.01)
    if victim == "all":
        os.killpg(run.pid, signal.SIGINT)
    else:
        folder = str(next(scratch.glob("*/running")).parent)
        workers = psutil.Process(run.pid).children()
        next(one for one in workers if folder in [child.cwd() for child in one.children()]).kill()
    assert INTERRUPTED in run.communicate()[1] and run.returncode == 1
    assert not (OUT / "results/a.json").exists() and not (OUT / "grades.csv").exists()
    write(Path("class"), {"a/ex02_loss.py": RIGHT})
    gradkit(*GRADE)
    assert [*scores(OUT).values()].count("7") == 7


@posix
@pytest.mark.parametrize(
    ("words", "most", "name"),
    [
        ((*GRADE, "--force"), 100, "a.json"),
        (("train", "--l2", "1", "--out", "out"), 10_000, "report.html"),
        (("gradescope", "--only", "predict", "--out", "out/a.zip"), 100, "a.zip"),
    ],
)
def test_a_disk_that_takes_no_more_loses_nothing(gradkit, words, most, name):
    import resource

    gradkit(*words[:1], *(word for word in words[1:] if word not in ("--l2", "1")))
    before = contents(OUT)
    run = started(*words, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (most,) * 2))
    said = run.communicate()[1]
    assert run.returncode == 2 and f"{name}: cannot be written" in said
    assert contents(OUT) == before


@posix
def test_output_that_cannot_be_written_is_a_plain_error(monkeypatch):
    import resource

    monkeypatch.delenv("PYTHONUNBUFFERED", raising=False)
    with Path("output").open("wb") as output:
        done = subprocess.run(
            [sys.executable, "-m", "gradkit", "handcalc", "show"],
            **PIPES | {"stdout": output},
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (5, 5)),
        )
    assert done.returncode == 2
    assert done.stderr == "Error: The output cannot be written: File too large\n"


def test_a_table_that_is_open_in_excel_keeps_its_edits(gradkit, monkeypatch):
    def replace(draft, path):  # as Windows does it
        if path.name == "grades.csv":
            raise PermissionError(13, "Access is denied", str(draft), 5, str(path))
        os.replace(draft, path)  # noqa: PTH105

    gradkit(*GRADE)
    write(OUT, {"grades.csv": "my edits"})
    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", replace)
        said = gradkit(*GRADE, status=2)
    assert "grades.csv: cannot be written" in said and "Excel" in said and ".tmp" not in said
    assert (OUT / "grades.csv").read_text("utf-8") == "my edits" and not [*OUT.glob("*.tmp")]
    assert "grades.edited-1.csv" in gradkit(*GRADE)


@pytest.mark.parametrize(
    ("there", "words", "cause"),
    [
        ("out/class.html/x", GRADE, "class.html: cannot be written: a folder has that name"),
        ("out/grades.csv/x", GRADE, "grades.csv: cannot be written: a folder has that name"),
        ("out/feedback", GRADE, "feedback is a file, where a folder is needed"),
        ("file", (*GRADE, "--out", "file/out"), "file is a file, where a folder is needed"),
        ("out/grades.csv", (*GRADE, "--sheet", "out/grades.csv"), "would overwrite"),
        ("class/c/w.py", (*GRADE, "--out", "class/c"), "may hold a student's work"),
        ("results/a/w.py", ("grade", "results", "--out", "."), "folder of submissions"),
        (
            "out/gradkit-seed.json",
            ("gradescope", "--only", "predict", "--out", "out/gradkit-seed.json"),
            "no autograder",
        ),
        ("c.zip", ("gradescope", "--only", "predict", "--out", "c.zip"), "no autograder"),
        ("c/source", ("course", "init", "c", "--only", "loss"), "source is a file"),
    ],
)
def test_what_is_in_the_way_is_named_and_kept(gradkit, there, words, cause):
    content = zipped({"a/w.py": ""})
    write(Path(), {there: content})
    assert cause in gradkit(*words, status=2)
    assert Path(there).read_bytes() == content


@posix
def test_a_link_and_a_long_name_are_written_through():
    link, long = Path("link"), Path("x" * 250)
    link.symlink_to("real")
    write_together({link: "a", long: "b"})
    assert (Path("real").read_bytes(), long.read_bytes()) == (b"a", b"b")


def test_workers_that_start_early_end_if_nothing_is_graded():
    before = {*multiprocessing.active_children()}
    with closing(Workers(jobs=2)) as workers:
        workers.start_early(students=7)
        assert {*multiprocessing.active_children()} == before
        workers.start_early(students=8)
        assert len({*multiprocessing.active_children()} - before) == 2
    assert {*multiprocessing.active_children()} == before

"""A fault costs only the functions that it touches, and says what it is."""

import pytest

from corpus import KIT
from gradkit.engine import Grader
from gradkit.load.work import Source, read_folder

PREDICT = "import numpy as np\n\ndef predict(X, w, b):\n    return X @ w + b\n\n"
LOSS = "def loss(X, y, w, b):\n    return np.mean((predict(X, w, b) - y) ** 2) / 2\n"


def loss_with(*lines):
    return PREDICT + "def loss(X, y, w, b):\n" + "".join(f"    {line}\n" for line in lines)


@pytest.mark.parametrize(
    ("lines", "mistake", "line"),
    [
        (["return (X @ w"], "syntax-error", 7),
        (["r = 1", "  return r"], "syntax-error", 8),
        (["return （X）"], "syntax-error", 7),
        (['"""never closed', "return 1"], "syntax-error", 7),
        (["break"], "syntax-error", 7),
        (["while True: pass"], "never-finishes", 7),
        (["while True: print('flood' * 999)"], "never-finishes", 7),
        (["import time", "time.sleep(3600)"], "never-finishes", 8),
        (["return 9 ** 9 ** 9 ** 9"], "never-finishes", None),
        (["return float(input('loss? '))"], "asks-for-input", 7),
        (["import sys", "sys.exit(0)"], "exits", 8),
        (["import os", "os._exit(0)"], "kills-process", None),
        (["import ctypes", "ctypes.string_at(0)"], "kills-process", None),
        (["return np.ones(10**10)"], "out-of-memory", 7),
        (["return loss(X, y, w, b)"], "endless-recursion", 7),
        (["raise NotImplementedError", "return 1.0"], "forgotten-raise", 7),
        (["total = 1.0", "raise NotImplementedError"], "forgotten-raise", 8),
    ],
)
def test_a_fault_in_one_function_spares_its_neighbour(grade_ex02, lines, mistake, line):
    functions = grade_ex02(loss_with(*lines)).functions
    assert functions["predict"].status == "passed"
    loss = functions["loss"]
    assert (loss.status, loss.score, loss.mistakes, loss.line) == ("failed", 0, [mistake], line)


@pytest.mark.parametrize("body", ["return (X @ w", "import os; os._exit(1)", '"""open'])
def test_the_function_after_a_broken_one_is_graded(grade_ex02, body):
    result = grade_ex02(f"import numpy as np\ndef predict(X, w, b):\n    {body}\n\n{LOSS}")
    assert (result.named("failed"), result.named("passed")) == (["predict"], ["loss"])


@pytest.mark.parametrize(
    ("statement", "said"),
    [
        ("name = input()", "calls input()"),
        ("raise SystemExit", "calls exit()"),
        ("while True: pass", "does not finish"),
        ("__import__('os')._exit(3)", "exit status 3"),
        ("print(1 / 0)", "ZeroDivisionError"),
        ("print 'hello'", "syntax error"),
    ],
)
def test_a_fault_outside_the_functions_costs_nothing(grade_ex02, statement, said):
    result = grade_ex02(f"{PREDICT}{statement}\n{LOSS}")
    assert result.passed
    assert [note.split()[0] for note in result.notes] == ["ex02_loss.py:6"]
    assert said in result.notes[0]


def test_a_file_that_kills_the_process_again_and_again_is_still_graded(grade_ex02):
    assert grade_ex02("import os\n" + "os._exit(1)\n" * 50 + PREDICT + LOSS).passed


def test_a_death_on_one_input_keeps_the_marks_before_it(grade_ex02):
    dies = "if len(y) > 100: __import__('os')._exit(1)"
    loss = grade_ex02(loss_with(dies, "return np.mean((X @ w + b - y) ** 2) / 2")).functions["loss"]
    assert loss.score > 0
    assert "(130, 2)" in loss.details[0]


def test_a_return_that_lost_its_indentation_is_the_cause(grade_ex02):
    loss = grade_ex02(loss_with("total = 1") + "return total\n").functions["loss"]
    assert (loss.mistakes, loss.line) == (["syntax-error"], 8)


def test_a_syntax_error_below_does_not_hide_the_real_mistake(grade_ex02):
    text = PREDICT + LOSS.replace(" / 2", "") + "if __name__ == '__main__'\n    print(1)\n"
    assert grade_ex02(text).functions["loss"].mistakes == ["divides-by-m"]


def test_a_broken_helper_is_named(grade_ex02):
    loss = grade_ex02(loss_with("return half(y)") + "def half(v:\n    pass\n").functions["loss"]
    assert loss.mistakes == ["syntax-error"]
    assert "needs half" in loss.causes[0]


def test_a_misspelt_function_name_is_pointed_out(grade_ex02):
    loss = grade_ex02(PREDICT + LOSS.replace("def loss", "def Loss")).functions["loss"]
    assert (loss.mistakes, loss.line) == (["renamed"], 6)


@pytest.mark.parametrize(
    "extra",
    [
        "loss = loss(np.eye(2), np.ones(2), np.ones(2), 0)",
        "if __name__ == '__main__':\n    input()",
        "import matplotlib.pyplot as plt",
        "import warnings; warnings.warn('careful')",
        "breakpoint()",
    ],
)
def test_scratch_work_changes_no_grade(grade_ex02, extra):
    assert grade_ex02(f"{PREDICT}{LOSS}{extra}\n").passed


@pytest.mark.parametrize("module", ["tools", "exercises.tools", ".tools"])
def test_the_learners_own_modules_can_be_imported(grade_ex02, module):
    text = f"from {module} import half\n" + loss_with("return half(np.mean((X @ w + b - y) ** 2))")
    assert grade_ex02(text, tools="def half(value):\n    return value / 2\n").passed


def test_prints_are_shown_for_the_failing_call_only(grade_ex02):
    loss = grade_ex02(loss_with("print('rows:', len(y), '\\x1b[2J')", "return -1.0")).functions[
        "loss"
    ]
    assert loss.details[-2:] == ["It printed:", "  | rows: 1 [2J"]


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.encode("gbk"),
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.replace("    ", "\t").encode(),
    ],
    ids=["gbk", "bom", "crlf", "tabs"],
)
def test_files_as_editors_save_them(grade_ex02, tmp_path, save):
    (tmp_path / "EX02_Loss.PY").write_bytes(save(f"# 损失函数\n{PREDICT}{LOSS}"))
    assert grade_ex02(read_folder(tmp_path, KIT)["ex02_loss"].text).passed


def test_utf_16_is_named_as_the_cause(grade_ex02, tmp_path):
    (tmp_path / "ex02_loss.py").write_bytes((PREDICT + LOSS).encode("utf-16"))
    result = grade_ex02(read_folder(tmp_path, KIT)["ex02_loss"].text)
    assert "not saved as UTF-8" in result.functions["loss"].causes[0]


@pytest.mark.parametrize("importing", ["import pandas as pd", "pd = __import__('pandas')"])
def test_pandas_can_be_imported_in_any_exercise(importing):
    text = loss_with(importing, "return (pd.Series(X @ w + b - y) ** 2).mean() / 2")
    with Grader(None, KIT.select(["loss"])) as grader:
        assert grader.grade({"ex02_loss": Source("ex02_loss.py", text)}).passed


def test_a_cache_keyed_by_identity_is_caught(grade_ex02):
    text = "seen = {}\n" + loss_with(
        "key = id(X), X.shape",
        "return seen.setdefault(key, np.mean((X @ w + b - y) ** 2) / 2)",
    )
    assert grade_ex02(text).functions["loss"].mistakes == ["keeps-state"]


@pytest.mark.parametrize("init", [None, "from .maths import half"])
def test_the_learners_own_package_can_be_imported(tmp_path, init):
    (tmp_path / "lib").mkdir()
    (tmp_path / "lib" / "maths.py").write_text("def half(value):\n    return value / 2\n")
    if init:
        (tmp_path / "lib" / "__init__.py").write_text(init)
    text = loss_with("return half(np.mean((X @ w + b - y) ** 2))")
    (tmp_path / "ex02_loss.py").write_text(
        f"from lib{'' if init else '.maths'} import half\n{text}"
    )
    with Grader(None, KIT.select(["ex02"])) as grader:
        assert grader.grade(read_folder(tmp_path, KIT)).passed


def test_a_leftover_stub_does_not_erase_the_answer_above_it(grade_ex02):
    result = grade_ex02(f"{PREDICT}{LOSS}def loss(X, y, w, b):\n    raise NotImplementedError\n")
    assert result.passed
    assert "ex02_loss.py:8" in result.notes[0]
    assert "would replace your function loss" in result.notes[0]


@pytest.mark.parametrize(
    ("above", "inside"),
    [
        ("from tools import half", "pass"),
        ("", "from tools import half"),
        ("import tools", "half = tools.half"),
    ],
)
def test_a_syntax_error_in_a_helper_file_is_shown(grade_ex02, above, inside):
    text = f"{above}\n" + loss_with(inside, "return half(y)")
    loss = grade_ex02(text, tools="def half(value)\n    return value / 2\n").functions["loss"]
    assert "syntax error at tools.py:1" in loss.causes[0]


@pytest.mark.parametrize("names", [["ex02_loss"], [*KIT.exercises]], ids=["file", "notebook"])
def test_a_dataclass_can_be_defined(names):
    helper = "import dataclasses\n@dataclasses.dataclass\nclass Misses:\n    each: object\n"
    code = helper + loss_with("return np.mean(Misses(predict(X, w, b) - y).each ** 2) / 2")
    with Grader(None, KIT.select(["ex02"])) as grader:
        result = grader.grade(dict.fromkeys(names, Source("work.py", code)))
    assert (result.named("passed"), result.notes) == (["predict", "loss"], [])

"""What the pages say, and how they look in a real browser."""

import re
from contextlib import chdir
from pathlib import Path

import pytest

from gradkit.result import FunctionResult
from gradkit.teacher.reports.class_page import ClassMistake, ClassReport, class_page
from gradkit.teacher.reports.code_rows import listing, under_the_headline
from gradkit.teacher.reports.student_page import _faulty
from gradkit.teacher.standing import Standing
from submissions import GRADIENT, LOSS, PREDICT, RIGHT, WRONG, notebook, scores, script, write

ODD = """def loss(X, y, w, b):
    banana = 0.0  # <b>add</b> them up one by one, like on the whiteboard last week
    for got, wanted in zip(predict(X, w, b).tolist(), y):
        banana -= -((got - wanted) ** 2)
    return banana / len(y) / 2"""
LONG = "a_student_with_a_very_long_name_that_has_no_place_to_break"
MANUAL = """student,score,comment,function
half,,"Good start.
- use **this**
- not <i>that</i> [or this](javascript:x)"
half,1,Close,loss
"""
CONTRAST = """() => {
    const parts = colour => colour.match(/[\\d.]+/g).map(Number);
    const light = rgb => rgb.slice(0, 3).map(c => ((c / 255 + .055) / 1.055) ** 2.4)
        .reduce((sum, c, at) => sum + c * [.2126, .7152, .0722][at], .05);
    const back = light(matchMedia("(prefers-color-scheme: dark)").matches ? [18, 18, 18] : [255, 255, 255]);
    const ratios = [...document.querySelectorAll("body, .passed, .failed, .quiet, .cost")]
        .map(one => light(parts(getComputedStyle(one).color)) / back);
    return Math.min(...ratios.map(ratio => Math.max(ratio, 1 / ratio)));
}"""  # noqa: E501


@pytest.fixture(scope="module")
def out(gradkit, tmp_path_factory):
    files = {f"typo{at}/w.py": RIGHT.replace("- y)", f"- y{at})") for at in range(5)}
    files |= {f"{one}/ex02_loss.py": WRONG for one in ("half", LONG)}
    files |= {f"{one}/w.py": script(PREDICT, ODD, GRADIENT) for one in ("ann", "bob")}
    files |= {"cells/w.ipynb": notebook("import numpy as np", PREDICT, f"\n{LOSS} * 3")}
    files |= {"broken/w.ipynb": "{"}
    with chdir(root := tmp_path_factory.mktemp("pages")):
        write(Path("class"), files)
        write(Path("out"), {"manual.csv": MANUAL})
        said = gradkit("grade", "class", "--out", "out", "--only", "ex02,gradient", status=1)
    assert "Pairs with similar work, in class.html: 1." in said
    return root / "out"


def test_the_class_page(out, page):
    page.goto((out / "class.html").as_uri())
    counts = page.locator(".mistake .number").all_inner_texts()
    assert counts[:2] == ["5", "2"]
    assert re.findall(r"name (y\d)", page.locator(".mistake").first.text_content()) == [
        f"y{at}" for at in range(5)
    ]
    pair = page.locator(".alike")
    assert pair.locator("h3").inner_text() == "ann and bob"
    assert "The names banana" in pair.inner_text() and "“<b>add</b> them" in pair.inner_text()
    left, right = (side.bounding_box() for side in pair.locator("pre").all()[:2])
    assert left["y"] == right["y"] and left["x"] + left["width"] <= right["x"]
    assert scores(out)["ann"] == scores(out)["bob"] == "13"
    assert "bob" not in (out / "feedback/ann.html").read_text("utf-8")


def test_feedback_says_what_each_mistake_cost_and_what_to_do(out, page):
    page.goto((out / "feedback/half.html").as_uri())
    assert page.locator("#next li").all_inner_texts() == [
        "Hand in ex03_gradient.py, with gradient. This file was missing, which cost 6 points.",
        "Fix loss, which cost 3 points.",
    ]
    card = page.locator("#loss")
    assert all(words in card.inner_text() for words in ("cost 3 of 4", "Close", "check loss"))
    assert card.locator(".marked").get_attribute("data-line") == "9"
    comment = page.locator(".comment").first
    assert comment.locator("li strong").inner_text() == "this"
    assert "<i>that</i>" in comment.inner_text() and not comment.locator("a, img, i").count()

    page.goto((out / "feedback/cells.html").as_uri())
    assert "cell 3, line 3" in card.inner_text() and 'check("loss")' in card.inner_text()
    assert card.locator(".marked").get_attribute("data-line") == "3"
    page.goto((out / "feedback/ann.html").as_uri())
    assert "banana" in page.locator("#code").text_content() and not page.locator("#next").count()


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_every_page_fits_a_phone_and_can_be_read(out, page, scheme):
    page.set_viewport_size({"width": 320, "height": 600})
    page.emulate_media(color_scheme=scheme)
    for path in out.rglob("*.html"):
        page.goto(path.as_uri())
        page.evaluate("document.querySelectorAll('details').forEach(one => one.open = true)")
        assert page.evaluate("document.documentElement.scrollWidth") <= 320, path
        assert page.evaluate(CONTRAST) >= 4.5, path


def test_an_underline_stays_with_its_line():
    message = "w.py:2  f is wrong.\n    return a + b\n             ^\n    gave      3"
    assert under_the_headline(message) == [
        ("return a + b\n         ^", False),
        ("gave      3", True),
    ]


def test_the_columns_of_each_place_in_the_functions_cell_are_marked():
    result = FunctionResult("failed", 0, 1, "w.ipynb, cell 3", line=11)
    spots = [(3, 11, 9, 13), (3, 12, 12, 12), (1, 10, 1, 3)]
    result.places = [
        dict(zip(("cell", "line", "column", "end_column"), s, strict=True)) for s in spots
    ]
    columns = _faulty(result, 2)
    rows = listing("def f(a):\n    b = a - 1\n    return b", 10, columns, columns)
    assert [[text for text, is_marked in row.pieces if is_marked] for row in rows] == [
        [],
        ["a - 1"],
        ["b"],
    ]


def test_a_long_docstring_is_folded_and_the_numbers_go_on():
    rows = listing('def f():\n    """One.\n\n    Two.\n    """\n    return 1', first=10, marked=[6])
    assert [(row.number, row.is_marked) for row in rows] == [
        (10, False),
        (11, False),
        (None, False),
        (15, True),
    ]


def test_no_mistake_is_left_off_the_class_page():
    mistakes = {("f", str(at)): ClassMistake("f", {f"slip {at}.": ["ann"]}) for at in range(40)}
    html = class_page(ClassReport("Week", mistakes=mistakes))
    assert all(f"slip {at}." in html for at in range(40)) and "25 rarer" in html


def test_a_class_that_awaits_manual_grades_shows_its_points_so_far():
    waiting = Standing("ann", "graded", {"code": 3, "essay": None}, 5, [], False, None)
    html = class_page(ClassReport("Week", [waiting]))
    assert "1 partly graded, so far with a mean of 3" in " ".join(html.split())


def test_a_course_of_the_teachers_own_notebooks(gradkit):
    from courses import nbgrader
    from own_courses import OUT, answer, asserts, hand_in, set_notebook, work

    given = "# Work out the total of all the numbers in the list, and use no built-in function\n"
    solved = "def total(xs):\n    ### BEGIN SOLUTION\n    return sum(xs)\n    ### END SOLUTION"
    set_notebook(answer("total", given + solved), asserts("check", "assert total([1, 2]) == 3"))
    write(Path(), {"nbgrader_config.py": ""})
    nbgrader("generate_assignment", "hw")
    odd = "def total(xs):  # my cousin showed me this trick over the summer\n    return -sum(-x for x in xs)"  # noqa: E501
    usual = "def total(xs):\n    return sum(xs)"
    for student, code in {"ann": odd, "bob": odd, "cy": usual, "di": usual}.items():
        hand_in(student, work(total=given + code))
    nbgrader("db", "student", "add", "ann", "--email", "lee@example.org")
    write(Path(), {"list.csv": "email,grade\nlee@example.org,\n"})
    assert "class.html: 1." in gradkit("grade", ".", "--sheet", "list.csv")
    assert (OUT / "upload-list.csv").read_text() == "email,grade\nlee@example.org,1\n"
    page = (OUT / "class.html").read_text("utf-8")
    assert "my cousin" in page and "<h4><code>total</code>" in page
    gradkit("term", ".")
    assert Path("term.csv").read_text("utf-8-sig").split("\n")[1] == "ann,,1,1,1,"

"""`gradkit site`: static files on a plain host, with the engine on Pyodide in a real browser."""

import re
import zipfile

import pytest
from playwright.sync_api import expect

from browsing import VERDICT, check, hosting, open_lesson, type_at_the_end
from corpus import ANSWERS, KIT, SOLVED
from gradkit import paths
from gradkit.engine import Grader
from gradkit.kit.lessons import lessons_of
from gradkit.pages.editing import Text
from gradkit.pages.libraries import lacking_in_a_browser
from small_kits import contents, formula_lines, leaks, solution_lines
from submissions import LOSS, PREDICT

ENDLESS = """def loss(X, y, w, b):
    while True:
        try:
            w = w + 1
        except BaseException:
            pass"""


@pytest.fixture(scope="module")
def site(gradkit, tmp_path_factory):
    out = tmp_path_factory.mktemp("host") / "my course"
    assert "train_house_model needs pandas" in gradkit("site", out)
    return out


@pytest.fixture(scope="module")
def address(site):
    with hosting(site) as address:
        yield address


def test_it_is_small_and_holds_no_answer_or_hidden_check(site):
    files = contents(site)
    assert sum(map(len, files.values())) < 30e6
    ours = {name: content for name, content in files.items() if not name.startswith("vendor/")}
    assert not leaks(ours, solution_lines(KIT) | formula_lines(KIT))
    names = zipfile.ZipFile(site / "course.zip").namelist()
    assert not [
        name for name in names if re.search(r"solutions/|/record/|seed\.json|figures/ex.*py", name)
    ]


def test_work_outlasts_an_endless_loop_a_closed_tab_and_another_browser(
    page, browser, address, tmp_path, gradkit
):
    open_lesson(page, address, "ex02_loss")
    type_at_the_end(page, f"{PREDICT}\n{ENDLESS}")
    check(page)
    expect(page.locator(".gk-failed")).to_contain_text("does not finish")

    type_at_the_end(page, "def loss(X, y, w, b):\n    a = []\n    a += [a, a]\n    np.array(a)")
    check(page)  # NumPy would never get to the bottom of that list
    assert "stopped" not in page.inner_text("#problem")  # the last verdict would still be there
    expect(page.locator(".gk-failed")).to_be_visible()

    type_at_the_end(page, "def loss(X, y, w, b):\n    return sum(iter(int, 1))")  # endless in C
    page.keyboard.press("Control+Enter")
    page.click("#busy button")
    expect(page.locator("#problem")).to_contain_text("Your code was stopped")

    type_at_the_end(page, LOSS)
    tab = page.context.new_page()
    page.close()
    tab.goto(f"{address}index.html")
    expect(tab.locator(".finished")).to_contain_text("2 of 2")
    with tab.expect_download() as download:
        tab.click("#download")
    download.value.save_as(handed_in := tmp_path / "class" / "student01" / "submission.zip")
    gradkit("grade", tmp_path / "class", "--only", "ex02", "--out", tmp_path / "marks")
    assert ",7," in (tmp_path / "marks" / "grades.csv").read_text("utf-8-sig")

    tab.evaluate("localStorage.clear()")
    tab.reload()
    tab.set_input_files("#file", handed_in)
    expect(tab.locator("#said")).to_have_text("Loaded: ex02_loss.py.")
    expect(tab.locator(".finished")).to_contain_text("2 of 2")


def test_a_function_that_needs_pandas_says_so_and_has_its_lesson(page, address):
    page.goto(f"{address}exercises/ex10_house.html")
    expect(page.locator(".function").last).to_contain_text("needs pandas")
    expect(page.locator("h1")).to_be_visible()


def test_verdicts_and_experiments_are_those_of_the_installed_kit(page, address):
    """benchmarks/in_a_browser.py compares the whole corpus."""
    open_lesson(page, address, "ex01_line")

    def verdicts(lesson, work):
        text = Text.of(work[lesson].text.encode())
        return page.evaluate(VERDICT, [lesson, text.head, text.body])[0]["functions"]

    checkable = [task for task in KIT.select() if not lacking_in_a_browser(task)]
    lessons = dict.fromkeys(task.exercise for task in checkable)
    statuses = [one["status"] for name in lessons for one in verdicts(name, SOLVED).values()]
    assert statuses == ["passed"] * len(checkable)

    run = "async (given) => (await import('../static/desk.js')).ask('experiment', given)"
    for lesson in (one for one in lessons_of(KIT).values() if one.name in lessons or not one.tasks):
        for number, one in enumerate(lesson.experiments):
            ran = page.evaluate(run, {"lesson": lesson.name, "number": number, "code": one.code})
            assert ran == {"prints": one.prints, "problem": ""}

    with Grader(None, checkable) as grader:
        usable = [one for one in ANSWERS.values() if one.task in checkable]
        sample = [one for one in usable[::50] if "pandas" not in one.code]
        for answer in (*sample, ANSWERS["round1-87-unscale"]):  # it overwrites a parameter
            with grader.session(answer.work) as session:
                here = grader.check(session, answer.task)
            there = verdicts(answer.task.exercise, answer.work)[answer.name]
            assert there["status"] == here.status
            assert f"{here.score:g} of" in there["html"] or answer.name == "condense"
            verdicts(answer.task.exercise, SOLVED)


def test_any_kit_becomes_a_site(page, gradkit, tmp_path):
    kit = paths.BUNDLED / "examples" / "classification"
    gradkit("site", tmp_path / "site", "--kit", kit, "--show-answers")
    path = sorted((kit / "solutions").glob("*.py"))[0]
    with hosting(tmp_path / "site") as address:
        open_lesson(page, address, path.stem)
        type_at_the_end(page, path.read_text("utf-8"))
        check(page)
        expect(page.locator("#summary")).to_contain_text("Well done")
        expect(page.locator(".gk-answer").first).to_be_visible()
    assert "already holds" in gradkit("site", tmp_path / "site", "--kit", kit, status=2)

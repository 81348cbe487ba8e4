"""The pages in Chromium: how soon a lesson can be read, and how soon a verdict comes.

Every answer of tests/answers is checked by `gradkit learn` and by the static site, and the two
verdicts are compared. Run as a script, `in_a_browser.py 10` takes every tenth.
"""

import re
import statistics
import sys
import tempfile
import time
from pathlib import Path

from timing import Comparison, command

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))

from browsing import VERDICT, chromium, hosting, learning, open_lesson
from corpus import ANSWERS, KIT, SOLVED
from gradkit.pages.editing import Text
from gradkit.pages.libraries import lacking_in_a_browser

PAINTED = """new Promise((done) => new PerformanceObserver((list) => {
    const paint = list.getEntriesByName("first-contentful-paint")[0];
    const parsed = performance.getEntriesByType("navigation")[0].domInteractive;
    if (paint) done(Math.max(paint.startTime, parsed) / 1000);
}).observe({ type: "paint", buffered: true }))"""


def measure(every: int = 1) -> list[Comparison]:
    checkable = {n: one for n, one in ANSWERS.items() if not lacking_in_a_browser(one.task)}
    answers = dict([*checkable.items()][::every])
    with tempfile.TemporaryDirectory() as top, chromium() as browser:
        site, copy = Path(top, "site"), Path(top, "copy")
        for name, out in (("site", site), ("release", copy)):
            command(sys.executable, "-m", "gradkit", name, out, cwd=KIT.root)()
        size = sum(path.stat().st_size for path in site.rglob("*") if path.is_file())
        with learning(copy) as address:
            local, rows = _verdicts(browser, address, answers, "gradkit learn", 0.3)
        with hosting(site) as address:
            static, more = _verdicts(browser, address, answers, "static site", 1)
    checked = [name for name in answers if "imports pandas" not in static[name][-1]]
    print(f"{len(answers) - len(checked)} answers import pandas themselves", file=sys.stderr)
    for name in (name for name in checked if local[name] != static[name]):
        print(name, local[name], static[name], sep="\n    ", file=sys.stderr)
    same = f"of {len(checked)} answers"
    differences = (
        Comparison(f"Another {what} in the site", count, len(checked), same, 0, "")
        for at, what in enumerate(("verdict", "score", "first sentence"))
        for count in [sum(local[name][at] != static[name][at] for name in checked)]
    )
    size_row = Comparison("Size of the site", size / 1e6, 30, "the limit", 1, "MB")
    return [size_row, *rows, *more, *differences]


def _verdicts(browser, address, answers, title, limit):
    readable = max(_seconds_to_read(browser, address, name) for name in KIT.exercises)
    page, began = browser.new_page(), time.perf_counter()
    open_lesson(page, address, next(iter(KIT.exercises)))
    print(f"{title}: ready to check after {time.perf_counter() - began:.1f} s", file=sys.stderr)
    for lesson in KIT.exercises:
        _check(page, lesson, SOLVED)
    found, times = {}, []
    for name, answer in answers.items():
        checked, seconds = _check(page, answer.task.exercise, answer.work)
        found[name] = (
            _words(checked[answer.name]) if checked else ["", "", page.inner_text("#problem")]
        )
        times += [seconds] * (answer.label == "wrong")
        _check(page, answer.task.exercise, SOLVED, only_saves=True)
    page.close()
    return found, [
        Comparison(f"{title}: the slowest lesson is readable", readable, 1, "the limit", 1),
        Comparison(
            f"{title}: median verdict with diagnosis",
            statistics.median(times),
            limit,
            "the limit",
            1,
        ),
    ]


def _words(verdict):
    """Its status, its score and its first sentence."""
    score = re.search(r"([\d.]+) of", verdict["html"].partition("</b>")[2])[1]
    sentence = "".join(re.findall(r'<p class="gk-cause">(.*?)</p>', verdict["html"]))
    return [verdict["status"], score, re.sub("<.*?>", "", sentence)]


def _seconds_to_read(browser, address, lesson):
    """With nothing in the browser's cache."""
    with browser.new_context() as context:
        page = context.new_page()
        page.goto(f"{address}exercises/{lesson}.html", wait_until="domcontentloaded")
        return page.evaluate(PAINTED)


def _check(page, lesson, work, only_saves=False):
    text = Text.of(work[lesson].text.encode())
    answer, seconds = page.evaluate(VERDICT, [lesson, text.head, text.body, only_saves])
    return answer and answer["functions"], seconds


if __name__ == "__main__":
    from run import row

    print(*map(row, measure(*map(int, sys.argv[1:]))), sep="\n")

"""Lessons, reading pages and hints: the experiments run, and the answers stay hidden."""

import ast
import doctest
import importlib.util
import re

import pytest

from corpus import KIT
from gradkit.engine import Grader
from gradkit.figures.finding import figures_of
from gradkit.figures.yours import results_of, yours
from gradkit.load.work import read_folder

FILES = sorted(KIT.solutions.glob("ex*.py"))
LESSONS = {path.stem: ast.get_docstring(ast.parse(path.read_bytes())) for path in FILES}
PAGES = LESSONS | {path.stem: path.read_text("utf-8") for path in KIT.root.glob("reading/*.md")}
ANSWER = re.compile(r"### BEGIN SOLUTION\n(.*?)### END SOLUTION", re.DOTALL)
EXPERIMENT = re.compile(r"(?<=\n\n)    >>> .*(?:\n    .*)*")
HARD_WORDS = re.compile(
    r"\b(flat(s|test|tens|ters)?|mend(s|ed)?|dearest|storeys?|speck|stubs?|penthouse|yardstick|"
    r"remedy|spoilt?|nudge[sd]?|whereas|hence|likewise|beware|arbitrary|symptom|samples?)\b|/ 2m",
    re.IGNORECASE,
)
ONLY_TRUE_IN_A_FILE = re.compile(r"\bbelow\b|this file|from ex\d\d|gradkit |pytest")

each_file = pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
each_function = pytest.mark.parametrize("name", KIT.tasks)
each_lesson = pytest.mark.parametrize("page", LESSONS)
each_page = pytest.mark.parametrize("page", sorted(PAGES))


@pytest.fixture(autouse=True)
def in_the_top_folder(monkeypatch):
    monkeypatch.chdir(KIT.root)


def answer_lines(path):
    lines = "".join(ANSWER.findall(path.read_text("utf-8"))).splitlines()
    return {line.strip().removeprefix("return ") for line in lines if re.search(r"[=(]", line)}


def failures(experiment, names):
    test = doctest.DocTestParser().get_doctest(experiment, dict(names), "experiment", None, 0)
    return doctest.DocTestRunner(verbose=False).run(test).failed


def skeleton(name):
    return re.fullmatch(r"[^\n]+\.\n```python\n(.+)\n```", KIT.tasks[name].hints[-1], re.DOTALL)[1]


@each_file
def test_examples_print_what_they_say(modules, path):
    result = doctest.testmod(modules[path.stem], verbose=False)
    assert result.attempted > 0
    assert result.failed == 0


@each_function
def test_function_has_an_example(course, name):
    examples = doctest.DocTestParser().get_examples(getattr(course, name).__doc__)
    assert any(f"{name}(" in example.source for example in examples)


@each_page
def test_each_experiment_runs_by_itself(modules, page):
    names = vars(modules[page]) if page in LESSONS else {}
    experiments = EXPERIMENT.findall(PAGES[page])
    assert "".join(experiments).count("    >>> ") == PAGES[page].count("    >>> ")
    assert [one for one in experiments if failures(one, names)] == []


@each_lesson
def test_only_the_last_section_needs_an_answer(modules, page):
    before, after = LESSONS[page].split("\n## Try it\n")
    assert "\n## " not in after
    assert any(task.name in after for task in KIT.exercises[page].tasks)

    # The stub's imports find the solutions, so those are taken away as well.
    spec = importlib.util.spec_from_file_location("stub", KIT.root / "exercises" / f"{page}.py")
    spec.loader.exec_module(stub := importlib.util.module_from_spec(spec))
    names = {name: value for name, value in vars(stub).items() if name not in KIT.tasks}
    assert EXPERIMENT.search(before)
    assert [one for one in EXPERIMENT.findall(before) if failures(one, names)] == []


@each_lesson
def test_no_experiment_replaces_an_answer_or_breaks_a_rule(page):
    """In a notebook, experiments and answers share their names."""
    code = "".join(one.source for one in doctest.DocTestParser().get_examples(LESSONS[page]))
    names = [node for node in ast.walk(ast.parse(code)) if isinstance(node, ast.Name)]
    assert not {node.id for node in names if isinstance(node.ctx, ast.Store)} & {*KIT.tasks}
    assert not re.search(r"import |solve|lstsq|inv\(|polyfit", code)


@each_function
def test_function_has_three_hints_in_words(name):
    *words, _ = KIT.tasks[name].hints
    assert len(words) == len(set(words)) == 3
    assert all(hint.endswith((".", "?")) for hint in words)


@each_function
def test_the_last_hint_is_code_with_a_blank_wherever_it_computes(name):
    ast.parse(skeleton(name))
    computing = [line for line in skeleton(name).splitlines() if re.search(r"[-+*/@(<>]", line)]
    assert computing
    assert [line for line in computing if "___" not in line] == []


@each_file
def test_no_line_of_the_answer_is_given_away(path):
    hints = [hint for task in KIT.tasks.values() for hint in task.hints]
    shown = "\n".join([ANSWER.sub("", path.read_text("utf-8")), *hints, *PAGES.values()])
    lines = answer_lines(path)
    assert lines
    assert [line for line in lines if line in shown] == []


def test_the_words_are_plain():
    hints = (hint for task in KIT.tasks.values() for hint in task.hints)
    files = (ANSWER.sub("", path.read_text("utf-8")) for path in FILES)
    text = " ".join([*hints, *files, *PAGES.values()])
    assert [found[0] for found in HARD_WORDS.finditer(text)] == []


@each_lesson
def test_a_lesson_is_true_on_a_page_and_in_a_notebook(page):
    assert LESSONS[page].startswith(f"# {KIT.exercises[page].title}\n")
    assert ONLY_TRUE_IN_A_FILE.findall(LESSONS[page]) == []


@each_page
def test_formulas_are_plain_text_and_links_lead_somewhere(page):
    text = PAGES[page]
    assert "\\" not in text
    assert text.split("\n").count("$$") % 2 == 0
    assert max(map(len, text.split("\n"))) <= 100
    links = re.findall(r"\]\((?!figure:)([^)]*)\)", text)
    assert [link for link in links if not (KIT.solutions / link).is_file()] == []


def test_the_glossary_names_the_lesson_that_explains_each_word():
    lessons = [" ".join(text.lower().split()) for text in (PAGES["numpy"], *LESSONS.values())]
    entries = re.findall(r"- \*\*(.+?)\*\* \((\d+)\)", PAGES["glossary"])
    assert len(entries) == PAGES["glossary"].count("\n- ")
    assert [word for word, at in entries if word.lower() not in lessons[int(at)]] == []


def test_the_syllabus_lists_the_course():
    for number, (name, exercise) in enumerate(KIT.exercises.items(), 1):
        assert f"[{number}. {exercise.title}](../exercises/{name}.py)" in PAGES["syllabus"]
    assert f"in {len(KIT.tasks)} short functions" in " ".join(PAGES["syllabus"].split())


@each_page
def test_a_page_shows_each_of_its_figures_once(page):
    shown = re.findall(r"\n\n!\[[^]]+\]\(figure:(\w+)\)\n\n", PAGES[page])
    assert len(shown) == PAGES[page].count("figure:")
    assert sorted(shown) == sorted(figures_of(KIT, page))


def test_each_file_of_figures_has_a_page():
    assert {path.stem for path in KIT.code.glob("figures/*.py")} <= {*PAGES}


def test_every_function_is_drawn_with_the_learners_results():
    drawn, work = set(), read_folder(KIT.solutions, KIT)
    with Grader(None, KIT.select()) as grader, grader.session(work) as session:
        for page in LESSONS:
            for figure in figures_of(KIT, page).values():
                results = {name: results_of(figure, session, name) for name in figure.functions}
                theirs = yours(figure, results)
                assert any(theirs.drawn["pieces"]) == bool(figure.functions)
                drawn |= {(page, name) for name in theirs.functions}
    assert drawn >= {(task.exercise, name) for name, task in KIT.tasks.items()}

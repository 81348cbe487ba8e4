"""`pytest exercises`: each test asks the engine about one function."""

import locale
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from pathlib import Path

import click
import pytest

from gradkit.engine import Grader
from gradkit.errors import UnusableInput
from gradkit.kit import Kit, find_kit
from gradkit.load.work import read_folder
from gradkit.result import FunctionResult, Result
from gradkit.seeds import SEED_VARIABLE, hidden_seed
from gradkit.views import terminal
from gradkit.views.console import printable

__all__ = [
    "check",
    "checking",
    "pytest_addoption",
    "pytest_report_teststatus",
    "pytest_terminal_summary",
]

NOT_STARTED = "not started"
RESULT, KIT = pytest.StashKey[Result](), pytest.StashKey[Kit]()


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("gradkit")
    group.addoption("--hidden", action="store_true", help="run the hidden checks too")
    group.addoption("--seed", help=f"their seed (default: {SEED_VARIABLE}, or a new one)")


@pytest.fixture(scope="session")
def checking(request: pytest.FixtureRequest) -> Iterator[Callable[[str], FunctionResult]]:
    """Checks the selected functions in one child process, and keeps their results."""
    items = [item for item in request.session.items if "check" in getattr(item, "fixturenames", ())]
    names = {item.name.removeprefix("test_") for item in items}
    folder = Path(items[0].path).parent
    option = request.config.getoption
    functions: dict[str, FunctionResult] = {}
    with ExitStack() as stack:
        try:
            kit = request.config.stash[KIT] = find_kit(near=folder)
            if unknown := sorted(names - kit.tasks.keys()):
                raise UnusableInput(
                    f"{folder} tests {unknown[0]}, which the kit in {kit.root} does not have. "
                    "Keep the folder inside its own kit, and generate it again after a change."
                )
            seed = hidden_seed(option("--hidden", False), option("--seed", None), kit)
            tasks = [task for task in kit.tasks.values() if task.name in names]
            grader = stack.enter_context(Grader(seed, tasks))
            session = stack.enter_context(grader.session(read_folder(folder, kit)))
        except UnusableInput as error:
            pytest.exit(str(error), returncode=2)

        def check_one(name: str) -> FunctionResult:
            functions[name] = grader.check(session, kit.tasks[name])
            if functions[name].status == "passed":
                return grader.search_for_a_failure(session, kit.tasks[name], functions[name])
            return functions[name]

        yield check_one
        request.config.stash[RESULT] = grader.summarise(session, functions)


@pytest.fixture
def check(
    checking: Callable[[str], FunctionResult], request: pytest.FixtureRequest
) -> Callable[[str], None]:
    def run(name: str) -> None:
        function = checking(name)
        if function.prints:
            print("\n" + _for_the_console(terminal.printout(function)))
        if function.status == "not_started":
            request.node.user_properties.append((NOT_STARTED, name))
            pytest.fail(f"{name} is {NOT_STARTED}", pytrace=False)
        if function.status == "failed":
            has_hints = bool(request.config.stash[KIT].tasks[name].hints)
            pytest.fail(
                _for_the_console(terminal.failure(name, function, has_hints)), pytrace=False
            )

    return run


def pytest_report_teststatus(report: pytest.TestReport) -> tuple[str, str, str] | None:
    """An unwritten function fails, in a category of its own that prints no traceback."""
    if report.when == "call" and NOT_STARTED in dict(report.user_properties):
        return NOT_STARTED, "-", NOT_STARTED.upper()
    return None


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_terminal_summary(
    terminalreporter: "pytest.TerminalReporter",  # a name that pytest has only from 8.4
    config: pytest.Config,
) -> Iterator[None]:
    yield
    if RESULT in config.stash:
        terminalreporter.write_line(
            _for_the_console(
                "\n".join(["", *terminal.summary(config.stash[RESULT], config.stash[KIT])])
            )
        )


def _for_the_console(text: str) -> str:
    encoding = getattr(sys.__stdout__, "encoding", None) or locale.getencoding()
    return printable(click.unstyle(text), encoding)

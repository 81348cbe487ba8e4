"""`pytest exercises`: each test asks the engine about one function."""

import json
import locale
import sys
from collections.abc import Callable, Generator, Iterator
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path
from types import TracebackType
from typing import Any

import click
import pytest

from gradkit.debug import Rerun, has_a_breakpoint
from gradkit.engine import Grader
from gradkit.errors import UnusableInput
from gradkit.kit import Kit, Task, find_kit, open_kit
from gradkit.kit.stubs import GENERATED
from gradkit.load.work import read_folder
from gradkit.result import FunctionResult, Result
from gradkit.run.session import Session
from gradkit.seeds import SEED_VARIABLE, hidden_seed
from gradkit.views import terminal
from gradkit.views.console import printable

__all__ = [
    "check",
    "checking",
    "pytest_addoption",
    "pytest_configure",
    "pytest_report_teststatus",
    "pytest_runtest_makereport",
    "pytest_terminal_summary",
    "pytest_testnodedown",
]

NOT_STARTED = "not started"
RESULT, KIT = pytest.StashKey[Result](), pytest.StashKey[Kit]()
NOWHERE_TO_STOP = pytest.StashKey[bool]()


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("gradkit")
    group.addoption("--hidden", action="store_true", help="run the hidden checks too")
    group.addoption("--seed", help=f"their seed (default: {SEED_VARIABLE}, or a new one)")


def pytest_configure(config: pytest.Config) -> None:
    if not config.getoption("doctestmodules", False):
        config.args[:] = [_as_tests(word, config.invocation_params.dir) for word in config.args]


def _as_tests(word: str, here: Path) -> str:
    """An exercise's file stands for its tests, and `FILE::NAME` for that function's."""
    file, colons, name = word.partition("::")
    tests = Path(file).parent / f"test_{Path(file).name}"
    is_ours = (here / tests).is_file() and GENERATED.encode() in (here / tests).read_bytes()
    if not is_ours:
        return word
    return f"{tests}::test_{name.removeprefix('test_')}" if colons else str(tests)


@dataclass
class Checking:
    """Checks the selected functions in one child process, and keeps their results."""

    grader: Grader
    session: Session
    kit: Kit
    functions: dict[str, FunctionResult] = field(default_factory=dict)

    def check(self, task: Task) -> FunctionResult:
        function = self.functions[task.name] = self.grader.check(self.session, task)
        if function.status == "passed":
            return self.grader.search_for_a_failure(self.session, task, function)
        return function

    def stop_at_breakpoints(self, task: Task) -> None:
        is_marked = has_a_breakpoint(self.session.work, task)
        if is_marked and (rerun := Rerun.of(self.grader, self.session, task)):
            rerun.aloud(passed_on=(pytest.exit.Exception,))

    def ending(self, task: Task) -> TracebackType | None:
        rerun = Rerun.of(self.grader, self.session, task)
        return rerun.ending() if rerun else None


@pytest.fixture(scope="session")
def checking(request: pytest.FixtureRequest) -> Iterator[Checking]:
    items = [item for item in request.session.items if "check" in getattr(item, "fixturenames", ())]
    names = {item.name.removeprefix("test_") for item in items}
    folder = Path(items[0].path).parent
    option = request.config.getoption
    with ExitStack() as stack:
        try:
            kit = find_kit(near=folder)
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
        checking = Checking(grader, session, kit)
        yield checking
        result = grader.summarise(session, checking.functions)
    request.config.stash[KIT] = kit
    request.config.stash[RESULT] = result
    if (for_the_controller := getattr(request.config, "workeroutput", None)) is not None:
        for_the_controller["gradkit"] = json.dumps([str(kit.root), result.to_json()])


@pytest.fixture
def check(checking: Checking, request: pytest.FixtureRequest) -> Callable[[str], None]:
    def run(name: str) -> None:
        __tracebackhide__ = True
        task = checking.kit.tasks[name]
        function = checking.check(task)
        if function.prints:
            print("\n" + _for_the_console(terminal.printout(function)))
        if _can_stop(request.config):
            checking.stop_at_breakpoints(task)
        if function.status == "passed":
            return
        message = _for_the_console(terminal.failure(name, function, bool(task.hints)))
        if function.status == "not_started":
            request.node.user_properties.append((NOT_STARTED, name))
            message = f"{name} is {NOT_STARTED}"
        ending = checking.ending(task) if request.config.getoption("usepdb", False) else None
        request.node.stash[NOWHERE_TO_STOP] = ending is None
        raise pytest.fail.Exception(message, pytrace=False).with_traceback(ending)

    return run


def _can_stop(config: pytest.Config) -> bool:
    """With nobody at a terminal, a forgotten breakpoint() must not end the run."""
    reporter = config.pluginmanager.get_plugin("terminalreporter")
    is_watched = not hasattr(config, "workerinput") and getattr(reporter, "isatty", False)
    return bool(is_watched or config.getoption("usepdb", False))


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_runtest_makereport(
    item: pytest.Item, call: pytest.CallInfo[None]
) -> Generator[None, pytest.TestReport, pytest.TestReport]:
    """--pdb stops in the learner's code or not at all."""
    report = yield
    if call.when == "call" and item.stash.get(NOWHERE_TO_STOP, False):
        call.excinfo = None
    return report


@pytest.hookimpl(optionalhook=True)
def pytest_testnodedown(node: Any) -> None:
    """With -n, each worker has a part of the result."""
    if sent := getattr(node, "workeroutput", {}).get("gradkit"):
        root, stored = json.loads(sent)
        kit = node.config.stash[KIT] = open_kit(Path(root))
        so_far = node.config.stash.get(RESULT, Result({}))
        new = Result.from_json(stored)
        functions = so_far.functions | new.functions
        node.config.stash[RESULT] = Result(
            {name: functions[name] for name in kit.tasks if name in functions},
            [*dict.fromkeys(so_far.notes + new.notes)],
            so_far.tip or new.tip,
        )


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
        lines = terminal.summary(config.stash[RESULT], config.stash[KIT])
        terminalreporter.write_line(_for_the_console("\n".join(["", *lines])))


def _for_the_console(text: str) -> str:
    encoding = getattr(sys.__stdout__, "encoding", None) or locale.getencoding()
    return printable(click.unstyle(text), encoding)

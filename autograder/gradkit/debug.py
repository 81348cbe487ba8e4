"""Make one of the checks' calls in this process, with no time limit, so that pdb works."""

import ast
import bdb
import contextlib
import sys
import traceback
from collections.abc import Iterator
from dataclasses import dataclass
from types import FrameType, TracebackType

import click

from gradkit.diagnose import show
from gradkit.diagnose.prints import easy_to_read
from gradkit.engine import Grader
from gradkit.judge.answers import Waiting
from gradkit.judge.probe import Probe
from gradkit.kit import Task
from gradkit.kit.solutions import Definition
from gradkit.load.statements import parse
from gradkit.load.work import Work
from gradkit.messages import say
from gradkit.run.calls import Target
from gradkit.run.lines import Follower, OutOfLines
from gradkit.run.modules import PACKAGE, Modules, OwnModule
from gradkit.run.observer import Observer
from gradkit.run.session import Session
from gradkit.run.stand_ins import Waits
from gradkit.values.codec import plain
from gradkit.values.show import value

LINES_OF_AN_ENDLESS_LOOP = 10_000
Stop = tuple[FrameType, int]  # a frame of the learner's, and a line in it


@dataclass
class Rerun:
    """A function's failing call, or a small one if none fails."""

    work: Work
    target: Target
    probe: Probe
    skipped: set[tuple[str, int | None]]  # the statements outside functions that did not run
    has_failed: bool
    fault: str  # the kind that the call had in the child process

    @classmethod
    def of(cls, grader: Grader, session: Session, task: Task) -> "Rerun | None":
        from gradkit.diagnose.diagnosis import diagnose  # slow to import

        if session.facts[task.name].state == "missing":
            return None
        try:
            evidence = grader.attempt(session, task).evidence
        except Waiting:
            return None
        outcomes = evidence.examination.outcomes
        has_failed = bool(evidence.failing)
        probe = diagnose(evidence).probe if has_failed else easy_to_read(outcomes)
        session.close()  # so that no experiment touches the next function's grade
        if probe is None:
            return None
        fault = outcomes[probe].fault if probe in outcomes else None
        skipped = {(one.file, one.line) for one in session.faults}
        kind = fault.kind if fault else ""
        return cls(session.work, evidence.target, probe, skipped, has_failed, kind)

    def aloud(self, passed_on: tuple[type[BaseException], ...] = ()) -> None:
        """Print the call, make it, and print what came of it. `breakpoint()` stops on the way."""
        probe = self.probe
        with self._loaded() as modules:
            click.echo("Calling " + "\n".join(show.call(probe)))
            try:
                click.echo(say("detail.gave", value=value(plain(self._call(modules)))))
            except passed_on:
                raise
            except bdb.BdbQuit:
                return
            except (Exception, SystemExit, Waits) as error:
                frames = traceback.extract_tb(error.__traceback__)
                own = [frame for frame in frames if frame.filename in modules.sources]
                lines = [*traceback.format_list(own), *traceback.format_exception_only(error)]
                click.echo("".join(lines), nl=False)
        if probe.is_exact and not probe.standard.view:
            click.echo(say("detail.expected", value=value(probe.expected_value)))

    def ending(self) -> TracebackType | None:
        """The learner's frames where the call raised or returned, for pdb to look at."""
        if self.fault == "died":
            return None
        with self._loaded() as modules, _without_breakpoints():
            stops = self._stops(modules)
        ending = None
        for frame, line in reversed(stops):
            ending = TracebackType(ending, frame, frame.f_lasti, line)
        return ending

    def _stops(self, modules: Modules) -> list[Stop]:
        returned: list[Stop] = []

        def on_return(frame: FrameType, event: str, arg: object) -> None:
            if event == "return" and frame.f_code.co_filename in modules.sources:
                returned[:] = [(frame, frame.f_lineno)]

        module = modules.of(self.probe.standard.task)
        follower = Follower(module.namespace, module.path, LINES_OF_AN_ENDLESS_LOOP)
        is_endless = self.fault in ("timeout", "MemoryError")
        limit = follower if is_endless else contextlib.nullcontext()
        profile = sys.getprofile()
        sys.setprofile(on_return)
        try:
            with limit:
                self._call(modules)
        except (Exception, SystemExit, Waits, OutOfLines) as error:
            frames = traceback.walk_tb(error.__traceback__)
            return [stop for stop in frames if stop[0].f_code.co_filename in modules.sources]
        finally:
            sys.setprofile(profile)
        return returned

    def _call(self, modules: Modules) -> object:
        task = self.probe.standard.task
        observer = Observer(modules.of(task).namespace, watches_arguments=False)
        return observer.observe(modules.function(task), self.probe.call)[1]

    @contextlib.contextmanager
    def _loaded(self) -> Iterator[Modules]:
        """The learner's files, which are forgotten afterwards so that they can be loaded again."""
        task = self.probe.standard.task
        before = set(sys.modules)
        modules = Modules(
            self.work, task.kit.slots, lambda file, one: (file, one.lineno) not in self.skipped
        )
        try:
            with _without_breakpoints():
                for each in task.kit.with_needs([task]):
                    modules.of(each)
            modules.stand_in(self.target.stand_ins)
            yield modules
        finally:
            sys.meta_path.remove(modules)
            for name in sys.modules.keys() - before:
                if name == PACKAGE or isinstance(sys.modules[name], OwnModule):
                    del sys.modules[name]


@contextlib.contextmanager
def _without_breakpoints() -> Iterator[None]:
    hook = sys.breakpointhook
    sys.breakpointhook = lambda *args, **kwargs: None
    try:
        yield
    finally:
        sys.breakpointhook = hook


def has_a_breakpoint(work: Work, task: Task) -> bool:
    """Whether the function, or a helper in its file, calls `breakpoint()`."""
    source = work.get(task.exercise)
    if source is None or "breakpoint" not in source.text:
        return False
    definitions = {one.name: one for one in parse(source.text) if isinstance(one, Definition)}
    names = [task.name]
    for name in names:  # the list grows as helpers are found
        nodes = ast.walk(definitions[name]) if name in definitions else ()
        used = {node.id for node in nodes if isinstance(node, ast.Name)}
        names += used.difference(names, task.kit.tasks)
    return "breakpoint" in names


def rerun_first(grader: Grader, work: Work) -> Rerun | None:
    """Rerun the first function with a breakpoint, or else the first that fails."""
    marked = [task for task in grader.tasks if has_a_breakpoint(work, task)]
    with grader.session(work) as session:
        started = (task for task in grader.tasks if session.facts[task.name].state != "stub")
        for task in (*marked, *started):
            rerun = Rerun.of(grader, session, task)
            if rerun and (rerun.has_failed or task in marked):
                rerun.aloud()
                return rerun
    return None

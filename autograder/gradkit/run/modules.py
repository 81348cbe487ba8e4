"""Import a learner's files one statement at a time, so that a fault costs only what it touches."""

import __future__

import ast
import importlib
import sys
from collections.abc import Callable, Sequence
from dataclasses import replace
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

from gradkit.load.statements import Broken, bound_names, is_inert, is_stub, parse
from gradkit.load.work import IMPORTED, Source, Work
from gradkit.manifest import EXERCISES, TASKS, Task
from gradkit.run import rules
from gradkit.run.calls import Fault
from gradkit.run.faults import describe_fault
from gradkit.run.stand_ins import Function, StandIns

PACKAGE = "exercises"  # `from exercises.ex02_loss import …` means the same as the bare name


class Module:
    """One source file as it was run."""

    def __init__(self, name: str, source: Source) -> None:
        self.source = source
        self.path = str(Path(source.folder, source.file))
        self.module = ModuleType(name)
        self.module.__file__ = self.path
        parent = name if source.file.endswith("__init__.py") else name.rpartition(".")[0]
        self.module.__package__ = parent or PACKAGE
        self.namespace = vars(self.module)
        self.started = False
        self.definitions: dict[str, ast.FunctionDef] = {}
        self.written: set[str] = set()

    def would_erase_an_answer(self, statement: ast.stmt) -> bool:
        if not isinstance(statement, ast.FunctionDef) or statement.name not in TASKS:
            return False
        earlier = self.definitions.get(statement.name)
        return earlier is not None and is_stub(statement) and not is_stub(earlier)

    def compile(self, statement: ast.stmt) -> CodeType:
        flags = __future__.annotations.compiler_flag  # a wrong annotation is no wrong answer
        code: CodeType = compile(ast.Module([statement], []), self.path, "exec", flags, True)
        return code


class Modules:
    """An import hook that serves the learner's files. `may_run` is asked before each statement."""

    def __init__(self, work: Work, may_run: Callable[[str, ast.stmt], bool]) -> None:
        self.stand_ins = StandIns()
        self.faults: list[Fault] = []
        self._may_run = may_run
        sources = {task.exercise: Source(task.file, "") for task in TASKS.values()} | dict(work)
        shared = {source: Module(name, source) for name, source in sources.items()}
        self._modules = {name: shared[source] for name, source in sources.items()}
        self._packages = {name[:at] for name in sources for at, c in enumerate(name) if c == "."}
        self.sources = {module.path: module.source for module in shared.values()}
        sys.meta_path.insert(0, self)

    def of(self, task: Task) -> Module:
        module = self._modules[task.exercise]
        if not module.started:
            importlib.import_module(task.exercise)
        return module

    def function(self, task: Task) -> Function:
        function: Function = self.of(task).namespace.get(task.name) or self._unwritten(task.name)
        return function

    def note_broken_helpers(self) -> None:
        """Find the syntax errors of files that are imported only once a function is called."""
        waiting = {
            name for name in self._modules.keys() - EXERCISES if not self._modules[name].started
        }
        texts = {
            module.source.text for module in self._modules.values() if module.started and waiting
        }
        for name in sorted(waiting.intersection(IMPORTED.findall("\n".join(texts)))):
            for statement in parse(self._modules[name].source.text):
                if isinstance(statement, Broken):
                    self._note_syntax(self._modules[name], statement)

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: Any = None
    ) -> ModuleSpec | None:
        bare = name.removeprefix(f"{PACKAGE}.")
        if bare.partition(".")[0] in rules.ALLOWED:
            return None
        is_package = name == PACKAGE or bare in self._packages
        if bare in self._modules:
            return ModuleSpec(name, self, origin=bare, is_package=is_package)  # type: ignore[arg-type]
        return ModuleSpec(name, None, is_package=True) if is_package else None

    def create_module(self, spec: ModuleSpec) -> ModuleType:
        return self._modules[str(spec.origin)].module

    def exec_module(self, imported: ModuleType) -> None:
        module = next(each for each in self._modules.values() if each.module is imported)
        if module.started:
            return
        module.started = True
        tasks = [name for name, task in TASKS.items() if self._modules[task.exercise] is module]
        switches = {name: self._unwritten(name) for name in tasks}
        module.namespace.update(switches)
        pries = bool(rules.PRYING.search(module.source.text))
        for statement in parse(module.source.text):
            if isinstance(statement, Broken):
                self._note_syntax(module, statement)
            elif module.would_erase_an_answer(statement):
                self._note_replacing(module, getattr(statement, "name", ""), statement)
            elif not is_inert(statement) and self._may_run(module.source.file, statement):
                self._execute(module, statement, pries)
                self._switch_new_functions(module, switches, statement)

    def _unwritten(self, name: str) -> Function:
        return self.stand_ins.switch(name, None)

    def _execute(self, module: Module, statement: ast.stmt, pries: bool) -> None:
        try:
            if pries:
                rules.check_statement(statement)
            exec(module.compile(statement), module.namespace)
        except BaseException as error:
            if isinstance(error, SyntaxError) and error.filename == module.path:
                owner = getattr(statement, "name", None) or next(reversed(module.definitions), None)
                self._note_syntax(module, Broken(error.lineno or 1, error.msg, owner))
                return
            fault = describe_fault(error, self.sources, module.path)
            place = {"file": module.source.file, "line": statement.lineno}
            self.faults.append(replace(fault, names=bound_names(statement), **place))  # type: ignore[arg-type]
        else:
            if isinstance(statement, ast.FunctionDef):
                module.definitions[statement.name] = statement

    def _note_syntax(self, module: Module, broken: Broken) -> None:
        names = [broken.function or "*"]
        fault = Fault("SyntaxError", broken.reason, module.source.file, broken.line, names=names)
        self.faults.append(fault)

    def _note_replacing(self, module: Module, name: str, statement: ast.stmt) -> None:
        self.faults.append(Fault("replaces", name, module.source.file, statement.lineno))

    def _switch_new_functions(
        self, module: Module, switches: dict[str, Function], statement: ast.stmt
    ) -> None:
        for name, switch in switches.items():
            bound = module.namespace.get(name)
            if bound is switch:
                continue
            if callable(bound):
                switches[name] = self.stand_ins.switch(name, bound)
                module.written.add(name)
            else:
                self._note_replacing(module, name, statement)
            module.namespace[name] = switches[name]  # `loss = loss(…)` must not lose the function

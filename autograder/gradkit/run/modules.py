"""Import a learner's files one statement at a time, so that a fault costs only what it touches."""

import __future__

import ast
import builtins
import importlib
import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

from gradkit.kit import Slot
from gradkit.kit.solutions import Definition
from gradkit.load.statements import Broken, bound_names, is_inert, is_stub, one_import_each, parse
from gradkit.load.work import Source, Work, imported_names
from gradkit.run import rules
from gradkit.run.calls import Fault, StandIns
from gradkit.run.faults import describe_fault
from gradkit.run.libraries import Libraries
from gradkit.run.performing import Function
from gradkit.run.stand_ins import Switchboard

PACKAGE = "exercises"  # `from exercises.NAME import …` means the same as the bare name
NEVER_SHADOWED = {"numpy", "pandas", *sys.builtin_module_names}
LIBRARIES = NEVER_SHADOWED | sys.stdlib_module_names


class OwnModule(ModuleType):
    """One of the learner's files, as against a library."""


class Module:
    """One source file as it was run."""

    def __init__(self, name: str, source: Source, slots: Mapping[str, Slot]) -> None:
        self.source, self.slots = source, slots
        self.lines = source.text.split("\n")
        self.path = str(Path(source.folder, source.file))
        self.module = OwnModule(name)
        self.module.__file__ = self.path
        parent = name if source.file.endswith("__init__.py") else name.rpartition(".")[0]
        self.module.__package__ = parent or PACKAGE
        self.namespace = vars(self.module)
        self.started = False
        self.definitions: dict[str, Definition] = {}
        self.written: set[str] = set()

    def would_erase_an_answer(self, statement: ast.stmt) -> bool:
        if not isinstance(statement, Definition) or statement.name not in self.slots:
            return False
        earlier = self.definitions.get(statement.name)
        stub = self.slots[statement.name].stub
        return earlier is not None and is_stub(statement, stub) and not is_stub(earlier, stub)

    def compile(self, statement: ast.stmt) -> CodeType:
        flags = __future__.annotations.compiler_flag  # a wrong annotation is no wrong answer
        code: CodeType = compile(ast.Module([statement], []), self.path, "exec", flags, True)
        return code


class Modules:
    """An import hook that serves the learner's files. `may_run` is asked before each statement."""

    def __init__(
        self,
        work: Work,
        slots: Mapping[str, Slot],
        may_run: Callable[[str, ast.stmt], bool],
        libraries: Libraries | None = None,
    ) -> None:
        self.switchboard = Switchboard()
        self.faults: list[Fault] = []
        self._may_run, self._libraries = may_run, libraries
        self.builtins = vars(builtins) | {"__import__": self._import, "display": _display}
        self._slots = slots
        self._exercises = {slot.exercise: Source(slot.file, "") for slot in slots.values()}
        self._classes_replaced: list[tuple[dict[str, Any], str, Any]] = []
        sources = self._exercises | dict(work)
        names = {source: name for name, source in sources.items()}
        shared = {source: Module(name, source, slots) for source, name in names.items()}
        self._modules = {name: shared[source] for name, source in sources.items()}
        self._packages = {name[:at] for name in sources for at, c in enumerate(name) if c == "."}
        self.all = [*shared.values()]
        self.sources = {module.path: module.source for module in shared.values()}
        sys.meta_path.insert(0, self)

    def of(self, slot: Slot) -> Module:
        module = self._modules[slot.exercise]
        if not module.started:
            is_taken = _is_library(slot.exercise) or slot.exercise in sys.modules
            importlib.import_module(f"{PACKAGE}.{slot.exercise}" if is_taken else slot.exercise)
        return module

    def function(self, slot: Slot) -> Function:
        function: Function = self.of(slot).namespace.get(slot.name) or self._unwritten(slot.name)
        return function

    def stand_in(self, stand_ins: StandIns) -> None:
        """A function has a switch in its place. A class is replaced wherever it has its name."""
        for namespace, name, own in self._classes_replaced:
            namespace[name] = own
        self.switchboard.connect(stand_ins)
        classes = [name for name in stand_ins.solved if self._slots[name].is_class]
        namespaces = [module.namespace for module in {*self._modules.values()}]
        self._classes_replaced = [
            (n, name, n[name]) for n in namespaces for name in classes if name in n
        ]
        for namespace, name, _ in self._classes_replaced:
            namespace[name] = self.switchboard.active[name]

    def note_broken_helpers(self) -> None:
        """Find the syntax errors of files that are imported only once a function is called."""
        waiting = {
            name
            for name in self._modules.keys() - self._exercises
            if not self._modules[name].started
        }
        if not waiting:
            return
        texts = {module.source.text for module in self.all if module.started}
        for name in sorted(waiting & imported_names(texts)):
            for statement in parse(self._modules[name].source.text):
                if isinstance(statement, Broken):
                    self._note_syntax(self._modules[name], statement)

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: Any = None
    ) -> ModuleSpec | None:
        bare = name.removeprefix(f"{PACKAGE}.")
        if _is_library(name):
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
        if imported.__spec__:  # a dataclass looks its module up by this name
            imported.__name__ = imported.__spec__.name
        module.namespace["__builtins__"] = self.builtins
        tasks = [n for n, slot in self._slots.items() if self._modules[slot.exercise] is module]
        switches = {name: self._unwritten(name) for name in tasks}
        module.namespace.update(switches)
        pries = bool(rules.PRYING.search(module.source.text))
        for statement in one_import_each(parse(module.source.text)):
            if isinstance(statement, Broken):
                self._note_syntax(module, statement)
            elif module.would_erase_an_answer(statement):
                self._note_replacing(module, getattr(statement, "name", ""), statement)
            elif not is_inert(statement) and self._may_run(module.source.file, statement):
                self._execute(module, statement, pries)
                self._switch_new_functions(module, switches, statement)

    def _import(
        self, name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
    ) -> Any:
        """`import` in the learner's files. Libraries have Python's own, and never meet these."""
        if not level and self._shadows_a_library(name, globals or {}):
            return self._shadowing(name)
        is_own = name in self._modules or name in self._packages
        if self._libraries and not (is_own and not _is_library(name)):
            return self._libraries.import_(name, globals, locals, fromlist, level)
        return builtins.__import__(name, globals, locals, fromlist, level)

    def _shadows_a_library(self, name: str, importer: dict[str, Any]) -> bool:
        if name not in self._modules or name in NEVER_SHADOWED or not _is_library(name):
            return False
        path, beside = Path(self._modules[name].path), Path(importer.get("__file__", ""))
        return "." not in name and path != beside and path.parent == beside.parent

    def _shadowing(self, name: str) -> ModuleType:
        """A `statistics.py` of the learner's wins, as in Python. What it lacks is the library's."""
        module = importlib.import_module(f"{PACKAGE}.{name}")

        def from_the_library(attribute: str) -> Any:
            return getattr(importlib.import_module(name), attribute)

        vars(module).setdefault("__getattr__", from_the_library)
        return module

    def _unwritten(self, name: str) -> Function:
        return self.switchboard.switch(name, None)

    def _execute(self, module: Module, statement: ast.stmt, pries: bool) -> None:
        try:
            if pries:
                rules.check_statement(statement)
            self._run(module, statement)
        except BaseException as error:
            if isinstance(error, SyntaxError) and error.filename == module.path:
                owner = getattr(statement, "name", None) or next(reversed(module.definitions), None)
                self._note_syntax(module, Broken(error.lineno or 1, error.msg, owner))
                return
            fault = describe_fault(error, self.sources, module.path)
            place = {"file": module.source.file, "line": statement.lineno}
            self.faults.append(replace(fault, names=bound_names(statement), **place))  # type: ignore[arg-type]
        else:
            if isinstance(statement, Definition):
                module.definitions[statement.name] = statement

    def _run(self, module: Module, statement: ast.stmt) -> None:
        code = module.compile(statement)
        if self._libraries is None:
            exec(code, module.namespace)
            return
        self._libraries.originals.guard_against(code)
        try:
            exec(code, module.namespace)
        finally:
            for name in self._libraries.originals.restore()[:1]:
                self.faults.append(Fault("patches", name, module.source.file, statement.lineno))

    def _note_syntax(self, module: Module, broken: Broken) -> None:
        fault = Fault("SyntaxError", broken.reason, module.source.file, broken.line)
        self.faults.append(replace(fault, names=[broken.function or "*"], trouble=broken.trouble))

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
                is_class = self._slots[name].is_class
                switches[name] = bound if is_class else self.switchboard.switch(name, bound)
                module.written.add(name)
            else:
                self._note_replacing(module, name, statement)
            module.namespace[name] = switches[name]  # `f = f(…)` must not lose the function


def _is_library(name: str) -> bool:
    return name.partition(".")[0] in LIBRARIES


def _display(*values: object, **options: object) -> None:
    """A notebook has `display` without an import."""
    print(*values, sep="\n")

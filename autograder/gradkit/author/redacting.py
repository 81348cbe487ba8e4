"""The part of a kit's checks that learners may have: whatever computes no answer.

A formula, a mistake, or anything that uses one is left out. So is all that nothing else needs.
"""

import ast
import contextlib
import functools
import importlib
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from types import ModuleType

from gradkit.judge.spec import Spec, solved
from gradkit.kit import Kit, Task
from gradkit.kit.code import checks_of, module_at, own_modules, running
from gradkit.load.needs import names_in, needed
from gradkit.load.statements import is_inert, one_import_each
from gradkit.run.edits.tree import called

FORMULA_PARTS = {"Choice", "Slip", "on_either", "slipping", "choices_made"}
STAND_IN = "{0} = __import__('gradkit.judge.spec', fromlist=['solved']).solved.{0}"
HEADER = '"""Generated: the part of the checks that computes no answer."""\n\n'

Formulas = list[tuple[Path, str]]  # the file and name of each for which `solved` stands in


@dataclass(eq=False)
class Redacted:
    module: ModuleType
    statements: list[ast.stmt] = field(default_factory=list)
    secrets: set[str] = field(default_factory=set)  # names that are gone
    solved: set[str] = field(default_factory=set)  # formulas for which `solved` stands in
    kept: set[int] = field(default_factory=set)

    @property
    def text(self) -> str:
        return HEADER + "".join(f"{ast.unparse(one)}\n" for one in self._kept_statements)

    @property
    def functions(self) -> list[str]:
        own = (one for one in self._kept_statements if not _is_import(one))
        return [name for one in own for name in names_in(one).binds - self.solved]

    @property
    def _kept_statements(self) -> list[ast.stmt]:
        return [self.statements[at] for at in sorted(self.kept)]


class Redactor:
    def __init__(self, kit: Kit, tasks: Sequence[Task]) -> None:
        self._kit, self._own = kit, own_modules(kit)
        self._all: dict[ModuleType, Redacted] = {}
        names = {task.name for task in tasks}
        with running(kit):
            for module in filter(None, (checks_of(kit, task.exercise) for task in tasks)):
                specs = {key: one for key, one in vars(module).items() if isinstance(one, Spec)}
                self._keep(self._redacted(module), [k for k in specs if specs[k].name in names])

    @property
    def shipped(self) -> list[Redacted]:
        return [one for one in self._all.values() if one.kept]

    @property
    def formulas(self) -> Formulas:
        return [(self._path(one), name) for one in self.shipped for name in one.solved]

    def files(self) -> dict[str, str]:
        """By path in autograder/."""
        paths = {self._path(one): one for one in self.shipped}
        packages = {
            folder for path in paths for folder in path.parents[:-1] if folder.name != "checks"
        }
        empty = {(folder / "__init__.py").as_posix(): "" for folder in sorted(packages)}
        return empty | {path.as_posix(): one.text for path, one in paths.items()}

    def _path(self, found: Redacted) -> Path:
        return Path(str(found.module.__file__)).relative_to(self._kit.code)

    def _redacted(self, module: ModuleType) -> Redacted:
        if module not in self._all:
            found = self._all[module] = Redacted(module)
            tree = ast.parse(Path(str(module.__file__)).read_bytes())
            left = [one for one in one_import_each(tree.body) if not is_inert(one)]
            known = -1
            while known < len(found.secrets):  # what uses a secret is a secret too
                known = len(found.secrets)
                left = [new for one in left for new in self._harmless(one, found)]
                found.statements = left
        return self._all[module]

    def _harmless(self, statement: ast.stmt, found: Redacted) -> list[ast.stmt]:
        """The statement, one that takes its place, or none."""
        name = getattr(statement, "name", "")
        if name in self._kit.tasks and not _names_a_mistake(statement):
            found.solved.add(name)
            return ast.parse(STAND_IN.format(name)).body
        for call in _calls_of("Spec", statement):
            subject = call.args[0] if call.args else None
            if isinstance(subject, ast.Attribute) and _root(subject) in found.secrets:
                call.args[0] = ast.Constant(subject.attr)
        names = names_in(statement)
        is_secret = self._imports_a_secret(statement, found) or _names_a_mistake(statement)
        if not is_secret and (_is_import(statement) or not names.uses & found.secrets):
            return [statement]
        if not is_secret and (data := _as_data(statement, found.module)):
            return data
        found.secrets |= names.binds
        return []

    def _imports_a_secret(self, statement: ast.stmt, found: Redacted) -> bool:
        if isinstance(statement, ast.ImportFrom) and statement.module == "gradkit.formulas.choice":
            return statement.names[0].name in {"*", *FORMULA_PARTS}
        return any(
            name in other.secrets if name else bool(other.secrets or other.solved)
            for other, name in self._sources(statement, found)
        )

    def _sources(self, statement: ast.stmt, found: Redacted) -> Iterator[tuple[Redacted, str]]:
        """Each of the kit's modules that is imported from, with the name or "" for all of it."""
        for node in filter(_is_import, ast.walk(statement)):
            for alias in node.names:  # type: ignore[attr-defined]
                if isinstance(node, ast.ImportFrom):
                    dotted, name = "." * node.level + (node.module or ""), alias.name
                else:
                    dotted, name = alias.name, ""
                if dotted.partition(".")[0] in {"", *self._own}:
                    module = importlib.import_module(dotted, found.module.__package__)
                    inner = getattr(module, name, None)
                    if isinstance(inner, ModuleType) and inner.__name__.startswith(module.__name__):
                        yield self._redacted(inner), ""
                    else:
                        yield self._redacted(module), name.strip("*")

    def _keep(self, found: Redacted, wanted: Collection[str]) -> None:
        """These names, and each statement that adds to a Spec among them."""
        names = [*map(names_in, found.statements)]
        specs = {name for name in wanted if isinstance(getattr(found.module, name, None), Spec)}
        adding = [at for at, one in enumerate(names) if one.uses & specs]
        used = [*wanted, *(name for at in adding for name in names[at].uses)]
        for at in sorted({*adding, *needed(names, used)} - found.kept):
            found.kept.add(at)
            for other, name in self._sources(found.statements[at], found):
                self._keep(other, [name] if name else [*vars(other.module)])


@functools.lru_cache(maxsize=1)
def redactor_for(tasks: tuple[Task, ...]) -> Redactor:
    return Redactor(tasks[0].kit, tasks)


@contextlib.contextmanager
def with_solved_for(kit: Kit, formulas: Formulas) -> Iterator[None]:
    """So that what a check asks of a formula is recorded, as it will ask in a learner's copy."""
    places = [(vars(module_at(kit, path)), name) for path, name in formulas]
    originals = [names[name] for names, name in places]
    for names, name in places:
        names[name] = getattr(solved, name)
    try:
        yield
    finally:
        for (names, name), formula in zip(places, originals, strict=True):
            names[name] = formula


def _is_import(node: ast.AST) -> bool:
    return isinstance(node, ast.Import | ast.ImportFrom)


def _calls_of(name: str, statement: ast.stmt) -> Iterator[ast.Call]:
    return (n for n in ast.walk(statement) if isinstance(n, ast.Call) and called(n) == name)


def _names_a_mistake(statement: ast.stmt) -> bool:
    return any(isinstance(call.func, ast.Attribute) for call in _calls_of("mistake", statement))


def _root(node: ast.expr) -> str:
    return _root(node.value) if isinstance(node, ast.Attribute) else getattr(node, "id", "")


def _as_data(statement: ast.stmt, module: ModuleType) -> list[ast.stmt]:
    """`NAME = …` with the value written out, if that is plain numbers and text."""
    match statement:
        case ast.Assign(targets=[ast.Name(id=name)]) | ast.AnnAssign(target=ast.Name(id=name)):
            try:
                ast.literal_eval(text := repr(getattr(module, name)))
            except (ValueError, SyntaxError, AttributeError):
                return []
            return ast.parse(f"{name} = {text}").body
    return []

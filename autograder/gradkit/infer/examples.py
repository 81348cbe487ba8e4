"""The calls that a solution's examples make."""

import doctest
from dataclasses import dataclass, field

from gradkit.formulas.choice import same
from gradkit.infer import doctests
from gradkit.infer.listening import Listener
from gradkit.kit import Task
from gradkit.kit.solutions import Definition
from gradkit.kit.stubs import solutions_of
from gradkit.run.performing import Function
from gradkit.values.kinds import Call


@dataclass
class Examples:
    calls: list[Call] = field(default_factory=list)
    printed: list[str] = field(default_factory=list)
    errors: list[doctests.Disagreement] = field(default_factory=list)
    code: str = ""  # of the docstrings that show a result

    def add(self, docstring: doctest.DocTest, ran: doctests.Ran, calls: list[Call]) -> None:
        self.calls += calls
        self.printed += ran.printed
        self.errors += ran.disagreements
        if any(example.want for example in docstring.examples):
            self.code += "".join(example.source for example in docstring.examples)


def examples_of(task: Task, other_draws: bool = False, change: Function = same) -> Examples:
    """Those in the file's definitions; or else in its lesson; or else those that others lead to.

    With `other_draws`, the function gets other random numbers than the examples meant.
    The examples get its results after the `change`.
    """
    solution = solutions_of(task.kit)[task.exercise]
    names = [one.name for one in solution.tree.body if isinstance(one, Definition)]
    own_first = sorted(names, key=lambda name: name != task.name)
    found = Examples()
    for owners, inner in ((own_first, False), ([None], False), (own_first, True)):
        for owner in owners:
            for docstring in doctests.docstrings_of(solution, owner):
                if inner or any(task.name in example.source for example in docstring.examples):
                    listener = Listener(task, docstring, inner, other_draws, change)
                    found.add(docstring, *listener.listen())
        if found.calls:
            break
    return found

"""The pyproject.toml of a learners' copy, and the libraries that it needs."""

import json
import re
import sys
from collections.abc import Collection, Sequence
from importlib import metadata

from gradkit.kit import Task
from gradkit.kit.stubs import imported_by, solutions_of, stubs_for
from gradkit.release.contents import when_installed

TEMPLATE = """\
[build-system]
requires = ["hatchling>=1.27"]
build-backend = "hatchling.build"

[project]
name = "gradkit"
version = {version}
description = {summary}
readme = "README.md"
license = {license}
requires-python = {python}
dependencies = {dependencies}

[project.scripts]
gradkit = "gradkit.cli:main"

[tool.hatch.build.targets.wheel]
only-include = {included}
dev-mode-dirs = ["autograder"]

[tool.hatch.build.targets.wheel.sources]
{folders}

[tool.hatch.build.targets.wheel.force-include]
{files}

[tool.pytest.ini_options]
testpaths = ["exercises"]
"""


def pyproject(tasks: Sequence[Task], files: Collection[str]) -> str:
    about = metadata.metadata("gradkit")
    tops = sorted({_top_of(name) for name in files})
    folders = [top for top in tops if top not in files]
    return TEMPLATE.format(
        version=json.dumps(about["Version"]),
        summary=_quoted(" ".join(tasks[0].kit.title.split())),
        license=json.dumps(about["License-Expression"]),
        python=json.dumps(about["Requires-Python"]),
        dependencies=_array([*(libraries_of(tasks) | requirements()).values()]),
        included=_array(folders),
        folders="\n".join(map(_moved, folders)),
        files="\n".join(_moved(top) for top in tops if top in files),
    )


def requirements() -> dict[str, str]:
    """The engine's, by name."""
    lines = (line for line in metadata.requires("gradkit") or () if "extra ==" not in line)
    return {re.split(r"[^\w.-]", line)[0]: line for line in lines}


def libraries_of(tasks: Sequence[Task]) -> dict[str, str]:
    """The requirements of the files that learners get, by name."""
    modules = {name for text in stubs_for(tasks).values() for name in imported_by(text)}
    modules -= {*sys.stdlib_module_names, *solutions_of(tasks[0].kit), "gradkit"}
    known = requirements()
    providers = metadata.packages_distributions() if modules - known.keys() else {}
    providers = {**providers, **{name: [name] for name in known}}
    names = (min(providers[module]) for module in sorted(modules) if module in providers)
    return {name: known.get(name, name) for name in names}


def _top_of(path: str) -> str:
    """Its first part, or its first two in autograder/, whose folders go to different places."""
    depth = 2 if path.startswith("autograder/") else 1
    return "/".join(path.split("/")[:depth])


def _moved(path: str) -> str:
    return f"{_quoted(path)} = {_quoted(when_installed(path))}"


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def _array(items: Sequence[str]) -> str:
    return json.dumps(list(items), indent=4, ensure_ascii=False)

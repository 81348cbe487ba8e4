"""The pyproject.toml of a copy. Its version and dependencies are those of the installed kit."""

import json
import re
from collections.abc import Sequence
from importlib import metadata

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
{extras}
[project.scripts]
gradkit = "gradkit.cli:main"

[tool.hatch.build.targets.wheel]
only-include = {included}
dev-mode-dirs = ["autograder"]

[tool.hatch.build.targets.wheel.sources]
"autograder/gradkit" = "gradkit"
{sources}

[tool.pytest.ini_options]
testpaths = ["exercises"]
"""
EXTRA = re.compile(r"""\s*(?:;|and)\s*extra == ['"]([\w-]+)['"]""")


def pyproject(folders: Sequence[str], extras: Sequence[str]) -> str:
    about = metadata.metadata("gradkit")
    optional = "".join(f"{extra} = {_array(_requirements(extra))}\n" for extra in extras)
    return TEMPLATE.format(
        version=json.dumps(about["Version"]),
        summary=json.dumps(about["Summary"]),
        license=json.dumps(about["License-Expression"]),
        python=json.dumps(about["Requires-Python"]),
        dependencies=_array(_requirements("")),
        extras=optional and f"\n[project.optional-dependencies]\n{optional}",
        included=_array(["autograder/gradkit", *folders]),
        sources="\n".join(f'"{name}" = "gradkit/_kit/{name}"' for name in folders),
    )


def _requirements(extra: str) -> list[str]:
    every = metadata.requires("gradkit") or []
    return [EXTRA.sub("", line) for line in every if "".join(EXTRA.findall(line)) == extra]


def _array(items: Sequence[str]) -> str:
    return json.dumps(list(items), indent=4)

"""Follow each guide in an empty folder: write the files that it shows, and run its commands."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from gradkit import paths

PAGES = [paths.BUNDLED / "README.md", *sorted(paths.DOCS.glob("*.md"))]
BLOCK = re.compile(r"^```(\w+)\n(.*?)^```$", re.M | re.S)
INSTALLS = "python3 -m venv"  # test_installing.py and .ci/run run these

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="the blocks are for a POSIX shell")


def script_of(page):
    """The page's `sh` blocks, and a command for each block that starts with a file's name."""
    steps = []
    for language, text in BLOCK.findall(page.read_text("utf-8")):
        if language == "sh" and INSTALLS not in text:
            steps.append(text)
        elif named := re.match(r"# ([\w/]+\.(?:py|toml))\n", text):
            steps.append(f"cat >> {named[1]} <<'END'\n{text[named.end() :]}END\n")
    return "".join(steps)


@pytest.mark.parametrize("page", [page for page in PAGES if script_of(page)], ids=lambda p: p.name)
def test_the_commands_run(page, tmp_path):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    done = subprocess.run(
        ["bash", "-euxc", script_of(page)],
        cwd=tmp_path,
        env=os.environ | {"PATH": path},
        capture_output=True,
        encoding="utf-8",
    )
    assert done.returncode == 0, done.stdout + done.stderr
    for language, shown in BLOCK.findall(page.read_text("utf-8")):
        assert language != "text" or not shown.startswith("✓") or shown in done.stdout


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"`[^`\n]*`", "", BLOCK.sub("", page.read_text("utf-8")))
    for target in re.findall(r"\]\((?!http)([^)#]+)", prose):
        assert (page.parent / target).exists(), target


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_command_and_flag_that_is_mentioned_exists(page):
    from gradkit.cli import gradkit

    text = page.read_text("utf-8")
    for line in re.findall(r"(?:^|`|^\$ )gradkit ([a-z][^`\n#]*)", text, re.M):
        command, words = gradkit, line.split()
        if line.startswith(("is ", "runs ")):
            continue
        while words and hasattr(command, "get_command"):
            command = command.get_command(None, words.pop(0))
            assert command, line
        flags = {flag for param in command.params for flag in param.opts} | {"--help"}
        assert {word for word in words if word.startswith("--")} <= flags, line

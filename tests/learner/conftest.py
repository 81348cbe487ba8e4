import pytest
from click.testing import CliRunner

from corpus import KIT
from gradkit.cli import gradkit
from gradkit.handcalc.markdown import folder_files
from gradkit.kit.stubs import exercise_files


class Course:
    """A learner's folder, with the commands run in it."""

    def __init__(self, root):
        self.root, self.exercises, self.sheets = root, root / "exercises", root / "handcalc"
        for folder, files in (
            (self.exercises, exercise_files(KIT.select())),
            (self.sheets, folder_files(KIT.select())),
        ):
            folder.mkdir()
            for name, text in files.items():
                (folder / name).write_bytes(text.encode())

    def run(self, *words, status=0, typed=None):
        result = CliRunner().invoke(gradkit, [*map(str, words)], typed, catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result.output

    def solve(self, *exercises):
        for exercise in exercises:
            for path in KIT.solutions.glob(f"{exercise}*.py"):
                (self.exercises / path.name).write_bytes(path.read_bytes())

    def append(self, file, code):
        with (self.exercises / file).open("a", encoding="utf-8") as out:
            out.write(f"\n\n{code}\n")

    def break_loss(self):
        self.append(
            "ex02_loss.py", "def loss(X, y, w, b):\n    return np.mean((X @ w + b - y) ** 2)"
        )

    def write_in(self, sheet, label, answer):
        path = self.sheets / sheet
        text = path.read_text("utf-8").replace(f"\n{label} =\n", f"\n{label} = {answer}\n", 1)
        path.write_text(text, "utf-8")


@pytest.fixture
def course(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Course(tmp_path)

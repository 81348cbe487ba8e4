"""Find the hand-calculation sheets among a student's files, and grade them."""

from gradkit.handcalc.personal import SheetGrade, grade_sheet, sheet_name
from gradkit.kit import Kit
from gradkit.load.work import MAX_FILE_BYTES, decode
from gradkit.teacher.intake.submission import Submission
from gradkit.teacher.intake.unpacking import File
from gradkit.teacher.recovery.scripts import is_code
from gradkit.teacher.rubric import Rubric


def grade_sheets(
    kit: Kit, rubric: Rubric, submission: Submission, files: list[File]
) -> dict[str, SheetGrade]:
    """Each sheet's best copy in the latest attempt that has one, since another may be the blank."""
    found: dict[str, list[tuple[int, SheetGrade]]] = {}
    for file in files if rubric.sheets else ():
        if len(file.content) > MAX_FILE_BYTES or is_code(file, kit):
            continue
        text = decode(file.content)
        if (name := sheet_name(kit, text) or "") in rubric.sheets:
            grades = [
                grade_sheet(kit, name, text, id, seed)
                for id in submission.ids
                for seed in rubric.sheet_seeds
            ]
            found.setdefault(name, []).extend((file.attempt, grade) for grade in grades)
    return {name: max(grades, key=_rank)[1] for name, grades in found.items()}


def _rank(graded: tuple[int, SheetGrade]) -> tuple[int, float, bool]:
    attempt, grade = graded
    return attempt, grade.share, not grade.needs_a_look

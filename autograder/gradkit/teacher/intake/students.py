"""Sort the files of a folder or a platform's zip by student."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from gradkit.errors import UnusableInput
from gradkit.teacher import times
from gradkit.teacher.intake import ids, listing, names, readers, spelling, wrappers
from gradkit.teacher.intake.options import IntakeOptions
from gradkit.teacher.intake.readers import blackboard, plain
from gradkit.teacher.intake.readers.label import Label, Labels, contested
from gradkit.teacher.intake.submission import Intake, Submission, Upload
from gradkit.teacher.intake.unpacking import OTHER_ARCHIVE, WANTED
from gradkit.teacher.intake.vocabulary import ID, vocabulary

TYPED_IN = re.compile(r"(text|link|onlinetext)\.html")
MOST_DOWNLOADS = 20  # more zips than this in a folder are the students' own


def find_students(source: Path, options: IntakeOptions, leave_out: Path | None = None) -> Intake:
    if not source.exists():
        raise UnusableInput(f"{source} does not exist. Name a folder of students, or a zip.")
    if (source / "source").is_dir() and (source / "submitted").is_dir():  # nbgrader's folders
        source /= "submitted"
    uploads = wrappers.unwrapped(
        vocabulary(options.kit), _contents(source, leave_out, options), options.layout
    )
    intake = _sorted_by_student(uploads, options)
    handed_in = [one.student for one in intake.submissions if one.uploads]
    if not handed_in or "exercises" in handed_in:
        raise UnusableInput(
            f"{source} does not hold a class. It needs one folder, zip or notebook for each "
            "student, or a platform's download. To check one person's files, use gradkit check."
        )
    _give_ids(intake.submissions)
    intake.submissions.sort(key=lambda submission: submission.student)
    return intake


def one_student(student: str, folder: Path, encoding: str | None = None) -> Submission:
    files = [upload for upload in listing.of_folder(folder, encoding) if not upload.is_folder]
    return times.timed(Submission(student, student, uploads=files, encoding=encoding))


def _contents(source: Path, leave_out: Path | None, options: IntakeOptions) -> list[Upload]:
    """A class's zip that lies in the folder counts as a folder there."""
    if not source.is_dir():
        return listing.of_zip(source, options.encoding)
    uploads = listing.of_folder(source, options.encoding, leave_out)
    work = [one for one in uploads if not one.is_folder and names.WORK.search(one.name)]
    zips = [one for one in work if "/" not in one.name and one.name.lower().endswith(".zip")]
    if len(zips) > MOST_DOWNLOADS or options.layout == "folders":
        return uploads
    opened = {one: _class_inside(one, len(work) == 1, options) for one in zips}
    return [inner for upload in uploads for inner in opened.get(upload) or [upload]]


def _class_inside(upload: Upload, alone: bool, options: IntakeOptions) -> list[Upload]:
    if readers.person(upload.name) or upload.path.is_symlink():
        return []
    try:
        inside = listing.of_zip(upload.path, options.encoding)
    except (UnusableInput, OSError):
        return []  # it is reported as a student's zip
    if not wrappers.is_a_class(
        vocabulary(options.kit), upload.name, (one.name for one in inside), alone
    ):
        return []
    return [replace(one, place=f"{upload.name}/") for one in inside]


def _sorted_by_student(uploads: list[Upload], options: IntakeOptions) -> Intake:
    platform, named = readers.read(uploads, options)
    rest = [one for one in uploads if one not in named and not readers.is_of_another(platform, one)]
    others = plain.read(rest, vocabulary(options.kit))
    submissions = {one.student: one for one in _submissions(named, platform, options)}
    count = len({label.student for label in others.values()})
    is_a_download = len(submissions) > count
    for other in _submissions(others, "", options):
        if same := submissions.get(other.student):  # a teacher added to the download
            same.uploads += other.uploads
            continue
        submissions[other.student] = other
        is_known = options.layout == "folders" or (count > 1 and ID.search(other.name))
        other.may_be_several = not is_known
        if is_a_download and other.uploads:
            other.problems.append(f"{platform.title()} did not give this name: is it a student's?")
    left = (one for one in uploads if one not in named and one not in others and not one.is_folder)
    return Intake([*submissions.values()], [spelling.shown(one.name) for one in left])


def _submissions(labels: Labels, platform: str, options: IntakeOptions) -> list[Submission]:
    """A platform's id is one person, even if their name changed between two downloads."""
    unsure = contested(labels.items()) | {""}
    theirs: dict[str, Labels] = defaultdict(dict)
    for upload, label in labels.items():
        key = label.student if label.platform_id in unsure else f"/{label.platform_id}"
        theirs[key][upload] = label
    return [_submission(one, platform, options) for one in theirs.values()]


def _submission(labels: Labels, platform: str, options: IntakeOptions) -> Submission:
    first = next(iter(labels.values()))
    uploads = [replace(one, name=its.file, attempt=its.attempt) for one, its in labels.items()]
    submission = Submission(
        first.student,
        first.name,
        first.platform_id,
        [upload for upload in uploads if not upload.is_folder],
        late=any(label.late for label in labels.values()),
        time=_last_time(filter(_is_work, labels.values())) or _last_time(labels.values()),
        problems=[*dict.fromkeys(filter(None, (label.problem for label in labels.values())))],
        platform=platform,
        encoding=options.encoding,
    )
    if platform:
        submission.problems += _besides_the_work(labels, submission)
    other = next((one.student for one in labels.values() if one.name != first.name), None)
    if other and options.layout != platform and first.platform_id not in options.canvas_ids:
        raise UnusableInput(
            spelling.shown(f"{first.student} and {other} have one id, and may be one person. ")
            + f"Add --layout {platform} if they are, or --layout plain."
        )
    return times.timed(submission)


def _is_work(label: Label) -> bool:
    is_read = WANTED.search(label.file) or OTHER_ARCHIVE.search(label.file)
    return bool(is_read) and label.file != blackboard.RECEIPT


def _last_time(labels: Iterable[Label]) -> datetime | None:
    return max(filter(None, (label.time for label in labels)), default=None)


def _besides_the_work(labels: Labels, submission: Submission) -> Iterator[str]:
    files = [upload.name for upload in submission.uploads]
    if typed := [*filter(TYPED_IN.fullmatch, files)]:
        what = "and not a file" if typed == files else "beside the files"
        yield f"This is a text entry or a link, {what}. Read it."
    if {*files} == {blackboard.RECEIPT}:
        receipt = spelling.shown(next(iter(labels)).name)
        yield f"There is only Blackboard's receipt, which may hold a comment. Read {receipt}."
    if (last := _last_time(labels.values())) != submission.time:
        yield f"The attempt of {last} holds no code, so the time of an earlier one counts."


def _give_ids(submissions: list[Submission]) -> None:
    by_name = {submission.student: submission for submission in submissions}
    if garbled := next(filter(spelling.is_garbled, by_name), None):
        raise UnusableInput(
            f"The student's name {spelling.shown(garbled)} is not UTF-8, and the download does not "
            f"say what it is. Name the encoding, {spelling.ADVICE}."
        )
    for alike in ids.alike_but_for_case(name for name, one in by_name.items() if not one.platform):
        for name in alike if len(alike) > 1 else ():
            by_name[name].problems.append(f"{' and '.join(alike)} were graded as different people.")
    for name, id in ids.portable(by_name).items():
        by_name[name].student = id

"""Canvas: `{name}[_LATE]_{user id}_{upload id}_{file}`, or `…_{user id}_text.html` or `link.html`.

The name is a student's or a group's, and may end in a number. The file's name may start with one.
So a name can have several readings, and the rest of the download says which is right.
Anonymous marking gives `[LATE_]anon_{five letters or digits}` for the name and the user id.
"""

import math
import re
import statistics
from collections import Counter, defaultdict
from dataclasses import replace

from gradkit.errors import UnusableInput
from gradkit.teacher.intake import names, spelling
from gradkit.teacher.intake.options import IntakeOptions
from gradkit.teacher.intake.readers.label import Label, Labels, contested
from gradkit.teacher.intake.submission import Upload
from gradkit.teacher.intake.vocabulary import Vocabulary, vocabulary

ID = r"[1-9]\d{0,17}"
REST = rf"(?:(?P<upload>{ID})_(?P<file>.+)|(?P<entry>(?:text|link)\.html))"
FROM_THE_USER = re.compile(rf"(?P<late>_(?i:late))?_(?P<user>{ID})_{REST}", re.A)
ANONYMOUS = re.compile(rf"(?P<late>(?i:late)_)?(?P<user>anon_[A-Za-z\d]{{5}})_{REST}", re.A)
TWO_NUMBERS = re.compile(r"_\d+_(?:\d+_|(?:text|link)\.html$)")
NUMBER = re.compile(r"_\d+(?=_)")
YEARS = range(1990, 2100)
SAME_NAME = (
    "Two uploads have one name, and the later counts. If they are two people's, add --layout plain."
)


def person(path: str) -> str | None:
    """Who a name surely stands for. Numbers that a student may have chosen tell nobody apart."""
    if "/" in path:
        return None
    labels = [label] if (label := _anonymous(path)) else _readings(path)
    sure = next((one.student for one in labels if _is_marked(one) or _is_typical(one)), None)
    return sure or next((one.name for one in labels if _may_be_ids(one)), None)


def read(uploads: list[Upload], options: IntakeOptions) -> Labels:
    files = [upload for upload in uploads if "/" not in upload.name]
    labels = {upload: label for upload in files if (label := _anonymous(upload.name))}
    named = _named([upload for upload in files if upload not in labels], options.canvas_ids)
    if named and all(label.student[5:].isdigit() for label in labels.values()):
        labels, named = {}, _named(files, options.canvas_ids)  # a student called Anon
    labels |= _without_clashes(named)
    repeating = _repeating(labels)
    labels = {
        upload: replace(label, problem=SAME_NAME) if label.student in repeating else label
        for upload, label in labels.items()
    }
    return labels | _unpacked(uploads, labels)


def is_likely(uploads: list[Upload], labels: Labels, options: IntakeOptions) -> bool:
    """Whether Canvas named these files. People put numbers into names too."""
    work = {upload: label for upload, label in labels.items() if _counts(upload)} or labels
    if any(_is_marked(one) or one.platform_id in options.canvas_ids for one in work.values()):
        return True
    others = {
        (upload.place, upload.name.partition("/")[0])
        for upload in uploads
        if upload not in labels and names.WORK.search(upload.name)
    }
    near_misses = sum(bool(TWO_NUMBERS.search(name)) for _, name in others)
    outnumber = len(work) > near_misses and len(work) >= len(others)
    if not work or not (outnumber or all(map(_is_typical, work.values()))):
        return False
    _refuse_a_doubtful_merge(work, vocabulary(options.kit))
    return True


def _anonymous(name: str) -> Label | None:
    found = ANONYMOUS.fullmatch(name)
    return _label(found["user"], found["user"], found) if found else None


def _readings(name: str) -> list[Label]:
    """One for each number in the first run of them that may be the user's id."""
    first = TWO_NUMBERS.search(name)
    if first is None:
        return []
    at = first.start()
    if name[:at].lower().endswith("_late"):
        starts = [at - len("_late")]
    else:
        starts = [at]
        while number := NUMBER.match(name, starts[-1]):
            starts.append(number.end())
    matches = filter(None, (FROM_THE_USER.fullmatch(name, start) for start in starts))
    return [_label(f"{name[: m.start()]}_{m['user']}", name[: m.start()], m) for m in matches]


def _label(student: str, name: str, found: re.Match[str]) -> Label:
    file, upload = found["file"] or found["entry"], int(found["upload"] or 0)
    return Label(student, name, file, found["user"], bool(found["late"]), upload)


def _named(files: list[Upload], listed: frozenset[str]) -> Labels:
    """Files that start alike are read alike, in the way that best fits the other files' ids."""
    alike: dict[str, dict[Upload, list[Label]]] = defaultdict(dict)
    for upload in files:
        if readings := _readings(upload.name):
            alike[readings[0].student][upload] = readings
    choices = [_choices(readings, listed) for readings in alike.values()]
    settled = [ways[0] for ways in choices if len(ways) == 1] or _of_numbered_groups(choices)
    known = [label for way in settled for label in way.values()]
    users = [math.log(int(label.platform_id)) for label in known]
    uploads = [math.log(label.attempt) for label in known if label.attempt]
    user, upload_id = (statistics.median(logs) if logs else None for logs in (users, uploads))

    def distance(way: Labels) -> float:
        pairs = [(int(label.platform_id), user) for label in way.values()]
        pairs += [(label.attempt, upload_id) for label in way.values()]
        gaps = [abs(math.log(id) - usual) for id, usual in pairs if id and usual is not None]
        return statistics.fmean(gaps or [0])

    best = (min(ways, key=distance) if len(ways) > 1 else ways[0] for ways in choices)
    return {upload: label for way in best for upload, label in way.items()}


def _choices(readings: dict[Upload, list[Label]], listed: frozenset[str]) -> list[Labels]:
    """The ways to read these files, less those that the sheet or Canvas's own rules rule out."""
    ways = [dict(zip(readings, way, strict=True)) for way in zip(*readings.values(), strict=False)]
    if len(ways) > 1:
        ways = [way for way in ways if _is_possible(way)] or ways[:1]
        on_the_sheet = [way for way in ways if {one.platform_id for one in way.values()} <= listed]
        ways = on_the_sheet or ways
    return ways


def _is_possible(way: Labels) -> bool:
    """A group has one id, and no two files have the same."""
    groups = {(upload.place, label.name) for upload, label in way.items()}
    users = {(upload.place, label.student) for upload, label in way.items()}
    return len(groups) == len(users) and not _sharing_an_upload_id(way)


def _of_numbered_groups(choices: list[list[Labels]]) -> list[Labels]:
    """Where every name has several readings: those whose first number is hardly a user's id."""
    firsts = [next(iter(ways[0].values())) for ways in choices]
    ids = Counter(label.platform_id for label in firsts)
    stems = Counter(label.name for label in firsts)
    groups = []
    for first, ways in zip(firsts, choices, strict=True):
        is_one_of_a_series = stems[first.name] > 1 and int(first.platform_id) < 100
        if not _is_typical(first) or ids[first.platform_id] > 1 or is_one_of_a_series:
            groups += [way for way in ways[1:] if all(map(_is_typical, way.values()))][:1]
    return groups


def _sharing_an_upload_id(labels: Labels) -> set[str]:
    files = defaultdict(set)
    for label in labels.values():
        files[label.student, label.attempt].add(label.file)
    return {student for (student, id), found in files.items() if id and len(found) > 1}


def _without_clashes(labels: Labels) -> Labels:
    """Leave out names that Canvas cannot have given."""
    work = {upload: label for upload, label in labels.items() if _counts(upload)}
    odd = [(replace(one, place=""), label) for one, label in work.items() if not _is_typical(label)]
    ids, students = contested(work.items()) | contested(odd), _sharing_an_upload_id(work)
    workers = {label.platform_id: label.name for label in work.values()}
    return {
        upload: label
        for upload, label in labels.items()
        if label.platform_id not in ids and label.student not in students
        if upload in work or workers.get(label.platform_id, label.name) == label.name
    }


def _unpacked(uploads: list[Upload], labels: Labels) -> Labels:
    """The folders into which a teacher has unpacked the students' zips."""
    known = {label.student for label in labels.values()}
    unpacked = {}
    for upload in uploads:
        folder, slash, file = upload.name.partition("/")
        for label in filter(None, [_anonymous(folder), *_readings(folder)] if slash else []):
            if label.student in known:
                unpacked[upload] = replace(label, file=f"{label.file}/{file}")
    return unpacked


def _repeating(labels: Labels) -> set[str]:
    """The students with two files of one name, which Canvas nearly always renames."""
    files = Counter((one.student, upload.place, one.file) for upload, one in labels.items())
    return {student for (student, _, _), count in files.items() if count > 1}


def _refuse_a_doubtful_merge(labels: Labels, words: Vocabulary) -> None:
    """`s_2027_11_work.py` and `s_2027_12_work.py` may be one student's uploads, or two students."""
    repeating, one_name = _repeating(labels), len({one.name for one in labels.values()}) == 1
    theirs: dict[str, Labels] = defaultdict(dict)
    for upload, label in labels.items():
        theirs[label.student][upload] = label
    for student, files in theirs.items():
        owners = words.different_owners(one.file for one in files.values())
        are_rivals = student in repeating or owners
        signs = student in repeating, one_name, not all(map(_is_typical, files.values()))
        if are_rivals and sum(signs) > 1:
            first, second, *_ = (spelling.shown(upload.name) for upload in files)
            raise UnusableInput(
                f"{first} and {second} may be one student's uploads to Canvas, or two students. "
                "Add --layout canvas or --layout plain."
            )


def _counts(upload: Upload) -> bool:
    return bool(names.WORK.search(upload.name)) or upload.name.endswith(("text.html", "link.html"))


def _is_marked(label: Label) -> bool:
    return label.late or not label.platform_id.isdigit()


def _may_be_ids(label: Label) -> bool:
    user = int(label.platform_id)
    return max(user, label.attempt) >= 10 and (user not in YEARS or label.attempt >= YEARS.stop)


def _is_typical(label: Label) -> bool:
    """Canvas writes names in small letters without spaces, and has more uploads than users."""
    if _is_marked(label):
        return True
    user, is_small = int(label.platform_id), label.name == label.name.lower().replace(" ", "")
    return is_small and user >= 10 and user not in YEARS and not 0 < label.attempt <= user

"""Decide once which platform named a download's files, and have its reader say whose they are."""

from collections import Counter
from collections.abc import Iterable

from gradkit.errors import UnusableInput
from gradkit.teacher.intake import names
from gradkit.teacher.intake.options import IntakeOptions
from gradkit.teacher.intake.readers import blackboard, brightspace, canvas, moodle
from gradkit.teacher.intake.readers.label import Labels
from gradkit.teacher.intake.submission import Upload

# Nobody types such names by chance, whereas Canvas's are only a word and two numbers.
DISTINCT = {"moodle": moodle, "blackboard": blackboard, "brightspace": brightspace}
READERS = DISTINCT | {"canvas": canvas}


def person(path: str) -> str | None:
    """Some text that stands for a file's owner, if a platform seems to have named the file."""
    return next(filter(None, (reader.person(path) for reader in READERS.values())), None)


def read(uploads: list[Upload], options: IntakeOptions) -> tuple[str, Labels]:
    """The platform, if there is one, and the files that have its names."""
    if options.layout in READERS:
        if labels := READERS[options.layout].read(uploads, options):
            return options.layout, labels
        raise UnusableInput(f"--layout {options.layout}: no file has a name from that platform.")
    if options.layout == "plain":
        return "", {}
    platform, votes = _most_named(uploads)
    labels = canvas.read(uploads, options)
    work = _entries(upload for upload in labels if names.WORK.search(upload.name))
    if (work > votes or not votes) and canvas.is_likely(uploads, labels, options):
        return "canvas", labels
    return (platform, DISTINCT[platform].read(uploads, options)) if votes else ("", {})


def is_of_another(platform: str, upload: Upload) -> bool:
    """Whether a file that the platform's reader left has a platform's name all the same."""
    others = DISTINCT if platform == "canvas" else READERS
    return bool(platform) and any(reader.person(upload.name) for reader in others.values())


def _most_named(uploads: list[Upload]) -> tuple[str, int]:
    votes = Counter(
        {
            platform: _entries(upload for upload in uploads if reader.person(upload.name))
            for platform, reader in DISTINCT.items()
        }
    )
    (first, most), (second, fewer) = votes.most_common(2)
    if most and most == fewer:
        raise UnusableInput(
            f"The files have the names of two platforms. Add --layout {first} or --layout {second}."
        )
    return first, most


def _entries(uploads: Iterable[Upload]) -> int:
    return len({(upload.place, upload.name.partition("/")[0]) for upload in uploads})

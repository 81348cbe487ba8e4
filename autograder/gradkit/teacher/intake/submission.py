"""What each student handed in, before any of it is read."""

from dataclasses import dataclass, field
from datetime import datetime, timedelta
from pathlib import Path


@dataclass(frozen=True)
class Upload:
    """A file on the disk or, with `entry`, in the zip at `path`."""

    name: str
    path: Path
    entry: str | None = None
    attempt: int = 0
    place: str = ""  # the folders around the class or its section, which `name` leaves out

    @property
    def is_folder(self) -> bool:
        """A folder is listed so that one without files still names its student."""
        return self.name[-1:] in "/"


@dataclass
class Submission:
    student: str
    name: str = ""
    platform_id: str = ""
    uploads: list[Upload] = field(default_factory=list)
    late: bool = False  # as the platform says
    time: datetime | None = None
    problems: list[str] = field(default_factory=list)
    platform: str = ""  # whose id `platform_id` is
    may_be_several: bool = False  # only a guess says that these files are one person's
    encoding: str | None = None  # of names in the student's zips that are not UTF-8
    delay: timedelta | None = None  # how late the platform says that it is
    logins: tuple[str, ...] = ()  # from a class list
    is_excused: bool = False  # as that list says

    @property
    def ids(self) -> list[str]:
        """Each name under which a teacher may know this student."""
        return [*dict.fromkeys(filter(None, (self.student, self.name, self.platform_id)))]


@dataclass
class Intake:
    submissions: list[Submission]
    strays: list[str] = field(default_factory=list)  # files that belong to no student

"""Read due dates, and the times at which work was handed in."""

import contextlib
import re
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta, timezone, tzinfo

import dateutil.parser
import dateutil.tz

from gradkit.errors import UnusableInput
from gradkit.teacher.intake.submission import Submission
from gradkit.teacher.intake.unpacking import open_upload

TIMESTAMP = "timestamp.txt"
# A name, or an offset in seconds as nbgrader allows. dateutil reads +0100 and +01:00 by itself.
ZONE = re.compile(r"(?i)(?<=[\dm]) +(?![ap]m$)([a-z][\w/+:-]*|[-+]?\d{5}|\d{4})$")
LOCAL_TIMES = ("blackboard", "brightspace")
TWO_DAYS = (datetime(2000, 1, 1), datetime(2004, 3, 3))  # to see whether a text gives its own


class UnknownZone(ValueError):
    def __init__(self, name: str, time: datetime) -> None:
        self.name, self.time = name, time


@dataclass(frozen=True)
class Due:
    text: str
    utc: datetime
    local: datetime  # on the clock of its own zone

    def delay_of(self, submission: Submission) -> timedelta | None:
        """A platform writes local times into names, and does not say of which zone."""
        due = self.local if submission.platform in LOCAL_TIMES else self.utc
        return submission.time - due if submission.time and submission.time > due else None


def parse_time(text: str) -> datetime:
    """In UTC, as nbgrader keeps its times. A time without a zone is UTC already."""
    time, name = _time_and_zone(text.strip())
    if name and not time.tzinfo:
        if (zone := _zone(name)) is None:
            raise UnknownZone(name, time)
        time = time.replace(tzinfo=zone)
    return time.astimezone(UTC).replace(tzinfo=None) if time.tzinfo else time


def _time_and_zone(text: str) -> tuple[datetime, str]:
    last = ZONE.search(text)
    names = [last[1]] if last and not re.fullmatch(r"(19|20)\d\d", last[1]) else []
    if last and names:
        text = text[: last.start()]

    def note_zone(name: str | None, offset: int | None) -> int | None:
        names.extend(filter(None, [name]))
        return offset

    time, again = (dateutil.parser.parse(text, default=day, tzinfos=note_zone) for day in TWO_DAYS)
    if time != again:
        raise ValueError(f"{text!r} has no date")
    return time, names[0] if names else ""


def _zone(name: str) -> tzinfo | None:
    if name.lstrip("+-").isdigit():
        return timezone(timedelta(seconds=int(name)))
    return UTC if name.upper() in ("Z", "UTC", "GMT") else dateutil.tz.gettz(name)


def parse_due(text: str) -> Due:
    """A date without a time means the end of that day, and 23:59 the end of that minute."""
    if re.match(r"\d{4}-\d\d?-\d\d?(?!\d)", text := text.strip()):
        with contextlib.suppress(ValueError, OverflowError):
            try:
                whole = re.sub(r"^[\d-]+(?=$| +[A-Za-z+-])", r"\g<0> 23:59", text)
                whole = re.sub(r"(?<=[ T])\d\d?:59(?!:)", r"\g<0>:59", whole)
                local = _time_and_zone(whole)[0].replace(tzinfo=None)
                return Due(text, parse_time(whole), local)
            except UnknownZone as zone:
                raise UnusableInput(
                    f"--due: the time zone {zone.name} is unknown. "
                    "Write one such as Europe/Berlin or +02:00."
                ) from None
    raise UnusableInput(f"--due {text!r} is not a time such as '2027-03-01 23:59'.")


def timed(submission: Submission) -> Submission:
    """Read the time that nbgrader's exchange wrote beside the files."""
    stamps = [u for u in submission.uploads if re.fullmatch(rf"([^/]*/)?{TIMESTAMP}", u.name)]
    stamps.sort(key=lambda stamp: stamp.name.count("/"))
    if stamps and not submission.platform_id and not submission.time:
        try:
            with open_upload(stamps[0])[1]() as file:
                submission.time = parse_time(file.read(100).decode("utf-8-sig"))
        except UnknownZone as zone:
            submission.time = zone.time
            submission.problems.append(
                f"{TIMESTAMP} has the unknown time zone {zone.name}. "
                "Its time is taken as UTC, as nbgrader takes it."
            )
        except (ValueError, OverflowError, OSError, UnusableInput):
            submission.problems.append(f"{TIMESTAMP} holds no date, so lateness is unknown.")
    return submission

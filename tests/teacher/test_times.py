"""Time zones, and due dates that cannot be applied."""

from datetime import datetime
from pathlib import Path

import pytest

from gradkit.errors import UnusableInput
from gradkit.teacher.times import parse_due, parse_time
from submissions import RIGHT, rows, write

ZONES = ["UTC", "CET", "EST", "EET", "Z", "GMT", "UTC+1", "GMT-5", "Asia/Tokyo", "3600", "-18000"]


@pytest.mark.parametrize("zone", ZONES)
@pytest.mark.parametrize("time", ["2027-01-01 12:30", "2027-07-01 09:00:00.123456"])
def test_zones_are_read_as_nbgrader_reads_them(time, zone):
    from nbgrader.utils import parse_utc

    assert parse_time(f"{time} {zone}\n") == parse_utc(f"{time} {zone}")


@pytest.mark.parametrize(
    "text",
    [
        *("2027-03-01 13:30 +0100", "2027-03-01 13:30:00 +01:00", "2027-03-01T07:30-05:00"),
        *("2027-03-01T12:30Z", "2027-03-01 1:30 PM CET", "2027-03-01 12:30 pm"),
        *("Mon Mar  1 13:30:00 CET 2027", "2027-03-01T13:30 Europe/Berlin", "2027-03-01 13:30CET"),
    ],
)
def test_other_ways_to_write_a_time(text):
    assert parse_time(text) == datetime(2027, 3, 1, 12, 30)


def test_due_dates():
    assert parse_due("2027-03-01").utc == datetime(2027, 3, 1, 23, 59, 59)
    assert parse_due("2027-03-01 CET").utc == datetime(2027, 3, 1, 22, 59, 59)
    assert parse_due("2027-03-01 09:00 EST").utc == datetime(2027, 3, 1, 14)
    assert parse_due("2027-03-01 23:59").utc == datetime(2027, 3, 1, 23, 59, 59)
    assert parse_due("2027-03-01T23:59:00+01:00").utc == datetime(2027, 3, 1, 22, 59)
    with pytest.raises(UnusableInput, match="time zone XYZ is unknown"):
        parse_due("2027-03-01 09:00 XYZ")


def test_lateness_is_judged_where_it_can_be_and_the_rest_is_said(gradkit):
    grade = ("grade", "class", "--out", "out", "--only", "predict")
    write(Path("class"), {f"{student}/ex02_loss.py": RIGHT for student in "abcde"})
    assert "unknown" not in gradkit(*grade)
    assert "5 of 5 submissions are unknown" in gradkit(*grade, "--due", "2027-03-01 12:00")
    times = {"a": "12:30 CET", "b": "09:00 EST", "c": "12:30 XYZ"}
    stamps = {f"{one}/timestamp.txt": f"2027-03-01 {time}" for one, time in times.items()}
    write(Path("class"), stamps | {"d/timestamp.txt": "12:30"})
    assert "2 of 5 submissions are unknown" in gradkit(*grade, "--due", "2027-03-01 12:00")
    table = rows(Path("out/grades.csv"))
    assert [row["late"] for row in table.values()] == ["", "yes", "yes", "", ""]
    assert "zone XYZ" in table["c"]["look"] and "holds no date" in table["d"]["look"]
    assert 'unknown for <a href="feedback/d.html">' in Path("out/class.html").read_text("utf-8")


def test_a_platforms_times_are_local_and_only_attempts_with_code_count(gradkit):
    name = "Week 2_{}_attempt_2027-03-{}".format
    files = {name("ann", "01-23-30-00_w.py"): RIGHT, name("bob", "02-00-30-00_w.py"): RIGHT}
    files |= {name("cy", "01-10-00-00_w.py"): RIGHT, name("cy", "05-10-00-00_note.pdf"): "%PDF"}
    write(Path("class"), files | {name("cy", "05-10-00-00.txt"): "Name: Cy (cy)"})
    gradkit("grade", "class", "--out", "out", "--only", "ex02", "--due", "2027-03-01 Asia/Tokyo")
    table = rows(Path("out/grades.csv"))
    assert [row["late"] for row in table.values()] == ["", "yes", ""]
    assert "holds no code" in table["cy"]["look"]

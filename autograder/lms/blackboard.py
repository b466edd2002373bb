"""Blackboard: its download's names, and its Grade Center, whose rows match on the user name."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from autograder.errors import CourseError
from autograder.lms.columns import Column, listed
from autograder.lms.csv_rows import Row
from autograder.lms.model import FileLabel, Hit, Lms, Sender
from autograder.lms.roster import Roster
from autograder.lms.times import read_time

# Lab 2_jdoe_attempt_2027-02-05-11-49-03_lab.ipynb
FILE_NAME = re.compile(
    r"(?P<who>.+?_.+?)_attempt_(?P<time>\d{4}(?:-\d\d){5})(?:_(?P<file>.+)|(?P<receipt>\.txt))?"
)
# Lab 1 [Total Pts: 100 Score] |409586
HEADING = re.compile(r"(?s)(?P<title>.*?)\s*(?:\[(?P<details>[^\[\]]*)\])?\s*\|\s*(?P<number>\d+)")
MAXIMUM = re.compile(r"\d(?:[\d.,]*\d)?")
NOT_POINTS = re.compile(r"(?i)\b(Percentage|Letter|Text|Complete/Incomplete)$")
# After a new attempt, the earlier one's grade follows in brackets.
WAITING = re.compile(r"(?i)(?:needs (?:grading|marking)|in progress)\s*(?:\((?P<grade>.*)\))?")
USERNAME_COLUMN = 2  # in any language, after the last and the first name


def _labels(hits: list[Hit]) -> Iterator[FileLabel]:
    """Both the assignment's title and the user name may hold underscores."""
    senders = {hit.match["who"]: _receipt_sender(hit) for hit in hits if hit.match["receipt"]}
    titles = [who.removesuffix(sender.key) for who, sender in senders.items() if sender]
    shared = os.path.commonprefix(titles or [hit.match["who"] for hit in hits])
    title = shared[: shared.rfind("_") + 1]
    for hit in hits:
        who, text = hit.match["who"], hit.match["time"]
        user = who.removeprefix(title) if title and who.startswith(title) else who.split("_")[-1]
        time = read_time(f"{text[:10]} {text[11:].replace('-', ':')}")
        yield FileLabel(
            senders.get(who) or Sender("blackboard", user),
            hit.path,
            time,
            unclear_time="" if time else text,
            is_receipt=bool(hit.match["receipt"]),
        )


def _receipt_sender(hit: Hit) -> Sender | None:
    text = hit.read()[:500].decode("utf-8-sig", errors="replace")
    match = re.match(r".+?: *(?P<name>.*) \((?P<user>.+)\)", text)
    if match and hit.match["who"].endswith(f"_{match['user']}"):
        return Sender("blackboard", match["user"], hit._replace(match=match).name)
    return None


@dataclass
class GradeCenter(Roster):
    lms = "blackboard"
    login_headings = ("Username", "Student ID")
    separators = ",\t"

    @staticmethod
    def id_column_in(header: Row) -> int | None:
        usernames = header.find("Username")
        has_ids = len(header.raw) > 1 and any(map(HEADING.fullmatch, header.cells[1:]))
        if has_ids or usernames and header.find("Last Access", "Availability", "Student ID"):
            return usernames[0] if usernames else USERNAME_COLUMN
        return None

    @cached_property
    def name_columns(self) -> list[int]:
        return self.header.find(*self.name_headings) or list(reversed(range(self.id_column)))

    def assignments(self) -> list[Column]:
        columns = []
        for index, heading in enumerate(self.header.cells):
            match = HEADING.fullmatch(heading)
            # A total that Blackboard works out is out of "up to" so many points.
            if match and "up to" not in (details := match["details"] or "").lower():
                maximum = "".join(MAXIMUM.findall(details)[:1])
                columns.append(Column(index, heading, match["title"], match["number"], maximum))
        return columns

    def column_for(self, lesson: str, named: str | None, asked_for: bool) -> Column:
        column = super().column_for(lesson, named, asked_for)
        match = HEADING.fullmatch(column.heading)
        if match and (shown := NOT_POINTS.search(match["details"] or "")):
            raise CourseError(
                f"{column.title!r} is shown as {shown[0]}, so points could be misread. In "
                "Blackboard, make Score its primary display, and download the file again."
            )
        return column

    def new_column(self, title: str, asked_for: bool) -> Column:
        raise CourseError(
            f"No column fits {title!r}. Make one in Blackboard and download the file again, "
            f"or give --column one of: {listed(self.assignments())}."
        )

    def grade_in(self, cell: str) -> str:
        waiting = WAITING.fullmatch(cell)
        return super().grade_in((waiting["grade"] or "").strip() if waiting else cell)

    def upload_columns(self, graded: list[int]) -> list[int]:
        cells = enumerate(self.header.cells)
        return [
            i for i, heading in cells if i in graded or heading and not HEADING.fullmatch(heading)
        ]


BLACKBOARD = Lms("blackboard", {FILE_NAME: _labels}, GradeCenter)

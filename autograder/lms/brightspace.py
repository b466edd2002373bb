"""Brightspace: its download's names, and its exported grades, which lack the download's numbers."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from autograder.errors import CourseError
from autograder.lms.columns import Column, listed
from autograder.lms.csv_rows import Row
from autograder.lms.model import (
    TAKE_IN_AGAIN,
    FileLabel,
    Hit,
    Lms,
    Origin,
    Sender,
    Undeliverable,
)
from autograder.lms.roster import Roster
from autograder.lms.spelling import login_key, printable
from autograder.lms.times import read_time

# 5512-9034 - Jane Doe - Feb 5, 2027 115 PM - lab.ipynb
FILE_NAME = re.compile(
    r"(?P<attempt>(?P<id>\d+)-\d+ - (?P<name>.+?)(?: (?P<number>[A-Za-z]{0,2}\d{5,}) ?| )- "
    r"(?P<date>(?:(?! - ).)*?\d{4}(?:(?! - ).)*?),?\s"
    r"(?P<hour>\d\d?)[:_.h]?(?P<minute>\d\d)(?:\s?(?P<half>[AaPp]\.?[Mm]\.?))?)"
    r"(?:\s?-\s?(?P<file>.+))?"
)
# Lab 2 Points Grade <Numeric MaxPoints:8 Weight:10>
HEADING = re.compile(
    r"(?is)(?P<title>.+?) Points Grade\s*(?:<.*?(?:Max ?Points:\s*(?P<maximum>[\d.,]+).*)?>)?"
)
END_OF_LINE = "End-of-Line Indicator"
NO_NAMES = (
    "Brightspace's download gives only a name to match on. "
    "Export the grades again with First Name and Last Name"
)


def _labels(hits: list[Hit]) -> Iterator[FileLabel]:
    for hit in hits:
        match = hit.match
        half = (match["half"] or "").replace(".", "")
        time = read_time(f"{match['date']} {match['hour']}:{match['minute']} {half}")
        yield FileLabel(
            Sender("brightspace", match["id"], hit.name),
            hit.path,
            time,
            unclear_time="" if time else match["date"],
            attempt=match["attempt"],
            student_number=match["number"] or "",
        )


def _feedback_name(origin: Origin) -> str:
    if not origin.attempt:
        raise Undeliverable(TAKE_IN_AGAIN)
    return f"{origin.attempt}/feedback.html"


@dataclass
class ExportedGrades(Roster):
    lms = "brightspace"
    login_headings = ("OrgDefinedId", "Org Defined ID", "Username")
    separators = ",\t"
    reads_utf16 = False

    @staticmethod
    def id_column_in(header: Row) -> int | None:
        ids = header.find(*ExportedGrades.login_headings)
        is_own = header.find(END_OF_LINE, "OrgDefinedId") or any(
            map(HEADING.fullmatch, header.cells)
        )
        return ids[0] if ids and is_own else None

    @cached_property
    def _id_columns(self) -> list[int]:
        """Either id will do, and a student may lack one."""
        return self.header.find(*self.login_headings)

    @cached_property
    def students(self) -> list[Row]:
        return [row for row in self.rows if self.key(row) not in ("", self.key(self.header))]

    def key(self, row: Row) -> str:
        return printable(next(filter(None, (login_key(row[c]) for c in self._id_columns)), ""))

    def why_missing(self, lms_id: str) -> str:
        return super().why_missing(lms_id) if self.name_columns else NO_NAMES

    def assignments(self) -> list[Column]:
        return [
            Column(index, heading, match["title"], maximum=match["maximum"] or "")
            for index, heading in enumerate(self.header.cells)
            if (match := HEADING.fullmatch(heading))
        ]

    def new_column(self, title: str, asked_for: bool) -> Column:
        if not asked_for:
            raise CourseError(f"No column fits it, among: {listed(self.assignments())}.")
        return Column(None, title if HEADING.fullmatch(title) else f"{title} Points Grade")

    def add_column(self, column: Column, maximum: str) -> int:
        details = "" if "<" in column.heading else f" <Numeric MaxPoints:{maximum}>"
        return super().add_column(Column(None, column.heading + details), maximum)

    def upload_columns(self, graded: list[int]) -> list[int]:
        """Brightspace's help says to leave names and addresses out of an import."""
        return sorted({*self._id_columns, *graded}) + self.header.find(END_OF_LINE)


BRIGHTSPACE = Lms(
    "brightspace",
    {FILE_NAME: _labels},
    ExportedGrades,
    _feedback_name,
    "In Brightspace, give it to the assignment's Add Feedback Files.",
    lists_senders=False,
)

"""Recognise a Canvas gradebook or a Moodle grading worksheet, however a spreadsheet saved it."""

import json
import re
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from autograder.errors import CourseError
from autograder.export.sheet import Row, check_row, join_rows, split_rows
from autograder.grading.intake.matching import words

SEPARATORS = ",;\t|"
CANVAS_HEADINGS = {" student ", " lastname ", " sis login id ", " sis user id ", " section "}
CANVAS_ID = re.compile(r"'?0*(\d+)(?:[.,]0{1,2})?")
PARTICIPANT = re.compile(r"[^\W\d][^\d,;|\t]*(\d+)")  # "Participant 771", in any language


@dataclass
class Roster:
    lms: str
    rows: list[Row]
    header: Row
    id_column: int
    students: dict[Row, str]  # each with the LMS's number for them, or ""
    points_possible: Row | None = None  # Canvas's
    encoding: str = ""

    def column(self, heading: str) -> int | None:
        found = [words(cell) for cell in self.header.cells]
        return found.index(words(heading)) if words(heading) in found else None

    def name(self, row: Row) -> str:
        return " ".join(row[column] for column in self._name_columns)

    @cached_property
    def _name_columns(self) -> list[int]:
        headings = ["Student", "Full name", "FirstName", "LastName"]
        columns = [column for heading in headings if (column := self.column(heading)) is not None]
        return columns or [self.id_column + 1]

    def add_column(self, heading: str) -> int:
        if heading.lstrip().startswith(("=", "+", "-", "@")):
            raise CourseError(f"A spreadsheet would run the heading {heading!r} as a formula.")
        table = [row for row in self.rows[self.rows.index(self.header) :] if len(row.raw) > 1]
        column = max(len(row.raw) for row in table)
        for row in table:
            row[column] = heading if row is self.header else ""
        return column

    def content(self) -> bytes:
        return join_rows(self.rows).encode(self.encoding, "surrogateescape")


def read_roster(path: Path) -> Roster:
    data = path.read_bytes()
    if data.startswith((b"PK\3\4", b"\xd0\xcf\x11\xe0")):
        raise CourseError(f"{path} is a workbook or a ZIP, not a CSV file. Save it as CSV UTF-8.")
    encoding = json.detect_encoding(data)
    try:
        # Bytes of an older encoding pass through untouched; rows are matched by number.
        text = data.decode(encoding, "surrogateescape")
    except UnicodeError:
        raise CourseError(f"{path} isn't text. Save it as CSV UTF-8.") from None
    if not text.strip():
        raise CourseError(f"{path} is empty.")
    for separator in SEPARATORS:
        rows = split_rows(text, separator)
        if roster := _canvas(rows) or _moodle(rows):
            roster.encoding = encoding
            for row in rows[rows.index(roster.header) :]:
                check_row(row, roster.header)
            return roster
    raise CourseError(
        f"{path} is neither a Canvas gradebook (headings Student and ID) "
        "nor a Moodle grading worksheet (rows such as 'Participant 771')."
    )


def _canvas(rows: list[Row]) -> Roster | None:
    for place, header in enumerate(rows[:50]):
        headings = [words(cell) for cell in header.cells]
        if " id " in headings and CANVAS_HEADINGS.intersection(headings):
            column, body = headings.index(" id "), rows[place + 1 :]
            points = next((r for r in body if " points possible " in map(words, r.cells)), None)
            students = {
                row: number[1] if (number := CANVAS_ID.fullmatch(row[column])) else ""
                for row in body
                if row[column] and row[column] != header[column]
            }
            return Roster("canvas", rows, header, column, students, points)
    return None


def _moodle(rows: list[Row]) -> Roster | None:
    """Its headings are in the site's language, so it is known by its rows."""
    table = [row for row in rows if sum(map(bool, row.cells)) > 2]
    if len(table) < 2:
        return None
    columns = [[_label(row[column]) for row in table] for column in range(len(table[-1].raw))]
    for column, labels in sorted(enumerate(columns), key=lambda c: " participant " not in c[1]):
        for label, count in Counter(filter(None, labels[1:])).most_common(1):
            own = [row for row in table[1:] if _label(row[column]) == label]
            if 2 * count >= len(table) - 2:
                students = {row: re.findall(r"\d+", row[column])[0] for row in own}
                return Roster("moodle", rows, table[table.index(own[0]) - 1], column, students)
    return None


def _label(cell: str) -> str:
    return words(cell.rstrip("0123456789")) if PARTICIPANT.fullmatch(cell) else ""

"""The file that an instructor downloads from an LMS, with a row for each student.

Each LMS has a subclass, which knows its headings and what it accepts back.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from functools import cached_property
from typing import ClassVar, Self

from autograder.lms.columns import Column, choose_column
from autograder.lms.csv_rows import MAX_TITLE_ROWS, Row, join_rows
from autograder.lms.decimal_marks import decimal_mark
from autograder.lms.model import Placement, RosterEntry
from autograder.lms.spelling import login_key, printable


@dataclass(frozen=True)
class LessonRows:
    """One lesson's column, and what is known of each student's row."""

    old: dict[Row, str]  # every student's cell, as it was downloaded
    new: dict[Row, float]  # the grades that are ready
    with_work: set[Row]
    senders: dict[Row, Placement]  # those whom a file of the lesson's download names
    groups: dict[str, str]  # by the row's key


@dataclass
class Spread:
    """What follows if the LMS gives an imported grade to more students than its row's."""

    withheld: dict[Row, str] = field(default_factory=dict)  # each with the reason
    reached: set[Row] = field(default_factory=set)  # left out, but may get a teammate's grade
    warnings: dict[Row, str] = field(default_factory=dict)


@dataclass
class Roster(ABC):
    rows: list[Row]  # from the headings down
    id_column: int
    encoding: str = "utf-8"

    lms: ClassVar[str]
    name_headings: ClassVar[tuple[str, ...]] = ("First Name", "Last Name")
    login_headings: ClassVar[tuple[str, ...]]
    separators: ClassVar[str]  # that the LMS reads; any other becomes the first
    reads_utf16: ClassVar[bool] = True
    takes_extra_credit: ClassVar[bool] = True
    is_for_one_assignment: ClassVar[bool] = False  # and not the whole course's

    @classmethod
    def recognise(cls, rows: list[Row]) -> Self | None:
        for place, row in enumerate(rows[:MAX_TITLE_ROWS]):
            if (column := cls.id_column_in(row)) is not None:
                return cls(rows[place:], column)
        return None

    @staticmethod
    def id_column_in(header: Row) -> int | None:
        """None unless these are this LMS's headings."""
        return None

    @property
    def header(self) -> Row:
        return self.rows[0]

    @cached_property
    def students(self) -> list[Row]:
        heading = self.header[self.id_column]
        return [row for row in self.rows if row[self.id_column] not in ("", heading)]

    @cached_property
    def name_columns(self) -> list[int]:
        return self.header.find(*self.name_headings)

    def name(self, row: Row) -> str:
        return " ".join(row[column] for column in self.name_columns)

    def full_name(self, row: Row) -> str:
        """As the student is to be addressed."""
        return self.name(row)

    def label(self, row: Row) -> str:
        return f"{self.name(row)} ({row[self.id_column]})".lstrip()

    def key(self, row: Row) -> str:
        return printable(login_key(row[self.id_column]))

    def listings(self) -> tuple[RosterEntry, ...]:
        """What is worth keeping of the rows: who the students are, and none of their grades."""
        columns = self.header.find(*self.login_headings)
        return tuple(self._listing(row, columns) for row in self.students)

    def _listing(self, row: Row, login_columns: list[int]) -> RosterEntry:
        cells = [row[column] for column in login_columns]
        cells += [row[column] for column, raw in enumerate(row.raw) if "@" in raw]
        logins = (printable(login_key(cell)) for cell in cells if " " not in cell)
        name = printable(self.full_name(row)).strip()
        return RosterEntry(self.key(row), name, tuple(filter(None, dict.fromkeys(logins))))

    @cached_property
    def decimal_mark(self) -> str | None:
        """The one that the file's numbers show, if any do."""
        return decimal_mark(cell for row in self.rows for cell in row.cells)

    @property
    def upload_decimal_mark(self) -> str:
        return self.decimal_mark or "."

    @property
    def upload_advice(self) -> str:
        return ""

    def why_missing(self, lms_id: str) -> str:
        """What to say of work that fits no row."""
        return (
            "Not found in the roster. If they are in it, give their e-mail address or login as "
            "Email in Formgrader's Manage Students"
        )

    def column_for(self, lesson: str, named: str | None, asked_for: bool) -> Column:
        """`asked_for` is False for a lesson that is exported only because it is graded."""
        found = choose_column(self.assignments(), self.header.cells, lesson, named)
        return found or self.new_column(named or lesson, asked_for)

    @abstractmethod
    def assignments(self) -> list[Column]:
        """The columns that take grades."""

    @abstractmethod
    def new_column(self, title: str, asked_for: bool) -> Column:
        """Raise CourseError if the LMS wouldn't take it."""

    def add_column(self, column: Column, maximum: str) -> int:
        index = len(self.header.raw)
        self.header[index] = column.heading
        return index

    def is_locked(self, row: Row) -> bool:
        return False

    def grade_in(self, cell: str) -> str:
        """The grade or the word that a cell holds, or "" if it holds neither."""
        return "" if cell == "-" else cell

    def caution(self, row: Row, old: str, new: float) -> str:
        """Why the LMS may not take a grade that is in the upload."""
        return ""

    def spread(self, rows: LessonRows) -> Spread:
        return Spread()

    def upload_rows(self, graded: list[Row]) -> list[Row]:
        """A row that went back as it was downloaded would undo a grade entered since."""
        return [self.header, *graded]

    @abstractmethod
    def upload_columns(self, graded: list[int]) -> list[int]:
        """Other assignments' columns would undo the grades entered since the download."""

    def upload(self, rows: list[Row], columns: list[int]) -> bytes:
        """The file to upload, once grades have been written in these rows and columns."""
        own, kept = self.header.separator, self.upload_columns(columns)
        separator = own if own in self.separators else self.separators[0]
        text = join_rows([row.only(kept, separator) for row in self.upload_rows(rows)])
        keeps_encoding = self.reads_utf16 or self.encoding.startswith("utf-8")
        return text.encode(self.encoding if keeps_encoding else "utf-8", "surrogateescape")

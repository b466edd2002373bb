"""The file that an instructor downloads from an LMS, with a row for each student.

Each LMS has a subclass, which knows its headings and what it accepts back.
"""

import re
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import ClassVar, Self

from autograder.export.columns import Column, choose_column
from autograder.export.decimals import decimal_mark
from autograder.export.results import Result
from autograder.export.sheet import MAX_TITLE_ROWS, Row, join_rows
from autograder.grading.intake.spelling import name_key
from autograder.grading.model import Hold

SUPERSEDED = "A later file of the same group counts"


@dataclass
class Pairing:
    """Whose row is whose."""

    results: dict[Row, Result] = field(default_factory=dict)
    unpaired: dict[Result, str] = field(default_factory=dict)  # each with the reason
    doubts: dict[Row, str] = field(default_factory=dict)  # why a row that fits work gets none
    warnings: dict[Row, str] = field(default_factory=dict)
    rivals: dict[Result, list[Row]] = field(default_factory=dict)  # whose rows fit other work too
    successors: dict[Result, Result] = field(default_factory=dict)  # a group's later file
    replace_late_work: set[Result] = field(default_factory=set)  # which has been deleted


@dataclass
class Spread:
    withheld: dict[Row, str] = field(default_factory=dict)  # each with the reason
    reached: set[Row] = field(default_factory=set)  # left out, but may get a teammate's grade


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
    settled_holds: ClassVar[tuple[Hold, ...]] = ()  # that `reason_to_leave` decides instead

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

    def label(self, row: Row) -> str:
        return f"{self.name(row)} ({row[self.id_column]})".lstrip()

    def index(self, keys: Callable[[Row], Iterable[str]]) -> defaultdict[str, list[Row]]:
        """The students' rows, under each of their keys."""
        rows = defaultdict(list)
        for row in self.students:
            for key in set(keys(row)) - {""}:
                rows[key].append(row)
        return rows

    def by_login(self, *columns: int) -> defaultdict[str, list[Row]]:
        """The students' rows, under the `login_key` of each of these cells."""
        return self.index(lambda row: (login_key(row[column]) for column in columns))

    def by_name(self) -> defaultdict[str, list[Row]]:
        """The students' rows, under the `name_key` of their names."""
        return self.index(lambda row: [name_key(self.name(row))])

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

    @abstractmethod
    def pair_by_id(self, results: list[Result]) -> Pairing:
        """Place work from this LMS. What is in neither list is then matched by login or name."""

    def lessons_it_takes(self, results: dict[str, list[Result]]) -> list[str]:
        return list(results)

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

    def reason_to_leave(self, row: Row, result: Result) -> str:
        return ""

    def grade_in(self, cell: str) -> str:
        """The grade or the word that a cell holds, or "" if it holds neither."""
        return "" if cell == "-" else cell

    def caution(self, row: Row, old: str, new: float) -> str:
        """Why the LMS may not take a grade that is in the upload."""
        return ""

    def spread(self, pairing: Pairing, old: dict[Row, str], new: dict[Row, float]) -> Spread:
        """What follows if the LMS gives an imported grade to more students than its row's."""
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


def login_key(login: str) -> str:
    """Brightspace puts # before an id, and a spreadsheet drops a number's zeros or adds some."""
    return re.sub(r"(?<=\d)[.,]0{1,2}$", "", login.casefold().lstrip("#'0"))

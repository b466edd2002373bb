"""Blackboard's Grade Center, whose rows match on the user name and whose columns on their ids."""

import re
from dataclasses import dataclass
from functools import cached_property

from autograder.errors import CourseError
from autograder.export.columns import Column, listed
from autograder.export.results import Result
from autograder.export.roster import Pairing, Roster, login_key
from autograder.export.sheet import Row

# Lab 1 [Total Pts: 100 Score] |409586
HEADING = re.compile(r"(?s)(?P<title>.*?)\s*(?:\[(?P<details>[^\[\]]*)\])?\s*\|\s*(?P<number>\d+)")
MAXIMUM = re.compile(r"\d(?:[\d.,]*\d)?")
NOT_POINTS = re.compile(r"(?i)\b(Percentage|Letter|Text|Complete/Incomplete)$")
# After a new attempt, the earlier one's grade follows in brackets.
WAITING = re.compile(r"(?i)(?:needs (?:grading|marking)|in progress)\s*(?:\((?P<grade>.*)\))?")
USERNAME_COLUMN = 2  # in any language, after the last and the first name


@dataclass
class Blackboard(Roster):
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

    def pair_by_id(self, results: list[Result]) -> Pairing:
        rows, pairing = self.by_login(self.id_column), Pairing()
        for result in results:
            if own := rows[login_key(result.origin.key)]:
                pairing.results |= dict.fromkeys(own, result)
            else:
                pairing.unpaired[result] = "Not found in the roster"
        return pairing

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

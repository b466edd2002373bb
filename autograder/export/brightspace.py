"""Brightspace's exported grades. The number in a download's names isn't among its columns."""

import re
from dataclasses import dataclass
from functools import cached_property

from autograder.errors import CourseError
from autograder.export.columns import Column, listed
from autograder.export.results import Result
from autograder.export.roster import Pairing, Roster, login_key
from autograder.export.sheet import Row

# Lab 2 Points Grade <Numeric MaxPoints:8 Weight:10>
HEADING = re.compile(
    r"(?is)(?P<title>.+?) Points Grade\s*(?:<.*?(?:Max ?Points:\s*(?P<maximum>[\d.,]+).*)?>)?"
)
END_OF_LINE = "End-of-Line Indicator"
NO_NAMES = (
    "Brightspace's download gives only a name to match on. "
    "Export the grades again with First Name and Last Name"
)


@dataclass
class Brightspace(Roster):
    lms = "brightspace"
    login_headings = ("OrgDefinedId", "Org Defined ID", "Username")
    separators = ",\t"
    reads_utf16 = False

    @staticmethod
    def id_column_in(header: Row) -> int | None:
        ids = header.find(*Brightspace.login_headings)
        is_own = header.find(END_OF_LINE, "OrgDefinedId") or any(
            map(HEADING.fullmatch, header.cells)
        )
        return ids[0] if ids and is_own else None

    @cached_property
    def students(self) -> list[Row]:
        """Either id will do, and a student may lack one."""
        columns = self.header.find(*self.login_headings)
        return [
            row for row in self.rows if any(row[c] not in ("", self.header[c]) for c in columns)
        ]

    def pair_by_id(self, results: list[Result]) -> Pairing:
        rows, pairing = self.by_login(*self.header.find(*self.login_headings)), Pairing()
        for result in results:
            if own := rows[login_key(result.origin.student_number)]:
                pairing.results |= dict.fromkeys(own, result)
            elif not self.name_columns and not result.record.student.email:
                pairing.unpaired[result] = NO_NAMES
        return pairing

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
        who = self.header.find(*self.login_headings)
        return sorted({*who, *graded}) + self.header.find(END_OF_LINE)

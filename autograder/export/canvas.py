"""Canvas's gradebook, as its lib/gradebook_importer.rb reads it."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from autograder.errors import CourseError
from autograder.export.columns import Column
from autograder.export.decimals import is_number
from autograder.export.results import Result
from autograder.export.roster import SUPERSEDED, Pairing, Roster, Spread, login_key
from autograder.export.sheet import Row, find_table
from autograder.grading.intake.spelling import name_words
from autograder.grading.intake.uploads import ANONYMOUS
from autograder.grading.intake.worksheets import WorksheetFacts

HEADING = re.compile(r"(?s)(?P<title>.*?)(?:\s*\((?P<number>\d+)\))?")
RESERVED = re.compile(r"(Current|Final) (Score|Points|Grade)|Override (Score|Grade|Status)")
REVEAL = (
    "Canvas takes no grades by CSV while an assignment is anonymous. Once it shows the names, "
    "download the submissions again and run `course grade` on them, which keeps every mark"
)
GIVE_GROUPS = "Download the group set's CSV from Canvas's People page, and give it with --groups"
UNKNOWN_GROUP = "The file has another name. If it is a group's, Canvas gives every member its grade"
MAY_OVERWRITE = (
    "Canvas gives a group's grade to all its members, who may include someone with a grade or "
    f"work of their own. {GIVE_GROUPS}"
)
WOULD_OVERWRITE = "Canvas would give the grade to the whole group, which includes {}"


@dataclass
class Canvas(Roster):
    groups: dict[str, str] = field(default_factory=dict)  # each user's group, by their ID

    lms = "canvas"
    name_headings = ("Student", "FirstName", "LastName")
    login_headings = ("ID", "SIS User ID", "SIS Login ID", "Integration ID")
    separators = ",;"
    reads_utf16 = False

    @staticmethod
    def id_column_in(header: Row) -> int | None:
        ids = header.find("ID")
        others = header.find("Student", "LastName", "SIS Login ID", "SIS User ID", "Section")
        return ids[0] if ids and others else None

    @cached_property
    def points_possible(self) -> Row | None:
        return next((row for row in self.rows[1:] if row.find("Points Possible")), None)

    @property
    def upload_decimal_mark(self) -> str:
        return self.decimal_mark or ("," if self.header.separator == ";" else ".")

    def pair_by_id(self, results: list[Result]) -> Pairing:
        """A group hands in one file, which has the group's name and one member's ID."""
        rows, pairing = self.by_login(self.id_column), Pairing()
        members: defaultdict[str, list[Row]] = defaultdict(list)
        for member, its_group in self.groups.items():
            members[its_group] += rows[member]
        latest: dict[str, Result] = {}  # a group's later file may come under another member's ID
        for result in sorted(results, key=lambda r: (r.is_deleted, -r.origin.serial)):
            user, name = result.origin.key, result.origin.name
            own, group = rows[user], self.groups.get(user, "")
            if user.startswith(ANONYMOUS):
                pairing.unpaired[result] = REVEAL
            elif not own:
                pairing.unpaired[result] = "Not found in the roster"
            elif name and not _is_named(name, self.name(own[0])):
                is_known = _is_named(name, group)
                if (later := latest.setdefault(group if is_known else name, result)) is not result:
                    pairing.unpaired[result], pairing.successors[result] = SUPERSEDED, later
                    continue
                if is_known:
                    own = members[group]
                else:
                    pairing.warnings[own[0]] = UNKNOWN_GROUP
            pairing.rivals[result] = [row for row in own if row in pairing.results]
            pairing.results |= {row: result for row in own if row not in pairing.results}
        return pairing

    def spread(self, pairing: Pairing, old: dict[Row, str], new: dict[Row, float]) -> Spread:
        """In a group assignment, an imported grade goes to every member who isn't excused.

        So a group's grade goes up only if it is right for all of them.
        """
        group_of = {row: self.groups.get(login_key(row[self.id_column]), "") for row in old}
        alone, known, unknown = self._by_file_name(pairing, group_of)
        rows = [row for row in old if row not in alone and old[row].upper() != "EX"]
        spread = Spread()
        if unknown:  # so anyone whose group isn't known may be in one of theirs
            others = {row for row in rows if row not in known and row not in unknown}
            if any(old[row] or row in pairing.results or row in pairing.doubts for row in others):
                spread.withheld = dict.fromkeys(new.keys() & (unknown | others), MAY_OVERWRITE)
            elif unknown & new.keys():
                spread.reached = others
            rows = [row for row in rows if row in known]
        members = defaultdict(list)
        for row in rows:
            if known and group_of[row]:
                members[group_of[row]].append(row)
        for group in members.values():
            for row in filter(new.__contains__, group):
                if other := next((mate for mate in group if new.get(mate) != new[row]), None):
                    spread.withheld[row] = WOULD_OVERWRITE.format(self.label(other))
        return spread

    def _by_file_name(
        self, pairing: Pairing, group_of: dict[Row, str]
    ) -> tuple[set[Row], set[Row], set[Row]]:
        """Those who handed in alone, the members of known groups, and senders for unknown ones."""
        rows = self.by_login(self.id_column)
        files = {
            row: origin.name
            for origin in (r.origin for r in (*pairing.unpaired, *pairing.results.values()))
            if origin.lms == self.lms and origin.name and not origin.stray
            for row in rows[origin.key]
        }
        alone = {row for row, name in files.items() if _is_named(name, self.name(row))}
        if 2 * len(alone) > len(files):  # then a name that is partly the student's has changed
            alone |= {row for row, name in files.items() if _is_partly(name, self.name(row))}
        groups = {group_of[row] for row in files if _is_named(files[row], group_of[row])} - {""}
        known = {row for row in group_of if group_of[row] in groups}
        return alone - known, known, files.keys() - alone - known

    def facts(self, results: list[Result], pairing: Pairing) -> WorksheetFacts:
        """Whose work counts for each student, which the download doesn't say of a group."""
        facts = WorksheetFacts(superseded={result.student: None for result in results})
        for result, later in pairing.successors.items():
            facts.superseded[result.student] = result.origin.serial, later.student
        if not self.groups:
            return facts
        facts.people.update({result.student: [] for result in results})
        for row in self.students:
            owner = pairing.results.get(row)
            facts.participants[login_key(row[self.id_column])] = owner.student if owner else ""
            if owner:
                facts.people[owner.student].append([self.name(row), ""])
        return facts

    def assignments(self) -> list[Column]:
        points, columns = self.points_possible, []
        for index, heading in enumerate(self.header.cells):
            match, maximum = HEADING.fullmatch(heading), points[index] if points else ""
            if heading and match and (match["number"] or is_number(maximum)):
                columns.append(Column(index, heading, match["title"], match["number"], maximum))
        return columns

    def column_for(self, lesson: str, named: str | None, asked_for: bool) -> Column:
        column = super().column_for(lesson, named, asked_for)
        if reserved := RESERVED.search(column.heading):
            raise CourseError(
                f"Canvas ignores a column with {reserved[0]!r} in its heading, as "
                f"{column.heading!r} has. Give the assignment another name."
            )
        if column.index is not None and {row[column.index] for row in self.students} == {"N/A"}:
            raise CourseError(f"Every cell of {column.heading!r} is N/A. {REVEAL}.")
        return column

    def new_column(self, title: str, asked_for: bool) -> Column:
        return Column(None, title)

    def add_column(self, column: Column, maximum: str) -> int:
        index = super().add_column(column, maximum)
        if self.points_possible:
            self.points_possible[index] = maximum
        return index

    def upload_rows(self, graded: list[Row]) -> list[Row]:
        """The rows above the students say how each assignment is posted, and its points."""
        posting = [row for row in self.rows[1:3] if row.find("Manual Posting", "Muted")]
        kept = {self.header, self.points_possible, *posting, *graded}
        return [row for row in self.rows if row in kept]

    def upload_columns(self, graded: list[int]) -> list[int]:
        others = "Root Account", "Section"
        return sorted(
            {*self.header.find(*self.name_headings, *self.login_headings, *others), *graded}
        )


def read_groups(path: Path) -> dict[str, str]:
    """Each user's group, from the CSV file of a group set."""
    headings = "canvas_user_id", "group_name"
    if not (rows := find_table(path, lambda row: len(row.find(*headings)) == 2)):
        raise CourseError(f"{path} isn't a Canvas group set (headings {' and '.join(headings)}).")
    user, group = rows[0].find(*headings)
    return {login_key(row[user]): row[group] for row in rows[1:] if row[group]}


def _is_partly(file_name: str, student: str) -> bool:
    return any(word in "".join(name_words(file_name)) for word in name_words(student) if word[2:])


def _is_named(file_name: str, student: str) -> bool:
    """Canvas writes `Doe, Jane` as `doejane`."""
    if not student.isprintable():  # saved in an older encoding, which spoils all but ASCII
        file_name, student = (re.sub(r"[^ -~]", "", name) for name in (file_name, student))
    return sorted("".join(name_words(file_name))) == sorted("".join(name_words(student)))

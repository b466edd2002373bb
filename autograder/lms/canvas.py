"""Canvas: its download's names, its groups, and the gradebook and feedback that it takes back.

The rules follow its lib/content_zipper.rb, lib/gradebook_importer.rb and abstract_assignment.rb.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path, PurePath
from statistics import median

from autograder.errors import CourseError
from autograder.lms.columns import Column
from autograder.lms.csv_rows import Row, find_table
from autograder.lms.decimal_marks import is_number
from autograder.lms.model import (
    TAKE_IN_AGAIN,
    FileLabel,
    Hit,
    Lms,
    Origin,
    Placement,
    RosterEntry,
    Sender,
    Undeliverable,
)
from autograder.lms.roster import LessonRows, Roster, Spread
from autograder.lms.spelling import group_key, login_key, name_words, printable

ANONYMOUS = "anon_"  # starts the id that Canvas gives anonymous work
# doejane_LATE_4021_88213_lab.ipynb
_IDS = r"_(?P<late>LATE_|late_)?(?P<id>[1-9]\d{0,19})_"
_FILE = r"(?:(?P<serial>[1-9]\d{0,19})_|(?=(?:text|link)\.html$))(?P<file>.+)"
NAME_TAIL = re.compile(_IDS + _FILE)
FILE_NAME = re.compile(".*?" + NAME_TAIL.pattern)
ANONYMOUS_NAME = re.compile(rf"(?P<late>LATE_|late_)?(?P<id>{ANONYMOUS}[A-Za-z0-9]{{5}})_{_FILE}")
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


def _labels(hits: list[Hit]) -> Iterator[FileLabel]:
    readings = [_readings(hit.match.string) for hit in hits]
    digits = [len(only[0]["serial"]) for only in readings if len(only) == 1 and only[0]["serial"]]
    usual = median(digits) if digits else None

    def doubt(reading: re.Match[str]) -> tuple[bool, float, bool]:
        """Names and files have numbers too, but one download's serials are of one length."""
        misfit = abs(len(reading["serial"] or "") - usual) if usual else 0
        return not reading["late"], misfit, len(reading["id"]) < 3

    for hit, options in zip(hits, readings, strict=True):
        match = min(options, key=doubt)
        name = match.string[: match.start()]
        yield _label(match, hit.rest, "" if name == "anon" else name)


def _anonymous_labels(hits: list[Hit]) -> Iterator[FileLabel]:
    return (_label(hit.match, hit.rest, "") for hit in hits)


def _label(match: re.Match[str], rest: tuple[str, ...], name: str) -> FileLabel:
    # Canvas adds -1, -2 and so on to the name of a file that is handed in again.
    file = re.sub(r"-\d{1,2}(?=\.\w+$)", "", match["file"])
    return FileLabel(
        Sender("canvas", match["id"], name),
        (file, *rest),
        serial=int(match["serial"] or 0),
        late=bool(match["late"]),
        numbered_name="" if rest or file == match["file"] else match["file"],
    )


def _readings(name: str) -> list[re.Match[str]]:
    starts = (underscore.start() for underscore in re.finditer("_", name))
    matches = [match for start in starts if (match := NAME_TAIL.fullmatch(name, start))]
    first_run = re.compile(r"(_(LATE|late|\d+))*")
    return [m for m in matches if first_run.fullmatch(name, matches[0].start(), m.start())]


def read_groups(path: Path) -> tuple[RosterEntry, ...] | None:
    """The members in the CSV file of a group set. None if the file isn't one."""
    headings = "canvas_user_id", "group_name"
    if not (rows := find_table(path, lambda row: len(row.find(*headings)) == 2)):
        return None
    (user, group), names = rows[0].find(*headings), rows[0].find("name")
    return tuple(
        RosterEntry(
            printable(login_key(row[user])),
            printable(first_name_first("".join(row[column] for column in names))),
            group=printable(row[group]),
        )
        for row in rows[1:]
        if row[user]
    )


def _place(uploads: dict[str, Origin], rows: list[RosterEntry]) -> dict[str, Placement]:
    """A group hands in one file, which has the group's name and one member's ID."""
    names, titles = {row.key: row.name for row in rows if row.name}, {}
    members: defaultdict[str, list[str]] = defaultdict(list)
    for row in (row for row in rows if row.group):
        titles[group_key(row.group)] = row.group
        members[group_key(row.group)].append(row.key)
    named = {o for o in uploads.values() if o.name and o.key in names}
    alone = {origin for origin in named if _is_named(origin.name, names[origin.key])}
    if 2 * len(alone) > len(named):  # then a name that is partly the student's has changed
        alone |= {origin for origin in named if _is_partly(origin.name, names[origin.key])}

    def placement(origin: Origin) -> Placement:
        if origin not in alone and (group := group_key(origin.name)) in titles:
            return Placement(origin.key, titles[group], tuple(members[group]))
        return Placement(origin.key, origin.name if origin in named and origin not in alone else "")

    return {student: placement(origin) for student, origin in uploads.items()}


def _is_named(file_name: str, student: str) -> bool:
    """Canvas writes `Doe, Jane` as `doejane`."""
    if "\ufffd" in student:  # saved in an older encoding, which spoils all but ASCII
        file_name, student = (re.sub(r"[^ -~]", "", name) for name in (file_name, student))
    return sorted(group_key(file_name)) == sorted(group_key(student))


def _is_partly(file_name: str, student: str) -> bool:
    return any(word in group_key(file_name) for word in name_words(student) if word[2:])


def first_name_first(name: str) -> str:
    last, _, first = name.partition(",")
    return f"{first.strip()} {last.strip()}".strip()


def _feedback_name(origin: Origin) -> str:
    """Canvas takes the name's first two numbers as the student's and their upload's.

    The student sees the file under their upload's name, so it has to be of the same kind.
    """
    if not origin.serial:
        raise Undeliverable("no file was uploaded to Canvas" if origin.file_name else TAKE_IN_AGAIN)
    suffix = PurePath(origin.file_name.lower()).suffix
    if suffix in ("", ".json", ".txt"):
        suffix = ".ipynb"
    if suffix not in (".ipynb", ".zip", ".html"):
        raise Undeliverable(f"Canvas would show it under the name of their {suffix} file")
    name = re.sub(r"[\W_]", "", origin.name)
    name = "student" if re.fullmatch(r"(?i)\d*|anon|late", name) else name
    who = origin.key if origin.key.startswith(ANONYMOUS) else f"{name}_{origin.key}"
    return f"{who}_{origin.serial}_feedback{suffix}"


@dataclass
class CanvasGradebook(Roster):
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

    def full_name(self, row: Row) -> str:
        return first_name_first(self.name(row))

    def why_missing(self, lms_id: str) -> str:
        return REVEAL if lms_id.startswith(f"canvas:{ANONYMOUS}") else super().why_missing(lms_id)

    def spread(self, rows: LessonRows) -> Spread:
        """In a group assignment, an imported grade goes to every member who isn't excused.

        So a group's grade goes up only if it is right for all of them.
        """
        old, new, senders = rows.old, rows.new, rows.senders
        keys = {key for placement in senders.values() for key in placement.members}
        known = {row for row in old if self.key(row) in keys}
        unknown = {row for row in senders if senders[row].group} - known
        alone = senders.keys() - known - unknown
        mates = [row for row in old if row not in alone and old[row].upper() != "EX"]
        spread = Spread(warnings=dict.fromkeys(unknown, UNKNOWN_GROUP))
        if unknown:  # so anyone whose group isn't known may be in one of theirs
            others = set(mates) - known - unknown
            if any(old[row] or row in rows.with_work for row in others):
                spread.withheld = dict.fromkeys(new.keys() & (unknown | others), MAY_OVERWRITE)
            elif unknown & new.keys():
                spread.reached = others
            mates = [row for row in mates if row in known]
        members = defaultdict(list)
        for row in mates:
            if known and (name := rows.groups.get(self.key(row))):
                members[name].append(row)
        for group in members.values():
            for row in filter(new.__contains__, group):
                if other := next((mate for mate in group if new.get(mate) != new[row]), None):
                    spread.withheld[row] = WOULD_OVERWRITE.format(self.label(other))
        return spread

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


CANVAS = Lms(
    "canvas",
    {ANONYMOUS_NAME: _anonymous_labels, FILE_NAME: _labels},
    CanvasGradebook,
    _feedback_name,
    "In Canvas, give it to the assignment's Re-Upload Submissions.",
    _place,
)

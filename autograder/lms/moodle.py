"""Moodle: its download's names, its grading worksheet, and the feedback that it takes back.

The rules follow its mod/assign. A worksheet's headings are in the site's language, so the file is
known by its rows and its columns' order: identifier, name, status, group, grade, maximum or scale,
and whether the grade can be changed.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from statistics import mode
from typing import Self

from autograder.errors import CourseError
from autograder.lms.columns import Column, listed, only
from autograder.lms.csv_rows import Row
from autograder.lms.decimal_marks import is_number, read_number
from autograder.lms.model import (
    FileLabel,
    Hit,
    Lms,
    Origin,
    Placement,
    RosterEntry,
    Sender,
    Undeliverable,
)
from autograder.lms.roster import Roster
from autograder.lms.spelling import group_key, name_key, name_words, printable, safe_name, words
from autograder.lms.times import TIME_OF_DAY, read_time

# Jane Doe_771_assignsubmission_file/lab.ipynb. A group's folder has the group's number, and the
# folder of those in no group has none.
FILE_NAME = re.compile(r"(?P<name>.*?)(?:_(?P<id>\d+))?_assignsubmission_[a-z]+_?(?P<file>.*)")
BLIND_NAME = "Participant"  # what Moodle calls everyone until their names are revealed
PARTICIPANT = re.compile(r"([^\W\d][^\d,;|\t]*)(\d+)")  # "Participant 771", in any language
NO = re.compile(
    r"(?i)no|nein|non|não|nee|nej|nei|ei|nie|ne|nē|nem|nu|ez|hayır|tidak|không|нет|ні|не|όχι"
    r"|いいえ|否|아니오|아니요|ไม่|لا|לא|خیر|नहीं"
)
DRAFT = re.compile(
    r"(?i)(draft|entwurf|borrador|brouillon|kladwerk|concept|bozza|rascunho|esborrany|utkast"
    r"|kladde|luonnos|wersja robocza|черновик|草稿|下書き|مسودة)\s*([(（].*)?(?s: - .*)?"
)
TIME_OR_DASH = re.compile(r"-|.{0,60}\d.{0,30}\d[:.h] ?\d\d.{0,20}")
ZERO = "Some versions of Moodle skip a grade of 0. Check these after the upload"
GRADED_BEFORE = (
    "Moodle reads the date of an earlier grade only in English, so it may skip these. "
    "To be sure, switch your profile to English and download the worksheet again"
)
SAYS_LATE = re.compile(r"(?i) late( - |$)")
EXTENSION = re.compile(r"(?i)extension granted(?: until:? (?P<until>.*?)(?= - |$))?")
# In any language, a delay or a date follows the status after a dash.
SAYS_A_TIME = re.compile(r" - .*\d")
SECONDS = {"year": 365 * 86400, "day": 86400, "hour": 3600, "min": 60, "sec": 1}
AMOUNT = rf"(\d{{1,4}}) ({'|'.join(SECONDS)})s? "


def _labels(hits: list[Hit]) -> Iterator[FileLabel]:
    return (FileLabel(Sender("moodle", h.match["id"] or "", h.name), h.path) for h in hits)


def _place(uploads: dict[str, Origin], rows: list[RosterEntry]) -> dict[str, Placement]:
    """Only the uploads that fit a row. Another lesson's has another assignment's number."""
    own = {student: origin for student, origin in uploads.items() if not origin.stray}
    rows = _with_groups(rows, {group_key(origin.name) for origin in own.values()} - {""})
    return _by_group(own, rows) if any(row.group for row in rows) else _by_number(own, rows)


def _with_groups(rows: list[RosterEntry], senders: set[str]) -> list[RosterEntry]:
    """Under foreign headings, the groups are in the column that names the most senders."""

    def cell(row: RosterEntry, column: int) -> str:
        return "".join(row.unlabelled[column : column + 1])

    columns = range(max((len(row.unlabelled) for row in rows), default=0))
    found = {c: len(senders & {group_key(cell(row, c)) for row in rows}) for c in columns}
    if not any(found.values()):
        return rows
    best = max(found, key=found.__getitem__)
    return [replace(row, group=row.group or cell(row, best)) for row in rows]


def _by_number(uploads: dict[str, Origin], rows: list[RosterEntry]) -> dict[str, Placement]:
    """A group, or another assignment's participant, may have the same number as a student."""
    names = {row.key: row.name for row in rows}
    fits = {student: origin for student, origin in uploads.items() if origin.key in names}
    uses = Counter(origin.name for origin in uploads.values())
    listed_names = set(map(name_key, names.values()))

    def agrees(origin: Origin) -> bool:
        is_blind = origin.name == BLIND_NAME or uses[origin.name] == len(uploads) > 1
        own, listed_as = set(name_words(origin.name)), set(name_words(names[origin.key]))
        return is_blind or not listed_as or len(own & listed_as) >= min(2, len(own))

    if 2 * sum(map(agrees, fits.values())) < len(fits):
        return {}
    # The numbers are this assignment's, so a name that is nobody's was changed or is misspelt.
    return {
        student: Placement(origin.key)
        for student, origin in fits.items()
        if agrees(origin) or name_key(origin.name) not in listed_names
    }


def _by_group(uploads: dict[str, Origin], rows: list[RosterEntry]) -> dict[str, Placement]:
    """Two groups whose names differ only in punctuation are told apart only if it survived."""
    groups, numbered, placed = defaultdict(list), {row.key: row for row in rows}, {}
    for row in rows:
        groups[group_key(row.group)].append(row)
    folders = Counter(origin.name for origin in uploads.values())
    for student, origin in uploads.items():
        members = groups[group_key(origin.name)] if folders[origin.name] == 1 else []
        if len({row.group for row in members}) > 1:
            members = [row for row in members if row.group == origin.name]
        if members:
            placed[student] = Placement("", members[0].group, tuple(row.key for row in members))
        # Older versions give each member a copy, as `Team Red-Jane Doe` with her own number.
        elif origin.key in numbered and _starts_with_group(origin.name, numbered[origin.key].group):
            placed[student] = Placement(origin.key, copy_of=numbered[origin.key].group)
    return placed


def _starts_with_group(name: str, group: str) -> bool:
    dashes = (dash.start() for dash in re.finditer("-", name))
    return any(group_key(name[:end]) == group_key(group) for end in dashes)


def _feedback_name(origin: Origin) -> str:
    """Moodle takes what follows the first underscore as the participant's or the group's number."""
    if not origin.key:
        raise Undeliverable("Moodle has no number for those who are in no group")
    name = safe_name(origin.name).replace("_", " ").strip() or "student"
    return f"{name}_{origin.key}_assignsubmission_file/feedback.html"


@dataclass
class Worksheet(Roster):
    lms = "moodle"
    login_headings = ("Username", "ID number")
    separators = ",;\t"
    takes_extra_credit = False  # it skips a grade above the maximum
    is_for_one_assignment = True

    @classmethod
    def recognise(cls, rows: list[Row]) -> Self | None:
        table = [row for row in rows if sum(map(bool, row.cells)) > 2]
        if len(table) < 2:
            return None
        columns = [[_label(row[column]) for row in table] for column in range(len(table[-1].raw))]
        for column, labels in sorted(enumerate(columns), key=lambda c: " participant " not in c[1]):
            for label, count in Counter(filter(None, labels[1:])).most_common(1):
                if 2 * count >= len(table) - 2:
                    header = table[labels.index(label, 1) - 1]
                    return cls(rows[rows.index(header) :], column)
        return None

    @cached_property
    def students(self) -> list[Row]:
        return [row for row in self.rows[1:] if PARTICIPANT.fullmatch(row[self.id_column])]

    @cached_property
    def _is_english(self) -> bool:
        return bool(self.header.find("Identifier"))

    @cached_property
    def name_columns(self) -> list[int]:
        """None while marking is blind, when the status comes next."""
        if self._is_english:
            return [c for c in self.header.find("Full name") if any(r[c] for r in self.students)]
        after = self.id_column + 1
        names = {row[after] for row in self.students}
        is_status = self.header[after] == "Status" or 2 * len(names) <= len(self.students)
        return [] if is_status else [after]

    @property
    def upload_advice(self) -> str:
        is_usual = self.header.separator == "," and self.encoding.startswith("utf-8")
        advice = "In Moodle's upload form, choose this file's separator and encoding."
        return "" if is_usual else advice

    @property
    def upload_decimal_mark(self) -> str:
        return "."  # a site in any language reads it, while an English one cuts 12,50 to 12

    def key(self, row: Row) -> str:
        return match[2] if (match := PARTICIPANT.fullmatch(row[self.id_column])) else ""

    def listings(self) -> tuple[RosterEntry, ...]:
        return tuple(map(self._with_attempt, super().listings(), self.students))

    def _with_attempt(self, listing: RosterEntry, row: Row) -> RosterEntry:
        statuses = [printable(" ".join(row[column].split())) for column in self._status_columns]
        status = " - ".join(statuses).casefold()
        listing = replace(
            listing,
            group=printable("".join(row[column] for column in self._group_columns)),
            unlabelled=() if self._is_english else tuple(statuses),
        )
        is_late = any(map(SAYS_LATE.search, statuses))
        # A reopened row is dated at the reopening, which may be late though the attempt wasn't.
        if status.startswith("reopened"):
            return listing if is_late else replace(listing, status="on time")
        if not statuses or status.startswith("no submission"):
            return listing
        is_unclear = not self._is_english and any(map(SAYS_A_TIME.search, statuses))
        text = next((row[c] for c in self._time_columns if TIME_OF_DAY.search(row[c])), "")
        time, extension = read_time(text), EXTENSION.search(" - ".join(statuses))
        until = read_time(extension["until"] or "") if extension else None
        return replace(
            listing,
            status="late" if is_late else "unclear" if is_unclear else "on time",
            is_draft=any(map(DRAFT.fullmatch, statuses)),
            is_extended=bool(extension),
            extended_until=until or (time if extension and not is_late else None),
            seconds_late=_seconds_late(status),
            modified=time.written or time.utc if time else printable(text),
            time=time,
        )

    @cached_property
    def _group_columns(self) -> list[int]:
        return self.header.find("Group") if self._is_english else []

    @cached_property
    def _time_columns(self) -> list[int]:
        """In any language, the submission's time is the first one after the grade."""
        if self._is_english:
            return self.header.find("Last modified (submission)")
        return list(range(self._grade_column, len(self.header.raw)))

    def why_missing(self, lms_id: str) -> str:
        if lms_id.startswith("moodle:"):
            return "Not found in the worksheet. Check that it is of the same assignment"
        return super().why_missing(lms_id)

    @cached_property
    def _usual(self) -> list[str]:
        """Each column's commonest cell. The maximum or the scale is the same in every row."""
        columns = range(len(self.header.raw) + 1)
        return [mode(row[column] for row in self.students) for column in columns]

    def assignments(self) -> list[Column]:
        grade, maximum = self.header.find("Grade"), self.header.find("Maximum Grade")
        if not grade and not maximum:
            grade = [
                i for i in range(self.id_column + 1, len(self.header.raw)) if self._is_grade(i)
            ]
        usual = self._usual
        return [
            Column(i, self.header[i], maximum=usual[maximum[0] if maximum else i + 1])
            for i in grade
        ]

    def _is_grade(self, column: int) -> bool:
        after, rows = self._usual[column + 1], self.students
        if not all(row[column + 1] == after for row in rows):
            return False
        if "\n" in after:  # a scale, with a line for each step
            return all(row[column] in ("", *after.splitlines()) for row in rows)
        cells = (row[column] for row in rows if self.grade_in(row[column]))
        return is_number(after) and all(map(is_number, cells))

    def column_for(self, lesson: str, named: str | None, asked_for: bool) -> Column:
        possible = self.assignments()
        if not possible and self.header.find("Maximum Grade"):
            return self.new_column(named or "Grade", asked_for)
        found = [c for c in possible if not named or words(c.heading) == words(named)]
        if not found:
            problem = f"{named!r} isn't the grade column" if named else "No column is Grade"
            raise CourseError(
                f"{problem} in this worksheet. It is the one before the maximum"
                + (f": {listed(possible)}." if possible else ", which is missing.")
            )
        if self.header.find("Scale") or "\n" in only(found).maximum:
            raise CourseError(
                "This assignment is graded on a scale, so Moodle would skip every number. "
                "Change its grade type to points, and download the worksheet again."
            )
        return only(found)

    def new_column(self, title: str, asked_for: bool) -> Column:
        return Column(None, title, maximum=self._usual[self.header.find("Maximum Grade")[0]])

    @cached_property
    def _grade_column(self) -> int:
        return next((c.index for c in self.assignments() if c.index), len(self.header.raw))

    @cached_property
    def _lock_columns(self) -> list[int]:
        """A marking workflow's state may stand between the maximum and this."""
        by_place = [] if self._is_english else [2, 3]
        return self.header.find("Grade can be changed") or [
            self._grade_column + n for n in by_place
        ]

    @cached_property
    def _status_columns(self) -> list[int]:
        if self._is_english:
            return self.header.find("Status")
        before_grade = range(self.id_column + 1, self._grade_column)
        return [column for column in before_grade if column not in self.name_columns]

    def is_locked(self, row: Row) -> bool:
        return any(NO.fullmatch(row[column]) for column in self._lock_columns)

    @cached_property
    def _modified_columns(self) -> list[int]:
        """By its grade's date, Moodle skips a row that has changed since the download.

        In any language that date follows the submission's, and the feedback comes last.
        """
        if self._is_english:
            return self.header.find("Last modified (grade)")
        after_maximum = range(self._grade_column + 2, len(self.header.raw))
        cells = {c: {row[c] for row in self.students} - {""} for c in after_maximum}
        dated = [c for c in cells if cells[c] and all(map(TIME_OR_DASH.fullmatch, cells[c]))]
        empty = [c for c in after_maximum[:-1] if not cells[c]]
        return sorted((dated + empty)[:2])

    def caution(self, row: Row, old: str, new: float) -> str:
        if old and read_number(old, self.decimal_mark) == new:
            return ""
        if not new:
            return ZERO
        has_record = old or any(self.grade_in(row[c]) for c in self._modified_columns[1:])
        return GRADED_BEFORE if has_record and not self._is_english else ""

    def upload_columns(self, graded: list[int]) -> list[int]:
        """A comment that went back would lose the links and recordings that the download strips."""
        return sorted({self.id_column, *graded, *self._modified_columns})


def _label(cell: str) -> str:
    return words(match[1]) if (match := PARTICIPANT.fullmatch(cell)) else ""


def _seconds_late(status: str) -> tuple[float, ...]:
    """Moodle gives two units, as in `2 days 3 hours late`, and drops the rest."""
    if not (found := re.search(rf"(?:{AMOUNT}){{1,2}}late", status)):
        return ()
    least = sum(int(number) * SECONDS[unit] for number, unit in re.findall(AMOUNT, found[0]))
    return least, least + (3599 if least >= SECONDS["day"] else 59)


MOODLE = Lms(
    "moodle",
    {FILE_NAME: _labels},
    Worksheet,
    _feedback_name,
    "In Moodle, upload the grades first, and then give this to "
    "'Upload multiple feedback files in a zip'.",
    _place,
)

"""Moodle's grading worksheet, as its mod/assign/feedback/offline reads it.

The headings are in the site's language, so the file is known by its rows and its columns' order:
identifier, name, status, group, grade, maximum or scale, and whether the grade can be changed.
"""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import timedelta
from functools import cached_property
from statistics import mode
from typing import Self

from autograder.errors import CourseError
from autograder.export.columns import Column, listed, only
from autograder.export.decimals import is_number, read_number
from autograder.export.results import Result
from autograder.export.roster import Pairing, Roster
from autograder.export.sheet import Row
from autograder.export.stated_lateness import stated_lateness
from autograder.grading.intake.spelling import name_key, name_words, words
from autograder.grading.intake.student_ids import BLIND_NAME
from autograder.grading.intake.times import read_time
from autograder.grading.intake.worksheets import WorksheetFacts
from autograder.grading.model import Hold

PARTICIPANT = re.compile(r"([^\W\d][^\d,;|\t]*)(\d+)")  # "Participant 771", in any language
ADDRESS = re.compile(r"[^@\s]+@[^@\s]+")
NO = re.compile(
    r"(?i)no|nein|non|não|nee|nej|nei|ei|nie|ne|nē|nem|nu|ez|hayır|tidak|không|нет|ні|не|όχι"
    r"|いいえ|否|아니오|아니요|ไม่|لا|לא|خیر|नहीं"
)
DRAFT = re.compile(
    r"(?i)(draft|entwurf|borrador|brouillon|kladwerk|concept|bozza|rascunho|esborrany|utkast"
    r"|kladde|luonnos|wersja robocza|черновик|草稿|下書き|مسودة)\s*([(（].*)?(?s: - .*)?"
)
TIME_OF_DAY = re.compile(r"\d:\d\d")
TIME_OR_DASH = re.compile(r"-|.{0,60}\d.{0,30}\d[:.h] ?\d\d.{0,20}")
ZERO = "Some versions of Moodle skip a grade of 0. Check these after the upload"
GRADED_BEFORE = (
    "Moodle reads the date of an earlier grade only in English, so it may skip these. "
    "To be sure, switch your profile to English and download the worksheet again"
)
ANOTHER_WORKSHEET = "Not found in the worksheet. Check that it is of the same assignment"
SAID_LATE = re.compile(r" late( - |$)")
# In any language, a delay or a date follows the status after a dash.
SAYS_A_TIME = re.compile(r" - .*\d")
MAY_BE_LATE = (
    "it may be late, and the penalty needs the time: "
    "download the worksheet in English, and give it to `course times`"
)
OLDER_THAN_THE_WORK = (
    "this worksheet seems older than the work, which may be late: download it again. "
    "If it stays the same, give `course times` a table with the work's time"
)
TIME_HEADING = "Last modified (submission)"
LATE = (
    "Moodle says that it is late, and the penalty needs the time: "
    "give this worksheet to `course times`"
)
NO_LONGER_LATE = "Moodle no longer says that it is late: give this worksheet to `course times`"


@dataclass
class Moodle(Roster):
    takes_drafts: bool = False

    lms = "moodle"
    login_headings = ("Username", "ID number")
    separators = ",;\t"
    takes_extra_credit = False  # it skips a grade above the maximum
    is_for_one_assignment = True
    settled_holds = (Hold.LATENESS_UNKNOWN,)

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
        return (
            ""
            if is_usual
            else "In Moodle's upload form, choose this file's separator and encoding."
        )

    @property
    def upload_decimal_mark(self) -> str:
        return "."  # a site in any language reads it, while an English one cuts 12,50 to 12

    def pair_by_id(self, results: list[Result]) -> Pairing:
        # Another lesson's notebook has a number from another assignment, so only its name counts.
        own = [result for result in results if not result.origin.stray]
        group_column = self._group_column(own)
        pairing = (
            self._by_number(own) if group_column is None else self._by_group(own, group_column)
        )
        paired = set(pairing.results.values())
        pairing.unpaired = {result: ANOTHER_WORKSHEET for result in own if result not in paired}
        return pairing

    @cached_property
    def _numbered(self) -> defaultdict[str, list[Row]]:
        return self.index(lambda row: [_number(row[self.id_column])])

    def _by_number(self, results: list[Result]) -> Pairing:
        """A group, or another assignment's participant, may have the same number as a student."""
        names = self.by_name()
        fits = [(row, result) for result in results for row in self._numbered[result.origin.key]]

        def agree(row: Row, name: str) -> bool:
            is_blind = name == BLIND_NAME or words(name) == _label(row[self.id_column])
            own = set(name_words(name))
            shared = own & set(name_words(self.name(row)))
            return is_blind or not self.name_columns or len(shared) >= min(2, len(own))

        agreed = {row: result for row, result in fits if agree(row, result.origin.name)}
        if 2 * len(agreed) < len(fits):
            return Pairing()
        # The numbers are this assignment's, so a name that differs was changed or is misspelt.
        renamed = {row: result for row, result in fits if not names[name_key(result.origin.name)]}
        return Pairing(renamed | agreed)

    def _group_column(self, results: list[Result]) -> int | None:
        if self._is_english:
            return next(iter(self.header.find("Group")), None)
        names = {_group_key(result.origin.name) for result in results} - {""}

        def found_in(column: int) -> int:
            return len(names & {_group_key(row[column]) for row in self.students})

        after = self.id_column + 1
        best = max(range(after, len(self.header.raw)), key=found_in, default=after)
        return best if best != after else None

    def _by_group(self, results: list[Result], column: int) -> Pairing:
        """Two groups whose names differ only in punctuation are told apart only if it survived."""
        rows, pairing = self.index(lambda row: [_group_key(row[column])]), Pairing()
        folders = Counter(result.origin.name for result in results)
        for result in results:
            name = result.origin.name
            members = rows[_group_key(name)] if folders[name] == 1 else []
            if len({row[column] for row in members}) > 1:
                members = [row for row in members if row[column] == name]
            # Older versions give each member a copy, as `Team Red-Jane Doe` with her own number.
            numbered = self._numbered[result.origin.key]
            members = members or [row for row in numbered if _starts_with_group(name, row[column])]
            pairing.results |= dict.fromkeys(members, result)
        return pairing

    def facts(self, pairing: Pairing) -> WorksheetFacts:
        """What this worksheet adds to the download, given whose row is whose."""
        owners = {row: result.student for row, result in pairing.results.items()}
        late = {r.student for row, r in pairing.results.items() if self._lateness(row, r)}
        is_group_work = self._group_column(list(pairing.results.values())) is not None
        members = self.students if is_group_work else []
        people: dict[str, list[list[str]]] = {}
        for row, student in owners.items():
            address = next((cell for cell in row.cells if ADDRESS.fullmatch(cell)), "")
            people.setdefault(student, []).append([self.name(row), address])
        current = {r: row for row, r in pairing.results.items() if not self.is_outdated(row, r)}
        return WorksheetFacts(
            {r.student: "" if r.student in late else r.upload for r in current},
            {_number(row[self.id_column]): owners.get(row, "") for row in members},
            people,
            {r.student: {r.moodle_upload: self._time(current[r])} | r.attempts for r in current},
        )

    def is_outdated(self, row: Row, result: Result) -> bool:
        """Whether the row is from before the attempt: it shows none, or the time of another."""
        was_downloaded = result.origin.lms == self.lms and not result.origin.stray
        if was_downloaded and any(s.startswith("No submission") for s in self._statuses(row)):
            return True
        others = set(result.attempts.values()) - {"", result.attempts.get(result.moodle_upload)}
        return bool(others) and self._time(row) in others  # reading a date is slow

    def _time(self, row: Row) -> str:
        """When the work was handed in. In any language, that is the first time after the grade."""
        columns = self.header.find(TIME_HEADING) or range(self._grade_column, len(row.raw))
        text = next((row[column] for column in columns if TIME_OF_DAY.search(row[column])), "")
        return str(read_time(text) or text)

    def lessons_it_takes(self, results: dict[str, list[Result]]) -> list[str]:
        found = [
            lesson
            for lesson, own in results.items()
            if self.pair_by_id([r for r in own if r.origin.lms == self.lms]).results
        ]
        if len(found := found or list(results)) > 1:
            raise CourseError(
                "A Moodle worksheet takes one lesson's grades. "
                f"Name it with --lesson, among: {', '.join(found)}."
            )
        return found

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
        before_grade = range(self.id_column + 1, self._grade_column)
        return self.header.find("Status") or [c for c in before_grade if c not in self.name_columns]

    def _statuses(self, row: Row) -> list[str]:
        return [row[column] for column in self._status_columns]

    def says_late(self, row: Row) -> bool:
        return any(map(SAID_LATE.search, self._statuses(row)))

    def lateness(self, row: Row) -> timedelta | None:
        return stated_lateness(" ".join(self._statuses(row)))

    def excuses(self, row: Row, written_time: str) -> bool:
        """Whether the attempt of this time isn't late, for any member if it is a group's."""
        if not written_time or written_time not in (row[c] for c in self.header.find(TIME_HEADING)):
            return False
        group = self.header.find("Group")
        members = [other for c in group for other in self.students if other[c] == row[c]]
        return not any(map(self.says_late, members or [row]))

    def reason_to_leave(self, row: Row, result: Result) -> str:
        if any(NO.fullmatch(row[column]) for column in self._lock_columns):
            return "locked in Moodle"
        is_draft = result.origin.lms == self.lms and any(map(DRAFT.fullmatch, self._statuses(row)))
        if is_draft and not self.takes_drafts:
            return "a draft that was never submitted, which --drafts would fill in"
        if result.record.late_penalty and self.excuses(row, result.worksheet_time):
            return NO_LONGER_LATE
        return self._lateness(row, result) if result.needs_time_if_late else ""

    def _lateness(self, row: Row, result: Result) -> str:
        """What to say of a row that is or may be late, and nothing for one that is on time."""
        if self.is_outdated(row, result):
            return OLDER_THAN_THE_WORK
        if self.says_late(row):
            return LATE
        says_a_time = any(map(SAYS_A_TIME.search, self._statuses(row)))
        return MAY_BE_LATE if says_a_time and not self._is_english else ""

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


def _number(cell: str) -> str:
    return match[2] if (match := PARTICIPANT.fullmatch(cell)) else ""


def _label(cell: str) -> str:
    return words(match[1]) if (match := PARTICIPANT.fullmatch(cell)) else ""


def _starts_with_group(name: str, group: str) -> bool:
    dashes = (dash.start() for dash in re.finditer("-", name))
    return any(_group_key(name[:end]) == _group_key(group) for end in dashes)


def _group_key(name: str) -> str:
    """In a download, a group's name lacks the characters that a folder's name can't hold."""
    return "".join(name_words(name))

"""The plain data that passes between the steps of grading.

A lesson is what nbgrader calls an assignment. Ours have one notebook, named like the lesson, and an
instructor's own may have several. A `Submission` and its `Outcome` are of one notebook, and a
`Record` is of the whole lesson.
"""

from dataclasses import dataclass, field
from datetime import datetime, timedelta, tzinfo
from enum import StrEnum
from functools import cached_property
from pathlib import Path
from typing import Any, Literal

Cell = dict[str, Any]
Notebook = dict[str, Any]
Status = Literal["graded", "repaired", "not_graded"]

# These stand in place of a mistake.
NOT_ATTEMPTED = "not_attempted"
NOT_GIVEN = "not_given"  # the question was added after the student got their copy
HELD = "held:"  # and then the id of a cause in the grader's surroundings, which the label describes


@dataclass(frozen=True)
class Student:
    id: str  # the folder under submitted/, and the key in the gradebook
    name: str = ""
    email: str = ""  # from Formgrader's Manage Students


@dataclass(frozen=True)
class Note:
    """One thing worth saying about a submission."""

    text: str
    # A "repair" makes the status `repaired`; "attention" asks the instructor to look at the work.
    kind: Literal["repair", "remark", "attention"] = "remark"
    for_student: bool = True  # the instructor sees every note


@dataclass(frozen=True)
class Submission:
    """What one student handed in for one notebook of a lesson."""

    student: Student
    lesson: str
    path: Path | None  # None when there is a `problem`
    problem: str = ""  # why nothing can be graded
    repairs: tuple[str, ...] = ()  # such as a renamed file; any makes the status `repaired`
    remarks: tuple[str, ...] = ()  # for the note, without changing the status
    notebook: str = ""  # its name in source/, without .ipynb; by default, the lesson's
    # These aren't in the repr, so they cause no regrade.
    timestamp: datetime | None = field(default=None, repr=False)  # in its timestamp.txt, in UTC
    has_unclear_time: bool = field(default=False, repr=False)
    is_untouched: bool = field(default=False, repr=False)  # it is as it was handed out
    digest: str = field(default="", repr=False)  # of its files, once the gradebook has read them

    def __post_init__(self) -> None:
        object.__setattr__(self, "notebook", self.notebook or self.lesson)


@dataclass(frozen=True)
class RubricPoint:
    """One line of a written answer's rubric, as a marker scored it."""

    title: str
    text: str
    points: float
    earned: float


@dataclass(frozen=True)
class Mark:
    """The points of one graded cell. An exercise may have several."""

    cell: str  # nbgrader's grade_id, which is unique within a notebook
    exercise: str
    max_score: float
    written: bool = False  # marked by a person
    auto_score: float | None = None
    manual_score: float | None = None
    extra_credit: float = 0.0
    mistake: str = ""  # a stable id, or "" when right or when the cause isn't known
    label: str = ""  # the mistake in a few words
    message: str = ""  # for the student; never drawn from hidden inputs
    # The gradebook fills in the rest.
    notebook: str = ""
    outdated: bool = False  # since the marker's score, the answer changed or its points rose
    rubric: tuple[RubricPoint, ...] = ()  # what the marker's score is made of, if known

    @property
    def held_for(self) -> str:
        """The id of what may have failed this test in place of the answer, until it is settled."""
        is_held = self.mistake.startswith(HELD) and self.manual_score is None
        return self.mistake.removeprefix(HELD) if is_held else ""

    @property
    def score(self) -> float | None:
        """None while the cell waits for a marker."""
        if self.held_for:  # its `auto_score` is any partial credit that it is sure of
            return None
        points = self.auto_score if self.manual_score is None else self.manual_score
        # A cell's points may have been lowered since it was marked.
        return None if points is None else min(points, self.max_score) + self.extra_credit

    @property
    def needs_marker(self) -> bool:
        return self.max_score > 0 and (self.score is None or self.outdated)


@dataclass(frozen=True)
class Outcome:
    """What grading one submission came to."""

    submission: Submission
    status: Status
    notes: tuple[Note, ...]
    marks: tuple[Mark, ...]
    try_again: bool = False  # the grader itself failed, so the next run grades it afresh
    answers: dict[str, str] = field(default_factory=dict)  # by grade_id: a digest of its answer


@dataclass(frozen=True)
class Versions:
    """Digests of what a notebook's grade is made from. It is graded again when any changes."""

    work: str = ""
    tests: str = ""
    grader: str = ""  # with its settings
    intake: str = ""  # what came with the work, such as a renamed file


class Hold(StrEnum):
    """Why a total isn't final. Each value says so to the instructor, with the way out."""

    SUPERSEDED = "a later file of the same group counts in its place"
    REPLACED = "it was deleted, and other work of the same student counts in its place"
    DUPLICATE = "a student has two submissions: in submitted/, delete the one that shouldn't count"
    NEW_WORK = "new work has come in: run `course grade`"
    LESSON_CHANGED = "the lesson has changed, or its credit for added questions: run `course grade`"
    NOT_GRADED = "not graded: get a file that can be, or give it a score in Formgrader"
    QUESTION_ADDED = "their copy lacks a question: set AddedQuestions.credit in nbgrader_config.py"
    SURROUNDINGS = "a test may have failed through no fault of the answer: see `course settle`"
    UNMARKED = "an answer isn't marked yet"
    OUTDATED_MARK = "the answer, its points or its rubric changed after marking: mark it again"
    STUDENT_UNCLEAR = "several students fit its name: give an Email in Formgrader's Manage Students"
    DRAFT = "a draft that was never submitted: `course export --drafts` makes drafts count"
    NEWER_ATTEMPT = (
        "Moodle's worksheet shows a later attempt: give `course grade` a new download or, "
        "to keep this attempt, give its time with `course times`"
    )
    # Each of the rest leaves the late penalty unknown.
    LATE_WITHOUT_TIME = "late, and the penalty depends on the time: give it with `course times`"
    LATENESS_UNKNOWN = (
        "it may be late: give `course grade` a new grading worksheet from Moodle, in English. "
        "If that doesn't settle it, give the time with `course times`"
    )
    TIME_NEEDED = "it may be late, and only its time can tell: give that with `course times`"
    TIME_UNCLEAR = (
        "its time, in a file's name, a table or timestamp.txt, can't be read or has two readings: "
        "give it with `course times`"
    )
    NO_DUE_DATE = "late, and the penalty depends on the due date: set it with `course due`"
    ZONE_UNKNOWN = "the penalty depends on the time zone: set it with `course due --zone`"
    DUE_DATES_DIFFER = (
        "the LMS counts its lateness otherwise: check `course due` and any extension, "
        "or overrule the LMS with `course times`"
    )
    WORKSHEETS_DIFFER = (
        "Moodle's last worksheet gives it less time than an earlier one did: give `course grade` "
        "a new download or, if the extension was taken back, give the time with `course times`"
    )
    EXTENSION_UNCLEAR = "an extension fits several students: give it again, by id or address"


# Work with one of these isn't marked, exported or returned.
NOT_COUNTING = Hold.SUPERSEDED, Hold.REPLACED, Hold.DUPLICATE
PENALTY_UNKNOWN = tuple(Hold)[tuple(Hold).index(Hold.LATE_WITHOUT_TIME) :]


@dataclass(frozen=True)
class Record:
    """One student's standing in one lesson. Every output shows this, and works out nothing more."""

    student: Student  # with the name that Formgrader's Manage Students shows
    lesson: str
    status: Status
    notes: tuple[Note, ...]
    marks: tuple[Mark, ...]  # every graded cell of the lesson, in order
    comments: dict[tuple[str, str], str] = field(default_factory=dict)  # by notebook and grade_id
    timestamp: datetime | None = None
    zone: tzinfo | None = None  # the class's, in which a student is shown that time
    late: bool = False
    late_penalty: float = 0.0
    extension: timedelta = timedelta()
    versions: tuple[Versions, ...] = ()  # of each notebook that has been graded
    notebooks: tuple[str, ...] = ()  # all of the lesson's
    other_holds: tuple[Hold, ...] = ()  # those that the status and the marks don't show
    group: str = ""  # its name, if the work is a group's or a member's copy of that
    is_deleted: bool = False  # the grade is kept, but its work is no longer in submitted/
    has_full_name: bool = True  # and not one that is run together, as in Canvas's files

    @property
    def counts(self) -> bool:
        """False if other work counts in its place, or may."""
        return not any(hold in NOT_COUNTING for hold in self.other_holds)

    @cached_property
    def holds(self) -> tuple[Hold, ...]:
        """Why the total isn't final, most pressing first. Empty when it is."""
        if not self.counts:  # so nothing more is asked of anyone
            return tuple(hold for hold in NOT_COUNTING if hold in self.other_holds)
        graded = self.status != "not_graded"
        unscored = [m for m in self.marks if graded and m.needs_marker and m.score is None]
        applies = dict.fromkeys(self.other_holds, True) | {
            Hold.NOT_GRADED: not graded and Hold.NEW_WORK not in self.other_holds,
            Hold.QUESTION_ADDED: any(mark.mistake == NOT_GIVEN for mark in unscored),
            Hold.SURROUNDINGS: any(mark.held_for for mark in unscored),
            Hold.UNMARKED: any(m.mistake != NOT_GIVEN and not m.held_for for m in unscored),
            Hold.OUTDATED_MARK: any(mark.needs_marker and mark.outdated for mark in self.marks),
        }
        return tuple(hold for hold in Hold if applies.get(hold))

    @property
    def held_because(self) -> str:
        """The holds on one line, for the instructor, with the cause of each held test."""
        causes = dict.fromkeys(f"{m.exercise} {m.label}" for m in self.marks if m.held_for)
        return "; ".join(
            f"{hold} ({'; '.join(causes)})" if hold is Hold.SURROUNDINGS else hold
            for hold in self.holds
        )

    @property
    def final(self) -> bool:
        """Only a final total may be exported or handed back."""
        return not self.holds

    @property
    def unmarked(self) -> bool:
        """Whether graded work waits for a marker, for a first look or a second."""
        waits = Hold.UNMARKED in self.holds or Hold.OUTDATED_MARK in self.holds
        return waits and self.status != "not_graded"

    @property
    def note(self) -> str:
        """All the notes on one line, for the instructor."""
        return "; ".join(note.text for note in self.notes)

    @property
    def auto_score(self) -> float | None:
        if self.status == "not_graded":
            return None
        return sum(mark.auto_score or 0.0 for mark in self.marks if not mark.written)

    @property
    def auto_max(self) -> float:
        return sum(mark.max_score for mark in self.marks if not mark.written)

    @property
    def max_score(self) -> float:
        return sum(mark.max_score for mark in self.marks)

    @property
    def total(self) -> float | None:
        """The points so far, less any late penalty."""
        if self.status == "not_graded":
            return None
        return max(0.0, sum(mark.score or 0.0 for mark in self.marks) - self.late_penalty)


@dataclass(frozen=True)
class ManualMark:
    """What a marker gave one cell."""

    student: str
    lesson: str
    notebook: str
    cell: str
    score: float | None  # None leaves the score as it is
    comment: str | None = None  # None leaves the comment as it is
    rubric: tuple[RubricPoint, ...] = ()

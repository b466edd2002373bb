"""Work out each student's standing, once, for every output. Nothing is written."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from nbgrader.api import Gradebook
from traitlets.config import Config

from autograder.class_folder import ClassFolder
from autograder.errors import CourseError
from autograder.grading.gradebook.added_questions import added_question_credit
from autograder.grading.gradebook.connect import load_config, open_gradebook
from autograder.grading.gradebook.lateness import Lateness, LatePolicy
from autograder.grading.gradebook.releases import Release, load_release, notebook_names
from autograder.grading.gradebook.stored import (
    StoredNotebook,
    blank_marks,
    graded_lessons,
    stored_notebooks,
)
from autograder.grading.gradebook.students import named_in
from autograder.grading.gradebook.versions import ClassWork, Work, find_work
from autograder.grading.model import NOT_GIVEN, Hold, Mark, Note, Record, Status, Student, Versions

WORK_GONE = Note("the work is no longer in submitted/", for_student=False)
CANNOT_REGRADE = Note("the lesson has changed, and the work is no longer there to grade again")
SCORED_BY_HAND = Note("a marker gave the score")
_WORST_FIRST: tuple[Status, ...] = "not_graded", "repaired", "graded"


def read_records(
    folder: ClassFolder, lesson: str | None = None, student: str | None = None
) -> list[Record]:
    """By lesson and student, checked against what is in source/ and submitted/ now."""
    config = load_config(folder)
    with open_gradebook(config) as gradebook:
        work, records = find_work(folder, lesson, student), []
        for name in [lesson] if lesson else lessons_with_work(folder, gradebook, work):
            release = load_release(folder, gradebook, name)
            records += LessonGrades(gradebook, config, release, student).records(work)
        return records


def lessons_with_work(folder: ClassFolder, gradebook: Gradebook, work: ClassWork) -> list[str]:
    begun = {lesson for lesson, _ in work} | graded_lessons(gradebook)
    return [lesson for lesson in folder.lessons() if lesson in begun]


class LessonGrades:
    """What the gradebook holds of one lesson at one moment, for everyone or for one student."""

    def __init__(
        self, gradebook: Gradebook, config: Config, release: Release, student: str | None = None
    ) -> None:
        lesson = release.lesson
        self.lesson, self.release, self._only = lesson, release, student
        self._students, self._policy = named_in(gradebook, lesson, student), LatePolicy(config)
        self._due = self._credit = None
        with suppress(CourseError):  # grading says what is wrong with it
            self._credit = added_question_credit(gradebook, config, lesson)
        self._blank: dict[str, StoredNotebook] = {}
        self.stored: dict[str, dict[str, StoredNotebook]] = {}  # by student, then by notebook
        for name in notebook_names(gradebook, lesson):
            notebook = gradebook.find_notebook(name, lesson)
            self._due = notebook.assignment.duedate
            blanks = blank_marks(notebook, release.notebooks.get(name))
            self._blank[name] = StoredNotebook(tuple(blanks.values()))
            rows = stored_notebooks(gradebook, notebook, blanks, student, release.rubrics)
            for who, row in rows.items():
                self.stored.setdefault(who, {})[name] = row

    def records(self, work: ClassWork) -> list[Record]:
        handed_in = {who for lesson, who in work if lesson == self.lesson and self._blank}
        students = sorted(s for s in handed_in | self.stored.keys() if self._only in (None, s))
        return [self._checked(who, work.get((self.lesson, who), {})) for who in students]

    def as_stored(self, student: str) -> Record:
        """The grade that was last given, whether or not it is current."""
        record = self._record(student, self._blank | self.stored[student], set())
        if self.penalty_has_changed(student):
            return replace(record, late_penalty=self._stored_penalty(student))
        return record

    def penalty_has_changed(self, student: str) -> bool:
        """Since grades were last published, as after a new due date or an extension."""
        return any(
            self.stored[student][name].full_penalty not in (None, penalty)
            for name, penalty in self.full_penalties(student).items()
        )

    def full_penalties(self, student: str) -> dict[str, float]:
        """By notebook: what this student's lateness would cost work with full marks."""
        rows = self.stored.get(student, {})
        lateness = self._lateness(list(rows.values()))
        points = {name: sum(mark.max_score for mark in row.marks) for name, row in rows.items()}
        return {name: self._policy.penalty(student, points[name], lateness) or 0.0 for name in rows}

    def _stored_penalty(self, student: str) -> float:
        return sum(row.late_penalty for row in self.stored.get(student, {}).values())

    def late_penalties(self, record: Record) -> dict[str, float | None]:
        """By notebook, as in nbgrader. None where it can't be known."""
        rows = self.stored.get(record.student.id, {})
        lateness = self._lateness(list(rows.values()))
        return {
            name: self._policy.penalty(
                record.student.id,
                sum(mark.score or 0.0 for mark in record.marks if mark.notebook == name),
                lateness,
            )
            for name in rows
        }

    def _checked(self, student: str, work: dict[str, Work]) -> Record:
        rows, holds = self._blank | self.stored.get(student, {}), set()
        if not self.release.is_current:
            holds.add(Hold.LESSON_CHANGED)
        for name, row in rows.items():
            tests_changed = (
                row.versions is not None and row.versions.tests != self.release.tests.get(name)
            )
            if name not in work:
                rows[name] = _without_work(row, tests_changed and self.release.is_current)
            elif _is_new(work[name], row):
                holds.add(Hold.NEW_WORK)
            elif tests_changed or any(map(self._has_other_credit, row.marks)):
                holds.add(Hold.LESSON_CHANGED)
        if any(item.submission.is_superseded for item in work.values()):
            holds.add(Hold.SUPERSEDED)
        record = self._record(student, rows, holds)
        doubts = {hold for item in work.values() if (hold := item.submission.may_be_late)}
        may_be_late = doubts and not record.late
        if may_be_late and self._policy.penalty(student, record.total or 0.0, Lateness(True)) != 0:
            record = replace(record, other_holds=(*record.other_holds, *doubts))
        if work and not record.student.name:
            name = next(iter(work.values())).submission.student.name
            record = replace(record, student=replace(record.student, name=name))
        return record

    def _has_other_credit(self, mark: Mark) -> bool:
        due = None if self._credit is None else self._credit * mark.max_score
        return mark.mistake == NOT_GIVEN and mark.max_score > 0 and mark.auto_score != due

    def _record(self, student: str, rows: dict[str, StoredNotebook], holds: set[Hold]) -> Record:
        rows = {name: _scored_by_hand(row) for name, row in rows.items()}
        first = next((row for row in rows.values() if row.id), StoredNotebook(()))
        marks = tuple(mark for row in rows.values() for mark in row.marks)
        notes = [
            _naming(f"{name}.ipynb", note) if len(rows) > 1 else note
            for name, row in rows.items()
            for note in (*row.notes, *_notes_on_marks(row.marks))
        ]
        known = self._students.get(student, Student(student))
        record = Record(
            known if known.name else replace(known, name=first.name),
            self.lesson,
            min((row.status for row in rows.values()), key=_WORST_FIRST.index),
            tuple(notes),
            marks,
            {
                (name, cell): text
                for name, row in rows.items()
                for cell, text in row.comments.items()
            },
            first.timestamp,
            late=self._lateness(list(rows.values())).late,
            lms_id=first.lms_id,
            versions=tuple(row.versions or Versions() for row in rows.values() if row.id),
            notebooks=tuple(rows),
        )
        penalties = (
            list(self.late_penalties(record).values()) if record.late and record.total else []
        )
        holds = holds | {Hold.LATE_WITHOUT_TIME} if None in penalties else holds
        return replace(
            record,
            late_penalty=sum(filter(None, penalties), 0.0),
            other_holds=tuple(sorted(holds)),
        )

    def _lateness(self, rows: list[StoredNotebook]) -> Lateness:
        first = next((row for row in rows if row.id), StoredNotebook(()))
        flagged = any(row.flagged_late for row in rows)
        return Lateness.of(first.timestamp, self._due, first.extension, flagged)


def _naming(file: str, note: Note) -> Note:
    return note if note.text.startswith(file) else replace(note, text=f"{file}: {note.text}")


def _is_new(work: Work, row: StoredNotebook) -> bool:
    now = work.digest, work.submission.timestamp, work.submission.flagged_late
    return row.versions is None or now != (row.versions.work, row.timestamp, row.flagged_late)


def _without_work(row: StoredNotebook, tests_changed: bool) -> StoredNotebook:
    """A grade outlives its folder, but its automatic scores don't outlive their tests."""
    if not tests_changed:
        return replace(row, notes=(*row.notes, WORK_GONE))
    marks = (replace(m, auto_score=None, mistake="", label="", message="") for m in row.marks)
    return replace(row, status="not_graded", marks=tuple(marks), notes=(CANNOT_REGRADE,))


def _scored_by_hand(row: StoredNotebook) -> StoredNotebook:
    """What the grader couldn't grade counts as graded once a marker has scored all of it."""
    scored = [mark.score is not None for mark in row.marks if mark.max_score]
    if row.status != "not_graded" or not row.id or not all(scored):
        return row
    return replace(
        row, status="graded", notes=(*row.notes, SCORED_BY_HAND) if scored else row.notes
    )


def _notes_on_marks(marks: tuple[Mark, ...]) -> Iterator[Note]:
    if outdated := ", ".join(_with_tests_score(mark) for mark in marks if mark.outdated):
        text = f"the marker's score is for an earlier version of the work or its points: {outdated}"
        yield Note(text, for_student=False)
    for mark in marks:
        if (mark.manual_score or 0) > mark.max_score > 0:
            yield Note(f"the mark for {mark.cell} is above its maximum, and counts as that")


def _with_tests_score(mark: Mark) -> str:
    if mark.written or mark.auto_score is None:
        return mark.cell
    return f"{mark.cell} (clear its score to take the test's {mark.auto_score:g})"

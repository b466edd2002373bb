"""Join each student's scores to their standing, once, for every output. Nothing is written."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cached_property

from autograder.class_folder import ClassFolder
from autograder.errors import CourseError
from autograder.grading.gradebook.added_questions import added_question_credit
from autograder.grading.gradebook.class_facts import read_standings
from autograder.grading.gradebook.connect import ClassBook, open_gradebook
from autograder.grading.gradebook.late_policy import LatePolicy
from autograder.grading.gradebook.releases import Release, load_release, notebook_names
from autograder.grading.gradebook.stored import (
    StoredNotebook,
    blank_marks,
    graded_lessons,
    stored_notebooks,
)
from autograder.grading.gradebook.versions import ClassWork, find_work
from autograder.grading.model import NOT_GIVEN, Hold, Mark, Note, Record, Status, Student, Versions
from autograder.grading.standing.standings import Standing, Standings
from autograder.lms.times import describe_duration

WORK_GONE = Note("the work is no longer in submitted/", for_student=False)
CANNOT_REGRADE = Note("the lesson has changed, and the work is no longer there to grade again")
UNTOUCHED = Note("it is as it was handed out, so it may be the wrong file", "attention")
SCORED_BY_HAND = Note("a marker gave the score")
_WORST_FIRST: tuple[Status, ...] = "not_graded", "repaired", "graded"


def read_records(
    folder: ClassFolder, lesson: str | None = None, student: str | None = None
) -> list[Record]:
    """By lesson and student, checked against what is in source/ and submitted/ now."""
    return read_class(folder, lesson, student)[0]


def read_class(
    folder: ClassFolder, lesson: str | None = None, student: str | None = None
) -> tuple[list[Record], Standings]:
    """The records, with the standings behind them."""
    with open_gradebook(folder) as book:
        work, records = find_work(folder, lesson, student), []
        standings = read_standings(book, work)
        for name in [lesson] if lesson else lessons_with_work(book, work):
            records += LessonGrades(book, load_release(book, name), standings, student).records(
                work
            )
        return records, standings


def lessons_with_work(book: ClassBook, work: ClassWork) -> list[str]:
    begun = {lesson for lesson, _ in work} | graded_lessons(book)
    return [lesson for lesson in book.folder.lessons() if lesson in begun]


class LessonGrades:
    """What the gradebook holds of one lesson at one moment, for everyone or for one student."""

    def __init__(
        self,
        book: ClassBook,
        release: Release,
        standings: Standings | None = None,
        student: str | None = None,
    ) -> None:
        lesson = release.lesson
        self.lesson, self.release, self._only = lesson, release, student
        self._book, self._given_standings = book, standings
        self._policy, self._credit = LatePolicy(book.config), None
        with suppress(CourseError):  # grading says what is wrong with it
            self._credit = added_question_credit(book, lesson)
        self.blank: dict[str, StoredNotebook] = {}
        self.stored: dict[str, dict[str, StoredNotebook]] = {}  # by student, then by notebook
        for name in notebook_names(book, lesson):
            notebook = book.find_notebook(name, lesson)
            blanks = blank_marks(notebook, release.notebooks.get(name))
            self.blank[name] = StoredNotebook(tuple(blanks.values()))
            rows = stored_notebooks(book, notebook, blanks, student, release.rubrics)
            for who, row in rows.items():
                self.stored.setdefault(who, {})[name] = row

    @cached_property
    def _standings(self) -> Standings:
        return self._given_standings or read_standings(self._book, {})

    def records(self, work: ClassWork) -> list[Record]:
        handed_in = {who for lesson, who in work if lesson == self.lesson and self.blank}
        students = sorted(s for s in handed_in | self.stored.keys() if self._only in (None, s))
        return [self._checked(who, work) for who in students]

    def as_stored(self, student: str) -> Record:
        """The grade that was last given, whether or not it is current."""
        rows = self.stored[student]
        record = self._record(student, self.blank | rows, set(), [])
        if self.penalty_has_changed(student):
            return replace(record, late_penalty=sum(row.late_penalty for row in rows.values()))
        return record

    def penalty_has_changed(self, student: str) -> bool:
        """Whether lateness costs other points than when grades were last published."""
        rows = self.stored[student].values()
        return any(row.full_penalty not in (None, self.full_penalty(student, row)) for row in rows)

    def full_penalty(self, student: str, row: StoredNotebook) -> float:
        """What the student's lateness would cost this notebook if it had full marks."""
        delays = self._standings[self.lesson, student].lateness.delays
        return self._policy.penalty(student, sum(m.max_score for m in row.marks), delays) or 0.0

    def penalty(self, student: str, marks: tuple[Mark, ...], notebook: str) -> float | None:
        """As in nbgrader, each notebook has its own. None if it can't be known."""
        score = sum(mark.score or 0.0 for mark in marks if mark.notebook == notebook)
        delays = self._standings[self.lesson, student].lateness.delays
        return self._policy.penalty(student, score, delays)

    def _checked(self, student: str, everyones: ClassWork) -> Record:
        """The student's record, held if the work or the lesson has changed since it was graded."""
        work = everyones.get((self.lesson, student), {})
        rows, holds = self.blank | self.stored.get(student, {}), set()
        if not self.release.is_current:
            holds.add(Hold.LESSON_CHANGED)
        for name, row in rows.items():
            tests_changed = (
                row.versions is not None and row.versions.tests != self.release.tests.get(name)
            )
            if name not in work:
                rows[name] = _without_work(row, tests_changed and self.release.is_current)
            elif row.versions is None or row.versions.work != work[name].digest:
                holds.add(Hold.NEW_WORK)
            elif tests_changed or any(map(self._has_other_credit, row.marks)):
                holds.add(Hold.LESSON_CHANGED)
        is_untouched = work and all(one.is_untouched for one in work.values())
        return self._record(student, rows, holds, [UNTOUCHED] if is_untouched else [])

    def _has_other_credit(self, mark: Mark) -> bool:
        due = None if self._credit is None else self._credit * mark.max_score
        return mark.mistake == NOT_GIVEN and mark.max_score > 0 and mark.auto_score != due

    def _record(
        self, student: str, rows: dict[str, StoredNotebook], holds: set[Hold], notes: list[Note]
    ) -> Record:
        rows = {name: _scored_by_hand(row) for name, row in rows.items()}
        status = min((row.status for row in rows.values()), key=_WORST_FIRST.index)
        marks = tuple(mark for row in rows.values() for mark in row.marks)
        standing = self._standings[self.lesson, student]
        lateness = standing.lateness
        graded = [name for name, row in rows.items() if row.id and status != "not_graded"]
        penalties = [self.penalty(student, marks, name) for name in graded]
        holds = {*holds, *standing.holds, *([lateness.doubt] if None in penalties else [])}
        notes += [*standing.notes, *_notes_on_lateness(standing)]
        notes += [
            _naming(f"{name}.ipynb", note) if len(rows) > 1 else note
            for name, row in rows.items()
            for note in (*row.notes, *_notes_on_marks(row.marks))
        ]
        listed = self._standings.facts.students.get(student)
        return Record(
            Student(student, standing.name, listed.email if listed else ""),
            self.lesson,
            status,
            tuple(notes),
            marks,
            {
                (name, cell): text
                for name, row in rows.items()
                for cell, text in row.comments.items()
            },
            lateness.time,
            self._standings.zone,
            late=lateness.is_late or Hold.LATE_WITHOUT_TIME in holds,
            late_penalty=sum(filter(None, penalties), 0.0),
            extension=lateness.extension,
            versions=tuple(row.versions or Versions() for row in rows.values() if row.id),
            notebooks=tuple(rows),
            other_holds=tuple(sorted(holds)),
            group=standing.placement.group or standing.placement.copy_of,
            is_deleted=standing.is_deleted,
            has_full_name=standing.has_full_name,
        )


def _notes_on_lateness(standing: Standing) -> Iterator[Note]:
    lateness = standing.lateness
    if lateness.doubt is Hold.LATE_WITHOUT_TIME and lateness.extension:
        extension = describe_duration(lateness.extension)
        yield Note(f"the LMS calls it late, and it has {extension} of extension", "remark", False)


def _naming(file: str, note: Note) -> Note:
    return note if note.text.startswith(file) else replace(note, text=f"{file}: {note.text}")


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

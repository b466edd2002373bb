"""Grade the work whose grade isn't current."""

import time
from collections.abc import Collection, Iterable
from contextlib import closing, suppress
from dataclasses import replace

from autograder.checks.catalogue import model_answers
from autograder.checks.class_checks import probe_files
from autograder.classroom.releasing import require_checks
from autograder.errors import CourseError
from autograder.grading.gradebook.added_questions import added_question_credit
from autograder.grading.gradebook.changes import put_scores_aside
from autograder.grading.gradebook.connect import ClassBook
from autograder.grading.gradebook.records import LessonGrades
from autograder.grading.gradebook.releases import Release, load_release
from autograder.grading.gradebook.saving import Graded, save_outcomes
from autograder.grading.gradebook.versions import NOT_HANDED_IN, digest, grader_digest
from autograder.grading.model import NOT_ATTEMPTED, Mark, Note, Outcome, Submission, Versions
from autograder.grading.model_trial import try_model_answer
from autograder.grading.repair.assignment import Assignment
from autograder.grading.run import launchers
from autograder.grading.run.limit_settings import limits_for

SECONDS_BETWEEN_SAVES = 1.0


class Regrading:
    def __init__(self, book: ClassBook) -> None:
        self._book, self._folder, self._config = book, book.folder, book.config
        self.assignments: dict[tuple[str, str], Assignment] = {}  # by lesson and notebook
        self._versions: dict[tuple[str, str], Versions] = {}
        self._blank: dict[tuple[str, str], tuple[Mark, ...]] = {}  # marks with no scores

    def prepare(self, release: Release) -> None:
        """Raises CourseError if the lesson's work can't be graded."""
        folder, lesson = self._folder, release.lesson
        limits = limits_for(self._config, lesson)
        for name, assignment in release.notebooks.items():
            require_checks(name, assignment)
        # nbgrader's setting for files that students are to edit, so that their own copy counts.
        editable = self._config.Autograde.get("exclude_overwriting", {}).get(lesson, [])
        credit = added_question_credit(self._book, lesson)
        tests = (cell for assignment in release.notebooks.values() for cell in assignment.cells)
        answers = model_answers(call.exercise for test in tests for call in test.checks)
        grader = grader_digest(folder, (limits, editable, credit, answers))
        for name, assignment in release.notebooks.items():
            self._versions[lesson, name] = Versions(tests=release.tests[name], grader=grader)
            self.assignments[lesson, name] = replace(
                assignment,
                files=probe_files(folder.checks),
                limits=limits,
                unseen_credit=credit,
                editable=tuple(editable),
            )

    def try_model_answers(
        self, lessons: Collection[str], launcher: launchers.Launcher
    ) -> list[str]:
        """Do this before grading, so that tests which can't be trusted are held. Say which."""
        problems = []
        for (lesson, name), assignment in self.assignments.items():
            if lesson in lessons and assignment.shortfalls is None:
                trial = try_model_answer(self._folder.source(lesson, name), assignment, launcher)
                self.assignments[lesson, name] = trial.assignment
                problems += [f"source/{lesson}/{name}.ipynb: {text}" for text in trial.problems]
        return problems

    def start(self, grades: LessonGrades, work: list[Submission], force: bool) -> list[Submission]:
        """Those of a lesson's submissions that must be graded. Their scores are put aside."""
        self._blank |= {(grades.lesson, name): row.marks for name, row in grades.blank.items()}
        ready = (one for one in work if (one.lesson, one.notebook) in self._versions)
        due = [one for one in ready if force or not self._is_current(grades, one)]
        put_scores_aside(self._book, grades, (submission.student.id for submission in due))
        return due

    def _is_current(self, grades: LessonGrades, submission: Submission) -> bool:
        student, name = submission.student.id, submission.notebook
        stored = grades.stored.get(student, {}).get(name)
        return bool(
            stored
            and stored.versions == self._versions_of(submission)
            and self._folder.autograded(student, submission.lesson, name).exists()
            and not any(mark.held_for for mark in stored.marks)  # its cause may have gone
        )

    def _versions_of(self, submission: Submission) -> Versions:
        versions = self._versions[submission.lesson, submission.notebook]
        intake = digest(ascii(replace(submission, path=None)))
        return replace(versions, work=submission.digest, intake=intake)

    def save(self, outcomes: Iterable[Outcome]) -> None:
        """Save outcomes as they come, so that an interruption loses little."""
        batch: list[Graded] = []
        saved_at = time.monotonic()
        try:
            for outcome in outcomes:
                batch.append(
                    (self._zero_if_missing(outcome), self._versions_of(outcome.submission))
                )
                if time.monotonic() - saved_at > SECONDS_BETWEEN_SAVES:
                    save_outcomes(self._book, batch)
                    batch, saved_at = [], time.monotonic()
        finally:
            save_outcomes(self._book, batch)

    def _zero_if_missing(self, outcome: Outcome) -> Outcome:
        """As in nbgrader, one notebook of several that wasn't handed in scores nothing."""
        submission = outcome.submission
        if submission.problem != NOT_HANDED_IN:
            return outcome
        marks = tuple(
            replace(mark, auto_score=0.0, mistake=NOT_ATTEMPTED, label="not attempted")
            for mark in self._blank[submission.lesson, submission.notebook]
        )
        return Outcome(submission, "graded", (Note(NOT_HANDED_IN, "attention"),), marks)


def model_answer_problems(book: ClassBook, lessons: Collection[str]) -> list[str]:
    """Try the model answers of lessons that have just been released, before any work comes in.

    Where code can't be confined they aren't run, since the work is graded on another machine.
    """
    if not lessons:
        return []
    regrading, problems = Regrading(book), []
    for lesson in lessons:
        try:
            regrading.prepare(load_release(book, lesson))
        except CourseError as error:
            problems.append(f"{lesson} can't be graded: {error}")
    with suppress(CourseError), closing(launchers.Confined([book.folder.root], ())) as launcher:
        launcher.require()
        problems += regrading.try_model_answers(lessons, launcher)
    return problems

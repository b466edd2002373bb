"""Grade the work whose grade isn't current, for `course grade` and for nbgrader's commands."""

import time
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from nbgrader.api import Gradebook
from traitlets.config import Config

from autograder.checks.class_checks import probe_files
from autograder.class_folder import ClassFolder
from autograder.classroom.releasing import require_checks
from autograder.errors import CourseError
from autograder.grading.gradebook.added_questions import added_question_credit
from autograder.grading.gradebook.changes import put_scores_aside
from autograder.grading.gradebook.records import LessonGrades
from autograder.grading.gradebook.releases import Release
from autograder.grading.gradebook.saving import Graded, save_outcomes
from autograder.grading.gradebook.versions import (
    NOT_HANDED_IN,
    Work,
    files_left_out,
    grader_digest,
    intake_digest,
)
from autograder.grading.limits import MB, SIDE_FILES_BYTES
from autograder.grading.model import NOT_ATTEMPTED, Mark, Note, Outcome, Submission, Versions
from autograder.grading.repair.assignment import Assignment
from autograder.grading.run.settings import limits_for
from autograder.grading.run.side_files import MOST_FILES

SECONDS_BETWEEN_SAVES = 1.0


class Regrading:
    def __init__(self, folder: ClassFolder, gradebook: Gradebook, config: Config) -> None:
        self._folder, self._gradebook, self._config = folder, gradebook, config
        self.assignments: dict[tuple[str, str], Assignment] = {}  # by lesson and notebook
        self._versions: dict[tuple[str, str], Versions] = {}
        self._started: dict[Submission, Versions] = {}

    def prepare(self, release: Release) -> None:
        """Raises CourseError if the lesson's work can't be graded."""
        folder, lesson = self._folder, release.lesson
        limits = limits_for(self._config, lesson)
        for name, assignment in release.notebooks.items():
            require_checks(name, assignment)
            _require_files(folder.release(lesson).parent, assignment)
        # nbgrader's setting for files that students are to edit, so that their own copy counts.
        editable = self._config.Autograde.get("exclude_overwriting", {}).get(lesson, [])
        credit = added_question_credit(self._gradebook, self._config, lesson)
        grader = grader_digest(folder, (limits, editable, credit))
        for name, assignment in release.notebooks.items():
            self._versions[lesson, name] = Versions(tests=release.tests[name], grader=grader)
            given = {path: data for path, data in assignment.files.items() if path not in editable}
            files = given | probe_files(folder.checks)
            self.assignments[lesson, name] = replace(
                assignment, files=files, limits=limits, unseen_credit=credit
            )

    def start(self, grades: LessonGrades, work: Iterable[Work]) -> list[Submission]:
        """Those of a lesson's submissions that must be graded. Their scores are put aside."""
        due = []
        for item in work:
            submission = item.submission
            student, lesson, name = submission.student.id, submission.lesson, submission.notebook
            if (lesson, name) not in self._versions:
                continue
            versions = replace(
                self._versions[lesson, name],
                work=item.digest,
                intake=intake_digest(submission),
            )
            stored = grades.stored.get(student, {}).get(name)
            if not (
                stored
                and (stored.versions, stored.timestamp) == (versions, submission.timestamp)
                and self._folder.autograded(student, lesson, name).exists()
            ):
                self._started[submission] = versions
                due.append(submission)
        put_scores_aside(self._gradebook, grades, (submission.student.id for submission in due))
        return due

    def save(self, outcomes: Iterable[Outcome]) -> None:
        """As they come, so that an interruption loses little."""
        batch: list[Graded] = []
        saved_at = time.monotonic()
        try:
            for outcome in outcomes:
                batch.append((self._zero_if_missing(outcome), self._started[outcome.submission]))
                if time.monotonic() - saved_at > SECONDS_BETWEEN_SAVES:
                    save_outcomes(self._folder, self._gradebook, batch)
                    batch, saved_at = [], time.monotonic()
        finally:
            save_outcomes(self._folder, self._gradebook, batch)

    def _zero_if_missing(self, outcome: Outcome) -> Outcome:
        """As in nbgrader, one notebook of several that wasn't handed in scores nothing."""
        submission = outcome.submission
        if submission.problem != NOT_HANDED_IN:
            return outcome
        assignment = self.assignments[submission.lesson, submission.notebook]
        marks = tuple(
            Mark(
                cell.grade_id,
                assignment.exercise_of.get(cell.grade_id, cell.grade_id),
                cell.points,
                auto_score=0.0,
                mistake=NOT_ATTEMPTED,
                label="not attempted",
            )
            for cell in assignment.cells
            if cell.is_test or cell.is_marked_by_hand
        )
        return Outcome(submission, "graded", (Note(NOT_HANDED_IN, "attention"),), marks)


def _require_files(release: Path, assignment: Assignment) -> None:
    """Without a file that the lesson reads, every right answer would fail."""
    text = "\n".join(cell.full_source for cell in assignment.cells if cell.cell_type == "code")
    for name in files_left_out(release, assignment.files):
        if name.partition("/")[0] in text:
            raise CourseError(
                f"its code needs {name}, but a notebook is graded with at most {MOST_FILES} files "
                f"and {SIDE_FILES_BYTES // MB} MB beside it."
            )

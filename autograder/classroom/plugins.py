"""What nbgrader_config.py names, so that nbgrader's commands and Formgrader use our steps.

Each is an exporter, which nbgrader makes once for a command and then calls for each notebook.
tests/classroom/test_with_nbgrader.py runs them under nbgrader itself.
"""

import os
from contextlib import closing
from pathlib import Path
from typing import Any, cast

from nbconvert.exporters import NotebookExporter
from nbgrader.converters import NbGraderException
from traitlets import Bool

from autograder.class_folder import ClassFolder
from autograder.classroom.grade import grade_work
from autograder.classroom.regrading import model_answer_problems
from autograder.classroom.releasing import changed_lessons, release_lessons
from autograder.classroom.summary import GradingRun
from autograder.classroom.updating import only_grader, updating
from autograder.errors import CourseError
from autograder.grading.feedback.page import feedback_page
from autograder.grading.gradebook.connect import open_gradebook
from autograder.grading.gradebook.records import read_records
from autograder.grading.run.launchers import Confined, Unconfined


def accept_any_name(**_: object) -> None:
    """Does nothing. The configuration of a class from an earlier release names it as a hook."""


class _ClassExporter(NotebookExporter):
    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.converter = cast(Any, self.parent)
        self.folder = ClassFolder(Path(self.converter.coursedir.root).resolve())
        folders = ((Path(path), own) for path, own in self.converter.assignments.items())
        # The notebooks that the command matched, by lesson and student.
        self.matched = {(path.name, path.parent.name): notebooks for path, notebooks in folders}
        self.lessons = {lesson for lesson, _ in self.matched}.intersection(self.folder.lessons())
        try:
            self.begin()
        except CourseError as error:
            self.log.error("%s", error)
            raise NbGraderException(str(error)) from error

    def begin(self) -> None:
        """Runs before nbgrader converts anything. Emptying its `assignments` leaves it nothing."""


class ReleaseExporter(_ClassExporter):
    """Releases by itself, since nbgrader deletes the old release before it tries the new one."""

    def begin(self) -> None:
        with only_grader(self.folder), open_gradebook(self.folder) as book:
            if refused := release_lessons(book, self.lessons):
                raise CourseError("\n".join(refused.values()))
            self.log.info("Released %s", ", ".join(sorted(self.lessons)))
            for problem in model_answer_problems(book, self.lessons):
                self.log.warning(problem)
        self.converter.assignments = {}


class GradingExporter(_ClassExporter):
    """Grades the matched submissions all at once, as `course grade` does."""

    sandbox = Bool(True, help="False runs students' code with your own rights.").tag(config=True)

    def begin(self) -> None:
        folder, converter, done = self.folder, self.converter, GradingRun()
        excluded = converter.coursedir.student_id_exclude.split(",")
        wanted = {key for key in self.matched if key[1] not in excluded}
        if len(wanted) > 1:
            os.environ["OMP_NUM_THREADS"] = "1"  # there will be a worker on every core
        launcher = Confined([folder.root]) if self.sandbox else Unconfined()
        with closing(launcher), updating(folder, True) as update, open_gradebook(folder) as book:
            if not self.lessons:
                raise CourseError("None of this work is for an assignment in source/.")
            done.problems = release_lessons(book, changed_lessons(book) & self.lessons)
            work = {key: own for key, own in update.work.items() if key in wanted}
            grade_work(book, work, launcher, done, force=converter.force)
        noted = (
            r for r in update.records if r.note and (r.lesson, r.student.id) in done.graded_now
        )
        notes = (f"{r.student.id}, {r.lesson}: {r.status}: {r.note}" for r in noted)
        for line in *done.warnings, *notes, *update.changes:
            self.log.warning("%s", line)
        self.log.info("Graded %d of %d; the rest were current", len(done.graded_now), len(work))
        for lesson, student in sorted(done.graded_now):
            converter.notebooks = self.matched[lesson, student]
            converter.set_permissions(lesson, student)
            converter.run_post_convert_hook()
        converter.assignments = {}
        if done.problems:
            raise CourseError("\n".join(done.problems.values()))


class FeedbackExporter(_ClassExporter):
    """nbgrader's own page would show the hidden tests."""

    file_extension = ".html"

    def begin(self) -> None:
        only = min(self.matched)[1] if len(self.matched) == 1 else None
        records = (r for lesson in self.lessons for r in read_records(self.folder, lesson, only))
        self._records = {(record.lesson, record.student.id): record for record in records}

    def from_filename(self, filename: str, resources: Any = None, **_: Any) -> tuple[Any, Any]:
        student, lesson = resources["nbgrader"]["student"], resources["nbgrader"]["assignment"]
        if not (record := self._records.get((lesson, student))):
            raise CourseError(f"{student} has no grade for {lesson}.")
        return feedback_page(self.folder, record), resources | {"output_extension": ".html"}

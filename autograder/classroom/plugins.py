"""What nbgrader_config.py names, so that nbgrader's commands and Formgrader use our steps.

Each is an exporter, which nbgrader makes once for a command and then calls for each notebook.
tests/classroom/test_with_nbgrader.py runs them under nbgrader itself.
"""

import weakref
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import replace
from functools import cache, cached_property, partial
from pathlib import Path
from typing import Any

from nbconvert.exporters import NotebookExporter
from nbgrader.converters import NbGraderException
from traitlets import Bool

from autograder.class_folder import ClassFolder
from autograder.classroom.regrading import Regrading, model_answer_problems
from autograder.classroom.releasing import changed_lessons, release_lessons
from autograder.classroom.updating import only_grader
from autograder.errors import CourseError
from autograder.grading.feedback.page import feedback_page
from autograder.grading.gradebook.changes import changes_since
from autograder.grading.gradebook.class_facts import read_standings, show_standings, take_facts
from autograder.grading.gradebook.connect import ClassBook, load_config, open_gradebook
from autograder.grading.gradebook.records import LessonGrades
from autograder.grading.gradebook.releases import Release, load_release
from autograder.grading.gradebook.saving import save_lateness
from autograder.grading.gradebook.versions import ClassWork, current_work, find_work
from autograder.grading.model import Student, Submission
from autograder.grading.pipeline import Grader
from autograder.grading.run.launchers import Confined, Launcher, Unconfined
from autograder.grading.standing.standings import Standings


def accept_any_name(notebooks: list[str], **_: str) -> None:
    """nbgrader skips a renamed file. Give it the names it expects; intake finds the real ones."""
    folder = Path(notebooks[0]).parent
    if names := ClassFolder(folder.parents[2]).notebooks(folder.name):
        notebooks[:] = [str(folder / f"{name}.ipynb") for name in names]


class _ClassExporter(NotebookExporter):
    @cached_property
    def converter(self) -> Any:
        """Its `assignments` are the folders that the command matched, each with its notebooks."""
        return self.parent

    @cached_property
    def folder(self) -> ClassFolder:
        return ClassFolder(Path(self.converter.coursedir.root).resolve())

    @cached_property
    def book(self) -> ClassBook:
        config, resources = load_config(self.folder), ExitStack()
        config.merge(self.config)
        weakref.finalize(self, resources.close)
        return resources.enter_context(open_gradebook(self.folder, config))

    @property
    def lessons(self) -> set[str]:
        """Those that the command matched."""
        return {Path(path).name for path in self.converter.assignments} & {*self.folder.lessons()}

    @cached_property
    def released(self) -> Callable[[str], Release]:
        return cache(partial(load_release, self.book, with_history=True))

    def grades(self, student: str, lesson: str) -> LessonGrades:
        return LessonGrades(self.book, self.released(lesson), self.standings, student)

    @cached_property
    def standings(self) -> Standings:
        return read_standings(self.book, self.work)

    @cached_property
    def work(self) -> ClassWork:
        course = self.converter.coursedir
        return find_work(self.folder, course.assignment_id, course.student_id)


class ReleaseExporter(_ClassExporter):
    """Releases by itself, since nbgrader deletes the old release before it tries the new one."""

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        with only_grader(self.folder):
            refused = "\n".join(release_lessons(self.book, self.lessons).values())
        if refused:
            self.log.error(refused)
            raise NbGraderException(refused)
        self.log.info("Released %s", ", ".join(self.converter.assignments))
        for problem in model_answer_problems(self.book, self.lessons):
            self.log.warning(problem)
        self.converter.assignments = {}


class GradingExporter(_ClassExporter):
    """An exporter, not a preprocessor: those run only on files that nbformat can already read."""

    sandbox = Bool(True, help="False runs students' code with your own rights.").tag(config=True)

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        book, self._regrading = self.book, Regrading(self.book)
        with only_grader(self.folder):
            for problem in release_lessons(book, changed_lessons(book) & self.lessons).values():
                self.log.warning(problem)
            self.standings = take_facts(book, self.work, [])

    def from_filename(self, filename: str, resources: Any = None, **_: Any) -> tuple[Any, Any]:
        student, lesson, name = map(
            resources["nbgrader"].get, ("student", "assignment", "notebook")
        )
        graded = self.folder.autograded(student, lesson, name)
        # nbgrader converts twice: the file as handed in, and then the result of that.
        if Path(filename).resolve() != graded.resolve():
            with only_grader(self.folder):
                self._grade(student, lesson, name)
        return graded.read_text(encoding="utf-8"), resources | {"output_extension": ".ipynb"}

    def _grade(self, student: str, lesson: str, name: str) -> None:
        folder, book, regrading = self.folder, self.book, self._regrading
        if (lesson, name) not in regrading.assignments:
            regrading.prepare(self.released(lesson))
            for problem in regrading.try_model_answers([lesson], self._launcher):
                self.log.warning(problem)
        work = self.work
        if (lesson, student) not in work:
            nothing = Submission(Student(student), lesson, None, "no notebook for this lesson")
            work = current_work(
                folder, [replace(nothing, notebook=n) for n in folder.notebooks(lesson)]
            )
        grader = Grader(folder, regrading.assignments, self._launcher)
        grades = self.grades(student, lesson)
        regrading.save(map(grader.grade, regrading.start(grades, [work[lesson, student][name]])))
        grades = self.grades(student, lesson)
        (record,) = grades.records(work)
        save_lateness(book, grades, [record])
        show_standings(book, self.standings, student)
        if name == record.notebooks[-1]:
            change = changes_since(book, lesson, [record]).get(student)
            for line in filter(None, [record.note, change]):
                self.log.warning("%s, %s: %s: %s", student, lesson, record.status, line)

    @cached_property
    def _launcher(self) -> Launcher:
        launcher = Confined([self.folder.root]) if self.sandbox else Unconfined()
        launcher.require()
        weakref.finalize(self, launcher.close)
        return launcher


class FeedbackExporter(_ClassExporter):
    """nbgrader's own page would show the hidden tests."""

    file_extension = ".html"

    def from_filename(self, filename: str, resources: Any = None, **_: Any) -> tuple[Any, Any]:
        student, lesson = resources["nbgrader"]["student"], resources["nbgrader"]["assignment"]
        records = self.grades(student, lesson).records(self.work)
        if not records:
            raise CourseError(f"{student} has no grade for {lesson}.")
        return feedback_page(self.folder, records[0]), resources | {"output_extension": ".html"}

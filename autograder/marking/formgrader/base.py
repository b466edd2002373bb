"""What the added handlers share: the class folder, a submission's record, and the templates."""

from pathlib import Path
from typing import Any

from jinja2 import PackageLoader
from nbgrader.api import SubmittedNotebook
from nbgrader.server_extensions.formgrader.base import BaseHandler

from autograder.class_folder import ClassFolder
from autograder.errors import CourseError
from autograder.grading.feedback.templating import TEMPLATES
from autograder.grading.gradebook.questions import Question, read_questions
from autograder.grading.gradebook.records import read_records
from autograder.grading.model import Record
from autograder.grading.sanitize.html import markers_html

_TEMPLATES = TEMPLATES.overlay(loader=PackageLoader("autograder.marking.formgrader"))


class Uncached(BaseHandler):
    """A handler whose replies aren't cached, so that Back never shows old marks."""

    def set_default_headers(self) -> None:
        super().set_default_headers()
        self.set_header("Cache-Control", "no-store")


def open_folder(settings: dict[str, Any]) -> ClassFolder:
    return ClassFolder(Path(settings["nbgrader_formgrader"].coursedir.root))


def whose(notebook: SubmittedNotebook) -> tuple[str, str, str]:
    """The student, the lesson and the notebook's name."""
    return notebook.student.id, notebook.assignment.name, notebook.name


def record_of(folder: ClassFolder, notebook: SubmittedNotebook) -> Record | None:
    """The student's record, or None once the lesson has been removed from source/."""
    student, lesson, _ = whose(notebook)
    return next(iter(read_records(folder, lesson, student)), None)


def questions_in(folder: ClassFolder, notebook: SubmittedNotebook) -> list[Question]:
    _, lesson, name = whose(notebook)
    try:
        return [
            question for question in read_questions(folder, lesson) if question.notebook == name
        ]
    except CourseError:  # a damaged source file is no reason to stop a marker
        return []


def render(template: str, **values: Any) -> str:
    return _TEMPLATES.get_template(template).render(markdown=markers_html, **values)

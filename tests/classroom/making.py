"""A small plain nbgrader lesson, and an instructor who runs commands in this process."""

import json
import logging
from contextlib import chdir, contextmanager, suppress
from datetime import datetime
from functools import cache
from io import StringIO
from unittest.mock import patch

from click.testing import CliRunner
from jupyter_core.application import NoStart
from nbgrader.apps import NbGraderApp

from autograder.class_folder import ClassFolder
from autograder.classroom import plugins
from autograder.classroom.grade import grade_class
from autograder.cli import main
from autograder.grading.gradebook.records import read_records
from autograder.grading.run import launchers
from tests.grading.making import find, gradebook, new_cell, save
from tests.launching import shared_launcher

LESSON, DUE = "sums", datetime(2027, 2, 5, 12)
RIGHT, WRONG = "def double(x):\n    return 2 * x", "def double(x):\n    return x"
STUB = "def double(x):\n    ### BEGIN SOLUTION\n    return 2 * x\n    ### END SOLUTION"
ZERO_FOR_LATE = 'c.LateSubmissionPlugin.penalty_method = "zero"'
POINT_A_DAY = """
from nbgrader.plugins import BasePlugin
class PointADay(BasePlugin):
    def late_submission_penalty(self, student_id, score, total_seconds_late):
        return -(-total_seconds_late // 86400)
c.AssignLatePenalties.plugin_class = PointADay
"""


def labelled(source, grade_id, cell_type="code", points=None, solution=False):
    label = {"grade_id": grade_id, "grade": points is not None, "solution": solution}
    label |= {"locked": not solution, "task": False, "schema_version": 3}
    label |= {} if points is None else {"points": points}
    return new_cell(source, cell_type) | {"id": grade_id, "metadata": {"nbgrader": label}}


def small_lesson(title="Doubling numbers, the long way round"):
    """3 points for `double`, and 2 for the written answer `why`."""
    cells = [
        new_cell(f"# {title}\n\nWrite a function that doubles a number.", "markdown") | {"id": "a"},
        labelled(STUB, "double", solution=True),
        labelled("assert double(2) == 4, 'twice two is four'", "test_double", points=3),
        new_cell("Say in a sentence why your function works.", "markdown") | {"id": "b"},
        labelled("Twice is double.", "why", "markdown", points=2, solution=True),
    ]
    kernel = {"name": "python3", "language": "python", "display_name": "Python 3"}
    return {"cells": cells, "metadata": {"kernelspec": kernel}, "nbformat": 4, "nbformat_minor": 5}


@contextmanager
def borrowing_the_launcher():
    """A command that grades borrows the tests' launcher, and leaves it open."""

    def borrowed(*_):
        return shared_launcher()

    with (
        patch.object(launchers.Confined, "close"),
        patch.object(launchers, "Confined", borrowed),
        patch.object(plugins, "Confined", borrowed),
    ):
        yield


def course(*arguments, succeeds=True):
    with borrowing_the_launcher():
        result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
    assert succeeds in (None, result.exit_code == 0), result.output
    return result.output


def nbgrader(*arguments, cwd, succeeds=True):
    """Run an nbgrader command in this process, since importing nbgrader takes seconds."""
    app, log, status = NbGraderApp.instance(), StringIO(), 0
    try:
        with chdir(cwd), borrowing_the_launcher(), suppress(NoStart):
            app.initialize(list(map(str, arguments)))
            app.init_logging(logging.StreamHandler, [log], color=False, subapps=True)
            app.start()
    except SystemExit as stop:
        status = stop.code
    finally:
        app.reset()
    assert succeeds == (not status), log.getvalue()
    return log.getvalue()


@cache
def started_class(place):
    folder = ClassFolder(place / "small-class")
    course("init", folder.root, "--no-lessons")
    save(small_lesson(), folder.source(LESSON))
    course("init", folder.root, "--no-lessons")
    return folder.root


def snapshot(root):
    paths = (path for path in root.rglob("*") if ".cache" not in path.relative_to(root).parts)
    return {path: path.is_file() and path.read_bytes() for path in paths}


class Instructor:
    def __init__(self, root, launcher):
        self.root, self.folder, self.launcher = root, ClassFolder(root), launcher

    def run(self, *arguments, **options):
        return course(*arguments, "--class-dir", self.root, **options)

    def configure(self, text):
        with self.folder.config_file.open("a", encoding="utf-8") as file:
            file.write(f"{text}\n")

    def set_due_date(self):
        with gradebook(self.root) as book:
            book.update_or_create_assignment(LESSON, duedate=DUE)

    def edit(self, change):
        notebook = json.loads(self.folder.source(LESSON).read_bytes())
        change(notebook)
        save(notebook, self.folder.source(LESSON))

    def set_points(self, points, cell="test_double"):
        self.edit(lambda source: find(source, cell)["metadata"]["nbgrader"].update(points=points))

    def answered(self, code=RIGHT, why="", lesson=LESSON, name=""):
        notebook = json.loads(self.folder.release(lesson, name).read_bytes())
        find(notebook, "double")["source"] = code
        if why:
            find(notebook, "why")["source"] = why
        return notebook

    def hand_in(self, student, notebook=None, time=None, lesson=LESSON, name=""):
        place = self.folder.submitted / student / lesson
        save(notebook or self.answered(lesson=lesson, name=name), place / f"{name or lesson}.ipynb")
        if time:
            save(f"{time} UTC".encode(), place / "timestamp.txt")

    def grade(self, source=None):
        """Return what `course grade` prints."""
        return grade_class(self.folder, [source] if source else [], self.launcher).summary

    def mark(self, student, cell, score):
        """As Formgrader saves a score."""
        with gradebook(self.root) as book:
            grade = book.find_grade(cell, LESSON, LESSON, student)
            grade.manual_score, grade.needs_manual_grade = score, False
            book.db.commit()

    def record(self, student, lesson=LESSON):
        (record,) = read_records(self.folder, lesson, student)
        return record

    def standing(self, student, lesson=LESSON):
        record = self.record(student, lesson)
        return record.total, record.max_score, *record.holds

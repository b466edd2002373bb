"""Ordinary nbgrader assignments, made and released as an instructor would."""

import nbformat
from nbformat.v4 import new_code_cell, new_notebook
from traitlets.config import Config

from autograder.class_folder import ClassFolder
from autograder.classroom.student_version import write_student_version
from autograder.grading.intake.reading import read_notebook
from autograder.grading.repair.assignment import load_assignment

KERNEL = {"kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}}


def labelled(source, grade_id, is_test):
    roles = {"grade": is_test, "locked": is_test, "solution": not is_test, "task": False}
    label = roles | {"grade_id": grade_id, "points": 2, "schema_version": 3}
    return new_code_cell(source, metadata={"nbgrader": label})


def notebook_of(pairs):
    """Each pair is an answer and its test."""
    cells = []
    for number, (answer, test) in enumerate(pairs):
        cells += labelled(answer, f"answer{number}", False), labelled(test, f"test{number}", True)
    return new_notebook(cells=cells, metadata=KERNEL)


def released(scratch, notebook, files=None, limits=None):
    """The assignment, and a function from answers by grade_id to a student's notebook."""
    source, release = scratch / "source.ipynb", scratch / "release.ipynb"
    nbformat.write(notebook, source)
    cells = write_student_version(ClassFolder(scratch), Config(), source, release).cells
    tests = {_grade_id(cell): cell.source for cell in cells if _grade_id(cell)}
    given = read_notebook(release)

    def answered(answers):
        own = [c | {"source": answers.get(_grade_id(c), c["source"])} for c in given["cells"]]
        return given | {"cells": own}

    assignment = load_assignment(release, tests, files or {}, limits=limits, source_notebook=source)
    return assignment, answered


def _grade_id(cell):
    return cell["metadata"].get("nbgrader", {}).get("grade_id")

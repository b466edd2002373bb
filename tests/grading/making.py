"""Class folders and handed-in notebooks for tests. The fixture `classroom` is in conftest.py."""

import csv
import json
import subprocess

from autograder.class_folder import ClassFolder
from autograder.classroom.grade import grade_class
from autograder.demo.notebooks import answered
from autograder.grading.intake.reading import read_notebook
from autograder.grading.repair.assignment import load_assignment
from autograder.lessons import NOTEBOOKS, SOLUTIONS
from tests.launching import shared_launcher

SUMMED_GRADIENT = "def gradient(X, P, Y):\n    return X.T @ (P - Y)"


def untouched(lesson):
    return json.loads((NOTEBOOKS / f"{lesson}.ipynb").read_bytes())


def solved(lesson, **answers):
    return answered(lesson, answers)


def find(notebook, grade_id):
    cells = notebook["cells"]
    return next(c for c in cells if c["metadata"].get("nbgrader", {}).get("grade_id") == grade_id)


def new_cell(source, cell_type="code"):
    code = {"outputs": [], "execution_count": None} if cell_type == "code" else {}
    return {"cell_type": cell_type, "metadata": {}, "source": source, **code}


def add(notebook, source, after=None, before=None, cell_type="code"):
    """Add a cell beside the one with this grade_id, or at the end."""
    cells = notebook["cells"]
    anchor = after or before
    place = cells.index(find(notebook, anchor)) + bool(after) if anchor else len(cells)
    cells.insert(place, new_cell(source, cell_type) | {"id": f"added-{len(cells)}"})
    return notebook


def save(notebook, path):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(notebook if isinstance(notebook, bytes) else json.dumps(notebook).encode())
    return path


def hand_in(classroom, student, lesson, notebook):
    return save(notebook, classroom / "submitted" / student / lesson / f"{lesson}.ipynb")


def run(program, *arguments, succeeds=True, **options):
    """Run `course` or `nbgrader` as a user would; return what it printed."""
    done = subprocess.run(
        [program, *map(str, arguments)],
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        **options,
    )
    assert (done.returncode == 0) == succeeds, done.stdout
    return done.stdout


def grade(classroom, *arguments, **options):
    """Grade a class; return grades.csv's rows by student. Only options need a new `course`."""
    if options or any(str(word).startswith("-") for word in arguments):
        run("course", "grade", *arguments, "--class-dir", classroom, **options)
    else:
        folder = ClassFolder(classroom.resolve())
        grade_class(folder, arguments, shared_launcher())
    return {row["student"]: row for row in rows(classroom / "grades.csv")}


def rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def lost(classroom, student):
    """The exercises on which a student lost points, each with its mistake."""
    mine = [row for row in rows(classroom / "scores.csv") if row["student"] == student]
    assert mine
    return {r["exercise"]: r["mistake"] for r in mine if r["score"] != r["max_score"]}


def gradebook(classroom):
    from nbgrader.api import Gradebook

    return Gradebook(f"sqlite:///{classroom}/gradebook.db")


def auto_scores(classroom):
    """Every automatic score in gradebook.db, read with nbgrader's own API."""
    with gradebook(classroom) as book:
        return {
            (student.id, submission.name, grade.name): grade.auto_score
            for student in book.students
            for submission in student.submissions
            for grade in submission.notebooks[0].grades
        }


def assignment_of(lesson, **options):
    """The lesson with its hidden tests, as a class has it."""
    solution = read_notebook(SOLUTIONS / f"{lesson}.ipynb")
    labelled = ((c["metadata"].get("nbgrader", {}), c["source"]) for c in solution["cells"])
    tests = {label["grade_id"]: source for label, source in labelled if label.get("locked")}
    return load_assignment(NOTEBOOKS / f"{lesson}.ipynb", tests, {}, **options)


def faults(marked):
    """The exercises of a marked notebook that lost points, each with its mistake."""
    tests = (mark for mark in marked.marks if not mark.written)
    return {mark.exercise: mark.mistake for mark in tests if mark.auto_score != mark.max_score}


def set_limits(classroom, **limits):
    with (classroom / "nbgrader_config.py").open("a", encoding="utf-8") as config:
        config.writelines(f"\nc.GradingLimits.{name} = {value}\n" for name, value in limits.items())

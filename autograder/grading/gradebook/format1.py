"""Read the outcomes that release 0.1.0 stored."""

from dataclasses import asdict, astuple
from typing import Any

from nbgrader import api
from sqlalchemy import select

from autograder.class_folder import ClassFolder
from autograder.grading.gradebook.marked_work import EARLIER_WORK, MarkedWork
from autograder.grading.gradebook.releases import load_release
from autograder.grading.gradebook.stored import blank_marks
from autograder.grading.gradebook.tables import GRADES, NOTEBOOKS
from autograder.grading.model import Mark, Note, Versions

# That release joined its notes into one text.
OUTDATED_MARK = "the marker's score is for an earlier version of this work"
FOR_THE_INSTRUCTOR = "it holds the markers of a worked solution"


def outcomes_of_format_1(
    folder: ClassFolder, gradebook: api.Gradebook, old: list[Any]
) -> dict[str, dict[str, Any]]:
    """The columns of each new row, by its id."""
    execute, outcomes = gradebook.db.execute, {}
    for assignment in gradebook.assignments if old else ():
        release = load_release(folder, gradebook, assignment.name)
        for notebook in assignment.notebooks:
            tests = release.tests.get(notebook.name, "")
            blanks = blank_marks(notebook, release.notebooks.get(notebook.name))
            found = execute(select(GRADES).where(GRADES.c.cell_id.in_(blanks)))
            grades = {(grade.notebook_id, grade.cell_id): grade for grade in found}
            mine = set(
                gradebook.db.scalars(select(NOTEBOOKS.c.id).filter_by(notebook_id=notebook.id))
            )
            for row in (row for row in old if row.notebook_id in mine):
                own = {mark: grades[row.notebook_id, cell] for cell, mark in blanks.items()}
                outcomes[row.notebook_id] = _upgraded(row, tests, own)
    return outcomes


def _upgraded(row: Any, tests: str, grades: dict[Mark, Any]) -> dict[str, Any]:
    texts = row.note.split("; ")
    notes = [
        Note(text, "attention", False) if text == FOR_THE_INSTRUCTOR else Note(text)
        for text in texts
        if text not in ("", OUTDATED_MARK)
    ]
    outdated = {
        mark.cell: MarkedWork(grade.manual_score, EARLIER_WORK, "", mark.max_score, outdated=True)
        for mark, grade in grades.items()
        if OUTDATED_MARK in texts and grade.manual_score is not None and grade.needs_manual_grade
    }
    fits = all(_fits(mark, grade, row.details) for mark, grade in grades.items())
    return {
        "notebook_id": row.notebook_id,
        "status": row.status,
        "notes": [astuple(note) for note in notes],
        "versions": asdict(Versions(row.work, tests if fits else "")),
        "details": row.details,
        "answers": {mark.cell: ["", mark.max_score] for mark in grades},
        "marked": outdated,
        "full_penalty": 0.0,
    }


def _fits(mark: Mark, grade: Any, details: dict[str, list[str]]) -> bool:
    """Whether a score is for the present points, which that release didn't record."""
    if mark.cell not in details:
        return not details
    *_, message = details[mark.cell]  # a test with no message passed, so it got full points
    return mark.written or bool(message) or grade.auto_score == mark.max_score

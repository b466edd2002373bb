"""Carry over what release 0.1.0 stored, the first time that its gradebook is opened."""

from dataclasses import asdict, astuple
from typing import Any

from nbgrader import api
from sqlalchemy import MetaData, Table, delete, insert, inspect, select

from autograder.class_folder import ClassFolder
from autograder.grading.gradebook.marked_work import EARLIER_WORK, MarkedWork
from autograder.grading.gradebook.releases import load_release
from autograder.grading.gradebook.stored import blank_marks
from autograder.grading.gradebook.tables import GRADES, NOTEBOOKS, OUTCOMES
from autograder.grading.model import Mark, Note, Versions

OLD_OUTCOMES = "course_outcome_v1"
# That release joined its notes into one text.
OUTDATED_MARK = "the marker's score is for an earlier version of this work"
FOR_THE_INSTRUCTOR = "it holds the markers of a worked solution"


def upgrade(folder: ClassFolder, gradebook: api.Gradebook) -> None:
    if not inspect(gradebook.engine).has_table(OLD_OUTCOMES):
        return
    old = Table(OLD_OUTCOMES, MetaData(), autoload_with=gradebook.engine)
    execute = gradebook.db.execute
    execute(delete(OUTCOMES).where(OUTCOMES.c.notebook_id.in_(select(old.c.notebook_id))))
    for assignment in gradebook.assignments:
        release = load_release(folder, gradebook, assignment.name)
        for notebook in assignment.notebooks:
            tests = release.tests.get(notebook.name, "")
            blanks = blank_marks(notebook, release.notebooks.get(notebook.name))
            found = execute(select(GRADES).where(GRADES.c.cell_id.in_(blanks)))
            grades = {(grade.notebook_id, grade.cell_id): grade for grade in found}
            mine = select(NOTEBOOKS.c.id).filter_by(notebook_id=notebook.id)
            rows = [
                _upgraded(
                    row, tests, {mark: grades[row.notebook_id, c] for c, mark in blanks.items()}
                )
                for row in execute(select(old).where(old.c.notebook_id.in_(mine))).all()
            ]
            if rows:
                execute(insert(OUTCOMES), rows)
    old.drop(gradebook.db.connection())
    gradebook.db.commit()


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
        "name": row.name,
        "lms_id": row.lms_id,
        "flagged_late": row.flagged_late,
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

"""Read the outcomes that release 0.1.0 stored."""

from dataclasses import asdict, astuple
from typing import Any

from autograder.grading.gradebook.connect import ClassBook
from autograder.grading.gradebook.marked_work import EARLIER_WORK, MarkedWork
from autograder.grading.gradebook.releases import load_release
from autograder.grading.gradebook.stored import blank_marks
from autograder.grading.model import Mark, Note, Versions

# That release joined its notes into one text.
OUTDATED_MARK = "the marker's score is for an earlier version of this work"
FOR_THE_INSTRUCTOR = "it holds the markers of a worked solution"


def outcomes_of_format_1(book: ClassBook, old: list[Any]) -> list[dict[str, Any]]:
    """The new row for each old one."""
    by_id, outcomes = {row.notebook_id: row for row in old}, []
    for assignment in book.assignments if old else ():
        release = load_release(book, assignment.name)
        for notebook in assignment.notebooks:
            tests = release.tests.get(notebook.name, "")
            blanks = blank_marks(notebook, release.notebooks.get(notebook.name))
            for work in (work for work in notebook.submissions if work.id in by_id):
                grades = {grade.cell_id: grade for grade in work.grades}
                own = {mark: grades[cell] for cell, mark in blanks.items()}
                outcomes.append(_upgraded(by_id[work.id], tests, own))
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

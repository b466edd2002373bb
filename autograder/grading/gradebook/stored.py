"""Read a lesson's rows from the gradebook, in a few queries."""

from collections import defaultdict
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Any

from nbgrader import api
from sqlalchemy import Table, select

from autograder.grading.gradebook.connect import ClassBook
from autograder.grading.gradebook.rubric_marks import Rubric, with_markers_score
from autograder.grading.gradebook.tables import (
    COMMENTS,
    GRADES,
    NOTEBOOKS,
    OUTCOMES,
    RUBRICS,
    SUBMISSIONS,
)
from autograder.grading.model import Mark, Note, Status, Versions
from autograder.grading.repair.assignment import Assignment


@dataclass(frozen=True)
class StoredNotebook:
    """One student's notebook as it was last graded, with what markers have done since."""

    marks: tuple[Mark, ...]
    status: Status = "not_graded"
    id: str = ""
    notes: tuple[Note, ...] = ()
    comments: dict[str, str] = field(default_factory=dict)
    versions: Versions | None = None  # None unless our grader has graded it
    submission_id: str = ""
    timestamp: datetime | None = None
    late_penalty: float = 0.0
    full_penalty: float | None = None  # None until its grade has been published
    grades: tuple[Any, ...] = ()  # nbgrader's row behind each mark, with the rubric's `points`


def graded_lessons(book: ClassBook) -> set[str]:
    return set(book.db.scalars(select(api.Assignment.name).join(SUBMISSIONS).distinct()))


def blank_marks(notebook: api.Notebook, assignment: Assignment | None) -> dict[str, Mark]:
    """By the id of its row: each graded cell, in the notebook's order, with no score."""
    answers = {cell.name for cell in notebook.solution_cells + notebook.task_cells}
    exercise_of = assignment.exercise_of if assignment else {}
    places = {c.grade_id: place for place, c in enumerate(assignment.cells if assignment else ())}
    cells = notebook.grade_cells + notebook.task_cells
    return {
        cell.id: Mark(
            cell.name,
            exercise_of.get(cell.name, cell.name),
            cell.max_score,
            written=cell.name in answers or cell.cell_type != "code",
            notebook=notebook.name,
        )
        for cell in sorted(cells, key=lambda cell: (places.get(cell.name, 0), cell.name))
    }


def stored_notebooks(
    book: ClassBook,
    notebook: api.Notebook,
    blanks: dict[str, Mark],
    student: str | None,
    rubrics: dict[tuple[str, str], Rubric] | None,
) -> dict[str, StoredNotebook]:
    """By student."""
    query = (
        select(NOTEBOOKS.c.id, NOTEBOOKS.c.late_submission_penalty, OUTCOMES)
        .add_columns(SUBMISSIONS.c.student_id, SUBMISSIONS.c.timestamp, NOTEBOOKS.c.assignment_id)
        .select_from(NOTEBOOKS.join(SUBMISSIONS))
        .outerjoin(OUTCOMES, OUTCOMES.c.notebook_id == NOTEBOOKS.c.id)
        .where(NOTEBOOKS.c.notebook_id == notebook.id)
    )
    query = query.where(SUBMISSIONS.c.student_id == student) if student else query
    rows = book.db.execute(query).all()

    def by_notebook(table: Table, query: Any, cells: Any) -> defaultdict[str, dict[str, Any]]:
        query = query.where(table.c.cell_id.in_(cells))
        query = query.where(table.c.notebook_id.in_([r.id for r in rows])) if student else query
        found: defaultdict[str, dict[str, Any]] = defaultdict(dict)
        for row in book.db.execute(query):
            found[row.notebook_id][row.cell_id] = row
        return found

    still_holds = (RUBRICS.c.grade_id == GRADES.c.id) & (
        RUBRICS.c.manual_score == GRADES.c.manual_score
    )
    with_rubrics = select(GRADES, RUBRICS.c.points).outerjoin(RUBRICS, still_holds)
    grades = by_notebook(GRADES, with_rubrics, blanks)
    answers = {cell.id: cell.name for cell in notebook.solution_cells + notebook.task_cells}
    comments = by_notebook(
        COMMENTS, select(COMMENTS).where(COMMENTS.c.manual_comment != ""), answers
    )
    rubric = {
        cell: None if rubrics is None else rubrics.get((notebook.name, blank.cell), ())
        for cell, blank in blanks.items()
    }
    return {
        row.student_id: StoredNotebook(
            tuple(
                _mark(blank, grades[row.id].get(cell), row, rubric[cell])
                for cell, blank in blanks.items()
            ),
            row.status or "graded",
            row.id,
            tuple(Note(*fields) for fields in row.notes or ()),
            {answers[cell]: comment.manual_comment for cell, comment in comments[row.id].items()},
            Versions(**row.versions) if row.versions else None,
            row.assignment_id,
            row.timestamp,
            row.late_submission_penalty or 0.0,
            row.full_penalty,
            tuple(map(grades[row.id].get, blanks)),
        )
        for row in rows
    }


def _mark(blank: Mark, grade: Any, row: Any, rubric: Rubric | None) -> Mark:
    if grade is None:
        return blank
    exercise, mistake, label, message = (row.details or {}).get(
        blank.cell, [blank.exercise, "", "", ""]
    )
    mark = replace(
        blank,
        exercise=exercise,
        auto_score=grade.auto_score,
        extra_credit=grade.extra_credit or 0.0,
        mistake=mistake,
        label=label,
        message=message,
    )
    return with_markers_score(mark, grade, row, rubric)

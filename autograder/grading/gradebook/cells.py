"""Record a lesson's cells. Unlike nbgrader, this lets them come and go after work is graded."""

import json
from collections.abc import Iterable
from typing import Any

from nbformat import NotebookNode
from nbgrader import api, utils

from autograder.errors import CourseError
from autograder.grading.gradebook.connect import ClassBook

# Each kind of cell that nbgrader records, and the rows that it has for each student.
PER_STUDENT: dict[Any, list[Any]] = {
    api.GradeCell: [api.Grade],
    api.SolutionCell: [api.Comment],
    api.TaskCell: [api.Grade, api.Comment],
    api.SourceCell: [],
}
MARKERS_COLUMNS = ("manual_score", "extra_credit", "manual_comment")


def save_cells(book: ClassBook, lesson: str, notebooks: dict[str, NotebookNode]) -> None:
    """`notebooks` still hold their hidden tests. A refusal changes nothing."""
    assignment, session = book.update_or_create_assignment(lesson), book.db
    known = {notebook.name: notebook for notebook in assignment.notebooks}
    try:
        for name in known.keys() - notebooks.keys():
            _match_cells(session, known[name], [])
            for row in (*known[name].submissions, known[name]):
                session.delete(row)
        for name, content in notebooks.items():
            notebook = known.get(name) or api.Notebook(
                id=api.new_uuid(), name=name, assignment_id=assignment.id
            )
            notebook.kernelspec = json.dumps(content.metadata.get("kernelspec", {}))
            session.add(notebook)
            _match_cells(session, notebook, content.cells)
        session.commit()
    finally:
        session.rollback()


def _match_cells(session: Any, notebook: api.Notebook, cells: Iterable[NotebookNode]) -> None:
    wanted = {
        (kind, cell.metadata.nbgrader.grade_id): columns
        for cell in cells
        for kind, columns in _rows_for(cell).items()
    }
    present = {
        (kind, row.name): row
        for kind in PER_STUDENT
        for row in session.query(kind).filter_by(notebook_id=notebook.id)
    }
    for key, row in present.items():
        if key not in wanted:
            _remove(session, notebook, row)
    for (kind, name), columns in wanted.items():
        if row := present.get((kind, name)):
            for column, value in columns.items():
                setattr(row, column, value)
        else:
            row = kind(id=api.new_uuid(), name=name, notebook_id=notebook.id, **columns)
            session.add(row)
            session.add_all(
                table(cell_id=row.id, notebook_id=submitted.id)
                for table in PER_STUDENT[kind]
                for submitted in notebook.submissions
            )


def _rows_for(cell: NotebookNode) -> dict[Any, dict[str, Any]]:
    label = cell.metadata.get("nbgrader", {})
    points = {"max_score": float(label.get("points", 0)), "cell_type": cell.cell_type}
    rows: dict[Any, dict[str, Any]] = {}
    if utils.is_grade(cell):
        rows[api.GradeCell] = points
    if utils.is_solution(cell):
        rows[api.SolutionCell] = {}
    if utils.is_task(cell):
        rows[api.TaskCell] = points
    if rows or utils.is_locked(cell):
        rows[api.SourceCell] = {
            "cell_type": cell.cell_type,
            "locked": utils.is_locked(cell),
            "source": cell.source,
            "checksum": label.get("checksum"),
        }
    return rows


def _remove(session: Any, notebook: api.Notebook, cell: Any) -> None:
    for table in PER_STUDENT[type(cell)]:
        for row in session.query(table).filter_by(cell_id=cell.id).all():
            if any(getattr(row, column, None) not in (None, "") for column in MARKERS_COLUMNS):
                raise CourseError(
                    f"in {notebook.name}.ipynb, the cell {cell.name!r} is gone from the source, "
                    "but it has marks or comments. Put it back (with 0 points, if it shouldn't "
                    "count)."
                )
            session.delete(row)
    session.delete(cell)

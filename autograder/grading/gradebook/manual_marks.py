"""Record markers' scores and comments, as Formgrader does but many at a time."""

from collections.abc import Iterable
from dataclasses import astuple
from functools import cache

from sqlalchemy import Table, select

from autograder.class_folder import ClassFolder
from autograder.errors import CourseError
from autograder.grading.gradebook.connect import open_gradebook
from autograder.grading.gradebook.questions import read_rubrics
from autograder.grading.gradebook.rubric_marks import Rubric
from autograder.grading.gradebook.tables import COMMENTS, GRADES, NOTEBOOKS, RUBRICS, SUBMISSIONS
from autograder.grading.model import ManualMark


def record_marks(folder: ClassFolder, marks: Iterable[ManualMark]) -> None:
    """All are saved or none. Each must be for a cell of a current `Record`."""
    with open_gradebook(folder) as book:

        @cache
        def rubrics(lesson: str) -> dict[tuple[str, str], Rubric]:
            try:
                return read_rubrics(folder, lesson)
            except CourseError:  # a damaged source file is no reason to stop a marker
                return {}

        @cache
        def row_ids(table: Table, lesson: str, name: str) -> dict[tuple[str, str], str]:
            notebook = book.find_notebook(name, lesson)
            cells = notebook.grade_cells + notebook.solution_cells + notebook.task_cells
            names = {cell.id: cell.name for cell in cells}
            rows = book.db.execute(
                select(SUBMISSIONS.c.student_id, table.c.cell_id, table.c.id)
                .select_from(table.join(NOTEBOOKS).join(SUBMISSIONS))
                .where(table.c.cell_id.in_(names))
            )
            return {(student, names[cell]): row for student, cell, row in rows}

        comments, scores, points = [], [], {}
        for mark in marks:
            key = mark.student, mark.cell
            if mark.comment is not None:
                row = row_ids(COMMENTS, mark.lesson, mark.notebook)[key]
                comments.append({"row": row, "manual_comment": mark.comment or None})
            if mark.score is not None:
                row = row_ids(GRADES, mark.lesson, mark.notebook)[key]
                scores.append({"row": row, "manual_score": mark.score, "needs_manual_grade": False})
                # A typed score is kept with its rubric too, so that an edit to that holds it.
                rubric = rubrics(mark.lesson).get((mark.notebook, mark.cell), ())
                unticked = [(point.title, point.text, point.points, None) for point in rubric]
                seen = [astuple(point) for point in mark.rubric] or unticked
                points[row] = {"grade_id": row, "manual_score": mark.score, "points": seen}
        book.update_rows(COMMENTS, comments)
        book.update_rows(GRADES, scores)
        book.delete_rows(RUBRICS, [{"grade_id": row} for row in points])
        book.put_rows(RUBRICS, [row for row in points.values() if row["points"]])
        book.db.commit()

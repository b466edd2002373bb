"""Record markers' scores and comments, as Formgrader does but many at a time."""

from collections.abc import Iterable
from dataclasses import astuple
from functools import cache

from sqlalchemy import Table, select, update

from autograder.class_folder import ClassFolder
from autograder.errors import CourseError
from autograder.grading.gradebook.connect import ClassBook, open_gradebook
from autograder.grading.gradebook.questions import read_rubrics
from autograder.grading.gradebook.releases import Release
from autograder.grading.gradebook.rubric_marks import Rubric, with_markers_score
from autograder.grading.gradebook.tables import (
    COMMENTS,
    GRADES,
    NOTEBOOKS,
    OUTCOMES,
    RUBRICS,
    SUBMISSIONS,
)
from autograder.grading.model import ManualMark, Mark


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


def save_rubric_scores(book: ClassBook, release: Release) -> None:
    """For nbgrader's own export, write down the scores that follow from an edited rubric."""
    execute = book.db.execute
    for (name, cell), rubric in (release.rubrics or {}).items():
        notebook = book.find_notebook(name, release.lesson)
        ids = [c.id for c in notebook.grade_cells + notebook.task_cells if c.name == cell]
        rows = execute(
            select(GRADES, RUBRICS.c.points, OUTCOMES.c.marked, OUTCOMES.c.versions)
            .join(RUBRICS, RUBRICS.c.grade_id == GRADES.c.id)
            .outerjoin(OUTCOMES, OUTCOMES.c.notebook_id == GRADES.c.notebook_id)
            .where(GRADES.c.cell_id.in_(ids), RUBRICS.c.manual_score == GRADES.c.manual_score)
        )
        for row in rows.all():
            mark = with_markers_score(Mark(cell, cell, 0.0), row, row, rubric)
            is_saved = mark.manual_score == row.manual_score and not row.needs_manual_grade
            if is_saved or mark.outdated:
                continue
            # By the old score too, in case a marker has just saved another.
            score, old = {"manual_score": mark.manual_score}, row.manual_score
            this = update(GRADES).filter_by(id=row.id, manual_score=old)
            if execute(this.values(**score, needs_manual_grade=False)).rowcount:
                execute(update(RUBRICS).filter_by(grade_id=row.id).values(score))
    book.db.commit()

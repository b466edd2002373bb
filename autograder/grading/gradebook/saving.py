"""Write outcomes into nbgrader's tables. Manual scores and comments are never touched."""

from collections import defaultdict
from dataclasses import replace
from itertools import product
from typing import Any

from nbgrader import api
from sqlalchemy import Table, insert, select

from autograder.grading.gradebook.connect import ClassBook
from autograder.grading.gradebook.marked_work import EARLIER_WORK, MarkedWork, marked_work
from autograder.grading.gradebook.records import LessonGrades
from autograder.grading.gradebook.tables import (
    COMMENTS,
    GRADES,
    NOTEBOOKS,
    OUTCOMES,
    RUBRICS,
    STUDENTS,
    SUBMISSIONS,
)
from autograder.grading.gradebook.versions import GRADER_FAILED
from autograder.grading.model import Hold, Outcome, Record, Versions
from autograder.grading.receipts import copy_receipts

Graded = tuple[Outcome, Versions]


def save_outcomes(book: ClassBook, graded: list[Graded]) -> None:
    """One transaction, so that an interruption leaves each grade wholly old or wholly new."""
    by_notebook = defaultdict(list)
    for outcome, versions in graded:
        versions = replace(versions, grader=GRADER_FAILED) if outcome.try_again else versions
        submission = outcome.submission
        by_notebook[submission.notebook, submission.lesson].append((outcome, versions))
    try:
        for (name, lesson), batch in by_notebook.items():
            _save(book, book.find_notebook(name, lesson), batch)
        book.db.commit()
    finally:
        book.db.rollback()


def adopt_grades(book: ClassBook, grades: LessonGrades) -> None:
    """Tie the scores that stock nbgrader gave to this release, so that an edit makes them stale."""
    blank = {"status": "graded", "notes": [], "details": {}, "marked": {}, "full_penalty": 0.0}
    rows = [
        {"notebook_id": row.id, **blank}
        | {"answers": {mark.cell: ["", mark.max_score] for mark in row.marks}}
        | {"versions": vars(Versions(tests=grades.release.tests.get(name, "")))}
        for notebooks in grades.stored.values()
        for name, row in notebooks.items()
        if row.versions is None
    ]
    book.put_rows(OUTCOMES, rows)
    book.db.commit()


def save_lateness(book: ClassBook, grades: LessonGrades, records: list[Record]) -> None:
    """Write times and penalties for nbgrader's own export, and so that a change can be noticed."""
    folder, times, penalties, full_penalties = book.folder, [], [], []
    for record in records:
        student, lesson = record.student.id, record.lesson
        for name, row in grades.stored.get(student, {}).items():
            if row.timestamp != record.timestamp and Hold.NEW_WORK not in record.other_holds:
                times.append({"row": row.submission_id, "timestamp": record.timestamp})
                if not record.is_deleted:  # Formgrader tells new work by comparing these
                    graded = folder.autograded(student, lesson).parent
                    copy_receipts(folder.submitted / student / lesson, graded)
            if row.late_penalty != (penalty := grades.penalty(student, record.marks, name) or 0.0):
                penalties.append({"row": row.id, "late_submission_penalty": penalty or None})
            if row.full_penalty != (penalty := grades.full_penalty(student, row)):
                full_penalties.append({"row": row.id, "full_penalty": penalty})
    book.update_rows(SUBMISSIONS, times)
    book.update_rows(NOTEBOOKS, penalties)
    book.update_rows(OUTCOMES, full_penalties)
    book.db.commit()


def save_rubric_scores(book: ClassBook, grades: LessonGrades) -> None:
    """For nbgrader's own export, write down the scores that follow from an edited rubric."""
    rows = (row for own in grades.stored.values() for row in own.values())
    for mark, grade in (pair for row in rows for pair in zip(row.marks, row.grades, strict=True)):
        if not (grade and grade.points and grades.release.is_current) or mark.outdated:
            continue
        if mark.manual_score != grade.manual_score or grade.needs_manual_grade:
            score = {"manual_score": mark.manual_score}
            # By the old score too, in case a marker has just saved another.
            this = GRADES.update().filter_by(id=grade.id, manual_score=grade.manual_score)
            if book.db.execute(this.values(**score, needs_manual_grade=False)).rowcount:
                book.db.execute(RUBRICS.update().filter_by(grade_id=grade.id).values(score))
    book.db.commit()


def _save(book: ClassBook, notebook: api.Notebook, batch: list[Graded]) -> None:
    cells = {cell.id: cell for cell in notebook.grade_cells + notebook.task_cells}
    answers = [cell.id for cell in notebook.solution_cells + notebook.task_cells]
    students = [outcome.submission.student.id for outcome, _ in batch]
    _rows(book, STUDENTS, id=students)
    submissions = _rows(
        book, SUBMISSIONS, assignment_id=[notebook.assignment_id], student_id=students
    )
    submission_ids = [row.id for row in submissions.values()]
    submitted = _rows(book, NOTEBOOKS, notebook_id=[notebook.id], assignment_id=submission_ids)
    ids = [row.id for row in submitted.values()]
    grades = _rows(book, GRADES, cell_id=list(cells), notebook_id=ids)
    _rows(book, COMMENTS, cell_id=answers, notebook_id=ids)
    these = OUTCOMES.c.notebook_id.in_(ids)
    earlier = {row.notebook_id: row for row in book.db.execute(select(OUTCOMES).where(these))}

    times, scores, outcomes = [], [], []
    for outcome, versions in batch:
        submission = submissions[notebook.assignment_id, outcome.submission.student.id]
        this, time = submitted[notebook.id, submission.id].id, outcome.submission.timestamp
        old = earlier.get(this)
        # Of work that nbgrader graded by itself, only the time is known.
        by_time = versions.work if submission.timestamp == time else EARLIER_WORK
        old_work = (old and old.versions["work"]) or by_time
        auto_scores, marked = {mark.cell: mark.auto_score for mark in outcome.marks}, {}
        now = {c.name: (outcome.answers.get(c.name, ""), c.max_score) for c in cells.values()}
        for cell in cells.values():
            name = cell.name
            grade, score = grades[cell.id, this], auto_scores.get(name)
            waiting = score is None
            if grade.manual_score is not None:
                seen = (old and old.answers.get(name)) or ("", cell.max_score)
                recent = MarkedWork(grade.manual_score, old_work, *seen)
                given_for = (old and marked_work(old, name, grade)) or recent
                marked[name] = given_for.compared_with(versions.work, *now[name])
                waiting = marked[name].outdated
            scores.append({"row": grade.id, "auto_score": score, "needs_manual_grade": waiting})
        times.append({"row": submission.id, "timestamp": time})
        outcomes.append(
            {"notebook_id": this, "answers": now, "marked": marked} | _columns(outcome, versions)
        )
    book.update_rows(SUBMISSIONS, times)
    book.update_rows(GRADES, scores)
    book.put_rows(OUTCOMES, outcomes)


def _columns(outcome: Outcome, versions: Versions) -> dict[str, Any]:
    return {
        "status": outcome.status,
        "notes": [(note.text, note.kind, note.for_student) for note in outcome.notes],
        "versions": vars(versions),
        "details": {m.cell: [m.exercise, m.mistake, m.label, m.message] for m in outcome.marks},
    }


def _rows(book: ClassBook, table: Table, **wanted: list[str]) -> dict[tuple[str, ...], Any]:
    """A row for each combination of these columns' values. Those that are missing are made."""
    query = select(table).where(*(table.c[name].in_(values) for name, values in wanted.items()))
    rows = {tuple(getattr(row, name) for name in wanted): row for row in book.db.execute(query)}
    if missing := [key for key in product(*wanted.values()) if key not in rows]:
        book.db.execute(insert(table), [dict(zip(wanted, key, strict=True)) for key in missing])
        return _rows(book, table, **wanted)
    return rows

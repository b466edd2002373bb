"""Write outcomes into nbgrader's tables. Manual scores and comments are never touched."""

from collections import defaultdict
from dataclasses import asdict, astuple, replace
from typing import Any

from nbgrader import api
from sqlalchemy import Table, delete, insert, select

from autograder.class_folder import ClassFolder
from autograder.grading.gradebook.marked_work import EARLIER_WORK, MarkedWork, marked_work
from autograder.grading.gradebook.records import LessonGrades
from autograder.grading.gradebook.students import enrol
from autograder.grading.gradebook.tables import (
    COMMENTS,
    GRADES,
    NOTEBOOKS,
    OUTCOMES,
    SUBMISSIONS,
    update_rows,
)
from autograder.grading.gradebook.versions import GRADER_FAILED
from autograder.grading.model import Hold, Outcome, Record, Versions
from autograder.grading.receipts import copy_receipts

Graded = tuple[Outcome, Versions]


def save_outcomes(gradebook: api.Gradebook, graded: list[Graded]) -> None:
    """One transaction, so that an interruption leaves each grade wholly old or wholly new."""
    by_notebook = defaultdict(list)
    for outcome, versions in graded:
        versions = replace(versions, grader=GRADER_FAILED) if outcome.try_again else versions
        submission = outcome.submission
        by_notebook[submission.notebook, submission.lesson].append((outcome, versions))
    try:
        enrol(gradebook, {outcome.submission.student.id for outcome, _ in graded})
        for (name, lesson), batch in by_notebook.items():
            _save(gradebook, gradebook.find_notebook(name, lesson), batch)
        gradebook.db.commit()
    finally:
        gradebook.db.rollback()


def adopt_grades(gradebook: api.Gradebook, grades: LessonGrades) -> None:
    """Tie the scores that stock nbgrader gave to this release, so that an edit makes them stale."""
    blank = {"status": "graded", "notes": [], "details": {}, "marked": {}, "full_penalty": 0.0}
    rows = [
        {"notebook_id": row.id, **blank}
        | {"answers": {mark.cell: ["", mark.max_score] for mark in row.marks}}
        | {"versions": asdict(Versions(tests=grades.release.tests.get(name, "")))}
        for notebooks in grades.stored.values()
        for name, row in notebooks.items()
        if row.versions is None
    ]
    if rows:
        gradebook.db.execute(insert(OUTCOMES), rows)
    gradebook.db.commit()


def save_lateness(
    folder: ClassFolder, gradebook: api.Gradebook, grades: LessonGrades, records: list[Record]
) -> None:
    """For nbgrader's own export, and to notice a change. Records work theirs out afresh."""
    rows: list[dict[str, Any]] = []
    for record in (record for record in records if Hold.NEW_WORK not in record.other_holds):
        student, lesson = record.student.id, record.lesson
        stored = next(iter(grades.stored[student].values()))
        if stored.timestamp != record.timestamp:
            rows.append({"row": stored.submission_id, "timestamp": record.timestamp})
            if not record.is_deleted:  # Formgrader tells new work by comparing these
                graded = folder.autograded(student, lesson).parent
                copy_receipts(folder.submitted / student / lesson, graded)
    update_rows(gradebook, SUBMISSIONS, rows)
    rows = [
        {"row": row.id, "late_submission_penalty": penalty or None}
        for record in records
        for name, penalty in grades.late_penalties(record).items()
        if (row := grades.stored[record.student.id][name]).late_penalty != (penalty or 0.0)
    ]
    update_rows(gradebook, NOTEBOOKS, rows)
    rows = [
        {"row": row.id, "full_penalty": penalty}
        for record in records
        for name, penalty in grades.full_penalties(record.student.id).items()
        if (row := grades.stored[record.student.id][name]).full_penalty != penalty
    ]
    update_rows(gradebook, OUTCOMES, rows)
    gradebook.db.commit()


def _save(gradebook: api.Gradebook, notebook: api.Notebook, batch: list[Graded]) -> None:
    cells = {cell.id: cell for cell in notebook.grade_cells + notebook.task_cells}
    answers = [cell.id for cell in notebook.solution_cells + notebook.task_cells]
    students = [outcome.submission.student.id for outcome, _ in batch]
    submissions = _rows(
        gradebook, SUBMISSIONS, assignment_id=[notebook.assignment_id], student_id=students
    )
    submission_ids = [row.id for row in submissions.values()]
    submitted = _rows(gradebook, NOTEBOOKS, notebook_id=[notebook.id], assignment_id=submission_ids)
    ids = [row.id for row in submitted.values()]
    grades = _rows(gradebook, GRADES, cell_id=list(cells), notebook_id=ids)
    _rows(gradebook, COMMENTS, cell_id=answers, notebook_id=ids)
    these = OUTCOMES.c.notebook_id.in_(ids)
    earlier = {row.notebook_id: row for row in gradebook.db.execute(select(OUTCOMES).where(these))}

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
    update_rows(gradebook, SUBMISSIONS, times)
    update_rows(gradebook, GRADES, scores)
    gradebook.db.execute(delete(OUTCOMES).where(these))
    gradebook.db.execute(insert(OUTCOMES), outcomes)


def _columns(outcome: Outcome, versions: Versions) -> dict[str, Any]:
    return {
        "status": outcome.status,
        "notes": [astuple(note) for note in outcome.notes],
        "versions": asdict(versions),
        "details": {m.cell: [m.exercise, m.mistake, m.label, m.message] for m in outcome.marks},
    }


def _rows(
    gradebook: api.Gradebook, table: Table, **wanted: list[str]
) -> dict[tuple[str, str], Any]:
    """A row for each pair of values of two columns. Those that are missing are made."""
    (one, firsts), (other, seconds) = wanted.items()
    query = select(table).where(table.c[one].in_(firsts), table.c[other].in_(seconds))

    def present() -> dict[tuple[str, str], Any]:
        return {(getattr(r, one), getattr(r, other)): r for r in gradebook.db.execute(query)}

    rows = present()
    missing = [{one: a, other: b} for a in firsts for b in seconds if (a, b) not in rows]
    if not missing:
        return rows
    gradebook.db.execute(insert(table), missing)
    return present()

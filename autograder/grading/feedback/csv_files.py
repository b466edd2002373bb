"""grades.csv and scores.csv."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from datetime import timedelta

from autograder.grading.feedback.exercises import by_exercise, points
from autograder.grading.model import Record

Row = tuple[str | float | None, ...]

GRADES = (
    "student,lesson,auto_score,auto_max,total,status,note,"
    "name,max_score,unmarked,late,late_penalty,submitted_utc,final,held_because,extension_days"
)
SCORES = "student,lesson,exercise,score,max_score,mistake,notebook"
# A spreadsheet set to another separator also starts a cell after a semicolon, tab or line break.
_FORMULA_START = re.compile(r"""(?:^|(?<=[;\t\r\n]))(?=[\s"]*[-=+@－＝＋＠])""")


def grades_csv(records: Iterable[Record]) -> str:
    return _csv(GRADES, map(_grade_row, records))


def scores_csv(records: Iterable[Record]) -> str:
    return _csv(SCORES, (row for record in records for row in _score_rows(record)))


def _grade_row(record: Record) -> Row:
    return (
        record.student.id,
        record.lesson,
        record.auto_score,
        record.auto_max,
        record.total,
        record.status,
        record.note,
        record.student.name,
        record.max_score,
        "yes" if record.unmarked else "",
        "yes" if record.late else "",
        record.late_penalty or None,
        f"{record.timestamp:%Y-%m-%d %H:%M:%S}" if record.timestamp else "",
        "yes" if record.final else "no",
        record.held_because,
        record.extension / timedelta(days=1) or None,
    )


def _score_rows(record: Record) -> Iterator[Row]:
    graded = record.status != "not_graded"
    whose = record.student.id, record.lesson
    for exercise in by_exercise(record.marks):
        score = exercise.score if graded else None
        told = [*(mark for mark in exercise.marks if mark.held_for), *exercise.faults]
        mistake = next((mark.mistake for mark in told if graded and mark.mistake), "")
        yield *whose, exercise.name, score, exercise.max_score, mistake, exercise.notebook


def _csv(header: str, rows: Iterable[Row]) -> str:
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(header.split(","))
    writer.writerows(map(_cell, row) for row in rows)
    return text.getvalue()


def _cell(value: str | float | None) -> str:
    if isinstance(value, str):
        return _FORMULA_START.sub("'", value.replace("\0", ""))
    return points(value)

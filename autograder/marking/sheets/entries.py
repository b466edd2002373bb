"""Read the scores and the comment that a marker typed into a row."""

import re
from dataclasses import replace

from autograder.grading.feedback.exercises import points
from autograder.grading.gradebook.questions import Question
from autograder.grading.gradebook.rubric_marks import Rubric, carried_over, scored, total_of
from autograder.marking.sheets.columns import (
    COMMENT,
    ScoreColumn,
    as_in_heading,
    point_headed,
    score_columns,
)
from autograder.marking.sheets.reading import SheetRow

_NUMBER = re.compile(r"[-+]?(?:\d+[.,]?\d*|[.,]\d+)(?:[eE][-+]?\d+)?")
_FAILED_FORMULA = re.compile(r"#[A-Z/0]+[?!]|#N/A|Err:\d+")
_SHARES = {"true": 1, "yes": 1, "✓": 1, "✔": 1, "false": 0, "no": 0}  # of a column's points
_PUT_BACK = "Put the heading back or, if the rubric or the points have changed, make a new sheet."


class Refused(Exception):
    """A row can't be recorded. The text says why, and what to do."""


def holds_numbers(row: SheetRow) -> bool:
    return any(_NUMBER.fullmatch(cell.strip()) for cell in row.cells)


def score_in(row: SheetRow, question: Question) -> tuple[float | None, Rubric]:
    """The score, or None if it was left empty, and the points that it is made of."""
    if not question.rubric:
        (column,) = score_columns(question)
        typed = _cell(row, column.heading)
        return (_score(typed, column) if typed else None), ()
    shown = [(point_headed(heading), cell) for heading, cell in row.by_heading()]
    columns = [(*found, cell) for found, cell in shown if found]
    if columns and not any(cell for *_, cell in columns):
        return None, ()
    ticked = tuple(replace(point, earned=_score(cell, column)) for column, point, cell in columns)
    earned = carried_over(ticked, tuple(map(as_in_heading, question.rubric)))
    if None in earned:
        point = question.rubric[earned.index(None)]
        raise Refused(f"no column says what {point.title or point.text!r} earns. {_PUT_BACK}")
    ticked = scored(question.rubric, earned)
    return total_of(ticked), ticked


def comment_in(row: SheetRow) -> str:
    comment = _cell(row, COMMENT).replace("\r\n", "\n")
    if _FAILED_FORMULA.fullmatch(comment):
        raise Refused(f"the spreadsheet took the comment for a formula ({comment}). Type it again.")
    return comment


def _cell(row: SheetRow, heading: str) -> str:
    if (cell := row.under(heading)) is None:
        raise Refused(f"there is no column headed {heading!r}. {_PUT_BACK}")
    return cell


def _score(typed: str, column: ScoreColumn) -> float:
    if not typed:
        raise Refused(f"{column.name!r} is empty. Type 0 if it wasn't earned.")
    if typed.casefold() in _SHARES:
        return _SHARES[typed.casefold()] * column.most
    if _NUMBER.fullmatch(typed) and 0 <= (score := float(typed.replace(",", "."))) <= column.most:
        return abs(score)  # not -0.0
    raise Refused(
        f"{column.name!r} is {typed[:30]!r}, but must be a number from 0 to {points(column.most)}."
    )

"""Work out which final grades go into a roster, and list everyone who gets none."""

from collections import defaultdict
from dataclasses import dataclass, field

from autograder.errors import CourseError
from autograder.export.columns import Column
from autograder.export.decimals import decimal_mark, is_number, read_number, write_number
from autograder.export.pairing import DELETED, pair
from autograder.export.results import Result
from autograder.export.roster import Pairing, Roster
from autograder.export.sheet import Row

GROUPS_GRADE = "No file of their own. If their group is in the upload, Canvas gives them its grade"


@dataclass
class Filling:
    """One lesson's grades, ready for their column."""

    lesson: str
    column: Column
    maximum: float
    pairing: Pairing
    grades: dict[Row, float] = field(default_factory=dict)
    left_out: int = 0  # students with work but no grade, and submissions that fit no student
    # Students, under what the instructor should know of them.
    lists: defaultdict[str, list[str]] = field(default_factory=lambda: defaultdict(list))


def plan(roster: Roster, results: list[Result], column: Column, out_of: float | None) -> Filling:
    """The results are of one lesson. The roster doesn't change yet."""
    lesson, pairing = results[0].record.lesson, pair(roster, results)
    if not pairing.results:
        reasons = "".join(f" {why}." for why in dict.fromkeys(pairing.unpaired.values()))
        raise CourseError(f"Nobody graded can be matched to a row.{reasons}")
    mark = decimal_mark([column.maximum]) or roster.decimal_mark
    points = max(result.record.max_score for result in results)
    filling = Filling(lesson, column, _maximum(column, mark, out_of, points), pairing)
    lists = filling.lists
    for unpaired, reason in pairing.unpaired.items():
        lists[f"Left out. {reason}"].append(unpaired.student)
    cells = {row: "" if column.index is None else row[column.index] for row in roster.students}
    old = {row: roster.grade_in(cell) for row, cell in cells.items()}
    left = {row: _reason_to_leave(roster, pairing, row, old[row]) for row in old}
    grades = {
        row: (record.total or 0.0) / record.max_score * filling.maximum
        for row in old
        if not left[row] and (record := pairing.results[row].record)
    }
    spread = roster.spread(pairing, old, grades)
    for row, why in (left | spread.withheld).items():
        who = roster.label(row)
        if row in spread.reached:
            lists[GROUPS_GRADE].append(who)
            continue
        if why:
            lists[f"Left alone: {why}"].append(f"{who}: still {old[row]}" if old[row] else who)
            continue
        grade = grades[row]
        if round(grade, 2) > filling.maximum and not roster.takes_extra_credit:
            lists["Lowered to the maximum, as the LMS would skip it"].append(f"{who}: {grade:.2f}")
            grade = filling.maximum
        new = write_number(grade, roster.upload_decimal_mark)
        if old[row] and read_number(old[row], mark or ".") != read_number(new):
            if old[row] == cells[row]:  # and not a cell that asks for a new grade
                _check_may_replace(column, lesson)
            lists["Grade replaced"].append(f"{who}: {old[row]} is now {new}")
        caution = roster.caution(row, old[row], read_number(new) or 0.0)
        for warning in filter(None, (pairing.warnings.get(row), caution)):
            lists[warning].append(who)
        filling.grades[row] = grade
    deleted = {result for result, reason in pairing.unpaired.items() if reason == DELETED}
    unplaced = set(results) - set(pairing.results.values()) - deleted - pairing.successors.keys()
    filling.left_out = len(unplaced) + len(pairing.results) - len(filling.grades)
    return filling


def filled(roster: Roster, fillings: list[Filling]) -> dict[str, bytes]:
    """The files to upload: the main one under "", and any further one under its lesson.

    A file can't skip a cell, and an old cell would undo a newer grade. So only students with a
    grade in every lesson share the main file.
    """
    mark, columns = roster.upload_decimal_mark, {}
    for filling in fillings:
        index = filling.column.index
        if index is None:
            index = roster.add_column(filling.column, write_number(filling.maximum, mark))
        for row, grade in filling.grades.items():
            row[index] = write_number(grade, mark)
        columns[filling.lesson] = index
    shared = {row for row in roster.students if all(row in f.grades for f in fillings)}
    parts = {"": (shared, list(columns.values()))}
    parts |= {f.lesson: (f.grades.keys() - shared, [columns[f.lesson]]) for f in fillings}
    files = {
        name: roster.upload([row for row in roster.students if row in rows], own)
        for name, (rows, own) in parts.items()
        if rows
    }
    return files if "" in files else {"": files.pop(next(iter(files)))} | files


def _reason_to_leave(roster: Roster, pairing: Pairing, row: Row, old: str) -> str:
    if not (result := pairing.results.get(row)):
        return pairing.doubts.get(row, "no submission found")
    if old and not is_number(old):
        return "excused, or not a number"
    if holds := [hold for hold in result.record.holds if hold not in roster.settled_holds]:
        return holds[0]
    if not result.record.max_score:
        return "the lesson has no points"
    if result.needs_time_if_late and result in pairing.replace_late_work:
        return f"it replaces late work, so give {result.student} a time with `course times`"
    return roster.reason_to_leave(row, result)


def _maximum(column: Column, mark: str | None, out_of: float | None, points: float) -> float:
    stated = read_number(column.maximum, mark)
    if stated and out_of and stated != out_of:
        raise CourseError(f"{column.heading!r} is out of {stated:g}, not {out_of:g}.")
    maximum = stated or out_of or (points if column.index is None else 0)
    if maximum <= 0:
        raise CourseError(
            f"The maximum of {column.heading!r} is {column.maximum or 'missing'}, "
            "which isn't a clear number of points. Give it with --out-of."
        )
    return maximum


def _check_may_replace(column: Column, lesson: str) -> None:
    if not column.is_certain:
        raise CourseError(
            f"{column.heading!r} may be the column of {lesson}, but it holds other grades. "
            "Name it with --column to replace them, or name a new column."
        )

"""Write one lesson's final grades into the roster, and list everyone who got none."""

from collections import defaultdict
from dataclasses import dataclass

from autograder.errors import CourseError
from autograder.export.columns import Column, choose_column
from autograder.export.decimals import decimal_mark, is_number, read_number, write_number
from autograder.export.pairing import pair
from autograder.export.roster import Roster
from autograder.export.sheet import Row
from autograder.grading.model import Record

BLANK = ("", "-")


@dataclass(frozen=True)
class Filled:
    column: Column
    maximum: float
    count: int
    lists: dict[str, list[str]]  # students, under what the instructor should know of them


def fill(
    roster: Roster, records: list[Record], named: str | None = None, out_of: float | None = None
) -> Filled:
    """Change the roster in memory. The records are of one lesson."""
    lesson = records[0].lesson
    column = choose_column(roster, lesson, named)
    pairs = pair(roster, records)
    if not pairs:
        raise CourseError(
            f"Nobody graded in {lesson} is in the roster. Is it another course's or assignment's?"
        )
    cells = (cell for row in roster.rows for cell in row.cells)
    seen_mark = decimal_mark([column.maximum]) or decimal_mark(cells)
    mark = seen_mark or ("," if roster.header.separator == ";" else ".")
    maximum = _maximum(column, seen_mark, out_of, max(record.max_score for record in records))
    index = roster.add_column(column.heading) if column.index is None else column.index
    if column.index is None and roster.points_possible:
        roster.points_possible[index] = write_number(maximum, mark)

    lists, count = defaultdict(list), 0
    matched = {record.student for record in pairs.values()}
    for record in records:
        if record.student not in matched:
            lists["Handed in, but not found in the roster"].append(record.student.id)
    locked = roster.column("Grade can be changed")
    for row in roster.students:
        who, old = f"{roster.name(row)} ({row[roster.id_column]})", row[index]
        if reason := _reason_to_leave(row, old, locked, pairs.get(row)):
            lists[reason].append(who + (f": still {old}" if old not in BLANK else ""))
            continue
        new = write_number((pairs[row].total or 0.0) / pairs[row].max_score * maximum, mark)
        count += 1
        if read_number(old, mark) == read_number(new, mark):
            continue
        if old not in BLANK:
            _check_may_replace(column, lesson)
            lists["Grade replaced"].append(f"{who}: {old} is now {new}")
        row[index] = new
    return Filled(column, maximum, count, dict(lists))


def _reason_to_leave(row: Row, old: str, locked: int | None, record: Record | None) -> str:
    if old not in BLANK and not is_number(old):
        return "Left alone: excused, or not a number"
    if record is None:
        return "Left alone: no submission found"
    if record.total is None or not record.max_score:
        return "Left alone: not graded"
    if record.unmarked:
        return "Left alone: a written answer isn't marked yet"
    if locked is not None and row[locked].lower() == "no":
        return "Left alone: locked in Moodle"
    return ""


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

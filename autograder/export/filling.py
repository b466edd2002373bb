"""Work out which final grades go into a roster, and list everyone who gets none."""

from collections import defaultdict
from dataclasses import dataclass, field

from autograder.errors import CourseError
from autograder.grading.model import Hold, Record
from autograder.grading.standing.standings import Standings
from autograder.lms.columns import Column
from autograder.lms.csv_rows import Row
from autograder.lms.decimal_marks import decimal_mark, is_number, read_number, write_number
from autograder.lms.roster import LessonRows, Roster

GROUPS_GRADE = "No file of their own. If their group is in the upload, Canvas gives them its grade"


@dataclass
class Filling:
    """One lesson's grades, ready for their column."""

    lesson: str
    column: Column
    maximum: float
    grades: dict[Row, float] = field(default_factory=dict)
    left_out: int = 0  # students with work but no grade, and submissions that fit no student
    # Students, under what the instructor should know of them.
    lists: defaultdict[str, list[str]] = field(default_factory=lambda: defaultdict(list))


def plan(
    roster: Roster,
    records: list[Record],
    standings: Standings,
    column: Column,
    out_of: float | None,
) -> Filling:
    """`records` are one lesson's. The roster doesn't change yet."""
    lesson, mark = records[0].lesson, decimal_mark([column.maximum]) or roster.decimal_mark
    points = max(record.max_score for record in records)
    filling = Filling(lesson, column, _maximum(column, mark, out_of, points))
    rows, lists = _by_key(roster), filling.lists
    work = _work_by_row(roster, rows, records, standings, filling)
    cells = {row: "" if column.index is None else row[column.index] for row in roster.students}
    old = {row: roster.grade_in(cell) for row, cell in cells.items()}
    left = {row: _reason_to_leave(roster, row, work.get(row), old[row]) for row in old}
    grades = {
        row: (record.total or 0.0) / record.max_score * filling.maximum
        for row, record in work.items()
        if not left[row]
    }
    senders = {
        row: own.placement
        for own in map(standings.of, records)
        if own.origin.lms == roster.lms and own.origin.name and not own.origin.stray
        for row in rows[own.placement.key]
    }
    groups = {row.key: row.group for row in standings.rosters.rows(roster.lms, lesson)}
    spread = roster.spread(LessonRows(old, grades, set(work), senders, groups))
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
        for warning in filter(None, (spread.warnings.get(row), caution)):
            lists[warning].append(who)
        if notes := [note.text for note in work[row].notes if note.kind == "attention"]:
            lists["Filled in, but worth a look"].append(f"{who}: {new}; {'; '.join(notes)}")
        filling.grades[row] = grade
    filling.left_out += len(work) - len(filling.grades)
    return filling


def _by_key(roster: Roster) -> defaultdict[str, list[Row]]:
    rows = defaultdict(list)
    for row in roster.students:
        rows[roster.key(row)].append(row)
    return rows


def _work_by_row(
    roster: Roster,
    rows: defaultdict[str, list[Row]],
    records: list[Record],
    standings: Standings,
    filling: Filling,
) -> dict[Row, Record]:
    """Work that has no row is listed in the filling."""
    work: dict[Row, Record] = {}
    for record in records:
        own = [row for key in standings.roster_keys(record, roster.lms) for row in rows[key]]
        work |= dict.fromkeys(own, record)
        if own and record.counts:
            continue
        why = roster.why_missing(standings.of(record).origin.lms_id)
        if not record.counts or Hold.STUDENT_UNCLEAR in record.holds:
            why = record.held_because
        filling.lists[f"Left out. {why[0].upper()}{why[1:]}"].append(record.student.id)
        filling.left_out += record.counts
    if not work:
        reasons = "".join(f"{title.removeprefix('Left out.')}." for title in filling.lists)
        raise CourseError(f"Nobody graded can be matched to a row.{reasons}")
    return work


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


def _reason_to_leave(roster: Roster, row: Row, record: Record | None, old: str) -> str:
    if not record:
        return "no submission found"
    if old and not is_number(old):
        return "excused, or not a number"
    if not record.final:
        return record.held_because
    if not record.max_score:
        return "the lesson has no points"
    return f"locked in {roster.lms.title()}" if roster.is_locked(row) else ""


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

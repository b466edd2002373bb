"""An instructor's table of students and the times at which they handed in."""

import re
from datetime import datetime, timedelta
from pathlib import Path

from autograder.errors import CourseError
from autograder.lms.csv_rows import Row, find_table
from autograder.lms.spelling import printable
from autograder.lms.times import DATE_IN_FIGURES, TIME_OF_DAY, Time, read_time

STUDENT_HEADINGS = "ID", "Student ID", "Username", "Email", "Student", "Student Name", "Name"
TIME_HEADINGS = (
    *("Time", "Timestamp", "Submitted", "Submitted at", "Submitted Date", "Submission Time"),
    *("Date and Time", "Last modified (submission)"),
)
# A cell that has lost its format shows the days since the end of 1899.
SERIAL_DATE, SERIAL_START = re.compile(r"[4-7]\d{4}[.,]\d+"), datetime(1899, 12, 30)


def read_times(
    path: Path, day_first: bool | None = None
) -> list[tuple[tuple[str, ...], Time]] | None:
    """Each row's names for its student, and its time. None if the file isn't such a table."""
    if not (rows := find_table(path, _is_header)):
        return None
    header = rows.pop(0)
    (clock, *_), names = header.find(*TIME_HEADINGS), header.find(*STUDENT_HEADINGS)
    texts = {
        row: " ".join(_spelt_out(row[column]) for column in (*header.find("Date"), clock))
        for row in rows
        if row[clock] not in ("", "-", header[clock])
    }
    day_first = _shown_order(list(texts.values())) if day_first is None else day_first
    times, problems = [], []
    for row, text in texts.items():
        who = tuple(printable(row[column]) for column in names if row[column])
        if who and TIME_OF_DAY.search(text) and (time := read_time(text, day_first)):
            times.append((who, time))
        else:
            why = why_unclear(text) if who else "It names no student."
            problems.append(printable(f"  Line {row.line}: {why}"))
    if problems:
        more = [f"  and {len(problems) - 10} more"] if problems[10:] else []
        raise CourseError("\n".join([f"{path} wasn't used.", *problems[:10], *more]))
    return times


def _is_header(row: Row) -> bool:
    has_headings = row.find(*TIME_HEADINGS) and row.find(*STUDENT_HEADINGS)
    return bool(has_headings) and not row.find("Identifier")  # which marks Moodle's worksheet


def _spelt_out(cell: str) -> str:
    if not SERIAL_DATE.fullmatch(cell):
        return cell
    seconds = round(float(cell.replace(",", ".")) * 86400)
    return str(SERIAL_START + timedelta(seconds=seconds))


def _shown_order(texts: list[str]) -> bool | None:
    """Whether the day comes first, if the table shows it by a 13th or by dots, as in 6.2.2027."""
    dates = [found for text in texts if (found := DATE_IN_FIGURES.search(text))]
    day_first = any(int(date[1]) > 12 or date[2] == "." for date in dates)
    month_first = any(int(date[3]) > 12 for date in dates)
    return day_first if day_first != month_first else None


def why_unclear(text: str) -> str:
    if TIME_OF_DAY.search(text) and read_time(text, day_first=True):
        return (
            f"Does {text!r} have the day or the month first? "
            "Add --dates day-first or --dates month-first."
        )
    return f"{text!r} isn't a date with a time of day. Write it as 2027-02-06 09:30."

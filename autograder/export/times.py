"""Take in when work was handed in, which Canvas's and Moodle's downloads don't say."""

from collections import defaultdict
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from pathlib import Path

from autograder.class_folder import ClassFolder
from autograder.errors import CourseError
from autograder.export.moodle import OLDER_THAN_THE_WORK, TIME_HEADING, TIME_OF_DAY, Moodle
from autograder.export.pairing import pair
from autograder.export.results import Result
from autograder.export.roster import Pairing
from autograder.export.sheet import Row, find_table
from autograder.export.stated_lateness import Deadlines, Disagreement
from autograder.files import write_whole
from autograder.grading.gradebook.connect import load_config, open_gradebook
from autograder.grading.gradebook.extensions import current_extensions
from autograder.grading.gradebook.lateness import LatePolicy
from autograder.grading.gradebook.students import StudentFinder
from autograder.grading.intake.times import TIMESTAMP, computer_zone, read_time
from autograder.grading.intake.worksheets import WorksheetFacts, add_facts, read_facts
from autograder.grading.model import Hold

STUDENT_HEADINGS = "ID", "Student ID", "Student", "Student Name", "Name", "Email"
TIME_HEADINGS = TIME_HEADING, "Time", "Submitted", "Submitted at", "Submitted Date"
DISAGREES = (
    "No time: Moodle's lateness would cost other points than the due date here. If they have more "
    "time in Moodle, run `course extend`. If the worksheet is in another time zone, set TZ. Then "
    "run this again. To overrule Moodle, give their time in a table"
)
KEPT = "Keeps the time that you gave. To use Moodle's, delete their timestamp.txt in submitted/"


@dataclass
class Times:
    """What a file says, and what became of it."""

    written: defaultdict[str, set[str]] = field(default_factory=lambda: defaultdict(set))  # by id
    stated: dict[str, timedelta] = field(default_factory=dict)  # how late Moodle says each was
    stored: int = 0
    refused: defaultdict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    remarks: defaultdict[str, list[str]] = field(default_factory=lambda: defaultdict(list))


def take_times(folder: ClassFolder, path: Path, results: list[Result]) -> Times:
    """Put each time beside the student's work. The results are of one lesson."""
    lesson, times = results[0].record.lesson, Times()
    if not (rows := find_table(path, _is_header)):
        raise CourseError(
            f"{path} has no times. Give Moodle's grading worksheet, downloaded in English, "
            "or a table with the headings Student and Time."
        )
    time_column = rows[0].find(*TIME_HEADINGS)[0]
    config = load_config(folder)
    with open_gradebook(config) as gradebook:
        due, finder = gradebook.find_assignment(lesson).duedate, StudentFinder(gradebook)
    if due is None:
        raise CourseError(
            f"{lesson} has no due date, so no time would make work late. In the class folder, run: "
            f'nbgrader db assignment add {lesson} --duedate "2027-02-05 17:00:00 UTC"'
        )
    if rows[0].find(TIME_HEADING) and (worksheet := Moodle.recognise(rows)):
        pairing = pair(worksheet, results)
        _read_worksheet(worksheet, time_column, pairing, times)
        _revise_earlier_times(folder, lesson, worksheet, pairing, times)
        add_facts(folder, lesson, worksheet.facts(pairing))  # they say whose extension is whose
        with open_gradebook(config) as gradebook:
            extensions = current_extensions(folder, gradebook, lesson)
        deadlines = Deadlines(due, extensions, LatePolicy(config))
        facts = WorksheetFacts(times=_store(folder, results, times, deadlines))
    else:
        superseded = {r.student for r in results if Hold.SUPERSEDED in r.record.holds}
        _read_list(rows, time_column, finder, superseded, times)
        facts = WorksheetFacts(times=dict.fromkeys(_store(folder, results, times), ("", "")))
    add_facts(folder, lesson, facts)
    return times


def _revise_earlier_times(
    folder: ClassFolder, lesson: str, worksheet: Moodle, pairing: Pairing, times: Times
) -> None:
    """A worksheet may take back a time that a worksheet gave, but leaves the instructor's own."""
    facts = read_facts(folder, lesson)
    for row, result in pairing.results.items():
        stamp = folder.submitted / result.student / lesson / TIMESTAMP
        text = stamp.read_text("utf-8-sig", "replace").strip() if stamp.is_file() else ""
        if (time := read_time(text, UTC)) is None:
            continue
        written = facts.written_time(result.student, time)
        if worksheet.excuses(row, written):
            stamp.unlink()
            times.remarks["No longer late in Moodle"].append(result.student)
        elif not written and result.student in times.written:
            del times.written[result.student]
            times.remarks[KEPT].append(f"{result.student}: {time} UTC")


def _store(
    folder: ClassFolder, results: list[Result], times: Times, deadlines: Deadlines | None = None
) -> dict[str, tuple[str, str]]:
    """Return each time that was stored, as it was written and in UTC."""
    lesson, stored = results[0].record.lesson, {}
    records = {result.student: result.record for result in results}
    for student, texts in times.written.items():
        place, time = folder.submitted / student / lesson, _time(min(texts))
        if student not in records or not place.is_dir():
            times.remarks[f"Has no work in submitted/ for {lesson}"].append(student)
        elif len(texts) > 1:
            times.refused["Has several times"].append(f"{student}: {'; '.join(sorted(texts))}")
        elif time is None:
            times.refused["The time isn't clear. Write it as 2027-02-06 09:30"].append(
                f"{student}: {min(texts)}"
            )
        else:
            try:
                if deadlines and student in times.stated:
                    time = deadlines.agreed_time(records[student], time, times.stated[student])
            except Disagreement as sides:
                times.refused[DISAGREES].append(str(sides))
                (place / TIMESTAMP).unlink(missing_ok=True)  # it is an earlier worksheet's
                continue
            if (old := records[student].timestamp) not in (None, time):
                times.remarks["Time replaced"].append(f"{student}: {old} is now {time} UTC")
            write_whole(place / TIMESTAMP, f"{time} UTC")
            stored[student] = min(texts), str(time)
    times.stored = len(stored)
    return stored


def _is_header(row: Row) -> bool:
    return bool(row.find(*TIME_HEADINGS) and row.find("Identifier", *STUDENT_HEADINGS))


def _read_worksheet(worksheet: Moodle, column: int, pairing: Pairing, times: Times) -> None:
    """Moodle knows of extensions and overrides, so work that it calls on time gets no time."""
    if not pairing.results:
        raise CourseError("Nobody in this worksheet has work here. Is it another assignment's?")
    for result, reason in pairing.unpaired.items():
        times.remarks[reason].append(result.student)
    for row, result in pairing.results.items():
        if worksheet.is_outdated(row, result):
            if result.record.timestamp is None:
                times.refused[f"No time: {OLDER_THAN_THE_WORK}"].append(worksheet.label(row))
        elif worksheet.says_late(row):
            times.written[result.student].add(row[column])
            if stated := worksheet.lateness(row):
                times.stated[result.student] = min(stated, times.stated.get(result.student, stated))


def _read_list(
    rows: list[Row], column: int, finder: StudentFinder, superseded: set[str], times: Times
) -> None:
    columns = rows[0].find(*STUDENT_HEADINGS)
    for row in (row for row in rows[1:] if row[column] not in ("", "-")):
        names = [row[place] for place in columns]
        fits = min(filter(None, map(finder.called, names)), key=len, default=[])
        fits = [student for student in fits if student.id not in superseded] or fits
        where = f"line {row.line}: {', '.join(names)}"
        if len(fits) == 1:
            times.written[fits[0].id].add(row[column])
        elif fits:
            ids = " or ".join(student.id for student in fits)
            times.refused["Fits several students. Write the id"].append(f"{where}: {ids}")
        else:
            times.refused["Fits no student"].append(where)


def _time(text: str) -> datetime | None:
    return read_time(text, computer_zone()) if TIME_OF_DAY.search(text) else None

"""Gather a class's facts, and show what follows from them where nbgrader looks for it.

nbgrader's extensions, its students' names and each timestamp.txt are outputs. What was last
written to each is remembered, so that anything else found there is a fact that a person gave.
"""

from dataclasses import replace
from datetime import timedelta
from functools import partial
from typing import Any

from nbgrader.api import Assignment
from sqlalchemy import select

from autograder.grading.gradebook.connect import ClassBook
from autograder.grading.gradebook.late_policy import class_zone
from autograder.grading.gradebook.students import as_listed, enrolled, name_columns
from autograder.grading.gradebook.tables import SHOWN, STUDENTS, SUBMISSIONS
from autograder.grading.gradebook.versions import ClassWork
from autograder.grading.intake.intake_records import class_records
from autograder.grading.intake.shown_times import edited_time, show_time
from autograder.grading.standing.facts import (
    ClassFacts,
    Extension,
    Fact,
    GivenTime,
    HandIn,
    WorkKey,
    now,
    with_facts,
)
from autograder.grading.standing.log import add_to_log, read_log
from autograder.grading.standing.standings import Standings
from autograder.lms.model import Origin
from autograder.lms.times import exact_time

DAY = timedelta(days=1)
NAME = ""  # in place of a lesson, for the row of SHOWN that holds a student's name


def read_standings(book: ClassBook, work: ClassWork) -> Standings:
    """`work` is the part of submitted/ that is of interest. Nothing is written."""
    return _standings(book, *gather_facts(book, work))


def take_facts(book: ClassBook, work: ClassWork, new: list[Fact]) -> Standings:
    """Keep any edits, and then the new facts. The caller must hold the class's lock."""
    facts, edits = gather_facts(book, work)
    standings = _standings(book, facts, [*edits, *new])
    add_to_log(book.folder, [*edits, *new])
    for lesson, student in work:
        standing = standings[lesson, student]
        show_time(book.folder, student, lesson, standing.lateness.time, standing.origin)
    _show_in_gradebook(book, standings)
    return standings


def gather_facts(book: ClassBook, work: ClassWork) -> tuple[ClassFacts, list[Fact]]:
    """The facts that are on record, and the edits by hand that aren't in the log yet."""
    folder, graded, shown, edits = book.folder, submission_rows(book), _shown(book), list[Fact]()
    records, told, hand_ins = class_records(folder), read_log(folder), {}
    for key in sorted(work.keys() | graded.keys() | records.keys()):
        (lesson, student), record = key, records.get(key)
        is_there = key in work or folder.submitted.joinpath(student, lesson).is_dir()
        if record:
            origin = record.origin
            if key in work and (edit := edited_time(folder, student, lesson, record)):
                given = partial(GivenTime, lesson, (student,), given=now(), is_edit=True)
                if edit.unclear:
                    told.append(given(None, is_unclear=True))
                else:
                    edits += map(given, edit.readings)
        elif key in work:  # the exchange or a person put it there, so it has only its timestamp
            own = next(iter(work[key].values()))
            origin = Origin(time=exact_time(own.timestamp), has_unclear_time=own.has_unclear_time)
        else:
            origin = Origin(time=exact_time(graded[key].timestamp))
        if is_there or key in graded:
            hand_ins[key] = HandIn(origin, is_deleted=not is_there)
    for key, row in graded.items():
        if _days(row.extension) != shown.get(key, 0.0):
            edits.append(Extension(*key, _days(row.extension)))
    students = {
        id: replace(student, name="") if student.name == shown.get((NAME, id)) else student
        for id, student in enrolled(book).items()
    }
    return ClassFacts(hand_ins, told, students), edits


def _show_in_gradebook(book: ClassBook, standings: Standings) -> None:
    shown, extensions, names, written = _shown(book), [], [], dict[WorkKey, Any]()
    for key, row in submission_rows(book).items():
        extension = standings[key].lateness.extension
        if not _days(row.extension) == _days(extension) == shown.get(key, 0.0):
            extensions.append({"row": row.id, "extension": extension or None})
            written[key] = _days(extension)
    for id, listed in enrolled(book).items():
        if listed.name != (name := as_listed(standings.name_of(id))):
            names.append({"row": id} | name_columns(name))
            written[NAME, id] = name
    book.update_rows(SUBMISSIONS, extensions)
    book.update_rows(STUDENTS, names)
    remember_shown(book, written)
    book.db.commit()


def remember_shown(book: ClassBook, values: dict[WorkKey, Any]) -> None:
    rows = [{"lesson": a, "student": b, "value": value} for (a, b), value in values.items()]
    book.put_rows(SHOWN, rows)


def submission_rows(book: ClassBook) -> dict[WorkKey, Any]:
    query = select(SUBMISSIONS, Assignment.name.label("lesson")).join(Assignment)
    return {(row.lesson, row.student_id): row for row in book.db.execute(query)}


def _standings(book: ClassBook, facts: ClassFacts, new: list[Fact]) -> Standings:
    facts = replace(facts, told=with_facts(facts.told, new))
    due = {assignment.name: assignment.duedate for assignment in book.assignments}
    return Standings(facts, due, class_zone(book.config))


def _shown(book: ClassBook) -> dict[WorkKey, Any]:
    return {(row.lesson, row.student): row.value for row in book.rows(SHOWN)}


def _days(extension: timedelta | None) -> float:
    return extension / DAY if extension else 0.0

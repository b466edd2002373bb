"""Gather a class's facts, and show what follows from them where nbgrader looks for it.

nbgrader's extensions, its students' names and each timestamp.txt are outputs. What was last
written to each is remembered, so that anything else found there is a fact that a person gave.
"""

from dataclasses import replace
from datetime import datetime, timedelta
from typing import Any

from nbgrader.api import Assignment, Gradebook
from sqlalchemy import bindparam, delete, insert, select
from traitlets.config import Config

from autograder.class_folder import ClassFolder
from autograder.grading.gradebook.late_policy import class_zone
from autograder.grading.gradebook.students import as_listed, enrolled, name_columns
from autograder.grading.gradebook.tables import SHOWN, STUDENTS, SUBMISSIONS, update_rows
from autograder.grading.gradebook.versions import ClassWork
from autograder.grading.intake.intake_records import class_records
from autograder.grading.intake.shown_times import edited_time, show_time
from autograder.grading.model import Submission
from autograder.grading.standing.facts import (
    ClassFacts,
    Extension,
    Fact,
    GivenTime,
    HandIn,
    WorkKey,
    with_facts,
)
from autograder.grading.standing.log import add_to_log, read_log
from autograder.grading.standing.standings import Standings
from autograder.lms.model import Origin
from autograder.lms.times import Time

DAY = timedelta(days=1)
NAME = ""  # in place of a lesson, for the row of SHOWN that holds a student's name


def read_standings(
    folder: ClassFolder, gradebook: Gradebook, config: Config, work: ClassWork
) -> Standings:
    """`work` is the part of submitted/ that is of interest. Nothing is written."""
    return _standings(gradebook, config, *gather_facts(folder, gradebook, work))


def take_facts(
    folder: ClassFolder, gradebook: Gradebook, config: Config, work: ClassWork, new: list[Fact]
) -> Standings:
    """Keep any edits, and then the new facts. Hold the class's lock."""
    facts, edits = gather_facts(folder, gradebook, work)
    standings = _standings(gradebook, config, facts, [*edits, *new])
    add_to_log(folder, [*edits, *new])
    for lesson, student in work:
        standing = standings[lesson, student]
        show_time(folder, student, lesson, standing.lateness.time, standing.origin)
    show_standings(gradebook, standings)
    return standings


def gather_facts(
    folder: ClassFolder, gradebook: Gradebook, work: ClassWork
) -> tuple[ClassFacts, list[Fact]]:
    """What has been kept, and the edits that haven't been yet."""
    graded, shown, edits = submission_rows(gradebook), _shown(gradebook), list[Fact]()
    records = {
        (lesson, student): record
        for student, own in class_records(folder).items()
        for lesson, record in own.items()
    }
    hand_ins = {}
    for key in sorted(work.keys() | graded.keys() | records.keys()):
        (lesson, student), record = key, records.get(key)
        is_there = key in work or folder.submitted.joinpath(student, lesson).is_dir()
        if record:
            origin = record.origin
            if key in work and (edit := edited_time(folder, student, lesson, record)):
                if edit.is_clear:
                    edits.append(GivenTime(lesson, (student,), _exactly(edit.time), is_edit=True))
                else:
                    origin = replace(origin, time=None, has_unclear_time=True)
        elif key in work:
            origin = _own_origin(next(iter(work[key].values())).submission)
        else:
            origin = Origin(time=_exactly(graded[key].timestamp))
        if is_there or key in graded:
            hand_ins[key] = HandIn(origin, is_deleted=not is_there)
    for key, row in graded.items():
        if _days(row.extension) != shown.get(key, 0.0):
            edits.append(Extension(*key, _days(row.extension)))
    students = {
        id: replace(student, name="") if student.name == shown.get((NAME, id)) else student
        for id, student in enrolled(gradebook).items()
    }
    return ClassFacts(hand_ins, read_log(folder), students), edits


def show_standings(gradebook: Gradebook, standings: Standings, student: str | None = None) -> None:
    shown, extensions, names, now = _shown(gradebook, student), [], [], dict[WorkKey, Any]()
    for key, row in submission_rows(gradebook, student).items():
        extension = standings[key].lateness.extension
        if not _days(row.extension) == _days(extension) == shown.get(key, 0.0):
            extensions.append({"row": row.id, "extension": extension or None})
            now[key] = _days(extension)
    for id, listed in enrolled(gradebook, student).items():
        if listed.name != (name := as_listed(standings.name_of(id))):
            names.append({"row": id} | name_columns(name))
            now[NAME, id] = name
    update_rows(gradebook, SUBMISSIONS, extensions)
    update_rows(gradebook, STUDENTS, names)
    remember_shown(gradebook, now)
    gradebook.db.commit()


def remember_shown(gradebook: Gradebook, values: dict[WorkKey, Any]) -> None:
    if rows := [{"lesson": a, "student": b, "value": value} for (a, b), value in values.items()]:
        same = delete(SHOWN).filter_by(lesson=bindparam("lesson"), student=bindparam("student"))
        gradebook.db.connection().execute(same, rows)
        gradebook.db.connection().execute(insert(SHOWN), rows)


def submission_rows(gradebook: Gradebook, student: str | None = None) -> dict[WorkKey, Any]:
    query = select(SUBMISSIONS, Assignment.name.label("lesson")).join(Assignment)
    query = query.where(SUBMISSIONS.c.student_id == student) if student else query
    return {(row.lesson, row.student_id): row for row in gradebook.db.execute(query)}


def due_dates(gradebook: Gradebook) -> dict[str, datetime | None]:
    return dict(gradebook.db.execute(select(Assignment.name, Assignment.duedate)).all())


def _standings(
    gradebook: Gradebook, config: Config, facts: ClassFacts, new: list[Fact]
) -> Standings:
    facts = replace(facts, told=with_facts(facts.told, new))
    return Standings(facts, due_dates(gradebook), class_zone(config))


def _shown(gradebook: Gradebook, student: str | None = None) -> dict[WorkKey, Any]:
    query = select(SHOWN).filter_by(**{"student": student} if student else {})
    return {(row.lesson, row.student): row.value for row in gradebook.db.execute(query)}


def _own_origin(submission: Submission) -> Origin:
    """Work that the exchange or a person put in submitted/ has only its timestamp."""
    return Origin(time=_exactly(submission.timestamp), has_unclear_time=submission.has_unclear_time)


def _exactly(time: datetime | None) -> Time | None:
    return Time.exactly(time) if time else None


def _days(extension: timedelta | None) -> float:
    return extension / DAY if extension else 0.0

"""Turn the conclusions that release 0.2.0 stored into the facts that lead to them."""

import json
from collections import defaultdict
from dataclasses import replace
from typing import Any

from autograder.class_folder import ClassFolder
from autograder.grading.gradebook.class_facts import (
    DAY,
    NAME,
    gather_facts,
    remember_shown,
    submission_rows,
)
from autograder.grading.gradebook.connect import ClassBook
from autograder.grading.gradebook.students import enrolled
from autograder.grading.intake.intake_records import IntakeRecord, class_records, write_record
from autograder.grading.intake.timestamps import iso
from autograder.grading.standing.facts import Extension, Fact, GivenTime, RosterRows, now
from autograder.grading.standing.log import add_to_log
from autograder.grading.standing.standings import Standings
from autograder.lms.canvas import first_name_first
from autograder.lms.model import RosterEntry
from autograder.lms.spelling import printable
from autograder.lms.times import exact_time, read_utc

LONG_AGO = "1970-01-01T00:00:00+00:00"


def keep_facts_of_format_2(book: ClassBook, extensions: list[Any], lms_names: set[str]) -> None:
    """A time in timestamp.txt that no worksheet gave needs nothing: it is read as an edit."""
    folder = book.folder
    records, graded, facts = class_records(folder), submission_rows(book), list[Fact]()
    for path in sorted(folder.root.glob("intake/.rosters/*.json")):
        lesson, old = path.stem, defaultdict(dict, _stored(path.read_bytes()))
        own = {student: record for (name, student), record in records.items() if name == lesson}
        if any(record.origin.lms == "canvas" for record in own.values()):
            table = RosterRows("canvas", _canvas_groups(old, own), lesson, is_groups=True)
        else:
            rows = _worksheet(folder, lesson, old, own)
            table = RosterRows("moodle", rows, lesson, given=LONG_AGO)
        facts += [table] if table.rows else []
    for (lesson, student), row in graded.items():
        if row.timestamp and not (folder.submitted / student / lesson).exists():
            facts.append(GivenTime(lesson, (student,), exact_time(row.timestamp), is_edit=True))
    # A group's own extension came before any of its members' that are still there.
    for row in sorted(extensions, key=lambda row: row.student != row.owner):
        facts.append(Extension(row.lesson, row.student, row.extension / DAY))
    add_to_log(folder, facts)

    names = {(NAME, id): s.name for id, s in enrolled(book).items() if s.name in lms_names}
    remember_shown(book, names)
    # Wherever the facts don't lead to nbgrader's extension, that is then read as an edit.
    standings = Standings(gather_facts(book, {})[0], {}, None)
    applied = {(row.lesson, row.owner) for row in extensions}
    applied = {key for key, row in graded.items() if row.extension or key in applied}
    remember_shown(book, {key: standings[key].lateness.extension / DAY for key in applied})


def _stored(content: bytes) -> dict[str, Any]:
    try:
        return dict(json.loads(content))
    except (ValueError, TypeError):  # that release passed over a damaged file too
        return {}


def _members(old: dict[str, Any], student: str) -> list[tuple[str, str, str]]:
    """The number, name and address of each person whom this work counted for."""
    numbers = [number for number, owner in old["participants"].items() if owner == student]
    people = old["people"].get(student, [])
    people = people if len(people) == len(numbers) else [["", ""]] * len(numbers)
    return [
        (n, printable(name), address) for n, (name, address) in zip(numbers, people, strict=True)
    ]


def _canvas_groups(
    old: dict[str, Any], records: dict[str, IntakeRecord]
) -> tuple[RosterEntry, ...]:
    rows = {}
    for student, record in records.items():
        if later := old["superseded"].get(student):
            for origin in (records[id].origin for id in (student, later[1]) if id in records):
                rows[origin.key] = RosterEntry(origin.key, group=record.origin.name)
    for student, record in records.items():
        members = _members(old, student)
        for number, name, _ in members:
            group = record.origin.name if members[1:] else rows.get(number, RosterEntry("")).group
            rows[number] = RosterEntry(number, first_name_first(name), group=group)
    return tuple(rows.values())


def _worksheet(
    folder: ClassFolder, lesson: str, old: dict[str, Any], records: dict[str, IntakeRecord]
) -> tuple[RosterEntry, ...]:
    rows = [RosterEntry(number) for number, owner in old["participants"].items() if not owner]
    for student, record in records.items():
        origin, people = record.origin, old["people"].get(student)
        if origin.lms != "moodle" or origin.stray or not people:
            continue
        upload, shown = record.seen.get("moodle"), old["attempts"].get(student, {})
        text = shown.get(upload) or "".join(list(shown.values())[:1])
        row = RosterEntry("", status="unclear", modified=iso(read_utc(text)) or text)
        stamp = folder.submitted / student / lesson / "timestamp.txt"
        time = read_utc(stamp.read_text("utf-8-sig", "replace")) if stamp.is_file() else None
        if time and time == read_utc(old["times"].get(student, ("", ""))[1]):
            row = replace(row, status="late", time=exact_time(time))
            write_record(folder, student, lesson, replace(record, stamp=iso(time)))
        elif old["on_time"].get(student) in (record.stored, upload):
            row = replace(row, status="on time")
        elif shown and upload not in shown:  # the worksheet was of an earlier attempt
            later = replace(origin, number=2, arrived=now())
            write_record(folder, student, lesson, replace(record, origin=later))
        members = _members(old, student)
        group = origin.name if members else ""
        for number, name, address in members or [
            (origin.key, printable(people[0][0]), people[0][1])
        ]:
            logins = (printable(address.casefold()),) if address else ()
            rows.append(replace(row, key=number, name=name, logins=logins, group=group))
    return tuple(rows)

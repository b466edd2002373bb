"""Put a student's work into submitted/, keeping whatever it replaces."""

import os
import shutil
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import count
from pathlib import Path

from autograder.class_folder import ClassFolder
from autograder.files import move_folder
from autograder.grading.intake.entries import Entry, in_memory
from autograder.grading.intake.reading import Unreadable
from autograder.grading.intake.records import (
    Findings,
    IntakeRecord,
    Origin,
    checksum,
    files_in,
    identity,
    read_record,
    record_path,
    stamped_time,
    write_record,
)
from autograder.grading.intake.times import SECRET, TIMESTAMP
from autograder.grading.intake.uploads import ANONYMOUS, printable
from autograder.grading.intake.work import NOT_GRADED, Work


class NotStored(Exception):
    """What is in submitted/ stays. The text says why."""


class AlreadyThere(NotStored):
    """The same files are in submitted/, so nothing is lost."""


@dataclass(frozen=True)
class _Present:
    """What submitted/ holds of a student's lesson before anything is stored."""

    entries: list[Entry]
    record: IntakeRecord | None

    @cached_property
    def checksum(self) -> str:
        return checksum(self.entries)

    @cached_property
    def time(self) -> str:
        return stamped_time(self.entries)

    @property
    def origin(self) -> Origin:
        return self.record.origin if self.record else Origin()

    @property
    def is_corrected(self) -> bool:
        """Whether it was edited by hand, or replaced the LMS's files by another way."""
        record = self.record if self.entries else None
        return bool(record and (record.is_correction or record.checksum != self.checksum))

    def has_seen(self, upload: str) -> bool:
        return bool(self.entries and self.record and upload in self.record.seen.values())

    def is_exactly(self, upload: str) -> bool:
        record = self.record
        return bool(record and (record.stored, record.checksum) == (upload, self.checksum))

    def is_later_than(self, new: Origin) -> bool:
        last = self.origin
        if not self.entries or last.stray and not new.stray:
            return False
        return "" < new.time < max(self.time, last.time) or 0 < new.serial < last.serial


def store(
    folder: ClassFolder, student: str, work: Work, source: str, expected: tuple[str, ...]
) -> str:
    """Return what the instructor should know of the work that this replaces, if anything.

    `source` tells one folder of uploads from another. `expected` are the lessons that the download
    is of, its own being the last.
    """
    target = folder.submitted / student / work.lesson
    if target.parent.is_symlink():
        raise NotStored(f"submitted/{student} is a link, and links aren't followed")
    old = read_record(folder, student, work.lesson)
    present, origin = _Present(files_in(target), old), _origin(work, expected)
    stray = origin.stray
    files, new = _files_and_record(work, origin, origin.lms or source, present)
    is_seen = present.has_seen(new.stored)
    same_files = new.checksum == present.checksum and target.is_dir()
    is_there = same_files and (is_seen or present.time == origin.time)

    replaces_stray = present.origin.stray and not present.is_corrected if old else is_there
    if stray and present.entries and not replaces_stray:
        if is_seen or same_files:
            raise AlreadyThere("a copy of what was taken in before")
        raise NotStored("it came with another lesson's download, and submitted/ has one already")
    if not is_there and present.is_later_than(origin):
        raise NotStored("submitted/ has a later attempt")
    if old and is_seen and not same_files and not present.is_exactly(new.stored):
        # The LMS's names for the attempt are still worth having, for the feedback.
        write_record(folder, student, work.lesson, replace(old, origin=new.origin, seen=new.seen))
        raise NotStored(
            "it was taken in before, and submitted/ has been changed since. "
            "To go back to it, delete that lesson's folder there"
        )

    warning = "" if is_there or is_seen else _warning(student, work, origin, present)
    if not is_there:
        if is_seen and present.time:  # only the files beside it are new; a time set by hand stays
            files[TIMESTAMP] = (target / TIMESTAMP).read_bytes()
        _replace(target, files, record_path(folder, student, work.lesson).parent)
    if new != old:
        write_record(folder, student, work.lesson, new)
    return warning


def _files_and_record(
    work: Work, origin: Origin, route: str, present: _Present
) -> tuple[dict[str, bytes], IntakeRecord]:
    notebooks, old, last = work.notebooks(), present.record, present.origin
    files = _lasting_files(present.entries, work, is_patch=not origin.lms and not origin.time)
    files |= work.side_files() | notebooks | work.receipts()
    upload = identity(checksum(in_memory(notebooks)), origin.time)
    is_correction = bool(last.lms and not origin.lms)
    # An anonymous download says less of a file than one made after the names were revealed.
    says_less = origin.key.startswith(ANONYMOUS) and origin.serial == last.serial and last.name
    return files, IntakeRecord(
        last if is_correction or says_less else origin,
        checksum(in_memory(files)),
        _findings(work, files, old),
        upload,
        (old.seen if old else {}) | {route: upload},
        is_correction,
    )


def _warning(student: str, work: Work, new: Origin, present: _Present) -> str:
    """Of what is being replaced."""
    old = present.origin
    if present.is_corrected and new.lms:
        return "it is a new attempt, and replaces the file that you had corrected"
    if present.entries and new.lms and not old.lms:
        return "it replaces work that didn't come from the LMS"
    if present.entries and not new.lms and work.upload.sender.key != student:
        untimed = ", whose time it doesn't take" if present.time and not new.time else ""
        return f"going by its name, it replaces their earlier work{untimed}"
    if present.time and not new.time:
        return f"it has no time, and replaces work of {present.time} UTC"
    return ""


def _origin(work: Work, expected: tuple[str, ...]) -> Origin:
    upload = work.upload
    return Origin(
        upload.sender.name,
        upload.sender.lms_id,
        upload.late,
        upload.time.isoformat() if upload.time else "",
        upload.serial,
        work.lesson != expected[-1],
        work.lesson not in expected,
        printable("".join(upload.path[:1])),
        upload.attempt,
        upload.student_number,
    )


def _findings(work: Work, files: dict[str, bytes], old: IntakeRecord | None) -> dict[str, Findings]:
    findings = {choice.notebook: Findings.of(choice) for choice in work.choices}
    for name in (name for name in work.missing if f"{name}.ipynb" in files):
        repairs = old.findings[name].repairs if old and name in old.findings else []
        findings[name] = Findings("", repairs, [f"{name}.ipynb is from an earlier attempt"])
    return findings


def _lasting_files(present: list[Entry], work: Work, is_patch: bool) -> dict[str, bytes]:
    """The present files that outlast a replacement.

    The exchange's secret always does, since its feedback is addressed by it, and nbgrader reads the
    empty timestamp beside it as unknown. So do a lesson's notebooks that weren't handed in again.
    A file sent by e-mail is a patch, so the modules and data that it came without stay too.
    """
    files = {}
    for entry in present:
        name = entry.name
        if ".ipynb" in name:
            is_wanted = name.removesuffix(".ipynb") in work.missing
        else:
            is_wanted = is_patch and not (
                entry.is_clutter or name.startswith((NOT_GRADED, TIMESTAMP))
            )
        if name == SECRET or is_wanted:
            with suppress(Unreadable):
                files[name] = entry.read()
    return files | ({TIMESTAMP: b""} if SECRET in files else {})


def _replace(target: Path, files: dict[str, bytes], records: Path) -> None:
    """Whole folders are renamed, so an interruption never pairs a file with another's time."""
    incoming = records / ".incoming"
    shutil.rmtree(incoming, ignore_errors=True)
    incoming.mkdir(parents=True)
    for name, data in files.items():
        (incoming / name).parent.mkdir(parents=True, exist_ok=True)
        (incoming / name).write_bytes(data)
    target.parent.mkdir(parents=True, exist_ok=True)
    if os.path.lexists(target):
        places = (records / f"{target.name}.replaced-{number}" for number in count(1))
        move_folder(target, next(place for place in places if not os.path.lexists(place)))
    move_folder(incoming, target)

"""Put a student's work into submitted/, keeping whatever it replaces.

Of two attempts, their own dates decide, or else the later one given. Files that come with no date
and from no LMS are a correction: they replace the attempt's files, and keep all else about it.
"""

import os
import shutil
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import count
from pathlib import Path

from autograder.class_folder import ClassFolder
from autograder.files import move_folder
from autograder.grading.intake.entries import Entry, in_memory
from autograder.grading.intake.intake_records import (
    Findings,
    IntakeRecord,
    checksum,
    files_in,
    identity,
    read_record,
    record_path,
    write_record,
)
from autograder.grading.intake.reading import Unreadable
from autograder.grading.intake.timestamps import SECRET, TIMESTAMP, iso, read_stamp
from autograder.grading.intake.work import NOT_GRADED, ChosenFiles
from autograder.lms.canvas import ANONYMOUS
from autograder.lms.model import Origin
from autograder.lms.spelling import printable
from autograder.lms.times import exact_time


class NotStored(Exception):
    """What is in submitted/ stays. The text says why."""


class AlreadyThere(NotStored):
    """The same files are in submitted/, so nothing is lost."""


@dataclass(frozen=True)
class Delivery:
    """The download or folder that work came in."""

    route: str  # tells one folder of uploads from another
    lessons: tuple[str, ...]  # that it is of, its own being the last
    arrived: str


@dataclass(frozen=True)
class _Present:
    """What submitted/ holds of a student's lesson before anything is stored."""

    entries: list[Entry]
    record: IntakeRecord | None

    @cached_property
    def checksum(self) -> str:
        return checksum(self.entries)

    @cached_property
    def known(self) -> IntakeRecord:
        """Work that the exchange or a person put there has only its timestamp to describe it."""
        if self.record:
            return self.record
        time = read_stamp(self.entries).time
        return IntakeRecord(Origin(time=exact_time(time)), stamp=iso(time))

    @property
    def is_corrected(self) -> bool:
        """Whether it was edited by hand, or replaced the LMS's files by another way."""
        is_edited = self.known.checksum not in ("", self.checksum)
        return bool(self.entries) and (self.known.is_correction or is_edited)

    def is_later_than(self, new: Origin) -> bool:
        last = self.known.origin
        if not self.entries or last.stray and not new.stray:
            return False
        if new.time and last.time:
            return new.time.is_before(last.time)
        return 0 < new.serial < last.serial or "" < new.saved < last.saved


def store(folder: ClassFolder, student: str, work: ChosenFiles, delivery: Delivery) -> str:
    """Store the work, or raise NotStored. Return any warning about the work that it replaces."""
    target = folder.submitted / student / work.lesson
    if target.parent.is_symlink():
        raise NotStored(f"submitted/{student} is a link, and links aren't followed")
    present = _Present(files_in(target), read_record(folder, student, work.lesson))
    old, origin, notebooks = present.known, _origin(work, delivery), work.notebooks()
    is_patch = not (origin.lms or origin.time)
    files = _lasting_files(present.entries, work, is_patch)
    files |= work.side_files() | notebooks | work.receipts()
    # A time with no zone may have been read in another one before.
    content, times = checksum(in_memory(notebooks)), filter(None, origin.time or ())
    upload, *aliases = [identity(content, text) for text in times] or [content]
    was_seen = not {upload, *aliases}.isdisjoint(old.seen.values())
    is_seen, time = was_seen and bool(present.entries), origin.time.roughly if origin.time else None
    stored = content if files == notebooks else checksum(in_memory(files))
    same_files = stored == present.checksum and target.is_dir()
    is_there = same_files and (is_seen or time in (None, read_stamp(present.entries).time))
    is_new = not (was_seen or is_patch) or 0 < old.origin.serial < origin.serial

    def keep(record: IntakeRecord) -> None:
        if record != present.record:
            write_record(folder, student, work.lesson, record)

    replaces_stray = old.origin.stray and not present.is_corrected if present.record else is_there
    if origin.stray and present.entries and not replaces_stray:
        if is_seen or same_files:
            raise AlreadyThere("a copy of what was taken in before")
        raise NotStored("it came with another lesson's download, and submitted/ has one already")
    if present.is_later_than(origin) and not (is_there and is_seen and origin.time):
        if is_there:
            raise AlreadyThere("submitted/ has a later copy of it")
        earlier = () if is_seen else filter(None, [origin.saved])
        keep(replace(old, origin=_with_earlier(old.origin, *earlier)))
        raise NotStored("submitted/ has a later attempt")
    seen = old.seen | {origin.lms or delivery.route: upload}
    has_last = present.record or (present.entries and not is_there)
    attempt = _attempt(origin, old.origin, is_new) if has_last or old.stamp and is_patch else origin
    is_as_stored = old.stored in (upload, *aliases) and old.checksum == present.checksum
    if is_seen and not same_files and not is_as_stored:
        keep(replace(old, origin=attempt, seen=seen))  # the feedback needs the LMS's names for it
        raise NotStored(
            "it was taken in before, and submitted/ has been changed since. "
            "To go back to it, delete that lesson's folder there"
        )

    keeps_stamp = present.entries and (not is_new or is_there and not time)
    if keeps_stamp:  # which may have been edited by hand
        files.pop(TIMESTAMP, None)
        files |= _read(entry for entry in present.entries if entry.name == TIMESTAMP)
    if not is_there:
        _replace(target, files, record_path(folder, student, work.lesson).parent)
    stamp = old.stamp if keeps_stamp else iso(time)
    is_correction = bool(old.origin.lms and not origin.lms)
    findings = _findings(work, files, old)
    keep(IntakeRecord(attempt, stored, findings, upload, seen, is_correction, stamp))
    return "" if is_there or is_seen else _warning(student, work, origin, present)


def _origin(work: ChosenFiles, delivery: Delivery) -> Origin:
    upload, lessons = work.upload, delivery.lessons or (work.lesson,)
    return Origin(
        upload.sender.name,
        upload.sender.lms_id,
        upload.late,
        upload.time,
        bool(upload.unclear_time),
        upload.serial,
        stray=work.lesson != lessons[-1],
        misplaced=work.lesson not in lessons,
        file_name=printable("".join(upload.path[:1])),
        attempt=upload.attempt,
        student_number=upload.student_number,
        arrived=delivery.arrived,
        saved=iso(upload.saved),
        downloads=(upload.entry.downloaded,) if upload.saved and upload.entry.downloaded else (),
    )


def _attempt(new: Origin, last: Origin, is_new: bool) -> Origin:
    """What is known of the student's last attempt, once this upload has been added."""
    if is_new:
        # Dated files that replace the LMS's still go back under the LMS's names.
        named = replace(last, time=new.time) if last.lms and not new.lms else new
        counted = replace(named, number=last.number + 1, arrived=new.arrived)
        return _with_earlier(counted, *last.earlier_saved, *filter(None, [last.saved]))
    # An anonymous download says less of a file than one made after the names were revealed.
    if not new.lms or (new.key.startswith(ANONYMOUS) and last.name):
        return last
    has_lost_zone = new.time and last.time and not new.time.utc
    return replace(
        new,
        time=last.time if has_lost_zone else new.time,
        number=last.number,
        arrived=last.arrived,
        saved=max(new.saved, last.saved),
        earlier_saved=last.earlier_saved,
        downloads=tuple(sorted({*last.downloads, *new.downloads})),
    )


def _with_earlier(origin: Origin, *dates: str) -> Origin:
    return replace(origin, earlier_saved=tuple(sorted({*origin.earlier_saved, *dates})))


def _warning(student: str, work: ChosenFiles, new: Origin, present: _Present) -> str:
    if present.is_corrected and new.lms:
        return "it is a new attempt, and replaces the file that you had corrected"
    if present.entries and new.lms and not present.known.origin.lms:
        return "it replaces work that didn't come from the LMS"
    if present.entries and not new.lms and work.upload.sender.key != student:
        return "going by its name, it replaces their earlier work"
    if present.entries and present.known.stamp and not (new.lms or new.time):
        return "it has no time, so it keeps that of the work that it replaces"
    return ""


def _findings(work: ChosenFiles, files: dict[str, bytes], old: IntakeRecord) -> dict[str, Findings]:
    findings = {choice.notebook: Findings.of(choice) for choice in work.choices}
    for name in (name for name in work.missing if f"{name}.ipynb" in files):
        remarks = [f"{name}.ipynb is from an earlier attempt"]
        findings[name] = replace(old.findings.get(name, Findings()), problem="", remarks=remarks)
    return findings


def _lasting_files(present: list[Entry], work: ChosenFiles, is_patch: bool) -> dict[str, bytes]:
    """The present files that outlast a replacement.

    The exchange's secret always does, since its feedback is addressed by it, and nbgrader reads the
    empty timestamp beside it as unknown. So do a lesson's notebooks that weren't handed in again.
    A file sent by e-mail is a patch, so the modules and data that it came without stay too.
    """

    def lasts(entry: Entry) -> bool:
        if ".ipynb" in entry.name:
            return entry.name.removesuffix(".ipynb") in work.missing
        is_side_file = not (entry.is_clutter or entry.name.startswith((NOT_GRADED, TIMESTAMP)))
        return entry.name == SECRET or (is_patch and is_side_file)

    files = _read(filter(lasts, present))
    return files | ({TIMESTAMP: b""} if SECRET in files else {})


def _read(entries: Iterable[Entry]) -> dict[str, bytes]:
    files = {}
    for entry in entries:
        with suppress(Unreadable):
            files[entry.name] = entry.read()
    return files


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

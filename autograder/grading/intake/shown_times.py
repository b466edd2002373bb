"""Keep each timestamp.txt in submitted/ showing the time that counts, and notice an edit of one."""

from dataclasses import replace
from datetime import datetime
from pathlib import Path

from autograder.class_folder import ClassFolder
from autograder.files import delete_file, write_whole
from autograder.grading.intake.entries import disk_entries
from autograder.grading.intake.intake_records import (
    IntakeRecord,
    checksum,
    files_in,
    read_record,
    write_record,
)
from autograder.grading.intake.timestamps import (
    SECRET,
    TIMESTAMP,
    Stamp,
    iso,
    read_stamp,
    stamp_text,
)
from autograder.lms.model import Origin
from autograder.lms.times import exact_time


def edited_time(
    folder: ClassFolder, student: str, lesson: str, record: IntakeRecord
) -> Stamp | None:
    """What somebody has changed the timestamp.txt to, or None if it is as it was last written."""
    place = folder.submitted.joinpath(student, lesson)
    found = _stamp(place)
    if iso(found.time) == record.stamp and not _is_typed(found, record.origin):
        return None
    # Whoever replaces all the files with a correction doesn't mean to take the time away.
    is_gone = not (found.time or found.unclear)
    if is_gone and not (place.is_dir() and record.checksum in ("", checksum(files_in(place)))):
        return None
    return found


def show_time(
    folder: ClassFolder, student: str, lesson: str, time: datetime | None, origin: Origin
) -> None:
    place, record = folder.submitted.joinpath(student, lesson), read_record(folder, student, lesson)
    found = _stamp(place)
    if found.unclear and not time:  # it is for its author to mend
        return
    if record is None and time == (origin.time.roughly if origin.time else None):
        return
    if found.time != time or _is_typed(found, origin):
        if not place.is_dir() or place.is_symlink() or place.parent.is_symlink():
            return
        if time or (place / SECRET).exists():  # the exchange needs one, if only an empty one
            write_whole(place / TIMESTAMP, stamp_text(time) if time else b"")
        else:
            delete_file(place / TIMESTAMP)
    if record is None or record.stamp != iso(time):
        record = replace(record or IntakeRecord(origin), stamp=iso(time))
        write_record(folder, student, lesson, record)


def _is_typed(found: Stamp, origin: Origin) -> bool:
    """Whether the text neither came with the work nor was written here, whatever time it gives."""
    if not found.time:
        return bool(found.unclear)
    return exact_time(found.time) != origin.time and found.text.encode() != stamp_text(found.time)


def _stamp(place: Path) -> Stamp:
    return read_stamp(disk_entries(place / TIMESTAMP, (TIMESTAMP,)))

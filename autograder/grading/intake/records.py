"""What intake knows of a submission beyond its files.

It is kept in intake/<student>/<lesson>.json. Under submitted/, a student could supply it.
"""

import hashlib
import json
import re
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field, fields
from pathlib import Path
from typing import Any

from autograder.class_folder import ClassFolder
from autograder.errors import CourseError
from autograder.files import write_whole
from autograder.grading.intake.choosing import Choice
from autograder.grading.intake.entries import Entry, disk_entries
from autograder.grading.intake.reading import Unreadable
from autograder.grading.intake.times import TIMESTAMP, read_timestamp
from autograder.grading.receipts import RECEIPTS

FORMAT = 2


@dataclass(frozen=True)
class Origin:
    """What the LMS said of a student's last attempt. It outlasts a correction."""

    name: str = ""
    lms_id: str = ""
    late: bool = False
    time: str = ""
    serial: int = 0  # Canvas's number for the file
    stray: bool = False  # it came in the download of another lesson
    misplaced: bool = False  # and few others in that download sent this lesson too
    file_name: str = ""  # of the upload, under which Canvas shows its feedback
    attempt: str = ""  # Brightspace's name for the attempt
    student_number: str = ""

    @property
    def lms(self) -> str:
        return self.lms_id.partition(":")[0]

    @property
    def key(self) -> str:
        return self.lms_id.partition(":")[2]


Origins = dict[str, dict[str, Origin]]  # by student and lesson


@dataclass(frozen=True)
class Findings:
    """What was found when the file for one notebook was chosen."""

    problem: str = ""
    repairs: list[str] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)

    @classmethod
    def of(cls, choice: Choice) -> "Findings":
        return cls(choice.problem, list(choice.repairs), list(choice.remarks))


@dataclass(frozen=True)
class IntakeRecord:
    origin: Origin
    checksum: str  # of the stored files; the findings hold only until someone changes those
    findings: dict[str, Findings]  # by notebook
    stored: str  # the `identity` of the upload that was stored
    seen: dict[str, str]  # the identity of the last upload from each LMS or folder
    is_correction: bool = False  # it replaced the LMS's files, and came another way


def record_path(folder: ClassFolder, student: str, lesson: str) -> Path:
    return folder.root / "intake" / student / f"{lesson}.json"


def read_record(folder: ClassFolder, student: str, lesson: str) -> IntakeRecord | None:
    """None if there is none or it is damaged: the submission then speaks for itself."""
    path = record_path(folder, student, lesson)
    try:
        stored = dict(json.loads(path.read_bytes()))
        version = stored.pop("version", 1)
        if version > FORMAT:
            raise CourseError(f"{path} was written by a newer version of the course. Upgrade it.")
        stored = _from_format_1(stored, path) if version == 1 else stored
        stored["origin"] = Origin(**stored["origin"])
        stored["findings"] = {name: Findings(**own) for name, own in stored["findings"].items()}
        return IntakeRecord(**stored)
    except (FileNotFoundError, ValueError, TypeError, KeyError, AttributeError):
        return None


def student_records(folder: ClassFolder, student: str) -> dict[str, IntakeRecord]:
    """By lesson."""
    lessons = sorted(path.stem for path in (folder.root / "intake" / student).glob("*.json"))
    return {name: record for name in lessons if (record := read_record(folder, student, name))}


def class_origins(folder: ClassFolder) -> Origins:
    return {
        student: {name: record.origin for name, record in student_records(folder, student).items()}
        for student in sorted(path.name for path in folder.root.glob("intake/[!.]*"))
    }


def write_record(folder: ClassFolder, student: str, lesson: str, record: IntakeRecord) -> None:
    content = json.dumps({"version": FORMAT} | asdict(record), indent=1)
    write_whole(record_path(folder, student, lesson), content + "\n")


def checksum(entries: Iterable[Entry], depth: int = 0) -> str:
    """A digest of the names and contents of the files that are `depth` folders down."""
    digest = hashlib.sha256()
    for entry in sorted(entries, key=lambda entry: entry.parts):
        if not (entry.is_clutter or entry.is_folder or entry.parts[-1] in RECEIPTS):
            digest.update(ascii(entry.parts[depth:]).encode())
            try:
                digest.update(entry.read())
            except Unreadable as cause:
                digest.update(str(cause).encode())
    return digest.hexdigest()


def identity(notebooks_checksum: str, time: str) -> str:
    """The same for an upload each time that it is downloaded."""
    return f"{notebooks_checksum} {time}".strip()


def files_in(folder: Path) -> list[Entry]:
    return [entry for entry in disk_entries(folder, ()) if entry.parts]


def stamped_time(entries: list[Entry]) -> str:
    times = (read_timestamp(entry) for entry in entries if entry.parts == (TIMESTAMP,))
    return next((time.isoformat() for time in times if time), "")


def _from_format_1(old: dict[str, Any], path: Path) -> dict[str, Any]:
    """Format 1 stored one notebook alone. What it had seen before shows in the replaced copies."""
    stored = identity(old["seal"], old["time"])
    replaced = [p for p in path.parent.iterdir() if p.name.startswith(f"{path.stem}.replaced-")]
    earlier = {copy.name: files_in(copy) for copy in sorted(replaced)}
    seen = {name: identity(checksum(own), stamped_time(own)) for name, own in earlier.items()}
    # It named the upload only where that wasn't a notebook.
    upload = re.match(r"unpacked from ([^/]+)", "".join(old["repairs"][:1]))
    upload = upload or re.match(r"([^/:]+)[/:]", old["problem"])
    origin = {f.name: old[f.name] for f in fields(Origin) if f.name in old}
    return {
        "origin": origin | {"file_name": upload[1] if upload else ""},
        "checksum": old["seal"],
        "findings": {path.stem: {f.name: old[f.name] for f in fields(Findings)}},
        "stored": stored,
        "seen": seen | {"format 1": stored, Origin(**origin).lms: stored},
    }

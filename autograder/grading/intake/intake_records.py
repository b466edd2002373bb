"""What intake knows of a submission beyond its files.

It is kept in intake/<student>/<lesson>.json. Under submitted/, a student could supply it.
"""

import hashlib
import json
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import Any

from autograder.class_folder import ClassFolder
from autograder.errors import CourseError
from autograder.files import write_whole
from autograder.grading.intake.choosing import UNTOUCHED, Choice
from autograder.grading.intake.entries import Entry, disk_entries
from autograder.grading.intake.reading import Unreadable
from autograder.grading.intake.timestamps import iso, read_stamp
from autograder.grading.receipts import RECEIPTS
from autograder.lms.model import Origin
from autograder.lms.times import Time

FORMAT = 3
Origins = dict[str, dict[str, Origin]]  # by student and lesson


@dataclass(frozen=True)
class Findings:
    """What was found when the file for one notebook was chosen."""

    problem: str = ""
    repairs: list[str] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    is_untouched: bool = False

    @classmethod
    def of(cls, choice: Choice) -> "Findings":
        is_untouched = choice.file.worth == UNTOUCHED and not choice.problem
        return cls(choice.problem, list(choice.repairs), list(choice.remarks), is_untouched)


@dataclass(frozen=True)
class IntakeRecord:
    origin: Origin
    # Of the stored files, if intake stored them. The findings hold until someone changes those.
    checksum: str = ""
    findings: dict[str, Findings] = field(default_factory=dict)  # by notebook
    stored: str = ""  # the `identity` of the upload that was stored
    # The identity of the last upload from each LMS or folder.
    seen: dict[str, str] = field(default_factory=dict)
    is_correction: bool = False  # it replaced the LMS's files, and came another way
    stamp: str = ""  # the time last written to timestamp.txt, by which an edit of that is noticed


def record_path(folder: ClassFolder, student: str, lesson: str) -> Path:
    return folder.root.joinpath("intake", student, f"{lesson}.json")


def read_record(folder: ClassFolder, student: str, lesson: str) -> IntakeRecord | None:
    """None if there is none or it is damaged: the submission then speaks for itself."""
    return _read(record_path(folder, student, lesson))


def student_records(folder: ClassFolder, student: str) -> dict[str, IntakeRecord]:
    """By lesson."""
    place = folder.root.joinpath("intake", student)
    paths = (path for path in place.iterdir() if path.suffix == ".json") if place.is_dir() else ()
    return {path.stem: record for path in sorted(paths) if (record := _read(path))}


def class_records(folder: ClassFolder) -> dict[tuple[str, str], IntakeRecord]:
    """By lesson and student."""
    return {
        (lesson, place.name): record
        for place in sorted(folder.root.glob("intake/[!.]*"))
        for lesson, record in student_records(folder, place.name).items()
    }


def class_origins(folder: ClassFolder) -> Origins:
    origins: Origins = {}
    for (lesson, student), record in class_records(folder).items():
        origins.setdefault(student, {})[lesson] = record.origin
    return origins


def write_record(folder: ClassFolder, student: str, lesson: str, record: IntakeRecord) -> None:
    text = json.dumps({"version": FORMAT} | vars(record), default=vars)
    write_whole(record_path(folder, student, lesson), text + "\n")


def _read(path: Path) -> IntakeRecord | None:
    try:
        return _parsed(path.read_bytes(), path)
    except (FileNotFoundError, ValueError, TypeError, KeyError, AttributeError):
        return None


@lru_cache(maxsize=2**15)
def _parsed(content: bytes, path: Path) -> IntakeRecord:
    stored = dict(json.loads(content))
    version = stored.pop("version", 1)
    if version > FORMAT:
        raise CourseError(f"{path} was written by a newer version of the course. Upgrade it.")
    stored = _from_format_1(stored, path) if version < 2 else stored
    stored = _from_format_2(stored) if version < 3 else stored
    origin = stored["origin"]
    origin["time"] = origin["time"] and Time(*origin["time"])
    origin |= {name: tuple(origin.get(name, ())) for name in ("earlier_saved", "downloads")}
    findings = {name: Findings(**own) for name, own in stored["findings"].items()}
    return IntakeRecord(**stored | {"origin": Origin(**origin), "findings": findings})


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
    """A key that recognises an attempt in a later download: its notebooks and its time."""
    return f"{notebooks_checksum} {time}".strip()


def files_in(folder: Path) -> list[Entry]:
    return [entry for entry in disk_entries(folder, ()) if entry.parts]


def _from_format_1(old: dict[str, Any], path: Path) -> dict[str, Any]:
    """Format 1 stored one notebook alone. What it had seen before shows in the replaced copies."""
    stored = identity(old["seal"], old["time"])
    replaced = [p for p in path.parent.iterdir() if p.name.startswith(f"{path.stem}.replaced-")]
    earlier = {copy.name: files_in(copy) for copy in sorted(replaced)}
    seen = {n: identity(checksum(own), iso(read_stamp(own).time)) for n, own in earlier.items()}
    # It named the upload only where that wasn't a notebook.
    upload = re.match(r"unpacked from ([^/]+)", "".join(old["repairs"][:1]))
    upload = upload or re.match(r"([^/:]+)[/:]", old["problem"])
    origin = {name: old[name] for name in vars(Origin()) if name in old}
    return {
        "origin": origin | {"file_name": upload[1] if upload else ""},
        "checksum": old["seal"],
        "findings": {path.stem: {name: old[name] for name in ("problem", "repairs", "remarks")}},
        "stored": stored,
        "seen": seen | {"format 1": stored, Origin(**origin).lms: stored},
    }


def _from_format_2(old: dict[str, Any]) -> dict[str, Any]:
    """Format 2 kept times in UTC alone, and wrote none beside a correction."""
    time = old["origin"]["time"]
    origin = old["origin"] | {"time": ("", time) if time else None}
    return old | {"origin": origin, "stamp": "" if old.get("is_correction") else time}

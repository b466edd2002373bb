"""What Moodle's worksheet, or Canvas's gradebook and groups, have said that the download doesn't.

It is kept in intake/.rosters/<lesson>.json, by whichever command read that file.
"""

import json
from dataclasses import asdict, dataclass, field
from datetime import datetime
from pathlib import Path

from autograder.class_folder import ClassFolder
from autograder.files import write_whole


@dataclass(frozen=True)
class WorksheetFacts:
    # By student: the `identity` of the upload that was on time, or "" if theirs was late.
    on_time: dict[str, str] = field(default_factory=dict)
    # Only for group work. By a person's number in the LMS: the id that has their work, or "".
    participants: dict[str, str] = field(default_factory=dict)
    # By student or group: the name and the e-mail address in each of their rows.
    people: dict[str, list[list[str]]] = field(default_factory=dict)
    # By student, and by each of their uploads to Moodle: the time that a worksheet first showed.
    attempts: dict[str, dict[str, str]] = field(default_factory=dict)
    # By student: the time that a worksheet gave their work, as it was written there and in UTC.
    times: dict[str, tuple[str, str]] = field(default_factory=dict)
    # By student: the number of their Canvas file, and the id that has the group's later one.
    superseded: dict[str, tuple[int, str] | None] = field(default_factory=dict)

    def successor(self, student: str, serial: int) -> str:
        """Whose work counts in place of this file, if anyone's does."""
        old, successor = self.superseded.get(student) or (None, "")
        return successor if old == serial else ""

    def written_time(self, student: str, time: datetime | None) -> str:
        """This time as the worksheet had it, or nothing if it didn't come from a worksheet."""
        written, in_utc = self.times.get(student, ("", ""))
        return written if in_utc == str(time) else ""


def read_facts(folder: ClassFolder, lesson: str) -> WorksheetFacts:
    """Empty if no worksheet has been read."""
    try:
        return WorksheetFacts(**json.loads(_path(folder, lesson).read_bytes()))
    except (FileNotFoundError, ValueError, TypeError):
        return WorksheetFacts()


def add_facts(folder: ClassFolder, lesson: str, new: WorksheetFacts) -> None:
    """A worksheet may list only one section of the class, so what is known of the rest stays."""
    old = asdict(read_facts(folder, lesson))
    facts = {kind: old[kind] | added for kind, added in asdict(new).items()}
    write_whole(_path(folder, lesson), json.dumps(facts, indent=1) + "\n")


def _path(folder: ClassFolder, lesson: str) -> Path:
    return folder.root / "intake" / ".rosters" / f"{lesson}.json"

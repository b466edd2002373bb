"""A handed-in file with what its place in the download says about it."""

import re
from dataclasses import dataclass
from datetime import datetime

from autograder.grading.intake.entries import Entry

UNPRINTABLE = re.compile(r"[\0-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


@dataclass(frozen=True, slots=True)
class Sender:
    lms: str  # "" in a plain folder
    key: str  # the LMS's number or user name, or the folder's name
    name: str = ""

    @property
    def lms_id(self) -> str:
        return f"{self.lms}:{self.key}" if self.lms else ""


@dataclass(frozen=True, slots=True)
class Upload:
    entry: Entry
    sender: Sender
    path: tuple[str, ...]  # the part of the name that the student chose
    time: datetime | None = None  # naive UTC; one attempt's files share it
    serial: int = 0  # Canvas gives no time, but numbers files as they arrive
    late: bool = False
    remark: str = ""
    is_receipt: bool = False  # written by the LMS or the exchange
    named_for_student: bool = False  # as in a flat folder, where that is no accident


@dataclass(frozen=True, slots=True)
class FileFate:
    """What became of one file of a download."""

    name: str  # printable, on one line
    outcome: str
    needs_attention: bool = False


def fate(name: str, outcome: str, needs_attention: bool = False) -> FileFate:
    return FileFate(printable(name), printable(outcome), needs_attention)


def printable(text: str) -> str:
    """The text without what could steer a terminal or fail to be stored."""
    return UNPRINTABLE.sub("\ufffd", text)

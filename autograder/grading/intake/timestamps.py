"""nbgrader's timestamp.txt, which dates the work beside it."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import datetime
from typing import NamedTuple

from autograder.grading.intake.entries import Entry
from autograder.grading.intake.uploads import Upload
from autograder.grading.receipts import RECEIPTS
from autograder.lms.spelling import printable
from autograder.lms.times import Time, exact_time, read_time, read_utc

TIMESTAMP, SECRET = RECEIPTS


class Stamp(NamedTuple):
    """What a timestamp.txt says. Neither part is set if it is empty or missing."""

    time: datetime | None = None  # in UTC, as nbgrader reads it
    text: str = ""

    @property
    def unclear(self) -> str:
        return "" if self.time else self.text

    @property
    def readings(self) -> list[Time | None]:
        """A person who types a time with no zone may mean the class's, or nbgrader's UTC."""
        typed = read_time(self.text)
        local = typed and Time(typed.written, typed.utc or typed.written)
        return list(dict.fromkeys([exact_time(self.time), local]))


def read_stamp(entries: Iterable[Entry], depth: int = 0) -> Stamp:
    """Read the timestamp.txt that is `depth` folders down."""
    for entry in (entry for entry in entries if entry.parts[depth:] == (TIMESTAMP,)):
        text = printable(entry.read_or_empty()[:100].decode("utf-8-sig", "replace").strip())
        return Stamp(read_utc(text), text)
    return Stamp()


def with_receipts(uploads: list[Upload]) -> Iterator[Upload]:
    """Date each file by the outermost timestamp.txt above it, which is nbgrader's."""
    stamps = {u.entry.parts[:-1]: u.entry for u in uploads if u.entry.parts[-1] == TIMESTAMP}
    for upload in uploads:
        parts = upload.entry.parts
        above = (parts[:end] for end in range(len(parts)))
        if stamp := next((stamps[folder] for folder in above if folder in stamps), None):
            said = read_stamp([stamp], len(stamp.parts) - 1)
            dated = replace(upload, time=exact_time(said.time), unclear_time=said.unclear)
            upload = replace(dated, is_receipt=parts[-1] in RECEIPTS)
        yield upload


def stamp_text(time: datetime) -> bytes:
    return f"{time.isoformat(' ')} UTC".encode()


def iso(time: datetime | None) -> str:
    return time.isoformat() if time else ""

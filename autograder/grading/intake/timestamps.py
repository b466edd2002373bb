"""nbgrader's timestamp.txt, which dates the work beside it."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import datetime

from autograder.grading.intake.entries import Entry
from autograder.grading.intake.reading import Unreadable
from autograder.grading.intake.uploads import Upload
from autograder.grading.receipts import RECEIPTS
from autograder.lms.spelling import printable
from autograder.lms.times import Time, read_utc

TIMESTAMP, SECRET = RECEIPTS


def with_receipts(uploads: list[Upload]) -> Iterator[Upload]:
    """Date each file by the outermost timestamp.txt above it, which is nbgrader's."""
    stamps = {u.entry.parts[:-1]: u.entry for u in uploads if u.entry.parts[-1] == TIMESTAMP}
    for upload in uploads:
        parts = upload.entry.parts
        above = (parts[:end] for end in range(len(parts)))
        if stamp := next((stamps[folder] for folder in above if folder in stamps), None):
            time = read_utc(text := read_stamp(stamp))
            upload = replace(
                upload,
                time=Time.exactly(time) if time else None,
                unclear_time="" if time else text,
                is_receipt=parts[-1] in RECEIPTS,
            )
        yield upload


def read_stamp(entry: Entry) -> str:
    try:
        return printable(entry.read()[:100].decode("utf-8-sig", "replace").strip())
    except Unreadable:
        return ""


def stamped_time(entries: Iterable[Entry], depth: int = 0) -> datetime | None:
    """The time in the timestamp.txt that is `depth` folders down."""
    stamps = (entry for entry in entries if entry.parts[depth:] == (TIMESTAMP,))
    return next((read_utc(read_stamp(stamp)) for stamp in stamps), None)


def stamp_text(time: datetime) -> bytes:
    return f"{time.isoformat(' ')} UTC".encode()


def iso(time: datetime | None) -> str:
    return time.isoformat() if time else ""

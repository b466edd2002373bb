"""Read a date and a time as people and programs write them, and date work by its receipts."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime, tzinfo

from dateutil import parser as dates
from dateutil import tz

from autograder.grading.intake.entries import Entry
from autograder.grading.intake.reading import Unreadable
from autograder.grading.intake.uploads import Upload
from autograder.grading.receipts import RECEIPTS

TIMESTAMP, SECRET = RECEIPTS


def read_time(text: str, usual_zone: tzinfo | None = UTC) -> datetime | None:
    """In UTC, or None if it isn't clear. It may end with an offset or a zone, as in Europe/Rome."""
    if not re.search(r"\d{4}", text):  # dateutil would take a missing date to be today's
        return None
    with suppress(ValueError, OverflowError, OSError):
        named = re.search(r"\s([A-Za-z]+(/[\w+-]+)+)$", text)
        if named and (zone := tz.gettz(named[1])):
            text, usual_zone = text[: named.start()], zone
        time = dates.parse(text, tzinfos=_zone)
        if not text[:4].isdecimal() and time != dates.parse(text, tzinfos=_zone, dayfirst=True):
            return None  # as in 05/02/2027
        return time.replace(tzinfo=time.tzinfo or usual_zone).astimezone(UTC).replace(tzinfo=None)
    return None


def computer_zone() -> tzinfo | None:
    """None stands for the system's own, as it does in `datetime`."""
    named = os.environ.get("TZ", "")
    return tz.gettz(named) if "/" in named else None  # Windows would misread America/Chicago


def with_receipts(uploads: list[Upload]) -> Iterator[Upload]:
    """Date each file by the outermost timestamp.txt above it, which is nbgrader's."""
    stamps = {u.entry.parts[:-1]: u.entry for u in uploads if u.entry.parts[-1] == TIMESTAMP}
    for upload in uploads:
        parts = upload.entry.parts
        above = (parts[:end] for end in range(len(parts)))
        if stamp := next((stamps[folder] for folder in above if folder in stamps), None):
            time = read_timestamp(stamp)
            remark = "" if time else f"{TIMESTAMP} holds no clear time, so lateness isn't known"
            upload = replace(upload, time=time, remark=remark, is_receipt=parts[-1] in RECEIPTS)
        yield upload


def read_timestamp(entry: Entry) -> datetime | None:
    with suppress(Unreadable, UnicodeError):
        return read_time(entry.read()[:100].decode("utf-8-sig").strip())
    return None


def _zone(name: str | None, offset: int | None) -> object:
    return offset if offset is not None or name is None else tz.gettz(name)

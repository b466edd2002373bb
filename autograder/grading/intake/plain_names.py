"""Read the student from the names in a folder that no LMS made."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from os.path import commonprefix

from dateutil import parser as dates
from dateutil import tz

from autograder.grading.intake.entries import Entry, is_clutter
from autograder.grading.intake.reading import Unreadable
from autograder.grading.intake.uploads import Sender, Upload

TIMESTAMP = "timestamp.txt"
NOTEBOOK_OR_ARCHIVE = re.compile(r"(?i)(\.ipynb.*|(\.(zip|tar|tgz|gz|rar|7z))+)$")
EXPORTED = re.compile(r"(?i)(?<!^index)\.(pdf|html?|py|docx?|json)$")


def plain_uploads(
    entries: list[Entry], lessons: list[str], source_name: str, zipped: bool
) -> list[Upload]:
    """Uploads for `<student>/**/*`, and for loose files that are named after their students."""
    files = [entry for entry in entries if not entry.is_clutter]
    skipped = _wrapper_depth(files, lessons, source_name if zipped else None)
    placed = []
    for entry in entries:
        parts = entry.parts[skipped:]
        parts = parts[1:] if parts[1:] and parts[0] in lessons else parts
        # Clutter inside a student's folder stays: it may be the only sign of that student.
        if parts and not is_clutter((*entry.parts[: -len(parts)], parts[0])):
            placed.append((entry, parts))
    flat = all(len(parts) == 1 for _, parts in placed)
    uploads = []
    for entry, parts in placed:
        lesson_folder = entry.parts[skipped : -len(parts)]
        if len(parts) > 1 or entry.is_folder:
            uploads.append(Upload(entry, Sender("", parts[0]), lesson_folder + parts[1:]))
        elif suffix := NOTEBOOK_OR_ARCHIVE.search(parts[0]) or flat and EXPORTED.search(parts[0]):
            sender = Sender("", _without_lesson(parts[0][: suffix.start()], lessons) or source_name)
            uploads.append(Upload(entry, sender, lesson_folder + parts, named_for_student=True))
    return list(with_timestamps(uploads))


def added_by_hand(entries: list[Entry], named: list[Upload], lessons: list[str]) -> list[Upload]:
    """Notebooks put beside an LMS's files, such as one that came by e-mail."""
    owned = {upload.entry for upload in named}
    wrapper = len(commonprefix([entry.parts[:-1] for entry in entries if not entry.is_clutter]))
    uploads = []
    for entry in entries:
        parts = entry.parts[wrapper:]
        if entry not in owned and not entry.is_clutter and entry.name.endswith(".ipynb"):
            student = _without_lesson(parts[0].removesuffix(".ipynb"), lessons)
            path = parts[1:] or parts
            uploads.append(
                Upload(entry, Sender("", student), path, named_for_student=not parts[1:])
            )
    return [upload for upload in uploads if upload.sender.key]


def with_timestamps(uploads: list[Upload]) -> Iterator[Upload]:
    """Date each file by the outermost timestamp.txt above it, which is nbgrader's."""
    stamps = {u.entry.parts[:-1]: u.entry for u in uploads if u.entry.parts[-1] == TIMESTAMP}
    for upload in uploads:
        parts = upload.entry.parts
        above = (parts[:end] for end in range(len(parts)))
        if stamp := next((stamps[folder] for folder in above if folder in stamps), None):
            time = read_timestamp(stamp)
            remark = "" if time else f"{TIMESTAMP} holds no time, so lateness isn't known"
            upload = replace(upload, time=time, remark=remark, is_receipt=parts[-1] == TIMESTAMP)
        yield upload


def read_timestamp(entry: Entry) -> datetime | None:
    with suppress(Unreadable, ValueError, OverflowError):
        text = entry.read()[:100].decode("utf-8-sig")
        if re.search(r"\d{4}", text):  # dateutil would take a missing date to be today's
            time = dates.parse(text, tzinfos=_zone)
            return time.astimezone(UTC).replace(tzinfo=None) if time.tzinfo else time
    return None


def _zone(name: str | None, offset: int | None) -> object:
    return offset if offset is not None or name is None else tz.gettz(name)


def _wrapper_depth(entries: list[Entry], lessons: list[str], zip_name: str | None) -> int:
    """How many folders hold the whole class, and so aren't a lone student's."""
    depth = 0
    notebooks = [entry for entry in entries if NOTEBOOK_OR_ARCHIVE.search(entry.parts[-1])]
    for level in range(min((len(entry.parts) for entry in entries), default=1) - 1):
        name, *others = {entry.parts[level] for entry in entries}
        folders = {entry.parts[level + 1] for entry in entries if entry.parts[level + 2 :]}
        holders = {entry.parts[level + 1] for entry in notebooks}
        if others or any(_is_lesson(inner, lessons) for inner in folders | holders):
            break
        if zip_name is not None:
            wraps = len(folders | holders) > 1 or name == zip_name and bool(folders)
        else:  # one student's folders for each week hold differently named notebooks
            repeats = len({entry.parts[-1] for entry in notebooks}) < len(notebooks)
            wraps = len(folders & holders) > 2 and repeats
        if wraps or name in ("submitted", "submissions"):
            depth = level + 1
    return depth


def _is_lesson(name: str, lessons: list[str]) -> bool:
    """Whether it is named after a lesson, with no student's name added."""
    stem = NOTEBOOK_OR_ARCHIVE.sub("", name)
    return name.startswith(tuple(lessons)) and _without_lesson(stem, lessons) in ("", stem)


def _without_lesson(stem: str, lessons: list[str]) -> str:
    rest = re.sub("|".join(map(re.escape, lessons)), "", stem, flags=re.IGNORECASE).strip(" _-.")
    # A browser's `02_gradient (1)` and `02_gradient (2)` may be two students'.
    return stem if re.fullmatch(r"\(\d+\)", rest) else rest

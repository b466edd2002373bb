"""Find the bulk downloads of an LMS among files, by their names."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import fields, replace
from datetime import datetime

from autograder.grading.intake.entries import Entry, is_clutter
from autograder.grading.intake.uploads import Upload
from autograder.lms.model import FileLabel, Hit, Sender
from autograder.lms.spelling import printable
from autograder.lms.systems import SYSTEMS

MAX_NAME_LENGTH = 500
_LABEL_FIELDS = [field.name for field in fields(FileLabel)]


def lms_downloads(entries: list[Entry]) -> list[list[Upload]]:
    """The uploads of each download among the entries; none unless most are named by an LMS."""
    files = [entry for entry in entries if not entry.is_clutter]
    readings = [
        downloads
        for lms in SYSTEMS.values()
        for pattern, read in lms.file_names.items()
        if (downloads := [_uploads(hits, read) for hits in _hits(pattern, entries)])
        and _is_convincing(downloads, files)
    ]
    # One student's own file may be named in another LMS's way.
    return max(readings, key=lambda downloads: sum(map(len, downloads)), default=[])


def _hits(pattern: re.Pattern[str], entries: list[Entry]) -> list[dict[Entry, Hit]]:
    """The entries that the pattern names, by the folder that holds them."""
    by_wrapper: defaultdict[tuple[str, ...], dict[Entry, Hit]] = defaultdict(dict)
    for entry in entries:
        for depth, part in enumerate(entry.parts):
            if is_clutter((part,)) or len(part) > MAX_NAME_LENGTH:
                break
            if match := pattern.fullmatch(printable(unicodedata.normalize("NFC", part))):
                hit = Hit(match, entry.parts[depth + 1 :], entry.read_or_empty)
                by_wrapper[entry.parts[:depth]][entry] = hit
                break
    return list(by_wrapper.values())


def _uploads(
    hits: dict[Entry, Hit], read: Callable[[list[Hit]], Iterator[FileLabel]]
) -> list[Upload]:
    uploads = [
        Upload(entry=entry, **{name: getattr(label, name) for name in _LABEL_FIELDS})
        for entry, label in zip(hits, read(list(hits.values())), strict=True)
    ]
    # Where the names don't order a sender's attempts, the date of their newest file does.
    newest: dict[Sender, datetime] = {}
    for upload in uploads:
        if (saved := upload.entry.saved) and not (upload.time or upload.serial):
            newest[upload.sender] = max(saved, newest.get(upload.sender, saved))
    dated = {upload.sender for upload in uploads if upload.unclear_time or upload.serial}
    return [u if u.sender in dated else replace(u, saved=newest.get(u.sender)) for u in uploads]


def _is_convincing(downloads: list[list[Upload]], files: list[Entry]) -> bool:
    """In a plain folder, too, a student's file may have an LMS's name, or one like it."""
    if any(len({upload.sender for upload in uploads}) > 1 for uploads in downloads):
        named = {upload.entry.parts for uploads in downloads for upload in uploads}
        tops = {parts[0] for parts in named}
        return len(tops) >= len({e.parts[0] for e in files if len(e.parts) > 1} - tops)
    tops = {upload.entry.parts[0] for upload in downloads[0]}
    others = [entry for entry in files if len(entry.parts) > 1 and entry.parts[0] not in tops]
    return len(downloads) == 1 and not others

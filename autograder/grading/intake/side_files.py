"""Pick the modules and data that were handed in beside a notebook, and give them their paths."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from os.path import commonprefix

from autograder.grading.intake.choosing import OTHER_FILE, Candidate
from autograder.grading.intake.entries import Entry
from autograder.grading.intake.reading import Unreadable
from autograder.grading.intake.uploads import Upload
from autograder.grading.receipts import RECEIPTS
from autograder.lms.spelling import safe_name

MAX_FILES = 200
MAX_BYTES = 20 * 2**20
MAX_PATH_BYTES = 150
TOO_MUCH = f"at most {MAX_FILES} files and {MAX_BYTES // 2**20} MB are kept beside a notebook"
DOCUMENT = re.compile(r"(?i)\.(pdf|html?|docx?|odt|pptx?|pages)$")
Parts = tuple[str, ...]


@dataclass(frozen=True)
class SideFiles:
    kept: dict[Parts, tuple[Entry, bytes]]
    left_out: list[Entry]  # for want of room

    @classmethod
    def of(cls, notebooks: list[Candidate], handed_in: list[Candidate]) -> "SideFiles":
        found, room, taken = cls({}, []), MAX_BYTES, list[Parts]()
        offers = [offer for notebook in notebooks for offer in _offers(notebook, handed_in)]
        for _, path, entry in sorted(offers, key=lambda offer: offer[0]):
            folded = tuple(part.casefold() for part in path)
            if any(folded[: len(other)] == other[: len(folded)] for other in taken):
                continue  # a likelier file has that name, or has it as its folder
            with suppress(Unreadable):
                if len(taken) < MAX_FILES and len(content := entry.read()) <= room:
                    found.kept[path] = entry, content
                    room -= len(content)
                    taken.append(folded)
                else:
                    found.left_out.append(entry)
        return found


def _offers(
    notebook: Candidate, handed_in: list[Candidate]
) -> Iterator[tuple[tuple[object, ...], Parts, Entry]]:
    """The files that the notebook could open, each with its path and a rank, likeliest lowest."""
    folder = _unpacked_path(notebook.upload, notebook.entry)[:-1]
    holders = _archives(notebook.entry)
    for file in handed_in:
        if file.worth != OTHER_FILE or not file.digest or DOCUMENT.search(file.file_name):
            continue
        nearness = len(commonprefix([file.entry.parts, notebook.entry.parts]))
        age = datetime.max - file.time, -nearness, -file.upload.serial
        # A notebook may read an archive as it is, or what it holds.
        for entry in (e for e in (file.entry, *_archives(file.entry)) if e not in holders):
            for doubt, path in _paths_from(folder, file.upload, entry):
                yield (not path[-1].endswith(".py"), len(path), doubt, *age), path, entry


def _archives(entry: Entry) -> list[Entry]:
    return [entry.archive, *_archives(entry.archive)] if entry.archive else []


def _unpacked_path(upload: Upload, entry: Entry) -> Parts:
    """Where the file would be if each archive around it were unpacked where it lies."""
    if entry.archive is None:
        return upload.path
    return _unpacked_path(upload, entry.archive)[:-1] + entry.parts[len(entry.archive.parts) :]


def _paths_from(folder: Parts, upload: Upload, entry: Entry) -> Iterator[tuple[int, Parts]]:
    """Each path by which a notebook in `folder` might open the file, with how doubtful it is."""
    path = _unpacked_path(upload, entry)
    if path[: len(folder)] == folder:
        paths = [(0, path[len(folder) :])]
    else:  # uploaded on its own, beside the archive that holds the notebook
        paths = [(2, path)] if len(path) == 1 else []
    if upload.numbered_name and not entry.archive:  # the -1 may be the student's, or Canvas's
        paths = [(0, (upload.numbered_name,)), (1, path)]
    for doubt, parts in paths:
        # A copy of the grader's own package would stand in for the real one.
        usable = parts and parts[-1] not in RECEIPTS and parts[0] != "autograder"
        safe = tuple(safe_name(part, MAX_PATH_BYTES) for part in parts)
        if usable and len("/".join(safe).encode()) <= MAX_PATH_BYTES:
            yield doubt, safe

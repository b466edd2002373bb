"""Find files and written answers that several students share, and that are too long to be chance.

Only what a student typed counts, and never the lesson's own text, even where they quote it.
"""

import json
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cache

from autograder.class_folder import ClassFolder
from autograder.files import write_whole
from autograder.grading.feedback.saved_cells import nbgrader_role, read_autograded
from autograder.grading.gradebook.versions import digest
from autograder.grading.intake.reading import Unreadable, read_notebook
from autograder.grading.model import Cell, Record
from autograder.grading.sanitize.notebook import is_own, typed_text

# In letters and digits.
LEAST_IN_A_FILE = 20
LEAST_IN_AN_ANSWER = 80
MOST_SENTENCES = 200  # of a cell that are looked for in the lesson one by one

# A notebook, an answer's grade_id or None for the whole file, and a digest of the content.
Fingerprint = tuple[str, str | None, str]


@dataclass(frozen=True)
class IdenticalWork:
    notebook: str
    answer: str | None  # None for the whole file, and "" for a cell that the students added
    records: list[Record]


def identical_work(folder: ClassFolder, records: list[Record]) -> list[IdenticalWork]:
    by_lesson = defaultdict(list)
    for record in records:
        if record.status != "not_graded" and record.counts:
            by_lesson[record.lesson].append(record)
    return [each for lesson, own in by_lesson.items() for each in _in_lesson(folder, lesson, own)]


def _in_lesson(folder: ClassFolder, lesson: str, records: list[Record]) -> list[IdenticalWork]:
    """Files come first. An answer is left out if all who share it share the whole file."""
    sharers: defaultdict[Fingerprint, list[Record]] = defaultdict(list)
    for record, own in zip(records, _cached_fingerprints(folder, lesson, records), strict=True):
        for fingerprint in dict.fromkeys(own):
            sharers[fingerprint].append(record)
    found: dict[tuple[str, str | None, frozenset[str]], IdenticalWork] = {}
    for (notebook, answer, _), group in sorted(sharers.items(), key=lambda s: s[0][1] is not None):
        students = frozenset(record.student.id for record in group)
        authors = {record.group or record.student.id for record in group}
        if len(authors) > 1 and (notebook, None, students) not in found:
            found[notebook, answer, students] = IdenticalWork(notebook, answer, group)
    return list(found.values())


def _cached_fingerprints(
    folder: ClassFolder, lesson: str, records: list[Record]
) -> list[list[Fingerprint]]:
    """Each record's fingerprints, which are kept so that no command reads every notebook again."""
    path, earlier, now = folder.cache / "identical-work" / f"{lesson}.json", {}, {}
    with suppress(OSError, ValueError):
        earlier = json.loads(path.read_bytes())
    given = cache(lambda notebook: _given_text(folder, lesson, notebook))
    keys = [digest(*(v.work + v.tests for v in record.versions)) for record in records]
    for key, record in zip(keys, records, strict=True):
        now[key] = earlier[key] if key in earlier else list(_fingerprints(folder, record, given))
    if now.keys() != earlier.keys():
        write_whole(path, json.dumps(now))
    return [[(name, answer, content) for name, answer, content in now[key]] for key in keys]


def _fingerprints(
    folder: ClassFolder, record: Record, given: Callable[[str], str]
) -> Iterator[Fingerprint]:
    if len(record.versions) != len(record.notebooks):  # some of it waits to be graded
        return
    for name, versions in zip(record.notebooks, record.versions, strict=True):
        cells = read_autograded(folder, record.student.id, record.lesson, name)
        typed = [(cell, _new_text(cell, given(name))) for cell in cells if is_own(cell)]
        if versions.work and sum(len(text) for _, text in typed) >= LEAST_IN_A_FILE:
            yield name, None, versions.work
        for cell, text in typed:
            if cell["cell_type"] != "code" and len(text) >= LEAST_IN_AN_ANSWER:
                yield name, nbgrader_role(cell).get("grade_id", ""), digest(text)


def _given_text(folder: ClassFolder, lesson: str, notebook: str) -> str:
    try:
        cells = read_notebook(folder.release(lesson, notebook))["cells"]
    except (Unreadable, OSError):
        return ""
    return _letters(" ".join(cell["source"] for cell in cells))


def _new_text(cell: Cell, given: str) -> str:
    """The letters and digits of each line or sentence that isn't in the lesson."""
    parts = map(
        _letters, re.split(r"\n|[.?!:][*_]{0,3}\s", typed_text(cell), maxsplit=MOST_SENTENCES)
    )
    return "".join(part for part in parts if part not in given)


def _letters(text: str) -> str:
    return re.sub(r"[\W_]+", "", text.casefold())

"""Digests of what a grade is made from, by which a current grade is told from a stale one."""

import hashlib
import re
from collections import defaultdict
from dataclasses import replace
from datetime import datetime
from functools import cache
from pathlib import Path

import lib
from autograder.class_folder import ClassFolder
from autograder.grading.intake.submitted import find_submissions
from autograder.grading.model import Submission
from autograder.grading.receipts import RECEIPTS
from autograder.grading.repair.assignment import Assignment
from autograder.grading.run.files_beside import side_files
from autograder.lessons import PACKAGE

NOT_HANDED_IN = "this notebook wasn't handed in"
GRADER_FAILED = "failed"  # in place of the grader's digest, so that the next run tries again

ClassWork = dict[tuple[str, str], dict[str, Submission]]  # by lesson and student, then by notebook


def current_work(folder: ClassFolder, submissions: list[Submission]) -> ClassWork:
    """A student who handed in only some of a lesson's notebooks gets a stand-in for each other."""
    found: defaultdict[tuple[str, str], dict[str, Submission]] = defaultdict(dict)
    for submission in submissions:
        found[submission.lesson, submission.student.id][submission.notebook] = submission
    notebooks, work = cache(folder.notebooks), {}
    for (lesson, student), own in found.items():
        latest = max(own.values(), key=lambda submission: submission.timestamp or datetime.min)
        absent = replace(latest, path=None, problem=NOT_HANDED_IN, repairs=(), remarks=())
        time = latest.timestamp
        work[lesson, student] = {
            name: _with_digest(
                folder, replace(own.get(name, absent), notebook=name, timestamp=time)
            )
            for name in notebooks(lesson)
        }
    return work


def find_work(
    folder: ClassFolder, lesson: str | None = None, student: str | None = None
) -> ClassWork:
    return current_work(folder, find_submissions(folder, student or "*", lesson or "*"))


def source_digest(folder: ClassFolder, lesson: str) -> str:
    """Changes whenever the lesson's source folder is saved."""
    notebooks = {
        name: folder.source(lesson, name).read_bytes() for name in folder.notebooks(lesson)
    }
    main = notebooks.pop(lesson, b"")
    return digest(main, *_given_files(folder.source(lesson).parent), *_flat(notebooks))


def _given_files(place: Path) -> list[str | bytes]:
    """The name of each file beside a lesson's notebooks, with its content or a digest of that."""
    files = side_files(place)
    for path in sorted(place.rglob("*")):
        name = path.relative_to(place).as_posix()
        if name not in files and path.is_file() and not re.search(r"(^|/)(\.|__)|\.ipynb$", name):
            files[name] = _large_file_digest(path, path.stat().st_size, path.stat().st_mtime_ns)
    return _flat(files)


@cache
def _large_file_digest(path: Path, _size: int, _changed: int) -> bytes:
    return _file_digest(path).encode()


def tests_digest(folder: ClassFolder, assignment: Assignment) -> str:
    """A digest of everything in a released notebook that can change a score."""
    cells = [
        (cell.grade_id, cell.points, cell.cell_type == "code" and cell.full_source)
        for cell in assignment.cells
        if cell.cell_type == "code" or cell.is_marked_by_hand
    ]
    checks = _class_checks(folder)
    named = {word.decode() for text in checks.values() for word in re.findall(rb"\w+", text)}
    uses_them = any(call.exercise in named for cell in assignment.cells for call in cell.checks)
    files = _given_files(assignment.folder) if assignment.folder else []
    return digest(ascii(cells), *files, *_flat(checks if uses_them else {}))


def grader_digest(folder: ClassFolder, settings: object) -> str:
    return digest(_code_digest(), ascii(settings), *_flat(_class_checks(folder)))


def digest(*parts: str | bytes) -> str:
    hashes = (hashlib.sha256(p if isinstance(p, bytes) else ascii(p).encode()) for p in parts)
    return hashlib.sha256(b"".join(part.digest() for part in hashes)).hexdigest()


def _with_digest(folder: ClassFolder, submission: Submission) -> Submission:
    try:
        return replace(submission, digest=digest(*_handed_in(folder, submission)))
    except OSError as error:
        return replace(submission, path=None, problem=str(error.strerror))


def _handed_in(folder: ClassFolder, submission: Submission) -> list[str | bytes]:
    if path := submission.path:
        return [path.read_bytes(), *_flat(side_files(path.parent))]
    if submission.problem == NOT_HANDED_IN:
        return []
    # A marker may score a file that can't be graded, so it matters when that is replaced.
    paths = sorted((folder.submitted / submission.student.id / submission.lesson).glob("[!.]*"))
    return [_file_digest(p) for p in paths if p.is_file() and p.name not in RECEIPTS]


def _file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _class_checks(folder: ClassFolder) -> dict[str, bytes]:
    return {path.name: path.read_bytes() for path in sorted(folder.checks.glob("*.py"))}


def _flat(files: dict[str, bytes]) -> list[str | bytes]:
    return [part for name, content in files.items() for part in (name, content)]


@cache
def _code_digest() -> str:
    folders = PACKAGE / "checks", PACKAGE / "grading", Path(lib.__file__).parent
    return digest(*(path.read_bytes() for f in folders for path in sorted(f.rglob("*.py"))))

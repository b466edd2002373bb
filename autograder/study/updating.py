"""Find the learner's files that the installed course has newer versions of, and take those."""

import os
from pathlib import Path

from autograder.grading.intake.reading import Unreadable, read_notebook
from autograder.lessons import NOTEBOOKS, notebook_bytes
from autograder.study.merging import merge
from autograder.study.versions import is_outdated
from autograder.study.workspace import course_files, new_copy, replace


def changed_files(folder: Path) -> list[Path]:
    """The learner's files that have a newer version, as paths within the folder."""
    return [name for name in course_files() if _has_changed(folder / name, NOTEBOOKS / name)]


def update_file(folder: Path, name: Path) -> Path | None:
    """Take a file's newer version, and return where the old one was kept."""
    if name.suffix != ".ipynb":
        return replace(folder, name, new_copy(NOTEBOOKS / name))
    path = folder / name
    saved = path.stat()
    merged = merge(name.stem, read_notebook(path), read_notebook(NOTEBOOKS / name))
    kept = replace(folder, name, notebook_bytes(merged))
    # `course start` goes by this date to find the lesson that was last worked on.
    os.utime(path, (saved.st_atime, saved.st_mtime))
    return kept


def _has_changed(own: Path, latest: Path) -> bool:
    if not own.is_file():
        return False
    if own.suffix != ".ipynb":
        newer = latest.stat().st_mtime > own.stat().st_mtime
        return newer and latest.read_bytes() != own.read_bytes()
    try:
        return is_outdated(own.stem, read_notebook(own), read_notebook(latest))
    except Unreadable:
        return False  # `course progress` says what to do about it

"""Open a file, folder or ZIP of work that `course grade` is given."""

import zipfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from autograder.class_folder import ClassFolder
from autograder.errors import CourseError
from autograder.grading.intake.entries import (
    ZIP_DAMAGE,
    Entry,
    disk_entries,
    unpacked_once,
    zip_entries,
)
from autograder.grading.intake.own_files import is_own_file


def check_source(source: Path, folder: ClassFolder) -> None:
    """Raise CourseError if there is nothing to take in. The class folder needn't exist."""
    with opened(source, folder) as entries:
        # In submitted/, an empty folder stands for a file that was too big to copy.
        stored = is_in_place(source, folder)
        if not any(e.parts and not e.is_clutter and (stored or not e.is_folder) for e in entries):
            raise CourseError(f"There is nothing to grade in {source}: it is empty.")


def is_in_place(source: Path, folder: ClassFolder) -> bool:
    """Whether the source is the class or a student's work in it, and so needs no copying."""
    place, submitted = source.resolve(), folder.submitted.resolve()
    is_loose = place.parent == submitted and not place.is_dir()
    return place == folder.root.resolve() or (place.is_relative_to(submitted) and not is_loose)


def is_zip(path: Path) -> bool:
    return path.is_file() and (path.suffix.lower() == ".zip" or zipfile.is_zipfile(path))


@contextmanager
def opened(source: Path, folder: ClassFolder) -> Iterator[Iterable[Entry]]:
    if not source.exists():
        raise CourseError(f"There is nothing to grade: {source} doesn't exist.")
    place, root = source.resolve(), folder.root.resolve()
    if is_zip(place):
        try:
            archive = zipfile.ZipFile(place)
        except ZIP_DAMAGE as error:
            raise CourseError(f"{source} is damaged or cut off. Download it again.") from error
        with archive:
            yield unpacked_once(zip_entries(archive))
    elif place == root:
        yield disk_entries(folder.submitted.resolve(), ())
    else:
        loose = (*place.glob("*.csv"), *place.glob("*.zip"))
        own = [path for path in loose if not path.is_symlink() and is_own_file(folder, path)]
        yield disk_entries(place, () if place.is_dir() else (place.name,), skip={root, *own})

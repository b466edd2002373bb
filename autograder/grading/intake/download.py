"""Take a folder of work, or an LMS's bulk download, into a class's submitted/."""

import io
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from autograder.classroom.folder import ClassFolder
from autograder.errors import CourseError
from autograder.grading.intake.batch import take_batch
from autograder.grading.intake.entries import ZIP_DAMAGE, Entry, disk_entries, zip_entries
from autograder.grading.intake.fates import unowned_fate
from autograder.grading.intake.lms_names import lms_downloads
from autograder.grading.intake.matching import Lessons
from autograder.grading.intake.plain_names import added_by_hand, plain_uploads
from autograder.grading.intake.reading import Unreadable
from autograder.grading.intake.submitted import survey
from autograder.grading.intake.uploads import FileFate, Upload, printable

__all__ = ["FileFate", "check_source", "take_in"]


def check_source(source: Path, folder: ClassFolder) -> None:
    """Raise CourseError if there is nothing to take in. The class folder needn't exist."""
    with _opened(source, folder) as entries:
        # In submitted/, an empty folder stands for a file that was too big to copy.
        stored = _students_in_place(source, folder) is not None
        if not any(e.parts and not e.is_clutter and (stored or not e.is_folder) for e in entries):
            raise CourseError(f"There is nothing to grade in {source}: it is empty.")


def take_in(source: Path, folder: ClassFolder) -> list[FileFate]:
    """Copy each student's notebooks. The fates that need attention come first."""
    check_source(source, folder)
    if students := _students_in_place(source, folder):
        fates = [fate for _, own in survey(folder, students) for fate in own]
    else:
        with _opened(source, folder) as entries:
            fates = list(_take_entries(list(entries), source.resolve(), folder, Lessons(folder)))
    return sorted(fates, key=lambda fate: (not fate.needs_attention, fate.name))


def _students_in_place(source: Path, folder: ClassFolder) -> str | None:
    """Whose folders the source is, if it is in submitted/ and so needs no copying."""
    place, submitted = source.resolve(), folder.submitted.resolve()
    if place in (submitted, folder.root.resolve()):
        return "*"
    if submitted in place.parents and (place.is_dir() or place.parent != submitted):
        return place.relative_to(submitted).parts[0]
    return None


def _is_zip(path: Path) -> bool:
    return path.is_file() and (path.suffix.lower() == ".zip" or zipfile.is_zipfile(path))


@contextmanager
def _opened(source: Path, folder: ClassFolder) -> Iterator[Iterable[Entry]]:
    if not source.exists():
        raise CourseError(f"There is nothing to grade: {source} doesn't exist.")
    place, root = source.resolve(), folder.root.resolve()
    if _is_zip(place):
        try:
            archive = zipfile.ZipFile(place)
        except ZIP_DAMAGE as error:
            raise CourseError(f"{source} is damaged or cut off. Download it again.") from error
        with archive:
            yield zip_entries(archive)
    elif place == root:
        yield disk_entries(folder.submitted.resolve(), ())
    else:
        yield disk_entries(place, () if place.is_dir() else (place.name,), skip=root)


def _take_entries(
    entries: list[Entry], source: Path, folder: ClassFolder, lessons: Lessons
) -> Iterator[FileFate]:
    zipped = _is_zip(source)
    title = source.stem if zipped else (source if source.is_dir() else source.parent).name
    safe = [entry for entry in entries if not entry.escapes]
    batches = lms_downloads(safe)
    if len(batches) == 1:
        batches[0] += added_by_hand(safe, batches[0], lessons.names)
    plain = [] if batches else plain_uploads(safe, lessons.names, title, zipped)
    owned = {upload.entry for uploads in [*batches, plain] for upload in uploads}
    yield from (unowned_fate(entry) for entry in entries if entry not in owned)
    students = []
    for upload in plain:
        if inner := _download_inside(upload, source, folder, lessons):
            yield from (replace(f, name=printable(f"{upload.entry.name}/{f.name}")) for f in inner)
        else:
            students.append(upload)
    for uploads in filter(None, [*batches, students]):
        yield from take_batch(uploads, title, folder, lessons, zipped)


def _download_inside(
    upload: Upload, source: Path, folder: ClassFolder, lessons: Lessons
) -> list[FileFate]:
    """Take in a loose ZIP that is a whole class's download, and so is no student's."""
    entry = upload.entry
    if not (upload.named_for_student and entry.name.lower().endswith(".zip")):
        return []
    path = source.joinpath(*entry.parts)
    try:
        on_disk = path.is_file() and not path.is_symlink()
        archive = zipfile.ZipFile(path if on_disk else io.BytesIO(entry.read()))
    except (Unreadable, *ZIP_DAMAGE):
        return []
    with archive:
        entries = zip_entries(archive)
        batches = lms_downloads([entry for entry in entries if not entry.escapes])
        senders = {upload.sender for uploads in batches for upload in uploads}
        return list(_take_entries(entries, path, folder, lessons)) if len(senders) > 1 else []

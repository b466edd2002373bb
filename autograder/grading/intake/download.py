"""Take a folder of work, or an LMS's bulk download, into a class's submitted/."""

import zipfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from autograder.classroom.folder import ClassFolder
from autograder.errors import CourseError
from autograder.grading.intake.candidates import Candidate, candidates
from autograder.grading.intake.choosing import Choice, choose
from autograder.grading.intake.entries import Entry, disk_entries, zip_entries
from autograder.grading.intake.fates import CLUTTER, chosen_fate, other_fates
from autograder.grading.intake.lms_names import lms_downloads
from autograder.grading.intake.matching import Lessons
from autograder.grading.intake.plain_names import plain_uploads
from autograder.grading.intake.reading import Unreadable
from autograder.grading.intake.sidecars import read_all_sidecars
from autograder.grading.intake.storing import NotStored, store
from autograder.grading.intake.student_ids import student_ids
from autograder.grading.intake.submitted import commonest_lesson, survey
from autograder.grading.intake.uploads import FileFate, Sender, Upload, fate

__all__ = ["FileFate", "check_source", "take_in"]


def check_source(source: Path, folder: ClassFolder) -> None:
    """Raise CourseError if there is nothing to take in. The class folder needn't exist."""
    with _opened(source, folder):
        pass


def take_in(source: Path, folder: ClassFolder) -> list[FileFate]:
    """Copy each student's notebooks. The fates that need attention come first."""
    with _opened(source, folder) as (entries, zipped):
        place, submitted = source.resolve(), folder.submitted.resolve()
        if (
            place in (submitted, folder.root.resolve())
            or place.parent == submitted
            and place.is_dir()
        ):
            student = place.name if place.parent == submitted else "*"
            fates = [fate for _, fates in survey(folder, student) for fate in fates]
        else:
            fates = list(_take_entries(entries, place, folder, zipped))
    return sorted(fates, key=lambda fate: (not fate.needs_attention, fate.name))


@contextmanager
def _opened(source: Path, folder: ClassFolder) -> Iterator[tuple[list[Entry], bool]]:
    """The source's files, and whether they are in a ZIP."""
    if not source.exists():
        raise CourseError(f"There is no folder or file {source}.")
    place, root = source.resolve(), folder.root.resolve()
    if place.is_file() and (place.suffix.lower() == ".zip" or zipfile.is_zipfile(place)):
        try:
            archive = zipfile.ZipFile(place)
        except (zipfile.BadZipFile, ValueError, NotImplementedError) as error:
            raise CourseError(f"{source} is damaged or cut off. Download it again.") from error
        with archive:
            yield _not_empty(zip_entries(archive), source), True
    elif place == root:
        yield _not_empty(list(disk_entries(root / "submitted", ())), folder.submitted), False
    else:
        parts = () if place.is_dir() else (source.name,)
        yield _not_empty(list(disk_entries(place, parts, skip=root)), source), False


def _not_empty(entries: list[Entry], source: Path) -> list[Entry]:
    if not any(entry.parts and not entry.is_clutter and not entry.is_folder for entry in entries):
        raise CourseError(f"There are no submissions in {source}: it is empty.")
    return entries


def _take_entries(
    entries: list[Entry], source: Path, folder: ClassFolder, zipped: bool
) -> Iterator[FileFate]:
    lessons = Lessons(folder)
    # Clutter in a student's folder stays: it may be all that shows that the student is there.
    named = [e for e in entries if not e.escapes and not _is_shared_clutter(e)]
    source_name = source.stem if zipped else (source if source.is_dir() else source.parent).name
    downloads = lms_downloads(named) or [plain_uploads(named, lessons.names, source_name, zipped)]
    owned = {upload.entry for uploads in downloads for upload in uploads}
    yield from (_unowned_fate(entry) for entry in entries if entry not in owned)
    for uploads in downloads:
        yield from _take_download(uploads, source, folder, lessons, zipped)


def _is_shared_clutter(entry: Entry) -> bool:
    return entry.is_clutter and not (
        len(entry.parts) > 2 and ".ipynb_checkpoints" in entry.parts[1:]
    )


def _unowned_fate(entry: Entry) -> FileFate:
    if entry.escapes:
        return fate(entry.name, "refused: its path leads out of the archive", True)
    if entry.is_clutter:
        return fate(entry.name, CLUTTER)
    if entry.parts[-1] == "index.html":
        return fate(entry.name, "ignored: the download's index")
    return fate(entry.name, "not used: its name doesn't say whose it is", True)


def _take_download(
    uploads: list[Upload], source: Path, folder: ClassFolder, lessons: Lessons, zipped: bool
) -> Iterator[FileFate]:
    files: defaultdict[Sender, list[Candidate]] = defaultdict(list)
    for upload in uploads:
        files[upload.sender] += candidates(upload, lessons)
    votes = _votes(files, lessons)
    usual = (
        max(votes, key=votes.__getitem__, default=None)
        or lessons.named_in([source.name])
        or commonest_lesson(folder, lessons, votes)
    )
    # An LMS's download is of one assignment. Other lessons' notebooks in it are strays.
    expected = {lesson for lesson in votes if 2 * votes[lesson] > votes[usual]} | {usual}
    choices = {sender: choose(own, lessons, usual) for sender, own in files.items()}
    lessons_of = {sender: {c.lesson for c in own} & expected for sender, own in choices.items()}
    for sender, student in student_ids(lessons_of, read_all_sidecars(folder), zipped).items():
        kept = []
        for choice in choices[sender]:
            stray = bool(sender.lms) and choice.lesson not in expected
            worked = choice.file.match and choice.file.match.worked
            if not stray or worked or choice.file.is_broken_notebook or not lessons_of[sender]:
                kept.append(choice)
                yield _stored(folder, student, choice, stray)
        yield from other_fates(files[sender], kept)


def _votes(files: dict[Sender, list[Candidate]], lessons: Lessons) -> Counter[str]:
    """How many students handed in each lesson, going by the best evidence of each."""
    votes: Counter[str] = Counter()
    for own in files.values():
        matches = [file.match for file in own if file.match]
        votes.update(
            sorted(
                {match.lesson for match in matches if match.worked}
                or {match.lesson for match in matches}
                or {lesson for file in own if (lesson := lessons.named_in(file.path))}
            )
        )
    return votes


def _stored(folder: ClassFolder, student: str, choice: Choice, stray: bool) -> FileFate:
    name = choice.file.entry.name
    try:
        store(folder, student, choice, stray)
    except (NotStored, Unreadable, FileExistsError, NotADirectoryError) as cause:
        return fate(name, f"not taken as {student}'s {choice.lesson}: {cause}", True)
    taken = chosen_fate(choice, student)
    if stray:
        return fate(name, f"{taken.outcome}; most of this download is another lesson", True)
    return taken

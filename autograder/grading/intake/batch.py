"""Take in the uploads of one download, which an LMS makes for one assignment."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from autograder.classroom.folder import ClassFolder
from autograder.grading.intake.candidates import Candidate, candidates
from autograder.grading.intake.choosing import Choice, choose
from autograder.grading.intake.fates import chosen_fate, other_fates
from autograder.grading.intake.matching import Lessons
from autograder.grading.intake.reading import Unreadable
from autograder.grading.intake.sidecars import read_all_sidecars
from autograder.grading.intake.storing import NotStored, store
from autograder.grading.intake.student_ids import student_ids
from autograder.grading.intake.submitted import commonest_lesson
from autograder.grading.intake.uploads import FileFate, Sender, Upload, fate


def take_batch(
    uploads: list[Upload], title: str, folder: ClassFolder, lessons: Lessons, zipped: bool
) -> Iterator[FileFate]:
    files: defaultdict[Sender, list[Candidate]] = defaultdict(list)
    for upload in uploads:
        files[upload.sender] += candidates(upload, lessons)
    common = _common_lessons(files.values(), lessons) or [
        lessons.named_in([title]) or commonest_lesson(folder, lessons, Counter())
    ]
    # Those who hand in their whole folder send the earlier lessons along.
    lesson = max(common)
    ids = student_ids(list(files), lesson, read_all_sidecars(folder), zipped)
    for sender, student in ids.items():
        choices = choose(files[sender], lessons, lesson)
        if sender.lms and any(choice.lesson in common for choice in choices):
            choices = [c for c in choices if c.lesson in common or _may_hold_work(c.file)]
        for choice in choices:
            yield _stored(folder, student, choice, common if sender.lms else None)
        yield from other_fates(files[sender], choices)


def _common_lessons(students: Iterable[list[Candidate]], lessons: Lessons) -> list[str]:
    """What the download is of, going by the best evidence that each student gives."""
    votes: Counter[str] = Counter()
    for files in students:
        matches = [file.match for file in files if file.match]
        votes.update(
            {match.lesson for match in matches if match.worked}
            or {match.lesson for match in matches}
            or {lesson for file in files if (lesson := lessons.named_in(file.path))}
        )
    return [lesson for lesson in votes if 2 * votes[lesson] > max(votes.values())]


def _may_hold_work(file: Candidate) -> bool:
    return file.match.worked if file.match else file.is_broken_notebook


def _stored(
    folder: ClassFolder, student: str, choice: Choice, common: list[str] | None
) -> FileFate:
    """`common` is None for a plain folder, where any lesson is in its place."""
    name = choice.file.entry.name
    try:
        if not store(
            folder, student, choice, stray=choice.lesson != max(common or [choice.lesson])
        ):
            return fate(name, f"not used: a copy of {student}'s {choice.lesson}, taken in before")
    except (NotStored, Unreadable, OSError) as cause:
        return fate(name, f"not taken as {student}'s {choice.lesson}: {cause}", True)
    taken = chosen_fate(choice, student)
    if common and choice.lesson not in common:
        return fate(name, f"{taken.outcome}; most of this download is {max(common)}", True)
    return taken

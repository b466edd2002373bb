"""Choose, among one student's files, the one that counts for each notebook of each lesson."""

import hashlib
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import datetime

from autograder.grading.intake.entries import Entry, unpacked
from autograder.grading.intake.folder_names import EXPORTED, NOTEBOOK_OR_ARCHIVE
from autograder.grading.intake.matching import Lessons, Match
from autograder.grading.intake.reading import Unreadable
from autograder.grading.intake.uploads import Upload
from autograder.lms.spelling import printable

# Within one attempt. Work may be lost in a broken notebook, so an untouched copy doesn't hide it.
INCIDENTAL, OTHER_FILE, UNTOUCHED, BROKEN, WORKED = range(5)
Place = tuple[str, str]  # a lesson, and one of its notebooks
Matcher = Callable[[bytes, tuple[str, ...]], Match | str]  # such as `Lessons.match`


@dataclass(frozen=True, slots=True, eq=False)
class Candidate:
    """An uploaded file, or a file inside an uploaded archive, once it has been read."""

    upload: Upload
    entry: Entry
    path: tuple[str, ...]  # as the student named it
    home: str | None  # the lesson in whose folder it lies
    digest: str = ""  # empty if it couldn't be read
    match: Match | None = None
    cause: str = ""  # why there is no match

    @property
    def label(self) -> str:
        return printable("/".join(self.path))

    @property
    def file_name(self) -> str:
        return self.path[-1] if self.path else ""

    @property
    def time(self) -> datetime:
        time = self.upload.time
        return time.roughly if time else self.upload.saved or datetime.min

    @property
    def worth(self) -> int:
        if self.match:
            return WORKED if self.match.worked else UNTOUCHED
        if self.upload.is_receipt or self.entry.is_clutter or self.entry.is_folder:
            return INCIDENTAL
        return BROKEN if ".ipynb" in self.file_name.lower() else OTHER_FILE


@dataclass(frozen=True)
class Choice:
    lesson: str
    notebook: str
    file: Candidate
    rivals: tuple[Candidate, ...] = ()

    @property
    def problem(self) -> str:
        file = self.file
        if file.match:
            wrong = file.match.lesson != self.lesson
            return f"{file.label}: this is the notebook of {file.match.lesson}" if wrong else ""
        if file.upload.is_receipt or file.entry.is_clutter:
            return "no notebook was handed in"
        return f"{file.label}: {file.cause}" if file.label else file.cause

    @property
    def repairs(self) -> tuple[str, ...]:
        file, repairs = self.file, []
        if file.entry.archive:
            repairs.append(f"unpacked from {printable('/'.join(file.upload.path))}")
        names = file.file_name, file.upload.numbered_name
        if f"{self.notebook}.ipynb" not in names and not file.upload.named_for_student:
            repairs.append(f"file renamed: {printable(file.file_name)} was matched by its content")
        if file.home not in (None, self.lesson):
            repairs.append(f"found in the folder of {file.home}")
        return () if self.problem else tuple(repairs)

    @property
    def remarks(self) -> tuple[str, ...]:
        unclear = self.file.upload.unclear_time
        remarks = [f"the time {unclear!r} isn't clear, so lateness isn't known"] if unclear else []
        homes = None, self.lesson, self.file.home  # a copy sent with another lesson is no attempt
        notebooks = [r for r in self.rivals if r.worth >= UNTOUCHED and r.home in homes]
        # A second download may give the same file another date.
        notebooks = [r for r in notebooks if r.upload.time or r.digest != self.file.digest]
        earlier = [rival for rival in notebooks if rival.time < self.file.time]
        if earlier:
            remarks.append(f"the last of {len({r.time for r in earlier}) + 1} attempts counts")
        others = [r.label for r in notebooks if r not in earlier and r.digest != self.file.digest]
        if others:
            more = f" and {len(others) - 3} more" if others[3:] else ""
            remarks.append(f"{self.file.label} counts, not {', '.join(others[:3])}{more}")
        return tuple(remarks)

    def is_doubtful(self, rival: Candidate) -> bool:
        """Whether the file that lost might be the one that the student meant."""
        if rival.worth < BROKEN or rival.digest == self.file.digest:
            return False
        return rival.time >= self.file.time or self.file.worth < WORKED


def candidates(upload: Upload, lessons: list[str], match: Matcher) -> Iterator[Candidate]:
    """Open an upload and say, for each file in it, what it answers or why it answers nothing."""
    folders = upload.path if upload.entry.is_folder else upload.path[:-1]
    home = next((name for name in folders if name in lessons), None)
    if upload.is_receipt:
        yield Candidate(upload, upload.entry, upload.path, home)
        return
    for entry, content in unpacked(upload.entry):
        path = upload.path + entry.parts[len(upload.entry.parts) :]
        if isinstance(content, Unreadable):
            yield Candidate(upload, entry, path, home, cause=str(content))
            continue
        digest = hashlib.sha256(content).hexdigest()
        found = match(content, path)
        if isinstance(found, Match):
            yield Candidate(upload, entry, path, home, digest, found)
        else:
            yield Candidate(upload, entry, path, home, digest, cause=found)


def choose(files: list[Candidate], lessons: Lessons, usual_lesson: str) -> list[Choice]:
    """`usual_lesson` is taken to be meant by a student whose files say nothing of theirs."""
    attempts: defaultdict[datetime, list[Candidate]] = defaultdict(list)
    for file in files:
        attempts[file.time].append(file)
    claims: defaultdict[Place, list[Candidate]] = defaultdict(list)
    for attempt in attempts.values():
        for place, file in _claims(attempt, lessons, usual_lesson):
            claims[place].append(file)
    claimed = {lesson for lesson, _ in claims}
    for file in files:
        if file.home and file.home not in claimed:  # its folder holds another lesson's notebook
            claims[file.home, lessons.notebooks[file.home][0]].append(file)
    return [_best(*place, claims[place]) for place in sorted(claims)]


def _claims(
    attempt: list[Candidate], lessons: Lessons, usual_lesson: str
) -> Iterator[tuple[Place, Candidate]]:
    """The notebook that each file of one attempt was meant to be. Extras were meant as none."""
    answered = {file.home for file in attempt if file.match and file.match.lesson == file.home}
    matched = set()
    for file in attempt:
        if file.match and (file.match.worked or file.home not in answered - {file.match.lesson}):
            matched.add(place := (file.match.lesson, file.match.notebook))
            yield place, file
    named = {
        file: file.home or (lessons.named_in(file.path) if _could_be_the_work(file) else None)
        for file in attempt
        if not file.match
    }
    handed_in = {lesson for lesson, _ in matched}
    for file, lesson in named.items():
        if not lesson and not handed_in and not any(named.values()):
            lesson = lessons.named_in(file.path) or usual_lesson
        if lesson and _could_be_the_work(file):
            notebook = lessons.notebook_named(lesson, file.file_name)
        else:
            notebook = None
        if lesson and (notebook or lesson not in handed_in or not lessons.notebooks[lesson][1:]):
            yield (lesson, notebook or lessons.notebooks[lesson][0]), file
        elif file.worth == BROKEN:  # it may be the one that a lesson with several notebooks lacks
            for name in [lesson] if lesson else handed_in:
                places = {(name, notebook) for notebook in lessons.notebooks[name]}
                yield from ((place, file) for place in places - matched)


def _could_be_the_work(file: Candidate) -> bool:
    name = file.file_name
    return file.worth != INCIDENTAL and bool(
        NOTEBOOK_OR_ARCHIVE.search(name) or EXPORTED.search(name)
    )


def _best(lesson: str, notebook: str, files: list[Candidate]) -> Choice:
    # A copy in a later lesson's folder isn't a new attempt at this one.
    in_place = [file for file in files if file.home in (None, lesson)]
    if not any(file.worth >= BROKEN for file in in_place):
        in_place = files

    def rank(file: Candidate) -> tuple[object, ...]:
        answers = file.match.answers if file.match else 0
        exact = file.file_name == f"{notebook}.ipynb"
        fit = (file.upload.serial, answers, exact, -len(file.path), file.entry.parts)
        return file.time, file.worth, bool(answers), *fit

    best = max(in_place, key=rank)
    return Choice(lesson, notebook, best, tuple(file for file in files if file is not best))

"""Choose, among one student's files, the one that counts for each lesson."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime

from autograder.grading.intake.candidates import Candidate
from autograder.grading.intake.matching import Lessons
from autograder.grading.intake.plain_names import EXPORTED, NOTEBOOK_OR_ARCHIVE
from autograder.grading.intake.uploads import printable

# Within one attempt. Work may be lost in a broken notebook, so an untouched copy doesn't hide it.
INCIDENTAL, OTHER_FILE, UNTOUCHED, BROKEN, WORKED = range(5)


@dataclass(frozen=True)
class Choice:
    lesson: str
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
        if file.zipped:
            repairs.append(f"unpacked from {printable('/'.join(file.upload.path))}")
        if file.file_name != f"{self.lesson}.ipynb" and not file.upload.named_for_student:
            repairs.append(f"file renamed: {printable(file.file_name)} was matched by its content")
        if file.home not in (None, self.lesson):
            repairs.append(f"found in the folder of {file.home}")
        return () if self.problem else tuple(repairs)

    @property
    def remarks(self) -> tuple[str, ...]:
        remarks = [self.file.upload.remark] if self.file.upload.remark else []
        notebooks = [rival for rival in self.rivals if _worth(rival) >= UNTOUCHED]
        earlier = [rival for rival in notebooks if _time(rival) < _time(self.file)]
        if earlier:
            remarks.append(f"the last of {len(set(map(_time, earlier))) + 1} attempts counts")
        others = [r.label for r in notebooks if r not in earlier and r.digest != self.file.digest]
        if others:
            more = f" and {len(others) - 3} more" if others[3:] else ""
            remarks.append(f"{self.file.label} counts, not {', '.join(others[:3])}{more}")
        return tuple(remarks)

    def is_doubtful(self, rival: Candidate) -> bool:
        """Whether the file that lost might be the one that the student meant."""
        if _worth(rival) < BROKEN or rival.digest == self.file.digest:
            return False
        return _time(rival) >= _time(self.file) or _worth(self.file) < WORKED


def choose(files: list[Candidate], lessons: Lessons, usual_lesson: str) -> list[Choice]:
    attempts: defaultdict[datetime, list[Candidate]] = defaultdict(list)
    for file in files:
        attempts[_time(file)].append(file)
    claims: defaultdict[str, list[Candidate]] = defaultdict(list)
    for attempt in attempts.values():
        for lesson, file in _claims(attempt, lessons, usual_lesson):
            claims[lesson].append(file)
    for file in files:
        if file.home and file.home not in claims:  # its folder holds another lesson's notebook
            claims[file.home].append(file)
    return [_best(lesson, claims[lesson]) for lesson in sorted(claims)]


def _claims(
    attempt: list[Candidate], lessons: Lessons, usual_lesson: str
) -> Iterator[tuple[str, Candidate]]:
    """The lesson that each file of one attempt was meant for. Extras have none."""
    answered = {file.home for file in attempt if file.match and file.match.lesson == file.home}
    unnamed, claimed = [], False
    for file in attempt:
        if file.match:
            spare = not file.match.worked and file.home in answered - {file.match.lesson}
            lesson = None if spare else file.match.lesson
        elif file.home:
            lesson = file.home
        elif _could_be_the_work(file):
            lesson = lessons.named_in(file.path)
        else:
            lesson = None
        if lesson:
            claimed = True
            yield lesson, file
        else:
            unnamed.append(file)
    for file in unnamed:
        if not claimed:
            yield lessons.named_in(file.path) or usual_lesson, file


def _could_be_the_work(file: Candidate) -> bool:
    name = file.file_name
    return not file.is_incidental and bool(
        NOTEBOOK_OR_ARCHIVE.search(name) or EXPORTED.search(name)
    )


def _best(lesson: str, files: list[Candidate]) -> Choice:
    # A copy in a later lesson's folder isn't a new attempt at this one.
    in_place = [file for file in files if file.home in (None, lesson)]
    if not any(_worth(file) >= BROKEN for file in in_place):
        in_place = files

    def rank(file: Candidate) -> tuple[object, ...]:
        answers = file.match.answers if file.match else 0
        exact = file.file_name == f"{lesson}.ipynb"
        fit = (file.upload.serial, answers, exact, -len(file.path), file.entry.parts)
        return _time(file), _worth(file), bool(answers), *fit

    best = max(in_place, key=rank)
    return Choice(lesson, best, tuple(file for file in files if file is not best))


def _worth(file: Candidate) -> int:
    if file.match:
        return WORKED if file.match.worked else UNTOUCHED
    if file.is_incidental:
        return INCIDENTAL
    return BROKEN if file.is_broken_notebook else OTHER_FILE


def _time(file: Candidate) -> datetime:
    return file.upload.time or datetime.min

"""One student's work on one lesson: the chosen notebooks, and the modules and data beside them."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePath

from autograder.grading.intake.choosing import BROKEN, Candidate, Choice
from autograder.grading.intake.matching import Lessons
from autograder.grading.intake.reading import Unreadable
from autograder.grading.intake.side_files import TOO_MUCH, SideFiles
from autograder.grading.intake.timestamps import SECRET, TIMESTAMP, stamp_text
from autograder.grading.intake.uploads import FileReport, Kind, Upload
from autograder.grading.receipts import MOST_BYTES
from autograder.lms.spelling import safe_name

NOT_GRADED = "not-graded"  # starts the name of a stored file that can't be graded
IGNORED = "ignored: a system file or a backup"


@dataclass(frozen=True)
class ChosenFiles:
    lesson: str
    choices: list[Choice]  # one for each of the lesson's notebooks that was handed in
    missing: list[str]  # the lesson's other notebooks
    handed_in: list[Candidate]  # all of the student's files

    @cached_property
    def upload(self) -> Upload:
        """The latest of the chosen uploads, which dates the work."""
        files = (choice.file for choice in self.choices)
        return max(files, key=lambda file: (file.time, file.upload.serial)).upload

    def notebooks(self) -> dict[str, bytes]:
        """By the names under which they are stored."""
        files = {}
        for choice in self.choices:
            if not choice.problem:
                files[f"{choice.notebook}.ipynb"] = choice.file.entry.read()
            elif choice.file.digest:
                which = "" if choice.notebook == self.lesson else f"-{choice.notebook}"
                suffix = PurePath(choice.file.file_name).suffix.encode("ascii", "ignore").decode()
                files[safe_name(NOT_GRADED + which + suffix)] = choice.file.entry.read()
        return files

    def receipts(self) -> dict[str, bytes]:
        """The time in nbgrader's form, and the secret by which its exchange returns feedback."""
        time, receipts = self.upload.time, {}
        if time:
            receipts[TIMESTAMP] = stamp_text(time.roughly)
        for file in self.handed_in:
            if file.upload.is_receipt and file.file_name == SECRET and file.upload.time == time:
                with suppress(Unreadable):
                    receipts.setdefault(SECRET, file.entry.read()[:MOST_BYTES])
        return receipts

    def side_files(self) -> dict[str, bytes]:
        """The modules and data, by their paths from the notebook."""
        return {"/".join(path): content for path, (_, content) in self.beside.kept.items()}

    @cached_property
    def beside(self) -> SideFiles:
        return SideFiles.of([c.file for c in self.choices if not c.problem], self.handed_in)

    def reports(self, student: str) -> Iterator[FileReport]:
        for choice in self.choices:
            name, upload, whose = choice.file.entry.name, choice.file.upload, f"{student}'s"
            if choice.problem:
                yield FileReport(name, f"{whose} {self.lesson} can't be graded: {choice.problem}")
            else:
                late = ", late" if upload.late else ""
                outcome = "; ".join([f"taken as {whose} {self.lesson}{late}", *choice.remarks])
                yield FileReport(name, outcome, "attention" if upload.unclear_time else "routine")


def work_by_lesson(
    choices: list[Choice], handed_in: list[Candidate], lessons: Lessons
) -> Iterator[ChosenFiles]:
    for lesson in sorted({choice.lesson for choice in choices}):
        own = {choice.notebook: choice for choice in choices if choice.lesson == lesson}
        missing = [name for name in lessons.notebooks[lesson] if name not in own]
        yield ChosenFiles(lesson, list(own.values()), missing, handed_in)


def other_reports(handed_in: list[Candidate], work: list[ChosenFiles]) -> Iterator[FileReport]:
    """What became of each of a student's files that wasn't chosen."""
    choices = [choice for own in work for choice in own.choices]
    chosen = {choice.file for choice in choices}
    beaten = {rival: choice for choice in choices for rival in choice.rivals}
    beside = {entry: own.lesson for own in work for entry, _ in own.beside.kept.values()}
    left_out = {entry for own in work for entry in own.beside.left_out}
    for file in handed_in:
        name, winner = file.entry.name, beaten.get(file)
        if file in chosen:
            continue
        if file.upload.is_receipt:
            yield FileReport(name, "read as a receipt")
        elif file.entry.is_clutter:
            yield FileReport(name, IGNORED)
        elif file.entry in beside:
            yield FileReport(name, f"kept beside the notebook of {beside[file.entry]}")
        elif file.entry in left_out:
            yield FileReport(name, f"not used: {TOO_MUCH}", "attention")
        else:
            if not file.match:
                cause = file.cause
            elif winner:
                cause = f"{winner.file.entry.name} counts instead"
            else:
                which = "a spare" if file.match.worked else "an untouched"
                cause = f"{which} copy of {file.match.lesson}"
            doubtful = winner.is_doubtful(file) if winner else file.worth >= BROKEN
            unopened = not file.digest and not file.entry.is_folder
            kind: Kind = "attention" if doubtful or unopened else "unused"
            yield FileReport(name, f"not used: {cause}", kind)

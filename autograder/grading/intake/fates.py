"""Account for each file."""

from collections.abc import Iterator

from autograder.grading.intake.candidates import Candidate
from autograder.grading.intake.choosing import Choice
from autograder.grading.intake.entries import Entry
from autograder.grading.intake.uploads import FileFate, fate

CLUTTER = "ignored: a system file or a backup"


def unowned_fate(entry: Entry) -> FileFate:
    if entry.escapes:
        return fate(entry.name, "refused: its path leads out of the archive", True)
    if entry.is_clutter:
        return fate(entry.name, CLUTTER)
    if entry.parts[-1] == "index.html":
        return fate(entry.name, "ignored: the download's index")
    return fate(entry.name, "not used: its name doesn't say whose it is", True)


def chosen_fate(choice: Choice, student: str) -> FileFate:
    name, upload = choice.file.entry.name, choice.file.upload
    if choice.problem:
        return fate(name, f"{student}'s {choice.lesson} can't be graded: {choice.problem}", True)
    late = ", late" if upload.late else ""
    outcome = "; ".join([f"taken as {student}'s {choice.lesson}{late}", *choice.remarks])
    return fate(name, outcome, bool(upload.remark))


def other_fates(files: list[Candidate], choices: list[Choice]) -> Iterator[FileFate]:
    """The fates of the files that weren't chosen."""
    chosen = {choice.file for choice in choices}
    beaten = {rival: choice for choice in choices for rival in choice.rivals}
    for file in files:
        name = file.entry.name
        if file in chosen:
            continue
        if file.upload.is_receipt:
            yield fate(name, "read as a receipt")
        elif file.entry.is_clutter:
            yield fate(name, CLUTTER)
        elif not file.match:
            doubtful = beaten[file].is_doubtful(file) if file in beaten else file.is_broken_notebook
            unopened = not file.digest and not file.entry.is_folder
            yield fate(name, f"not used: {file.cause}", doubtful or unopened)
        elif choice := beaten.get(file):
            winner = choice.file.entry.name
            yield fate(name, f"not used: {winner} counts instead", choice.is_doubtful(file))
        else:
            yield fate(name, f"not used: a spare copy of {file.match.lesson}", file.match.worked)

"""Mark a learner's own notebooks against the visible checks."""

from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from autograder.checks.catalogue import use_earlier_handouts
from autograder.checks.published import published_files
from autograder.errors import CourseError
from autograder.grading.intake.reading import Unreadable, read_notebook
from autograder.grading.mark_notebook import Marked, mark_notebook
from autograder.grading.model import Mark
from autograder.grading.repair.assignment import load_assignment
from autograder.grading.run.allowance import OutOfTime
from autograder.grading.run.files_beside import side_files
from autograder.grading.run.launchers import Confined, Launcher, Unconfined


def mark_own_work(
    folder: Path, originals: list[Path]
) -> Iterator[tuple[str, tuple[Mark, ...] | str]]:
    """The marks for the folder's copy of each of these lessons, or why there are none."""
    use_earlier_handouts(folder)
    probes = {
        n: path.read_bytes() for n, path in published_files(folder).items() if path.suffix == ".py"
    }
    with closing(_quickest_launcher()) as launcher:
        for original in originals:
            lesson, path = original.stem, folder / original.name
            assignment = load_assignment(original, {}, probes)
            try:
                notebook, files = read_notebook(path), side_files(folder)
                yield lesson, _as_practice(mark_notebook(notebook, assignment, files, launcher))
            except (Unreadable, OutOfTime) as cause:
                yield lesson, str(cause)


def _as_practice(marked: Marked) -> tuple[Mark, ...]:
    """There is no marker, so only an answer in words can wait for one. The rest is still to do."""
    return tuple(
        mark
        if mark.written and mark.cell not in marked.blank
        else replace(mark, auto_score=mark.auto_score or 0.0, mistake=mark.held_for or mark.mistake)
        for mark in marked.marks
    )


def _quickest_launcher() -> Launcher:
    """The code is the learner's own, so it may run unconfined where it must."""
    try:
        launcher = Confined([])
        launcher.require()
    except CourseError:
        return Unconfined()
    return launcher

"""Mark a learner's own notebooks against the visible checks."""

import os
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path

from autograder.checks.catalogue import draw_cases, find_exercise, use_earlier_handouts
from autograder.checks.published import published_files
from autograder.errors import CourseError
from autograder.grading.intake.reading import Unreadable, read_notebook
from autograder.grading.mark_notebook import Marked, mark_notebook
from autograder.grading.model import Mark
from autograder.grading.repair.assignment import Assignment, load_assignment
from autograder.grading.run.allowance import OutOfTime
from autograder.grading.run.files_beside import side_files
from autograder.grading.run.launchers import Confined, Launcher, Unconfined


def mark_own_work(folder: Path, originals: list[Path]) -> dict[str, tuple[Mark, ...] | str]:
    """By lesson: the marks for the folder's copy of it, or why there are none."""
    use_earlier_handouts(folder)
    probes = {
        n: path.read_bytes() for n, path in published_files(folder).items() if path.suffix == ".py"
    }
    assignments = {path.stem: load_assignment(path, {}, probes) for path in originals}

    def mark(lesson: str) -> tuple[Mark, ...] | str:
        try:
            notebook, files = read_notebook(folder / f"{lesson}.ipynb"), side_files(folder)
            return _as_practice(mark_notebook(notebook, assignments[lesson], files, launcher))
        except (Unreadable, OutOfTime) as cause:
            return str(cause)

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        drawing = pool.submit(_draw_cases, list(assignments.values()))  # while the launcher loads
        with closing(_quickest_launcher()) as launcher:
            drawing.result()
            return dict(zip(assignments, pool.map(mark, assignments), strict=True))


def _draw_cases(assignments: list[Assignment]) -> None:
    for call in (call for one in assignments for cell in one.cells for call in cell.checks):
        with suppress(ValueError):  # marking will meet it again
            draw_cases(find_exercise(call.exercise), call.secret)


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

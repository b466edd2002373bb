"""From a student's notebook to its marks: repair, run and judge."""

from contextlib import closing
from dataclasses import dataclass, field

from autograder.grading.answer_digests import answer_digests
from autograder.grading.causes import Cause
from autograder.grading.explain.marks import explained
from autograder.grading.judge.cell_marks import marks_of, notes_for_a_marker
from autograder.grading.judge.holds import held_tests
from autograder.grading.judge.notes import notes_on
from autograder.grading.judge.scores import Score, judge
from autograder.grading.marked_cells import marked_cells
from autograder.grading.model import Cell, Mark, Note, Notebook
from autograder.grading.repair.assignment import Assignment
from autograder.grading.repair.restore import repair
from autograder.grading.run.allowance import Allowance
from autograder.grading.run.launchers import Launcher
from autograder.grading.run.notebook_run import Surroundings, runs

NOT_CHECKED = Score(0.0, plain_message="This test can't be run.")


@dataclass(frozen=True)
class Marked:
    cells: list[Cell]  # the notebook as markers see it
    marks: tuple[Mark, ...]
    notes: tuple[Note, ...]
    blank: frozenset[str] = frozenset()  # answers for a marker that were left as they were given
    answers: dict[str, str] = field(default_factory=dict)  # by grade_id: a digest of its answer
    held: dict[str, Cause] = field(default_factory=dict)  # by grade_id


def mark_notebook(
    notebook: Notebook,
    assignment: Assignment,
    files: dict[str, bytes],
    launcher: Launcher,
    patient: bool = True,
) -> Marked:
    """Unless `patient`, raise NeedsMoreTime in place of a long wait."""
    repaired = repair(notebook, assignment)
    allowance = Allowance(assignment.limits, patient)
    surroundings = Surroundings(
        launcher, _to_unpack(files, assignment), assignment.folder, assignment.modules
    )
    tests, broken = [cell for cell in assignment.cells if cell.is_test], assignment.broken
    with closing(runs(repaired.cells, surroundings, allowance)) as tries:
        judged = judge(tries, [test for test in tests if test.grade_id not in broken])
    judged.scores |= {test: NOT_CHECKED for test in tests if test.grade_id in broken}
    held = held_tests(judged, repaired.cells, assignment)

    shown = [cell for cell in repaired.cells if not cell.is_spare]
    unchanged = (cell.origin for cell in shown if cell.origin and not cell.is_own)
    blank = frozenset(c.grade_id for c in unchanged if c.is_answer and c.is_marked_by_hand)
    marks = marks_of(judged, held, repaired, assignment)
    marks = explained(marks, judged, assignment, surroundings)
    notes = [*repaired.notes, *notes_on(judged, shown, assignment)]
    notes += notes_for_a_marker(marks, held, blank)
    cells, digests = marked_cells(shown, judged, marks), answer_digests(shown, files)
    return Marked(cells, tuple(marks), tuple(dict.fromkeys(notes)), blank, digests, held)


def _to_unpack(files: dict[str, bytes], assignment: Assignment) -> dict[str, bytes]:
    """As in nbgrader, the assignment's copy of a file wins over the student's."""
    if folder := assignment.folder:
        files = {
            name: content
            for name, content in files.items()
            if name in assignment.editable or not (folder / name).exists()
        }
    return files | assignment.files

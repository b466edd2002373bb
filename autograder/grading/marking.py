"""From a student's notebook to its marks: repair, run and judge."""

from contextlib import closing
from dataclasses import dataclass, field, replace

from autograder.grading.answer_digests import answer_digests
from autograder.grading.judge.notes import notes_on
from autograder.grading.judge.other_versions import reconsider
from autograder.grading.judge.scores import Score, judge
from autograder.grading.marked_cells import marked_cells
from autograder.grading.model import NOT_ATTEMPTED, NOT_GIVEN, Cell, Mark, Note, Notebook
from autograder.grading.repair.assignment import Assignment, LessonCell
from autograder.grading.repair.recognise import SubmittedCell, is_standalone
from autograder.grading.repair.restore import Repaired, repair
from autograder.grading.repair.written import may_be_elsewhere
from autograder.grading.run.allowance import Allowance
from autograder.grading.run.launchers import Launcher
from autograder.grading.run.notebook_run import Surroundings, runs

NOT_IN_COPY = "This question wasn't in your copy of the notebook."
WORKED_ELSEWHERE = "worked_elsewhere"
OTHER_VERSIONS = (
    "This passed its check in your notebook, but it fails in the grader, whose libraries may "
    "differ from yours. So a person gives it its score. Here is what the grader saw:"
)


@dataclass(frozen=True)
class Marked:
    cells: list[Cell]  # the notebook as markers see it
    marks: tuple[Mark, ...]
    notes: tuple[Note, ...]
    blank: frozenset[str] = frozenset()  # answers for a marker that were left as they were given
    answers: dict[str, str] = field(default_factory=dict)  # by grade_id: a digest of its answer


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
    surroundings = Surroundings(launcher, files | assignment.files)
    with closing(runs(repaired.cells, surroundings, allowance)) as tries:
        judged = judge(tries, [cell for cell in assignment.cells if cell.is_test])
    if is_standalone(notebook["cells"]):
        as_on_colab = replace(surroundings, older_libraries=True)
        with closing(runs(repaired.cells, as_on_colab, allowance)) as tries:
            judged.scores = reconsider(judged.scores, repaired.cells, tries)

    shown = [cell for cell in repaired.cells if not cell.is_spare]
    tracked = {cell.origin: cell for cell in shown if cell.origin and cell.is_tracked}
    marks, blank = [], set()
    for cell in assignment.cells:
        if cell.is_test:
            exercise = assignment.exercise_of[cell.grade_id]
            marks.append(_test_mark(cell, exercise, judged.scores[cell], repaired))
        elif cell.is_marked_by_hand:
            if cell.is_answer and not tracked[cell].is_own:
                blank.add(cell.grade_id)
            marks.append(_written_mark(cell, tracked[cell], repaired))
    marks = [_with_credit(mark, assignment.unseen_credit) for mark in marks]
    notes = *repaired.notes, *notes_on(judged, shown, assignment), *_for_a_marker(marks, blank)
    cells = marked_cells(shown, judged, marks)
    return Marked(cells, tuple(marks), notes, frozenset(blank), answer_digests(shown, files))


def _test_mark(test: LessonCell, exercise: str, score: Score, repaired: Repaired) -> Mark:
    mark = Mark(test.grade_id, exercise, test.points, auto_score=score.points)
    if score.is_full:
        return mark
    if test.grade_id in repaired.not_given:
        return _not_given(mark)
    if not (verdict := score.failure and score.failure.verdict):
        return replace(mark, message=score.plain_message)
    mark = replace(mark, message=verdict.message)
    if score.in_doubt:
        return _worked_elsewhere(mark)
    if verdict.status == "not_attempted":
        return replace(mark, mistake=NOT_ATTEMPTED, label="not attempted")
    return replace(mark, mistake=verdict.mistake or "", label=verdict.label)


def _worked_elsewhere(mark: Mark) -> Mark:
    """A ✓ earns nothing, but the failure may be due to our libraries, so a person decides."""
    return replace(
        mark,
        auto_score=None,
        mistake=WORKED_ELSEWHERE,
        label="passed its check, but fails in the grader",
        message=f"{OTHER_VERSIONS}\n\n{mark.message}",
    )


def _written_mark(cell: LessonCell, answer: SubmittedCell, repaired: Repaired) -> Mark:
    mark = Mark(cell.grade_id, cell.grade_id, cell.points, written=True)
    if cell.grade_id in repaired.not_given:
        return _not_given(mark)
    if cell.is_answer and not answer.is_own and not may_be_elsewhere(answer, repaired.cells):
        return replace(mark, auto_score=0.0)
    return mark


def _not_given(mark: Mark) -> Mark:
    """Only the instructor can say what such a question is worth, if it has any points."""
    score = None if mark.max_score else 0.0
    return replace(
        mark, auto_score=score, mistake=NOT_GIVEN, label="added later", message=NOT_IN_COPY
    )


def _with_credit(mark: Mark, share: float | None) -> Mark:
    if mark.mistake != NOT_GIVEN or share is None:
        return mark
    return replace(mark, auto_score=share * mark.max_score)


def _for_a_marker(marks: list[Mark], blank: set[str]) -> list[Note]:
    notes = []
    for mark in marks:
        if mark.mistake == NOT_GIVEN and mark.max_score:
            notes.append(Note(f"{mark.exercise} was added after this copy was handed out"))
        elif mark.mistake == WORKED_ELSEWHERE:
            text = (
                f"{mark.exercise} may be right with other libraries, so it has no automatic score"
            )
            notes.append(Note(text, "attention"))
        elif mark.auto_score is None and mark.cell in blank:
            notes.append(Note(f"{mark.cell} is blank, but the answer may be in another cell"))
    return list(dict.fromkeys(notes))

"""Run the notebook as the student has it, and say how each visible test fails.

The process is new and is told nothing that the student doesn't know. So whatever their code prints
or raises there, it can be shown to them.
"""

from collections.abc import Iterator

from autograder.grading.explain.questions import PlainQuestion
from autograder.grading.explain.replaying import Replayer
from autograder.grading.judge.scores import Judged
from autograder.grading.repair.parsing import read_code
from autograder.grading.repair.recognise import SubmittedCell

STOPPED_SECONDS = 0.25  # for a cell that the grader had to stop
VISIBLE_PART_PASSES = " The part of it that you were given passes, and the rest is hidden."
ALL_HIDDEN = " It is a hidden test."


def failure_messages(
    questions: list[PlainQuestion], judged: Judged, replayer: Replayer
) -> Iterator[tuple[str, str]]:
    """The grade_id and the message of each failed test."""
    cells, errors = judged.code.cells, {}
    question_of = {test: question for question in questions for test in question.failed.values()}
    last = max(cells.index(question.tests[-1]) for question in questions)
    for cell in cells[: last + 1]:
        source, result = _as_given(cell), judged.results.get(cell)
        seconds = STOPPED_SECONDS if result and result.stop else None
        errors[cell] = replayer.run(
            source, editable=cell.is_own, watched=cell in question_of, seconds=seconds
        )
        if cell.origin and result and (question := question_of.get(cell)):
            broken = (errors[c] for c in question.own_cells if errors.get(c))
            parts = [f"A cell of yours stopped early. {error}" for error in broken][:1]
            if result.stop or not errors[cell]:
                parts.append(judged.scores[cell.origin].plain_message)
            if errors[cell]:
                parts.append(errors[cell])
            elif source != cell.origin.full_source and (result.errors or result.stop):
                parts[-1] += VISIBLE_PART_PASSES if read_code(source).tree.body else ALL_HIDDEN
            yield cell.origin.grade_id, "\n\n".join(parts)


def _as_given(cell: SubmittedCell) -> str:
    is_locked = cell.origin and cell.is_tracked and not cell.origin.is_answer
    return cell.origin.source if cell.origin and is_locked else cell.source

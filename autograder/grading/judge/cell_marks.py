"""Give each graded cell its mark, or leave it without a score for a person to decide."""

from collections.abc import Iterator
from dataclasses import replace

from autograder.grading.causes import Cause
from autograder.grading.judge.examiner import in_words
from autograder.grading.judge.scores import Judged, Score
from autograder.grading.model import HELD, NOT_ATTEMPTED, NOT_GIVEN, Mark, Note
from autograder.grading.repair.assignment import Assignment, LessonCell
from autograder.grading.repair.recognise import SubmittedCell
from autograder.grading.repair.restore import Repaired
from autograder.grading.repair.written import may_be_elsewhere

NOT_IN_COPY = "This question wasn't in your copy of the notebook."


def marks_of(
    judged: Judged, held: dict[str, Cause], repaired: Repaired, assignment: Assignment
) -> list[Mark]:
    submitted = {cell.origin: cell for cell in repaired.cells}
    marks = []
    for cell in assignment.cells:
        if cell.is_test:
            exercise = assignment.exercise_of[cell.grade_id]
            mark = _test_mark(cell, exercise, judged.scores[cell], repaired)
            is_held = mark.cell in held and mark.mistake != NOT_GIVEN
            marks.append(_held(mark, held[mark.cell], judged.scores[cell]) if is_held else mark)
        elif cell.is_marked_by_hand:
            marks.append(_written_mark(cell, submitted[cell], repaired))
    return [_with_credit(mark, assignment.unseen_credit) for mark in marks]


def notes_for_a_marker(
    marks: list[Mark], held: dict[str, Cause], blank: frozenset[str]
) -> Iterator[Note]:
    """Why a mark has no score, where that isn't plain."""
    for mark in marks:
        if mark.held_for:  # the student reads the cause beside their answer
            yield Note(f"{mark.exercise} {held[mark.cell]}", "attention", for_student=False)
        elif mark.mistake == NOT_GIVEN and mark.max_score:
            yield Note(f"{mark.exercise} was added after this copy was handed out")
        elif mark.auto_score is None and mark.cell in blank:
            yield Note(f"{mark.cell} is blank, but the answer may be in another cell")


def _test_mark(test: LessonCell, exercise: str, score: Score, repaired: Repaired) -> Mark:
    mark = Mark(test.grade_id, exercise, test.points, auto_score=score.points)
    if score.is_full:
        return mark
    if test.grade_id in repaired.not_given:
        return _not_given(mark)
    if not (verdict := score.failure and score.failure.verdict):
        return replace(mark, message=score.plain_message)
    mark = replace(mark, message=verdict.message)
    if verdict.status == "not_attempted":
        return replace(mark, mistake=NOT_ATTEMPTED, label="not attempted")
    return replace(mark, mistake=verdict.mistake or "", label=verdict.label)


def _held(mark: Mark, cause: Cause, score: Score) -> Mark:
    """The mark of a held test. It has no score yet, but keeps any partial credit."""
    message = f"This answer {cause.for_student}. So this may be no fault of yours"
    message += ", and a person gives it its score." if mark.max_score else "."
    # A check's diagnosis is left out, since it could blame a line that is sound.
    seen = in_words(score.errors[-1]) if score.failure and score.errors else score.plain_message
    if seen and cause.kind != "check":
        message += f" This is what happened in the grader:\n\n{seen}"
    mark = replace(mark, mistake="", label=cause.for_student, message=message)
    if not mark.max_score:
        return mark
    return replace(mark, auto_score=mark.auto_score or None, mistake=HELD + cause.id)


def _written_mark(cell: LessonCell, answer: SubmittedCell, repaired: Repaired) -> Mark:
    mark = Mark(cell.grade_id, cell.grade_id, cell.points, written=True)
    if cell.grade_id in repaired.not_given:
        return _not_given(mark)
    if cell.is_answer and not answer.is_own and not may_be_elsewhere(answer, repaired.cells):
        return replace(mark, auto_score=0.0)
    return mark


def _not_given(mark: Mark) -> Mark:
    """The mark for a question that the student's copy lacks. The instructor gives any points."""
    score = None if mark.max_score else 0.0
    return replace(
        mark, auto_score=score, mistake=NOT_GIVEN, label="added later", message=NOT_IN_COPY
    )


def _with_credit(mark: Mark, share: float | None) -> Mark:
    if mark.mistake != NOT_GIVEN or share is None:
        return mark
    return replace(mark, auto_score=share * mark.max_score)

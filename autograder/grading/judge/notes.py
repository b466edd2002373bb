"""What the student and the instructor should know about how the tests went."""

from collections.abc import Iterator

from autograder.grading.judge.saved_run import is_ticked
from autograder.grading.judge.scores import Judged, Score
from autograder.grading.model import Note
from autograder.grading.repair.assignment import Assignment, LessonCell
from autograder.grading.repair.recognise import SubmittedCell
from autograder.grading.run.process import EndlessLoop

MOST_CELLS_NAMED = 5


def notes_on(judged: Judged, cells: list[SubmittedCell], assignment: Assignment) -> list[Note]:
    numbers = {cell: number for number, cell in enumerate(cells, 1)}
    lost = {test: s for test, s in judged.scores.items() if test.points and not s.is_full}
    return [
        *_forgiven_errors(judged, numbers),
        *_stopped_cells(judged, numbers),
        *_stopped_tests(lost, assignment),
        *_worth_a_look(cells, lost, assignment),
        *_defined_twice(judged, lost, assignment),
    ]


def _forgiven_errors(judged: Judged, numbers: dict[SubmittedCell, int]) -> Iterator[Note]:
    code = judged.code
    if not (forgiven := [cell for cell, result in judged.results.items() if result.forgiven]):
        return
    passed = [test for test, score in judged.scores.items() if score.is_full]
    used = code.reach(call.exercise for test in passed for call in test.checks)
    if needed := [cell for cell in forgiven if cell.is_own and code.names[cell].binds & used]:
        places = ", ".join(f"cell {numbers[cell]}" for cell in needed[:MOST_CELLS_NAMED])
        yield Note(f"went on past an error ({places})", "repair")


def _stopped_cells(judged: Judged, numbers: dict[SubmittedCell, int]) -> Iterator[Note]:
    # A demonstration or a test stops only because of an answer, which has a note of its own.
    stops = [
        (cell, result.stop)
        for cell, result in judged.results.items()
        if result.stop and not (cell.is_test or cell.is_demonstration)
    ]
    harmless = "" if judged.ran_every_cell else ", but no points depend on it"
    for cell, stop in stops[:MOST_CELLS_NAMED]:
        yield Note(f"cell {numbers[cell]} {stop}{harmless}")


def _stopped_tests(lost: dict[LessonCell, Score], assignment: Assignment) -> Iterator[Note]:
    for test, score in lost.items():
        stop = ended.stop if (ended := score.failure or score.plain_result) else None
        if stop and not isinstance(stop, EndlessLoop):
            yield Note(f"{assignment.exercise_of[test.grade_id]} {stop}", "attention")


def _worth_a_look(
    cells: list[SubmittedCell], lost: dict[LessonCell, Score], assignment: Assignment
) -> Iterator[Note]:
    for test in (test for test in lost if is_ticked(test, cells)):
        exercise = assignment.exercise_of[test.grade_id]
        text = f"the saved notebook shows ✓ for {exercise}, but the grader fails it"
        yield Note(text, "attention", for_student=False)
    if any(cell.is_own and "### BEGIN SOLUTION" in cell.source for cell in cells):
        yield Note("it holds the markers of a worked solution", "attention", for_student=False)


def _defined_twice(
    judged: Judged, lost: dict[LessonCell, Score], assignment: Assignment
) -> Iterator[Note]:
    own = [names for cell, names in judged.code.names.items() if cell.is_own]
    for exercise in (assignment.exercise_of[test.grade_id] for test in lost):
        if sum(exercise in names.functions for names in own) > 1:
            yield Note(f"{exercise} is defined in more than one cell")

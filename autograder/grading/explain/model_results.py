"""What the model answers give for further inputs. They run in a process with no student's code."""

from contextlib import closing, suppress
from dataclasses import dataclass, replace
from weakref import WeakKeyDictionary

from autograder.grading.explain.questions import PlainQuestion, failed_questions
from autograder.grading.explain.replaying import Replayer
from autograder.grading.repair.assignment import Assignment, LessonCell
from autograder.grading.repair.recognise import SubmittedCell
from autograder.grading.run.notebook_run import Surroundings
from autograder.grading.run.plan import NotebookCode
from autograder.grading.run.process import Stopped

TESTS_SECONDS = 0.2  # slower tests leave no time to search
MOST_PROBES, PROBES_SECONDS = 60, 0.01


@dataclass(frozen=True)
class ModelResults:
    seconds: float  # that the tests take
    results: list[str | None]  # None where any result will do


# An assignment can't be a key, but each loading of it has cells of its own.
_known: WeakKeyDictionary[LessonCell, dict[str, ModelResults]] = WeakKeyDictionary()


def model_results(assignment: Assignment, surroundings: Surroundings) -> dict[str, ModelResults]:
    """By exercise, for those whose model answer passes its tests. Worked out once for a class."""
    if (key := assignment.cells[0]) in _known:
        return _known[key]
    found, answers = _known.setdefault(key, {}), assignment.model_answers
    code = NotebookCode(
        [SubmittedCell(c.cell_type, answers.get(c.grade_id, c.source), c) for c in assignment.cells]
    )
    process = replace(surroundings, files=assignment.files).start(assignment.limits)
    with closing(process), suppress(Stopped):
        replayer = Replayer(process, assignment.limits)
        for cell in code.cells:
            replayer.run(cell.source, editable=bool(cell.origin and cell.origin.is_answer))
        for question in failed_questions(code, assignment, set(assignment.exercise_of)):
            if question.answer in question.cells and (results := _results(question, replayer)):
                found[question.name] = results
    return found


def _results(question: PlainQuestion, replayer: Replayer) -> ModelResults | None:
    assert question.answer
    version = question.steps[question.cells.index(question.answer)][:2]
    for _ in range(2):  # the first try may have to import
        shares, seconds = replayer.shares(question, [version], TESTS_SECONDS, TESTS_SECONDS)
    probing = question, version, MOST_PROBES, PROBES_SECONDS + 2 * seconds
    twice = zip(replayer.results(*probing), replayer.results(*probing), strict=False)
    steady = [one if one == other else None for one, other in twice]
    return ModelResults(seconds, steady) if shares == [1] else None

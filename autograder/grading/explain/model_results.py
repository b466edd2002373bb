"""What the model answers give for further inputs. They run in a process with no student's code."""

from contextlib import closing, suppress
from dataclasses import dataclass, replace
from weakref import WeakKeyDictionary

from autograder.grading.explain.questions import failed_questions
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
            for place, python, _ in question.steps:
                if code.cells[place] is question.answer:
                    version = place, python
                    replayer.shares(question, [version], TESTS_SECONDS, 1)  # it may have to import
                    shares, seconds = replayer.shares(question, [version], TESTS_SECONDS, 1)
                    probing = question, version, MOST_PROBES, PROBES_SECONDS + 2 * seconds
                    if shares == [1]:
                        twice = zip(*(replayer.results(*probing) for _ in "12"), strict=False)
                        steady = [a if a == b else None for a, b in twice]
                        found[question.name] = ModelResults(seconds, steady)
    return found

"""What the model answers give for further inputs. They run in a process with no student's code."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from autograder.grading.explain.questions import Question, failed_questions
from autograder.grading.explain.replaying import Replayer, replaying
from autograder.grading.repair.assignment import Assignment
from autograder.grading.repair.recognise import SubmittedCell
from autograder.grading.run.notebook_run import Surroundings
from autograder.grading.run.plan import NotebookCode
from autograder.grading.run.process import Stopped

TESTS_SECONDS, PROBE_SECONDS = 0.5, 0.02  # slower tests leave no time to search


@dataclass(frozen=True)
class ModelResults:
    seconds: float  # that the tests take
    results: dict[str, str]  # by probe


def model_results(assignment: Assignment, surroundings: Surroundings) -> dict[str, ModelResults]:
    """By exercise, for those whose model answer passes its tests."""
    answers, found = assignment.model_answers, {}
    code = NotebookCode(
        [SubmittedCell(c.cell_type, answers.get(c.grade_id, c.source), c) for c in assignment.cells]
    )
    without_side_files = replace(surroundings, files=assignment.files)
    with suppress(Stopped), replaying(without_side_files, assignment.limits) as replayer:
        for cell in code.cells:
            replayer.run(cell.source)
        for question in failed_questions(code, assignment, set(assignment.exercise_of)):
            if question.answer and (results := _results(question, question.answer, replayer)):
                found[question.name] = results
    return found


def _results(question: Question, answer: SubmittedCell, replayer: Replayer) -> ModelResults | None:
    ask: Callable[..., list[Any]] = partial(replayer.ask_in_secret, **question.trial_of(answer))
    version = question.python(answer)
    # The first try may have to import.
    _, (share, seconds) = ask("try_cells", seconds=TESTS_SECONDS, versions=[version, version])
    if share < 1:
        return None
    probes = ask("probes", seconds=TESTS_SECONDS, version=version, names=sorted(question.subjects))
    probe = partial(ask, "results", seconds=PROBE_SECONDS + 2 * seconds, version=version)
    twice = zip(probes, probe(probes=probes), probe(probes=probes), strict=True)
    return ModelResults(seconds, {name: one for name, one, other in twice if one and one == other})

"""Score a notebook's tests, with as few runs as it takes to be sure of each.

Any run may award points. They are refused only once a run has done just what a kernel would, or
if the answer is self-contained, in which case no run could come out differently.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import partial

from autograder.grading.judge.examiner import Examiner, FailedCheck
from autograder.grading.judge.plain_tests import score_plain_test
from autograder.grading.repair.assignment import LessonCell
from autograder.grading.repair.recognise import SubmittedCell
from autograder.grading.run.notebook_run import CellResult, NotebookRun
from autograder.grading.run.plan import NotebookCode


@dataclass(frozen=True)
class Score:
    points: float
    failure: FailedCheck | None = None  # of a check
    plain_message: str = ""
    plain_result: CellResult | None = None

    @property
    def is_full(self) -> bool:
        return not (self.failure or self.plain_message)

    @property
    def errors(self) -> list[tuple[str, str]]:
        """The errors of a plain test, or those that a check met on its public inputs."""
        source = self.failure or self.plain_result
        return source.errors if source else []


@dataclass
class Judged:
    code: NotebookCode
    scores: dict[LessonCell, Score] = field(default_factory=dict)
    results: dict[SubmittedCell, CellResult] = field(default_factory=dict)  # of the cells that ran
    ran_every_cell: bool = False


def judge(runs: Iterable[NotebookRun], tests: list[LessonCell]) -> Judged:
    judged, open_tests = None, tests
    for run in runs:
        judged = judged or Judged(run.plan.code)
        failures = Examiner(run).failures(open_tests, partial(_explains, run, judged))
        scores = {test: _score(run, test, failures.get(test)) for test in open_tests}
        for test, score in scores.items():
            earlier = judged.scores.get(test)
            is_better = score.points > (earlier.points if earlier else 0) or score.is_full
            if is_better or _explains(run, judged, test):
                judged.scores[test] = score
        if not judged.ran_every_cell:
            judged.results |= run.results
            judged.ran_every_cell = not run.plan.is_quick
        open_tests = [
            test
            for test, score in scores.items()
            if not (score.is_full or run.is_faithful or _is_certain(run, test))
        ]
        if not open_tests:
            break
    assert judged
    return judged


def _is_certain(run: NotebookRun, test: LessonCell) -> bool:
    """Whether a failure in this run would be the same in any other."""
    exercises = {call.exercise for call in test.checks}
    return (
        not test.plain_test
        and run.made_every_definition
        and run.forgave_only_definitions
        and all(map(run.plan.code.is_self_contained, exercises))
    )


def _explains(run: NotebookRun, judged: Judged, test: LessonCell) -> bool:
    """Whether this run's account of a failure is the one to give. Later runs can only award."""
    return _is_certain(run, test) if run.plan.is_quick else not judged.ran_every_cell


def _score(run: NotebookRun, test: LessonCell, failure: FailedCheck | None) -> Score:
    if failure:
        return Score(0.0, failure)
    if not test.plain_test:
        return Score(test.points)
    results = [result for cell, result in run.results.items() if cell.origin is test]
    best = max(results, key=lambda result: score_plain_test(test.points, result)[0])
    points, message = score_plain_test(test.points, best)
    return Score(points, plain_message=message, plain_result=best)

"""A standalone notebook ran on other versions of the libraries, so a failure here may be ours."""

from collections.abc import Iterable
from dataclasses import replace

from autograder.grading.judge.scores import Score, judge
from autograder.grading.judge.ticks import ticked_tests
from autograder.grading.repair.assignment import LessonCell
from autograder.grading.repair.recognise import SubmittedCell
from autograder.grading.run.notebook_run import NotebookRun


def reconsider(
    scores: dict[LessonCell, Score], cells: list[SubmittedCell], as_on_colab: Iterable[NotebookRun]
) -> dict[LessonCell, Score]:
    """Try again what may have failed for that reason. What still fails under a ✓ is in doubt."""
    ticked = ticked_tests((test for test in scores if _failed_openly(scores[test])), cells)
    # Of the libraries, only pandas has changed in ways that give another result without an error.
    uses_pandas = any("pandas" in cell.source for cell in cells if cell.cell_type == "code")
    tests = [
        t for t, s in scores.items() if t in ticked or _crashed(s) or uses_pandas and _wrong(s)
    ]
    if not tests:
        return scores
    again = judge(as_on_colab, tests).scores
    scores = scores | {test: again[test] for test in tests if not _crashed(again[test])}
    doubtful = (test for test in tests if test in ticked and _failed_openly(scores[test]))
    return scores | {test: replace(scores[test], in_doubt=True) for test in doubtful}


def _failed_openly(score: Score) -> bool:
    """On the very inputs that the student's own check used."""
    failure = score.failure
    return failure is not None and failure.call.secret is None and not failure.stop


def _wrong(score: Score) -> bool:
    return score.failure is not None and score.failure.is_telling and not score.failure.stop


def _crashed(score: Score) -> bool:
    errors = score.failure.errors if score.failure else []
    return any(name != "NotImplementedError" for name, _ in errors)

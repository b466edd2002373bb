"""A standalone notebook ran on other versions of the libraries, so a failure here may be ours."""

import re
from collections.abc import Iterable
from dataclasses import replace

from autograder.grading.judge.scores import Score, judge
from autograder.grading.judge.ticks import ticked_tests, was_seen_failing
from autograder.grading.repair.assignment import LessonCell
from autograder.grading.repair.recognise import SubmittedCell
from autograder.grading.run.notebook_run import NotebookRun

# How a library says that it lacks something, which an older version may have had.
_REMOVED = re.compile(
    r"TypeError: .*unexpected keyword argument|ImportError|ModuleNotFound|InvalidParameterError"
    r"|.*(with a sequence|only 0-dimensional arrays|Encountered all NA values)"
    r"|AttributeError: (?!'(NoneType|list|tuple|dict|set|str|int|float|function)' object)"
)


def reconsider(
    scores: dict[LessonCell, Score], cells: list[SubmittedCell], as_on_colab: Iterable[NotebookRun]
) -> dict[LessonCell, Score]:
    """Try again what may have failed for that reason, and mark what is still in doubt."""
    ticked = ticked_tests([test for test in scores if _failed_openly(scores[test])], cells)
    # Of the libraries, only pandas has changed in ways that give another result without an error.
    uses_pandas = any("pandas" in cell.source for cell in cells if cell.cell_type == "code")
    tests = [
        test
        for test, score in scores.items()
        if test in ticked or _errors(score) or (uses_pandas and _wrong(score))
    ]
    if not tests:
        return scores
    again = judge(as_on_colab, tests).scores
    scores = scores | {test: again[test] for test in tests if not _errors(again[test])}

    def is_doubtful(test: LessonCell) -> bool:
        """With no ✓ or ✗, as when the outputs were cleared, only the error can tell."""
        is_removed = any(map(_REMOVED.match, _errors(again[test])))
        is_suspect = test in ticked or (is_removed and not was_seen_failing(test, cells))
        return is_suspect and _failed_openly(scores[test])

    return scores | {t: replace(scores[t], in_doubt=True) for t in filter(is_doubtful, tests)}


def _failed_openly(score: Score) -> bool:
    """On the very inputs that the student's own check used, and by its results."""
    failure = score.failure
    if failure is None or failure.call.secret is not None or failure.stop:
        return False
    return failure.verdict is None or failure.verdict.mistake != "library_routine"


def _wrong(score: Score) -> bool:
    return score.failure is not None and score.failure.is_telling and not score.failure.stop


def _errors(score: Score) -> list[str]:
    errors = score.failure.errors if score.failure else []
    return [f"{name}: {text}" for name, text in errors if name != "NotImplementedError"]

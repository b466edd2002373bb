"""What a notebook's saved outputs say of its tests. Saved outputs never earn a point."""

import re
from typing import Any

from autograder.grading.judge.scores import Score
from autograder.grading.repair.assignment import LessonCell
from autograder.grading.repair.recognise import SubmittedCell
from autograder.grading.run.notebook_run import errors_in

_TICK = re.compile(r"✓ (\w+)(?: \(([^()]{1,100})\))? is right")


def is_ticked(test: LessonCell, cells: list[SubmittedCell]) -> bool:
    """Whether the saved outputs show a ✓ for each of the test's public checks, in any cell."""
    public = [call for call in test.checks if call.secret is None]
    texts = (str(output.get("text")) for cell in cells if public for output in cell.saved_outputs)
    ticks = {tick for text in texts for tick in _TICK.findall(text)}
    shown = (ticks & {(call.exercise, ""), (call.exercise, call.quality)} for call in public)
    return bool(public) and all(shown)


def passed_at_home(test: LessonCell, score: Score, cells: list[SubmittedCell]) -> bool:
    """Whether the student saw pass the very part of the test that failed here."""
    if failure := score.failure:
        by_conduct = failure.verdict is not None and failure.verdict.mistake == "library_routine"
        is_open = failure.call.secret is None and not (failure.stop or by_conduct)
        return is_open and is_ticked(test, cells)
    if not (score.plain_result and (line := score.plain_result.stopped_at)):
        return False
    is_visible = "".join(test.plain_test.strip().split("\n")[line - 1 : line]) in test.source
    copies = (cell for cell in cells if cell.origin is test and cell.was_run)
    return is_visible and any(not _errors(cell.saved_outputs) for cell in copies)


def failed_alike(test: LessonCell, score: Score, cells: list[SubmittedCell]) -> bool:
    """Whether the test failed for the student just as it did here."""
    if failure := score.failure:
        said = failure.verdict.message.partition("\n")[0] if failure.verdict else ""
        wanted = [f"✗ {failure.call.exercise} ", *(text for _, text in failure.errors[:1])]
        saved = (error for cell in cells for error in _errors(cell.saved_outputs))
        wanted += [] if failure.errors else [said]
        return any(all(text in error for text in wanted) for error in saved)
    saved = (error for c in cells if c.origin is test for error in _errors(c.saved_outputs))
    return not {f"{name}: {text}" for name, text in score.errors}.isdisjoint(saved)


def shows_error(outputs: list[Any], text: str) -> bool:
    return any(text in error for error in _errors(outputs))


def _errors(outputs: list[Any]) -> list[str]:
    return [": ".join(error) for error in errors_in(outputs)]

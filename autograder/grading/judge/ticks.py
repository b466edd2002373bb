"""What a notebook's saved outputs say of its checks. That alone never earns a point."""

import re
from collections.abc import Collection

from autograder.grading.repair.assignment import LessonCell
from autograder.grading.repair.recognise import SubmittedCell

_TICK = re.compile(r"✓ (\w+)(?: \(([^()]{1,100})\))? is right")


def ticked_tests(tests: Collection[LessonCell], cells: list[SubmittedCell]) -> set[LessonCell]:
    """A student may have run a check in any cell."""
    if not tests:  # as for most notebooks, whose outputs then needn't be read
        return set()
    texts = (str(output.get("text")) for cell in cells for output in cell.saved_outputs)
    ticks = {tick for text in texts for tick in _TICK.findall(text)}

    def is_ticked(test: LessonCell) -> bool:
        public = [call for call in test.checks if call.secret is None]
        shown = (ticks & {(c.exercise, ""), (c.exercise, c.quality)} for c in public)
        return bool(public) and all(shown)

    return set(filter(is_ticked, tests))


def was_seen_failing(test: LessonCell, cells: list[SubmittedCell]) -> bool:
    errors = [str(output.get("evalue")) for cell in cells for output in cell.saved_outputs]
    crosses = tuple(f"✗ {call.exercise} " for call in test.checks)
    return any(error.startswith(crosses) for error in errors)

"""Score an instructor's plain test cell by nbgrader's rules, except that warnings are free."""

import builtins
from typing import Any

from autograder.grading.repair.assignment import LessonCell


def score_plain_test(cell: LessonCell, outputs: list[Any]) -> tuple[float, str]:
    """The points, and a message that gives nothing of a hidden test away."""
    from nbgrader.utils import get_partial_grade  # slow to import, and rarely needed

    for output in outputs:
        if output.get("output_type") == "error":
            name = str(output.get("ename"))
            return 0.0, f"A test failed with {name if hasattr(builtins, name) else 'an error'}."
        if output.get("output_type") == "execute_result":
            try:
                points = float(get_partial_grade(output, cell.points))
            except (KeyError, TypeError, ValueError):
                return 0.0, "A test gave a score that it can't give."
            return points, "" if points == cell.points else "Some tests failed."
    return cell.points, ""

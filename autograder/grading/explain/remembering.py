"""Work a thing out once for a whole class."""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

from autograder.grading.repair.assignment import Assignment, LessonCell

Result = TypeVar("Result")
# An assignment can't be a key, but each loading of it has cells of its own.
_known: WeakKeyDictionary[LessonCell, dict[Hashable, Any]] = WeakKeyDictionary()


def remembered(assignment: Assignment, key: Hashable, work_out: Callable[[], Result]) -> Result:
    known = _known.setdefault(assignment.cells[0], {})
    if key not in known:
        known[key] = work_out()
    return known[key]

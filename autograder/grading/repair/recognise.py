"""Find which of the lesson's cells each of a student's cells came from."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from autograder.grading.model import Cell
from autograder.grading.repair.assignment import Assignment, LessonCell
from autograder.grading.repair.check_calls import split_test
from autograder.grading.repair.names import MOST_PARSED


@dataclass(eq=False)
class Step:
    """One cell of the notebook that is graded."""

    cell_type: str
    source: str
    origin: LessonCell | None = None
    outputs: list[Any] = field(default_factory=list)  # as saved, until the cell is run
    attachments: Any = None
    labelled: bool = False  # it came with usable nbgrader metadata

    @property
    def is_own(self) -> bool:
        """Written or changed by the student."""
        return self.origin is None or not same_text(self.source, self.origin.source)

    @property
    def is_test(self) -> bool:
        return self.origin is not None and self.origin.is_test


def same_text(one: str, other: str) -> bool:
    return one == other or _plain(one) == _plain(other)


def recognise(cells: list[Cell], assignment: Assignment) -> list[Step]:
    by_grade_id = {cell.grade_id: cell for cell in assignment.cells if cell.nbgrader}
    by_id = {cell.id: cell for cell in assignment.cells if cell.id}
    # A placeholder such as YOUR ANSWER HERE may stand for several cells.
    texts = Counter(_plain(cell.source) for cell in assignment.cells)
    by_text = {
        _plain(cell.source): cell
        for cell in assignment.cells
        if cell.source.strip() and not (cell.nbgrader and texts[_plain(cell.source)] > 1)
    }
    steps = []
    for cell in cells:
        label = cell["metadata"].get("nbgrader")
        label = label if isinstance(label, dict) else {}
        source = cell["source"]
        found = [
            by_grade_id.get(str(label.get("grade_id"))),
            by_text.get(_plain(source)),
            by_id.get(str(cell.get("id"))),
        ]
        origin = next(filter(None, found), None)
        labelled = found[0] is not None and label.get("schema_version") == 3
        if origin and origin.checks and _only_checks(source):
            source = origin.source  # it may be of an earlier release
        outputs, attachments = cell.get("outputs", []), cell.get("attachments")
        steps.append(Step(cell["cell_type"], source, origin, outputs, attachments, labelled))
    return steps


def _only_checks(source: str) -> bool:
    calls, rest = split_test(source) if len(source) <= MOST_PARSED else ((), source)
    return bool(calls) and not rest


def _plain(source: str) -> str:
    return "\n".join(line.rstrip() for line in source.strip("\r\n").splitlines())

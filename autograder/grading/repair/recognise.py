"""Find which of the lesson's cells each of a student's cells came from."""

import re
from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from autograder.grading.model import Cell
from autograder.grading.repair.assignment import Assignment, LessonCell
from autograder.grading.repair.check_calls import split_test
from autograder.grading.repair.editions import text_key
from autograder.grading.repair.parsing import MOST_PARSED

# The cell in which a standalone notebook carries the course's own code.
TOOLS_START = re.compile(r"^[ \t]*#@title Course tools", re.MULTILINE)
TOOLS_END = "\n# End of the course tools."
# On the next cell's first import of that code, where the error from skipping the tools shows it.
TOOLS_REMINDER = '  # Not found? Run the "Course tools" cell above first. Nothing needs installing.'


@dataclass(eq=False)
class SubmittedCell:
    """One cell of the notebook that is graded."""

    cell_type: str
    source: str
    origin: LessonCell | None = None
    is_own: bool = False  # the student wrote it or changed it
    is_shipped: bool = False  # it is just as it came with the course
    saved_outputs: list[Any] = field(default_factory=list)
    was_run: bool = False  # in the student's saved run
    attachments: Any = None
    has_metadata: bool = False  # it came with usable nbgrader metadata
    is_spare: bool = False  # a further copy of a test: a place to try it, but never shown

    @property
    def is_test(self) -> bool:
        return self.origin is not None and self.origin.is_test

    @property
    def is_tracked(self) -> bool:
        """Whether it is one of the cells that nbgrader keeps a record of."""
        return self.origin is not None and bool(self.origin.nbgrader)

    @property
    def is_demonstration(self) -> bool:
        return self.is_shipped and not self.is_tracked


def recognise(cells: list[Cell], assignment: Assignment) -> list[SubmittedCell]:
    by_grade_id = {cell.grade_id: cell for cell in assignment.cells if cell.nbgrader}
    by_id = {cell.id: cell for cell in assignment.cells if cell.id}
    # A placeholder such as YOUR ANSWER HERE may stand for several cells.
    texts = Counter(text_key(cell.source) for cell in assignment.cells)
    by_text = {
        text_key(cell.source): cell
        for cell in assignment.cells
        if cell.source.strip() and not (cell.nbgrader and texts[text_key(cell.source)] > 1)
    }
    recognised = []
    for cell in filter(None, map(_without_course_tools, cells)):
        label = cell["metadata"].get("nbgrader")
        label = label if isinstance(label, dict) else {}
        source = cell["source"]
        labelled = by_grade_id.get(str(label.get("grade_id")))
        origin = labelled or by_text.get(text_key(source)) or by_id.get(str(cell.get("id")))
        is_given = text_key(source) in assignment.given_texts or bool(
            origin and origin.checks and _only_checks(source)
        )
        recognised.append(
            SubmittedCell(
                cell["cell_type"],
                source,
                origin,
                is_own=not is_given,
                is_shipped=text_key(source) in assignment.shipped_texts,
                saved_outputs=cell.get("outputs", []),
                was_run="execution_count" in cell,
                attachments=cell.get("attachments"),
                has_metadata=labelled is not None and label.get("schema_version") == 3,
            )
        )
    return recognised


def _without_course_tools(cell: Cell) -> Cell | None:
    """The cell, or what the student typed in it if it is the course's tools."""
    source = cell["source"].replace(TOOLS_REMINDER, "")
    start = TOOLS_START.search(source)
    if not start and TOOLS_END not in source:
        return cell | {"source": source}
    above = source[: start.start()] if start else ""
    if typed := (above + source.partition(TOOLS_END)[2]).strip():
        return {"cell_type": cell["cell_type"], "source": typed, "metadata": {}}
    return None


def _only_checks(source: str) -> bool:
    calls, rest = split_test(source) if len(source) <= MOST_PARSED else ((), source)
    return bool(calls) and not rest

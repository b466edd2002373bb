"""The instructor's side of a lesson: its cells in order, with their tests and points."""

from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from autograder.grading.intake.reading import read_notebook
from autograder.grading.repair.check_calls import CheckCall, split_test
from autograder.lessons import NOTEBOOKS


@dataclass(frozen=True)
class LessonCell:
    id: str
    cell_type: str
    source: str  # as the student was given it
    full_source: str  # with any hidden tests
    nbgrader: dict[str, Any]
    shipped: bool  # ours, unedited, so known to have no effect but the names that it binds

    @property
    def grade_id(self) -> str:
        return str(self.nbgrader.get("grade_id", ""))

    @property
    def points(self) -> float:
        return float(self.nbgrader.get("points", 0))

    @property
    def is_answer(self) -> bool:
        return bool(self.nbgrader.get("solution"))

    @property
    def is_test(self) -> bool:
        return bool(self.nbgrader.get("grade")) and not self.is_answer and self.cell_type == "code"

    @property
    def is_marked_by_hand(self) -> bool:
        return bool(self.nbgrader.get("grade") or self.nbgrader.get("task")) and not self.is_test

    @property
    def checks(self) -> tuple[CheckCall, ...]:
        return split_test(self.full_source)[0] if self.is_test else ()

    @property
    def plain_test(self) -> str:
        return split_test(self.full_source)[1] if self.is_test else ""


@dataclass(frozen=True)
class Assignment:
    lesson: str
    cells: tuple[LessonCell, ...]
    files: dict[str, bytes] = field(default_factory=dict)  # given out beside the notebook

    @cached_property
    def exercise_of(self) -> dict[str, str]:
        """Each test's exercise: the function that it checks, else the answer just above it."""
        exercises, answer = {}, ""
        for cell in self.cells:
            if cell.is_answer and not cell.is_marked_by_hand:
                answer = cell.grade_id
            elif cell.is_test:
                named = cell.checks[0].exercise if cell.checks else answer
                exercises[cell.grade_id] = named or cell.grade_id
        return exercises


def load_assignment(
    release: Path, full_sources: dict[str, str], files: dict[str, bytes]
) -> Assignment:
    ours = NOTEBOOKS / release.name
    shipped = {cell["source"] for cell in read_notebook(ours)["cells"]} if ours.exists() else set()
    cells = []
    for cell in read_notebook(release)["cells"]:
        nbgrader = cell["metadata"].get("nbgrader", {})
        if not any(nbgrader.get(role) for role in ("grade", "solution", "locked", "task")):
            nbgrader = {}
        source = cell["source"]
        full = full_sources.get(nbgrader.get("grade_id", ""), source)
        cells.append(
            LessonCell(
                cell.get("id", ""), cell["cell_type"], source, full, nbgrader, source in shipped
            )
        )
    return Assignment(release.stem, tuple(cells), files)

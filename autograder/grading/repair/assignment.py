"""The instructor's side of a lesson: its cells in order, with their tests and points."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from autograder.errors import CourseError
from autograder.grading.causes import Cause
from autograder.grading.intake.reading import Unreadable, read_notebook
from autograder.grading.limits import Limits
from autograder.grading.repair.check_calls import CheckCall, split_test
from autograder.grading.repair.editions import Edition, shipped_editions
from autograder.grading.repair.imports import WHOLE_COURSE, imported_by


@dataclass(frozen=True, eq=False)
class LessonCell:
    id: str
    cell_type: str
    source: str  # as the student was given it
    full_source: str  # with any hidden tests
    nbgrader: dict[str, Any]

    @cached_property
    def grade_id(self) -> str:
        return str(self.nbgrader.get("grade_id", ""))

    @property
    def points(self) -> float:
        return float(self.nbgrader.get("points", 0))

    @cached_property
    def is_answer(self) -> bool:
        return bool(self.nbgrader.get("solution"))

    @cached_property
    def is_test(self) -> bool:
        return bool(self.nbgrader.get("grade")) and not self.is_answer and self.cell_type == "code"

    @cached_property
    def is_marked_by_hand(self) -> bool:
        return bool(self.nbgrader.get("grade") or self.nbgrader.get("task")) and not self.is_test

    @cached_property
    def checks(self) -> tuple[CheckCall, ...]:
        return split_test(self.full_source)[0] if self.is_test else ()

    @property
    def plain_test(self) -> str:
        return split_test(self.full_source)[1] if self.is_test else ""


@dataclass(frozen=True)
class Assignment:
    """One notebook of a lesson."""

    cells: tuple[LessonCell, ...]
    files: dict[str, bytes]  # the probes of a class's own checks
    editions: tuple[Edition, ...]  # every version that a student may have, the present one last
    shipped_texts: frozenset[str]  # of the cells that came with the course
    limits: Limits
    unseen_credit: float | None = None  # the share of its points for a question not in a copy
    # By grade_id. They must never be sent to a process that runs a student's code.
    model_answers: dict[str, str] = field(default_factory=dict)
    folder: Path | None = None  # of the files that each run starts with
    editable: tuple[str, ...] = ()  # those of them that a student's own copy replaces
    # The tests that the model answer fails, by grade_id. None until it has been tried.
    shortfalls: frozenset[str] | None = None
    broken: dict[str, Cause] = field(default_factory=dict)  # the tests whose check can't be run

    @cached_property
    def given_texts(self) -> frozenset[str]:
        return frozenset().union(*(edition.texts for edition in self.editions))

    def edition_like(self, texts: set[str]) -> Edition:
        """The version that a notebook with these cells most likely began as.

        Empty answers all read alike, so in a tie it is the one that asked for less.
        """
        return max(
            reversed(self.editions),
            key=lambda e: (len(e.texts & texts), -len(e.texts), -len(e.grade_ids)),
        )

    @cached_property
    def modules(self) -> tuple[str, ...]:
        """The modules that its cells and its model answers import."""
        if any(cell.checks for cell in self.cells):
            return WHOLE_COURSE
        code = [cell.full_source for cell in self.cells if cell.cell_type == "code"]
        return imported_by([*code, *self.model_answers.values()])

    @cached_property
    def answer_above(self) -> dict[str, LessonCell | None]:
        """By each test's grade_id: the nearest answer above it that no person marks."""
        answers, answer = {}, None
        for cell in self.cells:
            if cell.is_answer and not cell.is_marked_by_hand:
                answer = cell
            elif cell.is_test:
                answers[cell.grade_id] = answer
        return answers

    @cached_property
    def exercise_of(self) -> dict[str, str]:
        """Each test's exercise: the function that it checks, else the answer just above it."""
        exercises = {
            test: cell.grade_id if cell else test for test, cell in self.answer_above.items()
        }
        return exercises | {c.grade_id: c.checks[0].exercise for c in self.cells if c.checks}


def load_assignment(
    release: Path,
    full_sources: dict[str, str],
    files: dict[str, bytes],
    earlier: Iterable[Path] = (),
    limits: Limits | None = None,
    source_notebook: Path | None = None,
) -> Assignment:
    """`earlier` are the versions of `release` that students may have been given before it."""
    notebook = read_notebook(release)
    language = notebook["metadata"].get("kernelspec", {}).get("language", "python")
    if not language.lower().startswith("python"):
        raise CourseError(f"{release.name} is in {language}, and only Python can be graded here.")
    cells = []
    for cell in notebook["cells"]:
        nbgrader = cell["metadata"].get("nbgrader", {})
        if not any(nbgrader.get(role) for role in ("grade", "solution", "locked", "task")):
            nbgrader = {}
        source = cell["source"]
        full = full_sources.get(nbgrader.get("grade_id", ""), source)
        cells.append(LessonCell(cell.get("id", ""), cell["cell_type"], source, full, nbgrader))
    shipped = shipped_editions(release.stem)
    editions = *shipped, *map(Edition.of, [*map(read_notebook, earlier), notebook])
    shipped_texts = frozenset().union(*(edition.texts for edition in shipped))
    has_plain_tests = any(cell.plain_test for cell in cells)
    answers = model_answers_in(source_notebook) if source_notebook and has_plain_tests else {}
    return Assignment(
        tuple(cells), files, editions, shipped_texts, limits or Limits(), model_answers=answers
    )


def model_answers_in(source_notebook: Path) -> dict[str, str]:
    try:
        cells = read_notebook(source_notebook)["cells"]
    except (Unreadable, OSError):
        return {}  # releasing it will say what is wrong
    roles = ((cell["metadata"].get("nbgrader", {}), cell["source"]) for cell in cells)
    return {role.get("grade_id", ""): source for role, source in roles if role.get("solution")}

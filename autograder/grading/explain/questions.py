"""An answer that fails plain tests, and the cells that lie between it and those tests."""

from dataclasses import dataclass
from functools import cached_property

from autograder.grading.repair.assignment import Assignment
from autograder.grading.repair.names import names_in
from autograder.grading.repair.parsing import read_code
from autograder.grading.repair.recognise import SubmittedCell
from autograder.grading.run.plan import NotebookCode


@dataclass(frozen=True, eq=False)
class PlainQuestion:
    name: str  # of the exercise
    code: NotebookCode
    answer: SubmittedCell | None
    tests: list[SubmittedCell]
    failed: dict[str, SubmittedCell]  # the tests that lost points, by grade_id
    subjects: frozenset[str]  # what the model answer defines and the tests use

    @property
    def is_unattempted(self) -> bool:
        added = (cell for cell in self.code.cells if cell.is_own and not cell.is_tracked)
        is_elsewhere = any(self.code.names[cell].binds & self.subjects for cell in added)
        return bool(self.answer and self.subjects and not (self.answer.is_own or is_elsewhere))

    @cached_property
    def cells(self) -> list[SubmittedCell]:
        """The tests, and the cells that seem to make what they use, in order."""
        code, found = self.code, list[SubmittedCell]()
        above = code.cells[: code.cells.index(self.tests[-1]) + 1]
        wanted = code.reach(name for test in self.tests for name in code.names[test].reads)
        for cell in reversed(above):
            names = code.names[cell]
            if cell in self.tests or cell is self.answer or names.binds & wanted - names.imports:
                found.insert(0, cell)
                wanted |= code.reach(names.reads_now)
        return found

    @cached_property
    def own_cells(self) -> list[SubmittedCell]:
        return [cell for cell in self.cells if cell.is_own and not cell.is_test]

    @cached_property
    def steps(self) -> list[tuple[int, str, float | None]]:
        """For each of `cells`: its place, its code as plain Python, and any points as a test."""
        points = {test: test.origin.points for test in self.tests if test.origin}
        python = {cell: read_code(self.code.source[cell]).python or "" for cell in self.cells}
        return [(self.code.cells.index(c), python[c], points.get(c)) for c in self.cells]


def failed_questions(
    code: NotebookCode, assignment: Assignment, lost: set[str]
) -> list[PlainQuestion]:
    """The questions with a test in `lost`, the grade_ids of the tests that lost points."""
    cells = {c.origin.grade_id: c for c in reversed(code.cells) if c.origin and not c.is_spare}
    tests: dict[str, dict[str, SubmittedCell]] = {}
    for test in assignment.cells:
        if test.plain_test and not test.checks and test.grade_id in cells:
            exercise = assignment.exercise_of[test.grade_id]
            tests.setdefault(exercise, {})[test.grade_id] = cells[test.grade_id]
    questions = []
    for exercise, own in tests.items():
        if failed := {grade_id: cell for grade_id, cell in own.items() if grade_id in lost}:
            answer = None if exercise in own else cells.get(exercise)
            given = answer.origin.source if answer and answer.origin else ""
            defined = names_in(assignment.model_answers.get(exercise, given))
            used = frozenset().union(*(code.names[cell].reads for cell in own.values()))
            ordered = sorted(own.values(), key=code.cells.index)
            subjects = (defined.binds - defined.imports) & used
            questions.append(PlainQuestion(exercise, code, answer, ordered, failed, subjects))
    return questions

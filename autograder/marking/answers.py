"""The answers that a person marks, each with its question and the mark it has so far."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile

from autograder.class_folder import ClassFolder
from autograder.grading.feedback.saved_cells import nbgrader_role, read_autograded
from autograder.grading.gradebook.questions import Question
from autograder.grading.model import Cell, Hold, Mark, Record
from autograder.grading.sanitize.notebook import is_own, typed_text

ELSEWHERE = "[The answer's own cell is blank. The student wrote this elsewhere in the notebook.]"
_AWAITS_GRADING = (Hold.NEW_WORK, Hold.LESSON_CHANGED)


@dataclass(frozen=True)
class WrittenAnswer:
    folder: ClassFolder
    question: Question
    record: Record
    mark: Mark

    @property
    def comment(self) -> str:
        return self.record.comments.get((self.question.notebook, self.question.cell), "")

    @property
    def awaits_grading(self) -> Hold | None:
        """The hold, if any, which says that its text or its points may be out of date."""
        return next((hold for hold in self.record.holds if hold in _AWAITS_GRADING), None)

    @cached_property
    def text(self) -> str:
        whose = self.record.student.id, self.record.lesson, self.question.notebook
        return answer_text(read_autograded(self.folder, *whose), self.question.cell)


def answers_to(
    folder: ClassFolder, question: Question, records: list[Record]
) -> Iterator[WrittenAnswer]:
    for record in records:
        for mark in record.marks:
            if (mark.notebook, mark.cell) == (question.notebook, question.cell):
                yield WrittenAnswer(folder, question, record, mark)


def answer_text(cells: list[Cell], grade_id: str) -> str:
    """All that the student may have meant as the answer."""
    names = [nbgrader_role(cell).get("grade_id") for cell in cells]
    if grade_id not in names:
        return ""
    place = names.index(grade_id)
    cell, above, below = cells[place], cells[:place], cells[place + 1 :]
    if nbgrader_role(cell).get("task"):  # it is answered in the cells that follow
        near = list(takewhile(lambda other: not nbgrader_role(other).get("task"), below))
    else:
        before = reversed(list(takewhile(_is_added, reversed(above))))
        near = [*before, cell, *takewhile(_is_added, below)]
    if text := _joined(near):
        return text
    elsewhere = _joined(list(filter(_is_added, cells)))
    return elsewhere and f"{ELSEWHERE}\n\n{elsewhere}"


def _is_added(cell: Cell) -> bool:
    return is_own(cell) and not nbgrader_role(cell)


def _joined(cells: list[Cell]) -> str:
    texts = (typed_text(cell).strip() for cell in cells if is_own(cell))
    return "\n\n".join(filter(None, texts))

"""The code at the start of a row: whose answer it is, and how things stood when it went out.

A row needs nothing but its code, so any copy of a sheet can be taken back, whole or in part.
"""

import base64
import hashlib
import re
from dataclasses import dataclass
from typing import NamedTuple

from autograder.class_folder import ClassFolder
from autograder.grading.gradebook.connect import open_gradebook
from autograder.grading.gradebook.questions import Question
from autograder.marking.answers import WrittenAnswer
from autograder.marking.versions import mark_version

_CODE = re.compile(r"\w{4}-\w{8}-\w{6}-\w{4}-\w{4}")


class RowCode(NamedTuple):
    """Each part is a digest."""

    question: str
    student: str
    text: str
    score: str
    comment: str

    def __str__(self) -> str:
        return "-".join(self)

    @property
    def answer(self) -> str:
        """Whose answer it is, with its text and its mark."""
        return "-".join(self[:4])


def parse_code(text: str) -> RowCode | None:
    text = text.strip().lower()
    return RowCode(*text.split("-")) if _CODE.fullmatch(text) else None


@dataclass(frozen=True)
class Coder:
    """Makes one lesson's codes."""

    key: str  # nbgrader's random id for the lesson, so that no marker can work out who is who

    def code(self, answer: WrittenAnswer) -> RowCode:
        return RowCode(
            self.question(answer.question),
            self.student(answer),
            self._digest(6, answer.record.student.id, answer.text),
            self._digest(4, *mark_version(answer.mark.manual_score, answer.mark.rubric)),
            self.comment(answer.comment),
        )

    def question(self, question: Question) -> str:
        return self._digest(4, question.notebook, question.cell)

    def student(self, answer: WrittenAnswer) -> str:
        return self._digest(8, answer.question.cell, answer.record.student.id)

    def comment(self, comment: str) -> str:
        return self._digest(4, comment.split())  # spreadsheets change line endings

    def _digest(self, length: int, *parts: object) -> str:
        digest = hashlib.sha256(ascii((self.key, parts)).encode()).digest()
        return base64.b32encode(digest).decode().lower()[:length]


def read_coders(folder: ClassFolder) -> dict[str, Coder]:
    with open_gradebook(folder) as gradebook:
        return {assignment.name: Coder(assignment.id) for assignment in gradebook.assignments}

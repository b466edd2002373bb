"""The headings of a marking sheet. A sheet that comes back is read by them, in any order."""

import re
from dataclasses import dataclass
from functools import lru_cache
from unicodedata import normalize

from autograder.grading.feedback.exercises import points
from autograder.grading.gradebook.questions import Question
from autograder.grading.model import RubricPoint

CODE, ANSWER, EARLIER_SCORE, COMMENT = "Code", "Answer", "Earlier score", "Comment"
_POINT = re.compile(
    r"(?is)\W*(?P<name>\d+(?P<title>.*?)|point[\W_]*\d+)[\W_]*"
    r"\([\W_]*out[\W_]*of[\W_]*(?P<most>\d+(?:[.,]\d+)?)[\W_]*?\)(?P<text>.*)"
)


@dataclass(frozen=True)
class ScoreColumn:
    name: str
    most: float
    guidance: str = ""

    @property
    def heading(self) -> str:
        return f"{self.name} (out of {points(self.most)})"


def score_columns(question: Question) -> list[ScoreColumn]:
    """One for each point of the rubric, or else one for the whole score."""
    columns = [
        ScoreColumn(
            f"{number}. {point.title}" if point.title else f"Point {number}",
            point.points,
            point.text,
        )
        for number, point in enumerate(question.rubric, 1)
    ]
    return columns or [ScoreColumn("Score", question.points)]


@lru_cache(maxsize=256)
def point_headed(cell: str) -> tuple[ScoreColumn, RubricPoint] | None:
    """The point that a heading shows, as the rubric had it when the sheet was made."""
    if not (found := _POINT.fullmatch(normalize("NFKC", cell))):
        return None
    most = float(found["most"].replace(",", "."))
    point = RubricPoint(found["title"] or "", found["text"], most, 0.0)
    return ScoreColumn(found["name"], most), as_in_heading(point)


def as_in_heading(point: RubricPoint) -> RubricPoint:
    """What is left of a point once a spreadsheet has saved its heading."""
    title, text = (" ".join(_words(part)) for part in (point.title, point.text))
    return RubricPoint(title, text, point.points, 0.0)


def is_headed(cell: str, heading: str) -> bool:
    """Whether a cell starts with these words, whatever became of case, spaces and punctuation."""
    words = _words(heading)
    return _words(cell)[: len(words)] == words


@lru_cache(maxsize=256)  # each row asks for the same few headings
def _words(text: str) -> list[str]:
    return re.findall(r"\d+(?:\.\d+)?|[^\W\d_]+", normalize("NFKC", text).casefold())

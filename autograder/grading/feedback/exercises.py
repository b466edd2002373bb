"""A student's marks, gathered by exercise."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, Self

from autograder.grading.model import NOT_ATTEMPTED, NOT_GIVEN, Mark

ExerciseOutcome = Literal["right", "partly", "wrong", "untouched", "waiting"]
OUTCOMES: dict[ExerciseOutcome, str] = {
    "right": "Full marks",
    "partly": "Partly right",
    "wrong": "No marks",
    "untouched": "Not attempted",
    "waiting": "Waiting for a marker",
}
OPTIONAL_OUTCOMES: dict[ExerciseOutcome, str] = {
    "right": "Optional: right",
    "partly": "Optional: partly right",
    "wrong": "Optional: not right yet",
    "untouched": "Optional: not attempted",
    "waiting": "Optional: not marked",
}


@dataclass(frozen=True)
class ExerciseResult:
    notebook: str
    name: str
    title: str  # the name, after the notebook's where a lesson has several
    marks: list[Mark]

    def titled(self, name: str) -> Self:
        """The same result, shown under another name."""
        return replace(self, title=self.title.removesuffix(self.name) + name)

    @property
    def written(self) -> bool:
        return all(mark.written for mark in self.marks)

    @property
    def optional(self) -> bool:
        return self.max_score == 0

    @cached_property
    def max_score(self) -> float:
        return sum(mark.max_score for mark in self.marks)

    @cached_property
    def score(self) -> float | None:
        """None while any part waits for a marker."""
        if any(mark.needs_marker and mark.score is None for mark in self.marks):
            return None
        return sum(mark.score or 0.0 for mark in self.marks)

    @cached_property
    def faults(self) -> list[Mark]:
        """The marks that fall short. A marker who gives full credit overrules the checks."""
        return [mark for mark in self.marks if _falls_short(mark)]

    @cached_property
    def outcome(self) -> ExerciseOutcome:
        unmarked = all(mark.score is None for mark in self.marks)
        if unmarked or any(mark.needs_marker for mark in self.marks):
            return "waiting"
        if not self.faults:
            return "right"
        if self.score:
            return "partly"
        return "untouched" if all(map(_untouched, self.faults)) else "wrong"

    @property
    def outcome_in_words(self) -> str:
        if all(mark.mistake == NOT_GIVEN for mark in self.marks):
            return "Not in your copy"
        return (OPTIONAL_OUTCOMES if self.optional else OUTCOMES)[self.outcome]

    @property
    def points_in_words(self) -> str:
        return "" if self.optional and not self.score else out_of(self.score, self.max_score)


def by_exercise(marks: Iterable[Mark]) -> list[ExerciseResult]:
    grouped: dict[tuple[str, str], list[Mark]] = {}
    for mark in marks:
        grouped.setdefault((mark.notebook, mark.exercise), []).append(mark)
    several = len({notebook for notebook, _ in grouped}) > 1
    return [
        ExerciseResult(notebook, name, f"{notebook}: {name}" if several else name, marks)
        for (notebook, name), marks in grouped.items()
    ]


def points(value: float | None) -> str:
    return "" if value is None else f"{value:.10g}"


def out_of(score: float | None, most: float) -> str:
    return f"{points(score) or '–'} / {points(most)}"


def _falls_short(mark: Mark) -> bool:
    if mark.score is None:
        return False
    if mark.max_score == 0:  # worth no points, but it can still be wrong or left blank
        return bool(mark.mistake or mark.message) or _untouched(mark)
    return mark.score < mark.max_score


def _untouched(mark: Mark) -> bool:
    # The grader gives a written answer a score, of 0, only when it was left blank.
    return mark.mistake in (NOT_ATTEMPTED, NOT_GIVEN) or (mark.written and mark.auto_score == 0)

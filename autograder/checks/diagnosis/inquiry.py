"""The evidence that a diagnosis may draw on. The costly kinds are gathered only if asked for."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

from autograder.checks.diagnosis.finding import smallest_failure
from autograder.checks.locating.search import Repair, find_repair
from autograder.checks.model import Attempt, Exercise
from autograder.checks.source import Source
from autograder.checks.trying import Answer, Trace


@dataclass(frozen=True)
class Inquiry:
    answer: Answer
    attempts: list[Attempt]
    hidden: bool  # then only a label will be shown, so no line is looked for
    thorough: bool = False  # whether someone is waiting for just this answer, not a whole class

    @property
    def exercise(self) -> Exercise:
        return self.answer.exercise

    @property
    def source(self) -> Source:
        return self.answer.source

    @property
    def shown(self) -> Attempt:
        return smallest_failure(self.attempts)

    @property
    def has_wrong_result(self) -> bool:
        return any(not attempt.right and not attempt.case.clue for attempt in self.attempts)

    def trace(self, attempt: Attempt) -> Trace | None:
        return None if self.hidden else self.answer.trace(attempt.case)

    @cached_property
    def repair(self) -> Repair | None:
        return None if self.hidden else find_repair(self.answer, self.attempts, self.thorough)

    def without_edge_cases(self) -> Self | None:
        ordinary = [attempt for attempt in self.attempts if not attempt.case.about]
        return replace(self, attempts=ordinary) if 1 < len(ordinary) < len(self.attempts) else None

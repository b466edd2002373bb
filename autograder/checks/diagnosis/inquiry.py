"""The evidence that a diagnosis may draw on. The costly kinds are gathered only if asked for."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from autograder.checks.comparing import sizes
from autograder.checks.diagnosis.finding import Finding
from autograder.checks.locating.blame import Locator, Repair
from autograder.checks.locating.trace import Trace, trace_call
from autograder.checks.model import Attempt, Exercise
from autograder.checks.source import Source
from autograder.checks.trying import Answer

MOST_TRACES = 3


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

    @cached_property
    def failures(self) -> list[Attempt]:
        """The failed attempts, the plainest first: on an edge case, different faults look alike."""

        def oddness(attempt: Attempt) -> tuple[bool, ...]:
            case = attempt.case
            return (
                case.clue,
                attempt.right,
                bool(case.about),
                1 in sizes(self.exercise, case).values(),
            )

        return sorted([a for a in self.attempts if not a.passed] or self.attempts, key=oddness)

    @property
    def first(self) -> Attempt:
        return self.failures[0]

    @cached_property
    def trace(self) -> Trace | None:
        return None if self.hidden else trace_call(self.answer, self.first.case, self.source)

    @cached_property
    def locator(self) -> Locator:
        """A locator for one of the first failures, preferring one short enough to trace whole."""
        for failure in [] if self.hidden else self.failures[:MOST_TRACES]:
            is_first = failure is self.first
            trace = self.trace if is_first else trace_call(self.answer, failure.case, self.source)
            if trace and trace.is_complete:
                return Locator(self.answer, self.attempts, failure, trace)
        return Locator(self.answer, self.attempts, self.first, self.trace)

    @cached_property
    def repair(self) -> Repair | None:
        return None if self.hidden else self.locator.repair(self.thorough)

    def first_of(self, *rules: Callable[["Inquiry"], Finding | None]) -> Finding | None:
        return next(filter(None, (self.answer.guarded(rule, self) for rule in rules)), None)

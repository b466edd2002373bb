"""How long a submission's code may take, over all of its runs."""

from collections.abc import Hashable, Iterable
from dataclasses import replace

from autograder.grading.limits import SHORT_SECONDS, Limits


class NeedsMoreTime(Exception):
    """Points depend on code that is slow or endless, and the caller asked not to wait for it."""


class OutOfTime(Exception):
    """The whole submission has used up its time. The text says so."""


class Allowance:
    def __init__(self, limits: Limits, patient: bool) -> None:
        self.limits = limits
        self.short = replace(limits, seconds=min(SHORT_SECONDS, limits.seconds))
        self._longest = limits if patient else self.short
        self._used = 0.0
        # Versions of answers that were proved endless, or didn't finish in the full time.
        self._endless: set[Hashable] = set()

    def for_code_using(self, answers: Iterable[Hashable]) -> Limits:
        """The limits for such code, which are short if an answer is known to be endless."""
        return self.short if self._endless and self._endless & set(answers) else self._longest

    def ran_out(self) -> None:
        """Take note that code which points depend on was still running at its limit."""
        if self._longest != self.limits:
            raise NeedsMoreTime

    def give_up_on(self, answer: Hashable) -> None:
        self._endless.add(answer)

    def charge(self, seconds: float) -> None:
        self._used += seconds
        if self._used > (most := self.limits.seconds_in_all):
            raise OutOfTime(f"the notebook didn't finish within the grader's {most:g} seconds")

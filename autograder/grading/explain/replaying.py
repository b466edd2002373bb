"""The grader's end of a process that runs a notebook again."""

from dataclasses import replace
from typing import Any

from autograder.grading.explain.questions import PlainQuestion
from autograder.grading.limits import Limits
from autograder.grading.run.process import StudentProcess, TimedOut

MOST_CHARACTERS = 3000  # of what is said about one cell
TRIALS_SECONDS = 2.0  # for a batch of edits, should one hang where no timer can halt it


class Replayer:
    def __init__(self, process: StudentProcess, limits: Limits) -> None:
        self._process, self._limits = process, limits
        self._has_seen_hidden_tests = False

    def run(self, source: str, **options: bool | float | None) -> str:
        """Run the next cell, and return what went wrong. The student may be shown that."""
        if self._has_seen_hidden_tests:
            raise RuntimeError("a process that has seen hidden tests can't be quoted")
        reply = self._ask(self._limits, "run", source=source, **options)
        return str(reply)[:MOST_CHARACTERS].encode(errors="replace").decode()

    def shares(
        self,
        question: PlainQuestion,
        versions: list[tuple[int, str]],
        seconds: float,
        in_all: float,
    ) -> tuple[list[float], float]:
        """How much of the tests each version of a cell passes, and the time that all took."""
        tried = self._try(question, "shares", versions=versions, seconds=seconds, in_all=in_all)
        return [float(share) for share, _ in tried], max([0.0, *(when for _, when in tried)])

    def results(
        self, question: PlainQuestion, version: tuple[int, str], most: int, seconds: float
    ) -> list[str | None]:
        """What a version of a cell gives beyond the tests."""
        names = sorted(question.subjects)
        return self._try(
            question, "results", version=version, names=names, most=most, seconds=seconds
        )

    def _try(self, question: PlainQuestion, step: str, **arguments: Any) -> list[Any]:
        self._has_seen_hidden_tests = True
        allowed = replace(self._limits, seconds=TRIALS_SECONDS)
        return list(self._ask(allowed, step, steps=question.steps, **arguments))

    def _ask(self, allowed: Limits, step: str, **arguments: Any) -> Any:
        if self._process.seconds_used > (most := max(self._limits.seconds, Limits.seconds)):
            raise TimedOut(most)
        return self._process.ask("replay", allowed, step=step, **arguments).get("reply", "")

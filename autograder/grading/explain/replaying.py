"""The grader's end of a process that runs a notebook again."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from typing import Any

from autograder.grading.limits import Limits
from autograder.grading.run.notebook_run import Surroundings
from autograder.grading.run.process import StudentProcess, TimedOut

MOST_CHARACTERS = 3000  # of what is said about one cell
SECRET_SECONDS = 2.0  # for a batch of edits, should one hang where no timer can halt it
MOST_SECRET_SECONDS = 15.0  # for all the edits of one notebook, whatever its process reports


class Replayer:
    def __init__(self, process: StudentProcess, limits: Limits) -> None:
        self._process, self._limits = process, limits
        self._sealed_at: float | None = None  # the time used when it first saw a hidden test

    def run(self, source: str, watched: bool = False, seconds: float | None = None) -> str:
        """Run the next cell, and return what went wrong. The student may be shown that."""
        if self._sealed_at is not None:
            raise RuntimeError("a process that has seen hidden tests can't be quoted")
        if self._process.seconds_used > self._limits.seconds:
            raise TimedOut(self._limits.seconds)
        reply = self._ask(self._limits, "run", source=source, watched=watched, seconds=seconds)
        return str(reply)[:MOST_CHARACTERS].encode(errors="replace").decode()

    def ask_in_secret(self, step: str, **arguments: Any) -> list[Any]:
        """The arguments may hold hidden tests, so none of the reply may be shown."""
        if self._sealed_at is None:
            self._sealed_at = self._process.seconds_used
        if self._process.seconds_used - self._sealed_at > MOST_SECRET_SECONDS:
            raise TimedOut(MOST_SECRET_SECONDS)
        reply = self._ask(replace(self._limits, seconds=SECRET_SECONDS), step, **arguments)
        return reply if isinstance(reply, list) else []

    def _ask(self, allowed: Limits, step: str, **arguments: Any) -> Any:
        return self._process.ask("replay", allowed, step=step, **arguments).get("reply", "")


@contextmanager
def replaying(surroundings: Surroundings, limits: Limits) -> Iterator[Replayer]:
    with closing(surroundings.start(limits)) as process:
        yield Replayer(process, limits)

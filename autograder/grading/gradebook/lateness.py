"""Due dates and penalties, by nbgrader's late-submission plug-in."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime, timedelta

from nbgrader.preprocessors import AssignLatePenalties
from traitlets.config import Config

from autograder.errors import CourseError

# Work known only to be late is somewhere between these.
_BARELY_AND_VERY_LATE = timedelta(seconds=1), timedelta(days=365)
# The plug-in would log a line each time that a total is worked out.
_QUIET = logging.Logger("late penalties", logging.WARNING)


@dataclass(frozen=True)
class Lateness:
    late: bool = False
    by: timedelta | None = None  # None when only the LMS's flag says so

    @classmethod
    def of(
        cls, time: datetime | None, due: datetime | None, extension: timedelta | None, flagged: bool
    ) -> "Lateness":
        if not (time and due):
            return cls(flagged and not extension)
        by = time - due - (extension or timedelta())
        return cls(by > timedelta(), by)


class LatePolicy:
    def __init__(self, config: Config) -> None:
        with _blaming_the_plugin():
            assigner = AssignLatePenalties(config=config, log=_QUIET)
            assigner.init_plugin()
        self._plugin = assigner.plugin_inst

    def penalty(self, student: str, score: float, lateness: Lateness) -> float | None:
        """For one notebook. None if it depends on how late the work is, and that isn't known."""
        if not lateness.late:
            return 0.0
        delays = [lateness.by] if lateness.by else _BARELY_AND_VERY_LATE
        with _blaming_the_plugin():
            ask = self._plugin.late_submission_penalty
            penalties = {float(ask(student, score, by.total_seconds()) or 0) for by in delays}
        return min(max(penalties.pop(), 0.0), score) if len(penalties) == 1 else None


@contextmanager
def _blaming_the_plugin() -> Iterator[None]:
    try:
        yield
    except Exception as error:
        raise CourseError(f"The late penalty in nbgrader_config.py fails: {error!r}") from error

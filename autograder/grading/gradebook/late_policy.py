"""The class's settings for late work: its time zone, and nbgrader's late-submission plug-in."""

import logging
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import timedelta, tzinfo

from dateutil import tz
from nbgrader.preprocessors import AssignLatePenalties
from traitlets.config import Config

from autograder.errors import CourseError

# The plug-in would log a line each time that a total is worked out.
_QUIET = logging.Logger("late penalties", logging.WARNING)


class LatePolicy:
    def __init__(self, config: Config) -> None:
        with _blaming_the_plugin():
            assigner = AssignLatePenalties(config=config, log=_QUIET)
            assigner.init_plugin()
        self.plugin = assigner.plugin_inst

    def penalty(self, student: str, score: float, delays: Iterable[timedelta]) -> float | None:
        """For one notebook. None if the possible delays would cost different points."""
        penalties = {self._for_delay(student, score, delay.total_seconds()) for delay in delays}
        return penalties.pop() if len(penalties) == 1 else None

    def _for_delay(self, student: str, score: float, seconds: float) -> float:
        if seconds <= 0:
            return 0.0
        with _blaming_the_plugin():
            penalty = float(self.plugin.late_submission_penalty(student, score, seconds) or 0)
        return min(max(penalty, 0.0), score)


def zone_name(config: Config) -> str:
    return str(config.LateWork.get("time_zone", ""))


def class_zone(config: Config) -> tzinfo | None:
    return find_zone(name) if (name := zone_name(config)) else None


def find_zone(name: str) -> tzinfo:
    if name.strip() and (zone := tz.gettz(name)):
        return zone
    raise CourseError(f"There is no time zone {name!r}. Name one such as Europe/Berlin, or UTC.")


@contextmanager
def _blaming_the_plugin() -> Iterator[None]:
    try:
        yield
    except Exception as error:
        raise CourseError(f"The late penalty in nbgrader_config.py fails: {error!r}") from error

"""Hold the time in Moodle's worksheet against how late Moodle itself says that the work was."""

import re
from dataclasses import dataclass
from datetime import datetime, timedelta

from autograder.grading.gradebook.lateness import Lateness, LatePolicy
from autograder.grading.model import Record

_UNITS = {"year": 365 * 86400, "day": 86400, "hour": 3600, "min": 60, "sec": 1}
_AMOUNT = rf"(\d{{1,4}}) ({'|'.join(_UNITS)})s? "
_MINUTE, _HOUR, _DAY = timedelta(minutes=1), timedelta(hours=1), timedelta(days=1)


class Disagreement(Exception):
    """The text says what each side makes of it."""


def stated_lateness(status: str) -> timedelta | None:
    """As in `Submitted for grading - 2 days 3 hours late`."""
    if not (found := re.search(rf"(?:{_AMOUNT}){{1,2}}late", status)):
        return None
    amounts = re.findall(_AMOUNT, found[0])
    return timedelta(seconds=sum(int(number) * _UNITS[unit] for number, unit in amounts))


@dataclass(frozen=True)
class Deadlines:
    due: datetime
    extensions: dict[str, timedelta]  # by student
    policy: LatePolicy

    def agreed_time(self, record: Record, time: datetime, stated: timedelta) -> datetime:
        """The time, with any seconds that the worksheet left out. Raises Disagreement."""
        student = record.student.id
        extension = self.extensions.get(student, timedelta())
        # Moodle gives two units, so it drops the minutes of work that is days late.
        most = stated + (_HOUR if stated >= _DAY else _MINUTE)
        for by in time - self.due, time - self.due - extension:
            if stated - _MINUTE < by < most:
                return time + max(stated - by, timedelta())
        ours, moodles = (
            self.policy.penalty(student, record.max_score, Lateness(late > timedelta(), late))
            for late in (by, stated)
        )
        if ours == moodles or (extension and by < stated):
            return time
        here = f"{by / _DAY:.2f} days late" if by > timedelta() else "on time"
        raise Disagreement(f"{student}: {stated / _DAY:.2f} days late there, and {here} here")

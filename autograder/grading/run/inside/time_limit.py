"""Halt code that runs too long, without losing the process or slowing the code."""

import signal
import time
from collections.abc import Iterator
from contextlib import contextmanager

MOST_WAITING = 0.5  # seconds beyond the limit, for code that sleeps or a machine that is busy


class TimeIsUp(BaseException):
    """`except Exception` in the student's code doesn't catch this."""


@contextmanager
def time_limit(seconds: float | None) -> Iterator[None]:
    """Raise TimeIsUp after this much processor time, and again if the code catches it."""
    if seconds is None or not hasattr(signal, "setitimer"):
        yield
        return
    used_by, waited_by = time.thread_time() + seconds, time.monotonic() + seconds + MOST_WAITING

    def look(*_: object) -> None:
        if is_running and (time.thread_time() > used_by or time.monotonic() > waited_by):
            raise TimeIsUp

    is_running = True
    signal.signal(signal.SIGALRM, look)
    signal.setitimer(signal.ITIMER_REAL, seconds, seconds / 4)
    try:
        yield
    finally:
        is_running = False
        signal.setitimer(signal.ITIMER_REAL, 0)

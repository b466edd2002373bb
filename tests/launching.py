"""One launcher for all the tests in a process, since its start takes longer than their grading."""

import atexit
from functools import cache

from autograder.errors import CourseError
from autograder.grading.run.launchers import Confined, Unconfined


@cache
def _started():
    try:
        launcher = Confined([])
        atexit.register(launcher.close)
        launcher.require()
    except CourseError as error:
        return Unconfined(), str(error).partition("\n")[0]
    return launcher, ""


def shared_launcher():
    """It confines code wherever this machine can."""
    return _started()[0]


def why_unconfined():
    return _started()[1]

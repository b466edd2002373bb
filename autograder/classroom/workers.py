"""Grade on every core."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, ProcessPoolExecutor, ThreadPoolExecutor, as_completed
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager

from autograder.errors import CourseError
from autograder.grading.model import Outcome, Submission
from autograder.grading.pipeline import Grader
from autograder.grading.run.allowance import NeedsMoreTime
from autograder.grading.run.launchers import Confined

_grader: Grader  # in a worker process


@contextmanager
def grading(grader: Grader, submissions: list[Submission]) -> Iterator[Iterator[Outcome]]:
    """The outcomes, as they finish."""
    if len({submission.student for submission in submissions}) == 1:
        yield map(grader.grade, submissions)  # as in Formgrader's server, which isn't safe to fork
        return
    pool: Executor
    grade: Callable[[Submission, bool], Outcome]
    if isinstance(grader.launcher, Confined):
        cores, fork = len(os.sched_getaffinity(0)), multiprocessing.get_context("fork")
        pool = ProcessPoolExecutor(min(cores, len(submissions)), fork, _start_worker, (grader,))
        grade = _grade
    else:  # nearly all the time goes to each student's new Python, so threads will do
        pool, grade = ThreadPoolExecutor(os.cpu_count()), grader.grade
    try:
        yield _quick_ones_first(pool, grade, submissions)
    except BrokenProcessPool as error:
        raise CourseError("A worker was killed. Run the same command to go on.") from error
    finally:
        pool.shutdown(cancel_futures=True)


def _quick_ones_first(
    pool: Executor, grade: Callable[[Submission, bool], Outcome], submissions: list[Submission]
) -> Iterator[Outcome]:
    """A notebook that needs a long wait goes to the back of the queue."""
    first_tries = {pool.submit(grade, submission, False): submission for submission in submissions}
    second_tries = []
    for future in as_completed(first_tries):
        try:
            yield future.result()
        except NeedsMoreTime:
            second_tries.append(pool.submit(grade, first_tries[future], True))
    yield from (future.result() for future in as_completed(second_tries))


def _start_worker(grader: Grader) -> None:
    global _grader
    _grader = grader
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _grade(submission: Submission, patient: bool) -> Outcome:
    return _grader.grade(submission, patient)

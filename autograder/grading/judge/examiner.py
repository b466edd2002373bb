"""Reach the verdict on a `check(...)` here, from the values that the student's process returns."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from itertools import count
from typing import Any

from autograder.checks.catalogue import draw_cases, find_exercise
from autograder.checks.examine import examine
from autograder.checks.model import Case, Verdict
from autograder.grading.repair.assignment import LessonCell
from autograder.grading.repair.check_calls import CheckCall
from autograder.grading.run.notebook_run import NotDefined, NotebookRun, Trouble
from autograder.grading.run.process import EndlessLoop, Stopped, TimedOut

QUOTED = re.compile(r"'([^']{1,100})'")
UNSTEADY = Verdict(
    "wrong",
    "unsteady",
    "right only some of the time",
    "This answer was wrong on one try and right on another, with the same inputs.",
)


@dataclass
class FailedCheck:
    """A check that an answer failed at one moment of a run."""

    call: CheckCall
    moment: int
    verdict: Verdict | None = None  # None if no function has the name
    stop: Stopped | None = None
    errors: list[tuple[str, str]] = field(default_factory=list)  # raised on public inputs
    troubles: list[Trouble] = field(default_factory=list)  # on any input, so never shown

    @property
    def is_telling(self) -> bool:
        """Whether it shows a mistake, and not just a stub or a name that isn't defined yet."""
        is_wrong = self.verdict is not None and self.verdict.status == "wrong"
        return is_wrong and not any(name == "NameError" for name, _ in self.errors)


class Examiner:
    def __init__(self, run: NotebookRun) -> None:
        self._run = run
        self._after_public: set[CheckCall] = set()  # hidden calls whose public twin has passed

    def failures(
        self, tests: list[LessonCell], is_final: Callable[[LessonCell], bool]
    ) -> dict[LessonCell, FailedCheck]:
        """The tests that fail at every moment. Only final failures are diagnosed."""
        public = {test: [c for c in test.checks if c.secret is None] for test in tests}
        failed = self._search(public)
        if self._run.plan.is_quick or not tests or any(test.plain_test for test in tests):
            self._run.go_to(self._run.plan.end)  # for the cells' outputs
        self._diagnose([failed[test] for test in failed if is_final(test)])

        # Students read all that was gathered above, so hidden inputs come only now.
        self._run.seal()
        hidden = {test: _hidden_calls(test) for test in tests if test not in failed}
        self._after_public = {
            call
            for test, calls in hidden.items()
            for call in calls
            if CheckCall(call.exercise, call.quality) in test.checks
        }
        doubtful = {test: calls for test, calls in hidden.items() if not self._pass_now(calls)}
        failed_hidden = self._search(doubtful)
        self._diagnose([failed_hidden[test] for test in failed_hidden if is_final(test)])
        return failed | failed_hidden

    def _search(self, calls: dict[LessonCell, list[CheckCall]]) -> dict[LessonCell, FailedCheck]:
        """Try each test at its moments, in order, until it passes."""
        plan = self._run.plan
        tried: dict[LessonCell, list[FailedCheck]] = {test: [] for test in calls if calls[test]}
        due = {
            test: {moment for call in calls[test] for moment in plan.moments(call.exercise)}
            for test in tried
        }
        for moment in sorted(set().union(*due.values())):
            for test in [test for test in tried if moment in due[test]]:
                last = tried[test][-1] if tried[test] else None
                if last and not plan.may_change(last.call.exercise, last.moment, moment):
                    continue
                self._run.go_to(moment)
                if failure := self._first_failure(calls[test]):
                    tried[test].append(failure)
                else:
                    del tried[test]
        return {
            test: next((failure for failure in failures if failure.is_telling), failures[-1])
            for test, failures in tried.items()
        }

    def _pass_now(self, calls: list[CheckCall]) -> bool:
        """Whether the calls pass here, which saves starting again to go back to their check."""
        plan, now = self._run.plan, self._run.moment
        for call in calls:
            first = plan.moments(call.exercise)[0]
            if plan.version(call.exercise, first) is not plan.version(call.exercise, now):
                return False
        return not self._first_failure(calls)

    def _diagnose(self, failures: list[FailedCheck]) -> None:
        plan = self._run.plan
        for failure in sorted(failures, key=lambda failure: failure.moment):
            if failure.stop:
                continue
            if failure.verdict is None:
                failure.verdict = self._why_undefined(failure.call.exercise)
                continue
            # Going back means running the notebook again, so do it only if it could matter.
            if not plan.is_same_answer(failure.call.exercise, failure.moment, self._run.moment):
                self._run.go_to(failure.moment)
            again = self._examine(failure.call, explain=True)
            failure.verdict = again.verdict if again and again.verdict else UNSTEADY
            if again:  # its troubles aren't kept, since a diagnosis also makes calls of its own
                failure.stop = again.stop
                failure.verdict = self._never_made(failure) or failure.verdict

    def _first_failure(self, calls: list[CheckCall]) -> FailedCheck | None:
        return next(filter(None, map(partial(self._examine, explain=False), calls)), None)

    def _examine(self, call: CheckCall, explain: bool) -> FailedCheck | None:
        failure, sent = FailedCheck(call, self._run.moment), count()

        def send(request: dict[str, Any]) -> Any:
            reply, refused = self._run.call(call.exercise, request, new_check=next(sent) == 0)
            errors = _errors(request, reply)
            failure.errors += errors if call.secret is None else []
            failure.troubles += [*refused, *(Trouble(0, *error) for error in errors)]
            return reply

        try:
            options = {"explain": explain, "passed_in_public": call in self._after_public}
            failure.verdict = examine(call.exercise, send, call.quality, call.secret, **options)
        except Stopped as stop:
            failure.stop, failure.verdict = stop, _stopped(call.exercise, stop)
            failure.troubles.append(Trouble(0, *stop.trouble))
        except NotDefined:
            return failure
        return None if failure.verdict.status == "right" else failure

    def _never_made(self, failure: FailedCheck) -> Verdict | None:
        """The verdict on an answer that uses a name whose own line failed, as an import may."""
        unknown = (QUOTED.search(text) for kind, text in failure.errors[:1] if kind == "NameError")
        for name in (found[1] for found in unknown if found):
            if cause := self._error_in_cell_making(name):
                failure.errors.append(cause)
                failure.troubles.append(Trouble(0, *cause))
                message = (
                    f"✗ {failure.call.exercise} uses `{name}`, but the cell that makes `{name}` "
                    f"had an error in the grader.\n\n{in_words(cause)}"
                )
                return Verdict("wrong", "cell_did_not_run", "a cell that it needs failed", message)
        return None

    def _error_in_cell_making(self, name: str) -> tuple[str, str] | None:
        for cell, result in self._run.results.items():
            if result.errors and cell.is_own and name in self._run.plan.code.names[cell].binds:
                return result.errors[0]
        return None

    def _why_undefined(self, name: str) -> Verdict:
        if cause := self._error_in_cell_making(name):
            message = f"The cell that defines {name} didn't run. {in_words(cause)}"
            return Verdict("wrong", "cell_did_not_run", "the cell didn't run", message)
        message = f"The notebook has no function called {name}. Keep the name that it was given."
        return Verdict("wrong", "not_defined", "no function of that name", message)


def in_words(error: tuple[str, str]) -> str:
    """An error's name and text, without the path on this machine that ends an ImportError."""
    return re.sub(r" \((/|[A-Z]:\\).*\)$", "", ": ".join(error)[:500])


def _errors(request: dict[str, Any], reply: Any) -> list[tuple[str, str]]:
    """The exceptions that an answer raised, each as its kind and its text."""
    match reply:
        case {"replies": list(replies)} if "all" in request:
            return [error for one in replies for error in _errors({}, one)]
        case {"error": {"kind": str(name), "text": str(text)}}:
            return [(name, text)]
    return []


def _stopped(exercise: str, stop: Stopped) -> Verdict:
    message = f"✗ {exercise} {stop}."
    if isinstance(stop, TimedOut):
        message += " Either it has a loop that never ends, or it is too slow."
    elif isinstance(stop, EndlessLoop):
        message = stop.feedback or message
    return Verdict("wrong", stop.mistake, stop.label, message)


def _hidden_calls(test: LessonCell) -> list[CheckCall]:
    """The calls with a case that isn't public. Some exercises have no such case."""
    public = {case for call in test.checks if call.secret is None for case in _cases(call)}
    return [call for call in test.checks if not public.issuperset(_cases(call))]


def _cases(call: CheckCall) -> list[Case]:
    cases = draw_cases(find_exercise(call.exercise), call.secret)
    return [case for case in cases if call.quality is None or case.quality in (None, call.quality)]

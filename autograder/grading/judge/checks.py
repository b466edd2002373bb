"""Reach the verdict on a `check(...)` here, from the values that the student's process returns."""

from functools import partial

from autograder.checks.examine import examine
from autograder.checks.model import Verdict
from autograder.grading.repair.check_calls import CheckCall
from autograder.grading.repair.recognise import Step
from autograder.grading.run.notebook_run import NotDefined, NotebookRun
from autograder.grading.run.process import Stopped


class Examiner:
    def __init__(self, run: NotebookRun) -> None:
        self._run = run
        # Each version of an answer may hang or crash only once.
        self._stopped: dict[tuple[str, int], Verdict] = {}

    def judge(self, tests: list[Step]) -> dict[Step, Verdict]:
        """Each test's first failure, or else its last pass."""
        verdicts: dict[Step, Verdict] = {}
        moments: dict[tuple[Step, str], list[int]] = {}
        calls = [(test, call) for test in tests if test.origin for call in test.origin.checks]
        # Students read the messages of public cases, so those come before any hidden input.
        for test, call in sorted(calls, key=lambda pair: pair[1].secret is not None):
            if test in verdicts and verdicts[test].status != "right":
                continue
            key = test, call.exercise
            candidates = moments.get(key) or self._run.plan.moments(call.exercise, test)
            verdicts[test], moment = self._best(call, candidates)
            moments[key] = [moment]
        return verdicts

    def _best(self, call: CheckCall, moments: list[int]) -> tuple[Verdict, int]:
        tried = []
        for moment in moments:
            tried.append((self._examine(call, moment), moment))
            if tried[-1][0].status == "right":
                return tried[-1]
        # A name that is only defined further down isn't the mistake.
        telling = (p for p in tried if p[0].status == "wrong" and p[0].mistake != "undefined_name")
        return next(telling, tried[-1])

    def _examine(self, call: CheckCall, moment: int) -> Verdict:
        name = call.exercise
        version = name, self._run.plan.version(name, moment)
        if version in self._stopped:
            return self._stopped[version]
        try:
            return examine(name, partial(self._run.call, name, moment), call.quality, call.secret)
        except Stopped as stop:
            self._stopped[version] = Verdict("wrong", stop.mistake, stop.label, stop.advice)
            return self._stopped[version]
        except NotDefined:
            return self._why_undefined(name)

    def _why_undefined(self, name: str) -> Verdict:
        plan = self._run.plan
        for step in plan.steps:
            errors = [output for output in step.outputs if output.get("output_type") == "error"]
            if errors and step.is_own and name in plan.names(step).functions:
                cause = f"{errors[0].get('ename')}: {errors[0].get('evalue')}"[:500]
                message = f"The cell that defines {name} didn't run. {cause}"
                return Verdict("wrong", "cell_did_not_run", "the cell didn't run", message)
        message = f"The notebook has no function called {name}. Keep the name that it was given."
        return Verdict("wrong", "not_defined", "no function of that name", message)

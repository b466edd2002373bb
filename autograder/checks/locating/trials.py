"""Try edits of an answer on an exercise's cases, within a budget."""

import time
from contextlib import suppress
from typing import Any

import numpy as np

from autograder.checks.catalogue import draw_cases
from autograder.checks.comparing import (
    agreement,
    has_right_form,
    is_numeric,
    nearest_right,
    same,
    wrong_parts,
)
from autograder.checks.locating.edits import Edit
from autograder.checks.locating.trace import MOST_STEPS, Trace
from autograder.checks.model import Attempt, Case
from autograder.checks.trying import Answer

# The budget is in units of about a microsecond, but it is counted, not timed, so that the outcome
# is the same on any machine. The limit in seconds is for slow machines, and work that isn't seen.
BUDGET, THOROUGH_BUDGET = 45_000, 380_000
MOST_SECONDS, THOROUGH_SECONDS = 0.3, 0.4
OVERDRAFT = 40_000  # for finishing a proof, so that what was spent on it isn't wasted
COST_OF_AN_EDIT, COST_OF_A_CHARACTER, COST_OF_A_CALL, COST_OF_A_STEP = 60, 0.4, 90, 2
ONE_PART, SOME_INPUTS = 0.8, 0.9  # the shares of a cure that leaves a second fault


class CaseTrials:
    """The `Trials` of an answer that fails on `first`."""

    def __init__(
        self,
        answer: Answer,
        attempts: list[Attempt],
        first: Attempt,
        trace: Trace | None,
        thorough: bool,
    ) -> None:
        self._answer, self._first = answer, first
        self._before = {a.case: a for a in attempts if not a.case.clue}
        # An answer that also changes its arguments has two mistakes, and an edit mends only one.
        self._may_change = not first.right and any(a.changed for a in attempts)
        self._budget: float = THOROUGH_BUDGET if thorough else BUDGET
        spent = min(time.thread_time() - answer.started, THOROUGH_SECONDS / 2)
        self._seconds = THOROUGH_SECONDS - spent if thorough else MOST_SECONDS
        self._started, self._elsewhere = time.thread_time(), 0.0
        self._most_steps = max(2000, 5 * trace.steps) if trace else 50 * MOST_STEPS
        self._start: float | None = None
        self._nearness: dict[str, tuple[float, list[str]]] = {}
        self._sound_parts: dict[Edit, list[str]] = {}
        self.cured: dict[Edit, list[Attempt]] = {}  # the failures that each confirmed edit mends

    def has_time(self, overdraft: int = 0) -> bool:
        return self._budget + overdraft > 0 and self._seconds_left() + overdraft / 1e6 > 0

    def _seconds_left(self) -> float:
        return self._seconds - (time.thread_time() - self._started) - self._elsewhere

    def screen(self, edits: list[Edit]) -> list[float]:
        texts = [(edit.place, edit.text) for edit in edits]
        if self._start is None:
            unedited = self._run([(0, self._answer.source.definitions[0].text)], None)
            self._start = self._measured(unedited[0])[0] if unedited else 1
        found = []
        for edit, reply in zip(edits, self._run(texts, None), strict=False):
            nearness, self._sound_parts[edit] = self._measured(reply)
            found.append(nearness if nearness > self._start or nearness == 1 else 0)
        return found

    def _measured(self, reply: Any) -> tuple[float, list[str]]:
        """How near a reply is to a right one, and the parts that it newly gets right."""
        key = repr((reply.get("value"), "error" in reply, reply.get("changed")))
        if key not in self._nearness:
            attempt = self._answer.judged(reply, self._first.case)
            wrong = wrong_parts(attempt.parts, attempt.case)
            was_wrong = wrong_parts(self._first.parts, attempt.case)
            mended = [part for part in was_wrong if part not in wrong and {*wrong} < {*was_wrong}]
            nearness = 1 if self._passes(attempt) else _nearness(attempt) + 0.2 * bool(mended)
            self._nearness[key] = nearness, mended
        return self._nearness[key]

    def _passes(self, attempt: Attempt) -> bool:
        return attempt.passed or (attempt.right and self._may_change and not attempt.used)

    def confirm(self, edit: Edit, nearness: float) -> float:
        parts = self._sound_parts[edit]
        if not (nearness == 1 or parts):
            return 0
        share, cured = 1 if nearness == 1 else ONE_PART, [self._first]
        others = [case for case in self._before if case is not self._first.case]
        others.sort(key=lambda case: bool(case.about))
        drawn = draw_cases(self._answer.exercise, None)
        beyond = [
            case for case in drawn if not (case.clue or case.is_bulky or case in self._before)
        ]
        for cases in filter(None, [others[:2], others[2:] + beyond]):
            if not self.has_time(OVERDRAFT):
                return 0
            replies = self._run([(edit.place, edit.text)], cases)
            if len(replies) < len(cases):
                return 0
            for case, reply in zip(cases, replies, strict=True):
                if reply.get("halted"):  # the input is too large to try under a guard
                    continue
                before, after = self._answer.attempt(case), self._answer.judged(reply, case)
                share = min(share, self._share(before, after, parts))
                if not share:
                    return 0
                if case in self._before and after.right and not before.passed:
                    cured.append(before)
        self.cured[edit] = cured
        return share

    def _share(self, before: Attempt, after: Attempt, parts: list[str]) -> float:
        """The most that an edit with this outcome can be said to put right."""
        if self._passes(after):
            return 1
        if before.passed:
            return 0
        if before.case not in self._before:  # another quality, which has a check of its own
            return 1
        if before.case.about and not self._first.case.about:
            return SOME_INPUTS
        if parts and after.parts and not {*parts} & {*wrong_parts(after.parts, after.case)}:
            return ONE_PART
        return 0

    def _run(self, texts: list[tuple[int, str]], cases: list[Case] | None) -> list[Any]:
        """The replies to each edit on each case. With no cases, it screens them on the first."""
        requests = list(map(self._answer.request, cases or [self._first.case]))
        if cases is None:  # watching is slow, and a promising edit will be tried again
            requests = [requests[0] | {"forbidden": []}]
        started = time.thread_time()
        reply = self._answer.ask(
            {
                "edits": [list(text) for text in texts],
                "on": requests,
                "most_steps": self._most_steps,
                "most_seconds": self._seconds_left() + OVERDRAFT / 1e6 * bool(cases),
            }
        )
        self._budget -= sum(COST_OF_AN_EDIT + COST_OF_A_CHARACTER * len(text) for _, text in texts)
        with suppress(Exception):  # the reply may be anything
            replies = reply["replies"][: len(texts) * len(requests)]
            self._budget -= sum(COST_OF_A_CALL + COST_OF_A_STEP * abs(r["steps"]) for r in replies)
            # In the grader, the answer runs in another process.
            self._elsewhere += max(0, reply["seconds"] - (time.thread_time() - started))
            return list(replies)
        self._seconds = 0
        return []


def _nearness(attempt: Attempt) -> float:
    """From 0 for an exception, by way of the right form, to 0.6 for nearly the right values."""
    if attempt.error or attempt.nothing or attempt.value is None:
        return 0
    if not attempt.parts:
        return 0.05
    wanted = nearest_right(attempt)
    likeness = [_likeness(attempt.parts[part], wanted[part]) for part in wanted]
    return 0.1 + 0.1 * has_right_form(attempt) + 0.4 * sum(likeness) / len(likeness)


def _likeness(got: np.ndarray, wanted: np.ndarray) -> float:
    if got.shape != wanted.shape or is_numeric(got) != is_numeric(wanted):
        return 0.3 * same(got.T, wanted)
    agrees = agreement(got, wanted, 1e-5)
    if not is_numeric(got) or agrees.all():
        return 0.2 + 0.8 * float(agrees.mean()) if agrees.size else 1
    if not np.isfinite(got).all():
        return 0.1
    scale = np.vdot(got, wanted) / np.vdot(got, got)
    is_multiple = got.size > 2 and same(scale * got, wanted)
    return 0.9 if is_multiple else 0.2 + 0.6 * float((agrees & (got != 0)).mean())

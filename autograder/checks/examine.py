"""Reach a verdict on an answer, given only a way to call it."""

from itertools import combinations

from autograder.checks.calling.quiet import no_warnings
from autograder.checks.catalogue import draw_cases, find_exercise
from autograder.checks.diagnosis import diagnose
from autograder.checks.diagnosis.patterns import rounding
from autograder.checks.model import Attempt, Case, Exercise, Verdict
from autograder.checks.trying import Call, attempt
from autograder.checks.wording import fault_verdict, right_verdict, unfinished_verdict


def examine(
    name: str, call: Call, quality: str | None = None, secret: str | None = None
) -> Verdict:
    """Judge an answer on the public cases, or on the hidden ones that `secret` draws.

    With a secret, the verdict holds nothing from the inputs or the replies.
    """
    exercise = find_exercise(name)
    if quality is not None and quality not in exercise.qualities:
        known = " and ".join(map(repr, exercise.qualities)) or "none"
        raise ValueError(f"{name} has no quality called {quality!r}; it has {known}.")
    title = f"{name} ({quality})" if quality else name
    hidden = secret is not None
    with no_warnings():
        cases = draw_cases(exercise, secret)
        trial = _Trial(exercise, call)
        counted = [c for c in cases if not c.clue and _belongs(c, quality)]
        first = trial.attempt(counted[0])
        if first.unfinished or (first.empty and first.nothing):
            return unfinished_verdict(name, first, hidden)
        attempts = trial.attempt_all(counted)
        if not _faulty(attempts):
            return right_verdict(title, attempts, trial.arrays, hidden)
        # A fault in a more basic quality would spoil the later ones, so it is explained first.
        for stage in exercise.qualities or [None]:
            attempts = [trial.attempt(case) for case in cases if _belongs(case, stage)]
            if stage == quality or _faulty([a for a in attempts if not a.case.clue]):
                break
        finding = diagnose(exercise, attempts, trial.repeat)
        return fault_verdict(exercise, title, finding, attempts, hidden)


def _belongs(case: Case, quality: str | None) -> bool:
    return quality is None or case.quality in (None, quality)


def _faulty(attempts: list[Attempt]) -> bool:
    # Rounding can hide within the tolerance on some inputs and not on others.
    return not all(a.passed for a in attempts) or rounding(attempts) is not None


class _Trial:
    """Calls the answer once for each case, with lists or arrays as suits it."""

    def __init__(self, exercise: Exercise, call: Call) -> None:
        self.exercise, self.call = exercise, call
        self.arrays: tuple[str, ...] = ()
        self.done: dict[tuple[Case, tuple[str, ...]], Attempt] = {}

    def repeat(self, case: Case) -> Attempt:
        return attempt(self.exercise, case, self.call, self.arrays)

    def attempt(self, case: Case) -> Attempt:
        if (case, self.arrays) not in self.done:
            self.done[case, self.arrays] = self.repeat(case)
        return self.done[case, self.arrays]

    def attempt_all(self, cases: list[Case]) -> list[Attempt]:
        names = self.exercise.lists_or_arrays
        forms = [form for k in range(len(names), 0, -1) for form in combinations(names, k)]
        tried = {self.arrays: [self.attempt(case) for case in cases]}
        wrong = [a for a in tried[()] if not (a.right or a.used)]
        # An answer that is mostly right on lists was written for them: arrays mustn't hide a fault.
        failed = wrong[0] if 2 * len(wrong) >= len(cases) else None
        bar = _badness(failed) if failed else 0
        for self.arrays in forms:
            # One call shows whether another form is worth trying on every case.
            if failed and (badness := _badness(self.attempt(failed.case))) < bar:
                tried[self.arrays] = attempts = [self.attempt(case) for case in cases]
                if all(a.right for a in attempts):
                    break
                bar = max(badness, 1)
        self.arrays = min(tried, key=lambda form: sum(map(_badness, tried[form])))
        return tried[self.arrays]


def _badness(result: Attempt) -> int:
    """Lowest for the form of input that the learner most likely had in mind."""
    blank = any(not part.astype(bool).any() for part in result.parts.values())
    return 0 if result.right else 1 + blank + 3 * (result.error is not None)

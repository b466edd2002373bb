"""Reach a verdict on an answer, given only a way to call it."""

from collections.abc import Sequence

from autograder.checks.calling.quiet import no_warnings
from autograder.checks.catalogue import draw_cases, find_exercise
from autograder.checks.diagnosis import diagnose
from autograder.checks.diagnosis.decimals import rounding
from autograder.checks.diagnosis.inquiry import Inquiry
from autograder.checks.model import Attempt, Case, Verdict
from autograder.checks.trying import Answer, Call
from autograder.checks.wording import fault_verdict, unfinished_verdict


def examine(
    name: str,
    call: Call,
    quality: str | None = None,
    secret: str | None = None,
    *,
    explain: bool = True,
    thorough: bool = False,
    strict: bool = False,
    passed_in_public: bool = False,
) -> Verdict:
    """Judge an answer on the public cases, and on any hidden ones that `secret` draws.

    With a secret, the verdict holds nothing from the inputs or the replies, and a caller that has
    just seen the answer pass in public may skip those cases.
    Without `explain`, a wrong answer gets no diagnosis. With `thorough`, more time is spent on
    finding its line. With `strict`, for tests, a bug in a diagnosis is raised.
    """
    exercise = find_exercise(name, quality)
    title = f"{name} ({quality})" if quality else name
    hidden = secret is not None
    with no_warnings():
        cases = list(dict.fromkeys([*draw_cases(exercise, secret), *draw_cases(exercise, None)]))
        if passed_in_public:  # a second large input would cost the most, and show nothing new
            small = [case for case in draw_cases(exercise, secret) if not case.is_bulky]
            cases = small if _counted(small, quality) else cases
        answer, counted = Answer(exercise, call, strict), _counted(cases, quality)
        answer.prefetch(counted)
        first = answer.attempt(counted[0])
        if first.unfinished or (first.empty and first.nothing):
            return unfinished_verdict(answer, first, hidden)
        if _passes(answer, counted):
            where = " on the hidden inputs too" if hidden else ""
            return Verdict("right", message=f"✓ {title} is right{where}.")

        def explained() -> Verdict:
            inquiry = Inquiry(answer, _evidence(answer, cases, quality), hidden, thorough)
            return fault_verdict(inquiry, title, diagnose(inquiry))

        # The answer is wrong, and nothing from here on can change that.
        verdict = answer.guarded(explained) if explain else None
        return verdict or Verdict("wrong", message=f"✗ {title} is not right yet.")


def _evidence(answer: Answer, cases: list[Case], quality: str | None) -> list[Attempt]:
    """The attempts to diagnose. A fault in a basic quality spoils later ones, so it comes first."""
    stages = [*answer.exercise.qualities, None]
    stage = next(s for s in stages if s == quality or not _passes(answer, _counted(cases, s)))
    cases = [case for case in cases if _belongs(case, stage)]
    # A large input is slow, so it is left out unless a mistake names it or nothing else fails.
    named = {name for m in answer.exercise.mistakes for name in (*m.on, *m.right_on)}
    small = [case for case in cases if not case.is_bulky or case.name in named]
    return list(map(answer.attempt, cases if _passes(answer, _counted(small, None)) else small))


def _belongs(case: Case, quality: str | None) -> bool:
    return quality is None or case.quality in (None, quality)


def _counted(cases: Sequence[Case], quality: str | None) -> list[Case]:
    return [case for case in cases if not case.clue and _belongs(case, quality)]


def _passes(answer: Answer, cases: list[Case]) -> bool:
    # Rounding can hide within the tolerance on some inputs and not on others.
    attempts = map(answer.attempt, cases)
    return all(a.passed for a in attempts) and not rounding(tuple(map(answer.attempt, cases)))

"""Reach a verdict on an answer, given only a way to call it."""

from collections.abc import Sequence

from autograder.checks.calling.quiet import no_warnings
from autograder.checks.catalogue import draw_cases, find_exercise
from autograder.checks.diagnosis import diagnose
from autograder.checks.diagnosis.decimals import rounding
from autograder.checks.diagnosis.inquiry import Inquiry
from autograder.checks.model import Case, Verdict
from autograder.checks.trying import Answer, Call
from autograder.checks.wording import bare_verdict, fault_verdict, right_verdict, unfinished_verdict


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
        answer = Answer(exercise, call, strict)
        answer.prefetch(_counted(cases, quality))
        first = answer.attempt(_counted(cases, quality)[0])
        if first.unfinished or (first.empty and first.nothing):
            return unfinished_verdict(answer, first, hidden)
        if _passes(answer, _counted(cases, quality)):
            return right_verdict(title, hidden)
        # The answer is wrong, and nothing from here on can change that.
        explained = explain and answer.guarded(
            _explain, answer, cases, quality, title, hidden, thorough
        )
        return explained or bare_verdict(title)


def _explain(
    answer: Answer,
    cases: Sequence[Case],
    quality: str | None,
    title: str,
    hidden: bool,
    thorough: bool,
) -> Verdict:
    # A fault in a more basic quality would spoil the later ones, so it is explained first.
    stages = [*answer.exercise.qualities, None]
    stage = next(s for s in stages if s == quality or not _passes(answer, _counted(cases, s)))
    attempts = list(map(answer.attempt, _telling(answer, [c for c in cases if _belongs(c, stage)])))
    inquiry = Inquiry(answer, attempts, hidden, thorough)
    return fault_verdict(inquiry, title, diagnose(inquiry))


def _telling(answer: Answer, cases: list[Case]) -> list[Case]:
    """A large input is slow, so it is left out unless a mistake names it or nothing else fails."""
    named = {name for m in answer.exercise.mistakes for name in (*m.on, *m.right_on)}
    small = [case for case in cases if not case.is_bulky or case.name in named]
    return cases if _passes(answer, _counted(small, None)) else small


def _belongs(case: Case, quality: str | None) -> bool:
    return quality is None or case.quality in (None, quality)


def _counted(cases: Sequence[Case], quality: str | None) -> list[Case]:
    return [case for case in cases if not case.clue and _belongs(case, quality)]


def _passes(answer: Answer, cases: list[Case]) -> bool:
    if not all(answer.attempt(case).passed for case in cases):
        return False
    if not cases:
        return True
    # Rounding can hide within the tolerance on some inputs and not on others.
    return rounding(Inquiry(answer, list(map(answer.attempt, cases)), hidden=True)) is None

"""Scores so far from 0 that their exponentials can't be stored, and what they do to an answer."""

from autograder.checks.comparing import has_nan_or_inf
from autograder.checks.exercises.habits import Habit, habit
from autograder.checks.inputs import Cases, Draw
from autograder.checks.model import Attempt, Case, Mistake

TOLERANCE = 5e-3  # room for float32, which holds large scores only roughly
_ERRORS = "^(Overflow|ZeroDivision|FloatingPoint)Error|domain error|positive input"

no_shift = habit(
    "breaks down on large scores",
    "It is right for ordinary scores, but not for ones in the thousands. The exponential of 1000 "
    "is too large to store, and that of -1000 comes out as 0. Subtracting one number from a whole "
    "row leaves its probabilities alone. Which number makes the exponentials safe?",
)
global_shift = habit(
    "one shift for the whole matrix",
    "It copes when all the rows are high, or all are low, but not with both in one table. No one "
    "shift suits them all, so each row needs its own.",
)


def extreme_scores(draw: Draw) -> Cases:
    for name, about, shifts in [
        ("high", "the scores are very high", [[12_000], [12_001]]),
        ("low", "the scores are very low", [[-12_000], [-12_001]]),
        ("mixed", "some rows are far above others", [[1000], [-1000], [15_000], [-15_000]]),
    ]:
        scores = draw.numbers(len(shifts), 3) + shifts
        yield Case({"scores": scores}, tolerance=TOLERANCE, name=name, about=about)


def _breaks_down(attempt: Attempt) -> bool:
    """Whether the result holds nan or infinity, or its last table has a row of zeros."""
    *_, table = attempt.parts.values()
    return has_nan_or_inf(attempt) or (table.ndim == 2 and (table == 0).all(axis=1).any())


def breakdown(make: Habit, id: str, *names: str) -> list[Mistake]:
    """The answer is right on all but the last of these cases, and there gives nan or stops."""
    cases = {"right_on": names[:-1], "on": names[-1:]}
    return [make(id, observed=_breaks_down, **cases), make(id, raises=_ERRORS, **cases)]

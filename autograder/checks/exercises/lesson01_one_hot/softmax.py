"""The check for `softmax`."""

from typing import Any

import numpy as np

from autograder.checks.exercises import habits
from autograder.checks.inputs import Cases, plain, scores_only, spread
from autograder.checks.model import Attempt, Case, Exercise, Mistake


def _cases(rng: np.random.Generator) -> Cases:
    yield from spread(rng, scores_only, without=["huge"], quality="values")
    draw = plain(rng)
    wide = {"scores": draw.numbers(3, 3) + [[25, 0, -25], [-12, 0, 0], [0, 0, 60]]}
    yield Case(wide, quality="values", about="the scores are far apart")
    shares = {"scores": draw.probabilities(2, 3)}
    yield Case(shares, quality="values", about="the scores happen to add up to 1")
    for name, shifts in {
        "high": [[12_000], [12_001]],
        "low": [[-12_000], [-12_001]],
        "high_and_low": [[1000], [-1000], [15_000], [-15_000]],
        "far_apart": (2 * draw.one_hot(3, 3) - 1) * [[800], [1e6], [1e30]],
    }.items():
        scores = draw.numbers(len(shifts), 3) + shifts
        # The tolerance leaves room for float32, which holds large scores only roughly.
        yield Case({"scores": scores}, tolerance=5e-3, quality="overflow", name=name)


def _breaks_down(attempt: Attempt) -> bool:
    P = attempt.value
    return P.dtype == float and P.ndim == 2 and not (np.isfinite(P).all() and P.any(axis=1).all())


def _overflow(id: str, label: str, message: str, *names: str) -> list[Mistake]:
    """It copes with all but the last of these cases, and there gives nan or stops."""
    cases: dict[str, Any] = {"right_on": names[:-1], "on": names[-1:]}
    return [
        Mistake(id, label, message, observed=_breaks_down, **cases),
        Mistake(id, label, message, raises="^(Overflow|ZeroDivision|FloatingPoint)Error", **cases),
    ]


_MAX, _SUM = "scores.max(axis=1, keepdims=True)", "positive.sum(axis=1, keepdims=True)"
_EXP, _ABOVE_LOWEST = "np.exp(shifted)", "scores - scores.min(axis=1, keepdims=True)"


def _over(total: str) -> list[dict[str, str]]:
    """Divided by this total, after any shift or none."""
    return [{_SUM: total, _MAX: shift} for shift in (_MAX, "0", "scores.max()")]


SOFTMAX = Exercise(
    "softmax",
    _cases,
    shapes={"scores": "n K", "result": "n K"},
    qualities=("values", "overflow"),
    example=Case({"scores": np.array([[2.0, 1, 0], [5, 5, 5]])}, quality="values"),
    forbidden=[
        "scipy.special:softmax",
        "scipy.special:log_softmax",
        "sklearn.utils.extmath:softmax",
    ],
    mistakes=[
        Mistake("whole_matrix_sum", *habits.WHOLE_TABLE, wrong=_over("positive.sum()")),
        Mistake("wrong_axis", *habits.COLUMN_TOTALS, wrong=_over("positive.sum(axis=0)")),
        Mistake(
            "no_keepdims",
            *habits.NO_KEEPDIMS,
            wrong=[*_over("positive.sum(1)"), {_MAX: "scores.max(1)"}, {", keepdims=True": ""}],
        ),
        Mistake(
            "half_shifted",
            *habits.HALF_SHIFTED,
            wrong=[{"positive /": "np.exp(scores) /"}, {"positive.sum": "np.exp(scores).sum"}],
        ),
        Mistake(
            "no_exponential",
            "no exponential",
            "These are shares of the scores with no exponential. What makes every score positive, "
            "and keeps their order?",
            wrong=[{_EXP: x} for x in ("scores", "shifted", "abs(scores)", _ABOVE_LOWEST)],
        ),
        Mistake("running_total", *habits.RUNNING_TOTAL, wrong=_over(f"{_SUM}.cumsum(axis=0)")),
        Mistake("not_normalised", *habits.NOT_NORMALISED, wrong=_over("1")),
        Mistake(
            "logistic",
            *habits.LOGISTIC,
            wrong=[{_EXP: "1 / (1 + np.exp(-scores))", _SUM: total} for total in (_SUM, "1")],
        ),
        *_overflow("no_shift", *habits.NO_SHIFT, "high"),
        *_overflow(
            "low_scores",
            "fails when every score is very low",
            "It copes with high scores, but not when all are far below 0. Their exponentials are "
            "then all 0, and 0 / 0 is `nan`. What is the shift when the largest score is negative?",
            *("high", "low"),
        ),
        *_overflow("global_shift", *habits.GLOBAL_SHIFT, "high", "low", "high_and_low"),
        *_overflow(
            "weak_shift",
            "the shift leaves large scores",
            "It copes when a row's scores are close together, but not when they are far apart. "
            "After your shift, can a score still be above 0?",
            *("high", "low", "high_and_low", "far_apart"),
        ),
    ],
    hints=[
        "There are two steps: make every score positive with the exponential, then divide each "
        "row by its own total.",
        "`axis=1` works along each row, and `keepdims=True` keeps the result as a column that "
        "lines up with the rows.",
        "Against overflow, first subtract each row's maximum from that row. It takes the same "
        "`axis` and `keepdims` as the sum.",
    ],
)

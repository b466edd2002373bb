"""The check for `softmax`."""

from dataclasses import replace

import numpy as np

from autograder.checks.exercises import habits, overflow
from autograder.checks.inputs import Cases, plain, scores_only, spread
from autograder.checks.model import Case, Exercise, Mistake, Variant


def _cases(rng: np.random.Generator) -> Cases:
    yield from spread(rng, scores_only, without=["huge"], quality="values")
    draw = plain(rng)
    wide = {"scores": draw.numbers(3, 3) + [[25, 0, -25], [-12, 0, 0], [0, 0, 60]]}
    yield Case(wide, quality="values", about="the scores are far apart")
    shares = {"scores": draw.probabilities(2, 3)}
    yield Case(shares, quality="values", about="the scores happen to add up to 1")
    for case in overflow.extreme_scores(draw):  # not edge cases here: a mistake must match on each
        yield replace(case, quality="overflow", about="")
    far = {"scores": (2 * draw.one_hot(3, 3) - 1) * [[800], [1e6], [1e30]] + draw.numbers(3, 3)}
    yield Case(far, tolerance=overflow.TOLERANCE, quality="overflow", name="far_apart")


_low_scores = habits.habit(
    "fails when every score is very low",
    "It copes with high scores, but not when all are far below 0. Their exponentials are then all "
    "0, and 0 / 0 is `nan`. What is the shift when the largest score is negative?",
)
_weak_shift = habits.habit(
    "the shift leaves large scores",
    "It copes when a row's scores are close together, but not when they are far apart. After your "
    "shift, can a score still be above 0?",
)
_MAX, _SUM = "scores.max(axis=1, keepdims=True)", "positive.sum(axis=1, keepdims=True)"
_EXP, _ABOVE_LOWEST = "np.exp(shifted)", "scores - scores.min(axis=1, keepdims=True)"


def _over(total: str) -> Variant:
    """Edits that divide by this total, after any shift of the scores or none."""
    return {_SUM: total, _MAX: [_MAX, "0", "scores.max()"]}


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
        habits.whole_table("whole_matrix_sum", wrong=_over("positive.sum()")),
        habits.column_totals("wrong_axis", wrong=_over("positive.sum(axis=0)")),
        habits.no_keepdims(
            "no_keepdims",
            wrong=[_over("positive.sum(1)"), {_MAX: "scores.max(1)"}, {", keepdims=True": ""}],
        ),
        habits.half_shifted(
            "half_shifted",
            wrong=[{"positive /": "np.exp(scores) /"}, {"positive.sum": "np.exp(scores).sum"}],
        ),
        Mistake(
            "no_exponential",
            "no exponential",
            "These are shares of the scores with no exponential. What makes every score positive, "
            "and keeps their order?",
            wrong={_EXP: ["scores", "shifted", "abs(scores)", _ABOVE_LOWEST]},
        ),
        habits.running_total("running_total", wrong=_over(f"{_SUM}.cumsum(axis=0)")),
        habits.not_normalised("not_normalised", wrong=_over("1")),
        habits.logistic("logistic", wrong={_EXP: "1 / (1 + np.exp(-scores))", _SUM: [_SUM, "1"]}),
        *overflow.breakdown(overflow.no_shift, "no_shift", "high"),
        *overflow.breakdown(_low_scores, "low_scores", "high", "low"),
        *overflow.breakdown(overflow.global_shift, "global_shift", "high", "low", "mixed"),
        *overflow.breakdown(_weak_shift, "weak_shift", "high", "low", "mixed", "far_apart"),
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

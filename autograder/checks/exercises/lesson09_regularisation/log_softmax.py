"""The check for `log_softmax`."""

import numpy as np

from autograder.checks.comparing import same
from autograder.checks.exercises import habits, overflow
from autograder.checks.inputs import Cases, plain, scores_only, spread
from autograder.checks.model import Attempt, Case, Exercise, Mistake


def _cases(rng: np.random.Generator) -> Cases:
    yield from spread(rng, scores_only, without=["huge"])
    draw = plain(rng)
    yield from overflow.extreme_scores(draw)
    for gap in int(rng.integers(2, 9)) * 1000.0, 1e300:
        scores = gap * (draw.one_hot(2, 3) - 0.5)
        yield Case({"scores": scores}, name="apart", about="a row's scores are far apart")
    scores = draw.numbers(2, 3) + [[25, 0, -25], [0, -300, 0]]
    yield Case({"scores": scores}, about="some probabilities are very small")


def _has_a_floor(attempt: Attempt) -> bool:
    lost = attempt.value[attempt.value < -1]
    return lost.size > 0 and bool((lost > -750).all()) and np.ptp(lost) < 1e-6


_MAX, _SUM = "scores.max(axis=1, keepdims=True)", ".sum(axis=1, keepdims=True)"
_ANY_SHIFT = {_MAX: [_MAX, "0"]}

LOG_SOFTMAX = Exercise(
    "log_softmax",
    _cases,
    shapes={"scores": "n K", "result": "n K"},
    forbidden=["scipy.special:log_softmax"],
    mistakes=[
        Mistake(
            "no_log",
            "probabilities instead of their logs",
            "These are the probabilities themselves. Where are their natural logs?",
            wrong={"shifted - np.log": "np.exp(shifted) / ", **_ANY_SHIFT},
        ),
        habits.column_totals(
            "wrong_axis", wrong=[{_SUM: ".sum(0)", **_ANY_SHIFT}, {"axis=1": "axis=0"}]
        ),
        habits.whole_table("whole_matrix_sum", wrong={_SUM: ".sum()", **_ANY_SHIFT}),
        habits.half_shifted(
            "half_shifted",
            wrong=[{"return shifted": "return scores"}, {"exp(shifted)": "exp(scores)"}],
        ),
        Mistake(
            "log_of_softmax",
            "the log of a probability that underflowed",
            "A score that is far behind gets `-inf`, as it does when its probability is too small "
            "to store. In the lesson's formula, what alone goes through the log?",
            observed=lambda a: same(a.value, np.where(a.case.expected < 0, -np.inf, 0)),
            on=["apart"],
            right_on=["plain", "high"],
        ),
        Mistake(
            "floor",
            "tiny probabilities cut off",
            "Scores that are far behind all get the same log, as they do when a probability is "
            "clipped or has a tiny number added. Can you reach the logs without the probabilities?",
            observed=_has_a_floor,
            on=["apart"],
            right_on=["high"],
        ),
        *overflow.breakdown(overflow.no_shift, "no_shift", "plain", "high"),
        *overflow.breakdown(overflow.global_shift, "global_shift", "plain", "high", "low", "mixed"),
    ],
    hints=[
        "Follow the right-hand side of the formula: each score, minus one number for its row. "
        "Don't make the probabilities on the way.",
        "That number is the log of the row's total of exponentials. `axis=1` and `keepdims=True` "
        "keep it lined up with its row.",
        "Against overflow, first subtract each row's maximum, as in lesson 1. Then use those "
        "shifted scores in both terms of the formula.",
    ],
)

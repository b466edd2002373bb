"""The check for `softmax`."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.random import Generator

from autograder.checks.exercises.habits import ASK_FOR_FLOATS, GLOBAL_SHIFT, NO_SHIFT
from autograder.checks.inputs import plain, spread
from autograder.checks.model import Attempt, Attempts, Case, Exercise, Mistake, Model


def _cases(rng: Generator) -> Iterator[Case]:
    yield from spread(
        rng, lambda d: {"scores": d.numbers(d.n, d.K)}, without=["huge"], quality="values"
    )
    draw = plain(rng)
    wide = {"scores": draw.numbers(3, 3) + [[25, 0, -25], [-12, 0, 0], [0, 0, 60]]}
    yield Case(wide, quality="values", about="the scores are far apart", extra=True)
    shares = {"scores": draw.probabilities(2, 3)}
    yield Case(shares, quality="values", about="the scores happen to add up to 1", extra=True)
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


def _over_one_total(attempts: Attempts) -> Model | None:
    total = np.exp(attempts[0].case["scores"]).sum() / attempts[0].value.sum()
    return (lambda case: np.exp(case["scores"]) / total) if 0 < total < np.inf else None


def _overflow(id: str, label: str, message: str, *names: str) -> list[Mistake]:
    """It copes with all but the last of these cases, and there gives nan or stops."""
    cases: dict[str, Any] = {"right_on": names[:-1], "on": names[-1:]}
    return [
        Mistake(id, label, message, observed=_breaks_down, **cases),
        Mistake(id, label, message, raises="^(Overflow|ZeroDivision|FloatingPoint)Error", **cases),
    ]


_MAX, _SUM = "scores.max(axis=1, keepdims=True)", "positive.sum(axis=1, keepdims=True)"
_EXP = "np.exp(shifted)"


def _shifted_or_not(*edits: dict[str, str]) -> list[dict[str, str]]:
    return [edit | {_MAX: shift} for edit in edits for shift in (_MAX, "0", "scores.max()")]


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
        Mistake(
            "whole_matrix_sum",
            "the whole table adds up to 1",
            "All your numbers together add up to 1, but each row should by itself. Does every "
            "example get a total of its own?",
            wrong=_shifted_or_not({_SUM: "positive.sum()"}),
        ),
        Mistake(
            "wrong_axis",
            "the columns add up to 1",
            "Your columns add up to 1, but it is the rows that should: a row is one example's "
            "probabilities. Which axis runs along a row?",
            wrong=_shifted_or_not({_SUM: "positive.sum(axis=0)"}),
        ),
        Mistake(
            "no_keepdims",
            "a row's sum or maximum lost its axis",
            "These results come of lining up the rows' sums or maxima with the columns, as NumPy "
            "does when their shape is ({n},). How can you keep them as a column, ({n}, 1)?",
            wrong=[
                *_shifted_or_not({_SUM: "positive.sum(axis=1)"}),
                {_MAX: "scores.max(axis=1)"},
                {", keepdims=True": ""},
            ],
        ),
        Mistake(
            "shift_by_column",
            "shifted by each column's maximum",
            "These are the probabilities with each column's maximum taken away, which changes the "
            "gaps within a row. Do all the scores in a row move by the same amount?",
            wrong={_MAX: "scores.max(axis=0)"},
        ),
        Mistake(
            "half_shifted",
            "only one side of the fraction shifted",
            "These results come of shifting the scores on just one side of the fraction, where "
            "the shift can't cancel. Are the exponentials the same above and below?",
            wrong=[{"positive /": "np.exp(scores) /"}, {"positive.sum": "np.exp(scores).sum"}],
        ),
        Mistake(
            "not_a_shift",
            "the maximum used in the wrong way",
            "These results come of dividing by a row's maximum, or of subtracting it after the "
            "exponential. Which use of it leaves the probabilities alone?",
            wrong=[{"scores - ": "scores / "}, {_EXP: f"np.exp(scores) - {_MAX}"}],
        ),
        Mistake(
            "mean_for_sum",
            "each row adds up to the number of classes",
            "Your rows add up to {K}, the number of classes, instead of 1. Is a share a part of "
            "the row's total, or of its average?",
            wrong={".sum(": ".mean("},
        ),
        Mistake(
            "no_exponential",
            "no exponential",
            "These are shares of the scores with no exponential. What makes every score positive, "
            "and keeps their order?",
            wrong=[
                {_EXP: amounts}
                for amounts in ("scores", "shifted", "abs(scores)", "scores.clip(0)", "scores**2")
            ]
            + [{_EXP: "shifted", ".max(": ".min("}],
        ),
        Mistake(
            "not_normalised",
            "not divided by the row's sum",
            "These are the exponentials, but your rows don't add up to 1 yet.",
            wrong=_shifted_or_not({_SUM: "1"}),
        ),
        Mistake(
            "fixed_total",
            "one total for every row",
            "Every row is divided by the same number, whatever its scores are. Is each row's own "
            "total worked out inside the function?",
            fitted=_over_one_total,
        ),
        Mistake(
            "summed_before_exponential",
            "divided by the sum of the raw scores",
            "These results come of a total that adds up the scores themselves. What should the "
            "total add up?",
            wrong=_shifted_or_not(
                {"positive.sum": "shifted.sum"}, {"positive.sum": "positive.prod"}
            ),
        ),
        Mistake(
            "scores_negated",
            "the lowest score wins",
            "Your probabilities are those of the scores with their signs turned round. Which "
            "score should get the largest share?",
            wrong={_EXP: "np.exp(-shifted)"},
        ),
        Mistake(
            "wrong_base",
            "powers of another number than e",
            "Your rows add up to 1, but they are shares of powers of 2, of 10 or of a rounded e. "
            "Which NumPy function uses e in full?",
            wrong=[{_EXP: f"{base} ** shifted"} for base in (2.0, 10.0, 2.7, 2.71, 2.72, 2.718)],
        ),
        Mistake(
            "logistic",
            "the logistic function instead of softmax",
            "These results come of squashing each score by itself, as for a yes/no question. In "
            "softmax, what do the exponentials of a row share?",
            wrong=[{_EXP: "1 / (1 + np.exp(-scores))", _SUM: total} for total in (_SUM, "1")],
        ),
        Mistake(
            "log_probabilities",
            "logs of the probabilities",
            "These are the logs of the probabilities. What undoes a log?",
            gives=lambda case: np.log(case.expected),
        ),
        Mistake(
            "integer_result",
            "probabilities stored as integers",
            "With integer scores, your probabilities lose their decimals. An array made by "
            "`zeros_like` or `copy` holds integers if the original did, so ask for floats.",
            mended_by=ASK_FOR_FLOATS,
        ),
        Mistake(
            "fixed_shift",
            "shifted by a fixed number",
            "This takes one fixed number from every score, which suits only scores near that "
            "number. What could you take from each row instead?",
            code=[f"scores - {shift}" for shift in (100, 500, 700, 1000, 1001, 1002)],
            observed=_breaks_down,
        ),
        *_overflow(*NO_SHIFT, "high"),
        *_overflow(
            "low_scores",
            "fails when every score is very low",
            "It copes with high scores, but not when all are far below 0. Their exponentials are "
            "then all 0, and 0 / 0 is `nan`. What is the shift when the largest score is negative?",
            *("high", "low"),
        ),
        *_overflow(*GLOBAL_SHIFT, "high", "low", "high_and_low"),
        *_overflow(
            "weak_shift",
            "the shift leaves large scores",
            "It copes when a row's scores are close together, but not when they are far apart. "
            "After your shift, can a score still be above 0?",
            *("high", "low", "high_and_low", "far_apart"),
        ),
        Mistake(
            "clipped_scores",
            "large scores all come out alike",
            "Large scores all come out equally likely, as if cut off at a limit. Their gaps still "
            "matter. How could you make them small and keep the gaps?",
            wrong={_EXP: "np.exp(scores.clip(-500, 500))"},
            on=["high"],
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

EXERCISES = [SOFTMAX]

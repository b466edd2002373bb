"""The check for `expit_probabilities`."""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

from autograder.checks.comparing import has_right_form, same
from autograder.checks.inputs import spread
from autograder.checks.model import Attempt, Case, Exercise, Mistake

_TOLERANCE = 1e-4  # room for e typed as 2.718, which is how the lesson gives it


def _cases(rng: Generator) -> Iterator[Case]:
    yield from spread(
        rng,
        lambda draw: {"scores": draw.numbers(draw.n, draw.K)},
        without=["whole", "huge"],
        tolerance=_TOLERANCE,
    )
    # A row that is lower all along would fail fair ways to write expit, such as one with tanh.
    for about, rows in {
        "every score is low": [[-4.5, -6, -7], [-4, -5.5, -8]],
        "the scores are far from 0": [[50, 0, -50], [30, 41, 47], [4, 6, -9]],
    }.items():
        scores = rng.permuted(np.array(rows, float), axis=1)
        yield Case({"scores": scores}, tolerance=_TOLERANCE, about=about, extra=True)


def _has_right_proportions(attempt: Attempt) -> bool:
    got = attempt.value
    return has_right_form(attempt) and same(got / got.sum(axis=1)[:, None], attempt.case.expected)


_EXPIT, _TOTALS = "1 / (1 + np.exp(-scores))", "squashed.sum(axis=1, keepdims=True)"


def _shares_of(*curves: str) -> list[dict[str, str]]:
    """A wrong curve is the first thing to mend, even if the wrong total comes after it."""
    totals = _TOTALS, "squashed.sum()", "squashed.sum(axis=0)"
    return [{_EXPIT: curve, _TOTALS: total} for curve in curves for total in totals]


EXPIT_PROBABILITIES = Exercise(
    "expit_probabilities",
    _cases,
    hints=[
        "There are two steps: put every score through expit, then make each row add up to 1. Do "
        "the first, and print the result.",
        "Each customer needs a total of their own, so add up along the rows, with `axis=1`. Add up "
        "what came out of expit, not the scores.",
        "The totals must stand in a column, of shape (n, 1), so that each divides its own row. "
        "`keepdims=True` keeps them that way.",
    ],
    shapes={"scores": "n K", "result": "n K"},
    example=Case({"scores": np.array([[1.25, -0.5, 0.25]])}, tolerance=_TOLERANCE),
    mistakes=[
        Mistake(
            "not_normalised",
            "not divided by the row's total",
            "The expit step is right, but the rows don't add up to 1. What is the second step?",
            wrong={_TOTALS: "1"},
        ),
        Mistake(
            "whole_matrix_sum",
            "divided by the whole table's total",
            "The whole table adds up to 1, so the customers share one lot of probability. Does "
            "each row get a total of its own?",
            wrong={_TOTALS: "squashed.sum()"},
        ),
        Mistake(
            "wrong_axis",
            "divided by the column's total",
            "The columns add up to 1, where the rows should. Which axis runs along a row?",
            wrong={"axis=1": "axis=0"},
        ),
        Mistake(
            "no_keepdims",
            "row totals lined up with the columns",
            "These results come of lining up the rows' totals with the columns, as NumPy does when "
            "their shape is ({n},). How can you keep them as a column, ({n}, 1)?",
            wrong={", keepdims=True": ""},
        ),
        Mistake(
            "total_of_raw_scores",
            "divided by the total of the raw scores",
            "These results come of dividing by the total of the scores as they came in. Which "
            "numbers are being shared out?",
            wrong={"squashed.sum": "scores.sum"},
        ),
        Mistake(
            "steps_swapped",
            "divided first, expit second",
            "These results come of dividing first and applying expit second. Which step must come "
            "last, for a row to add up to 1?",
            wrong={"-scores": "-scores / scores.sum(axis=1, keepdims=True)", _TOTALS: "1"},
        ),
        Mistake(
            "softmax",
            "softmax instead of expit",
            "These are shares of the scores' exponentials, as in softmax. What does nnetsauce "
            "share out in their place?",
            wrong=_shares_of("np.exp(scores)"),
        ),
        Mistake(
            "softmax_after_expit",
            "softmax after expit",
            "These results come of expit and then softmax, which takes an exponential as well. "
            "After expit the numbers are already positive, so what is left to do?",
            wrong=_shares_of(f"np.exp({_EXPIT})"),
        ),
        Mistake(
            "exponent_sign",
            "wrong sign in the exponent",
            "These are shares of expit(−f), so the lowest score gets the highest probability. "
            "What is the sign in the formula's exponent?",
            wrong=_shares_of("1 / (1 + np.exp(scores))"),
        ),
        Mistake(
            "not_one_over",
            "1 + e^−f instead of 1 over it",
            "These are shares of 1 + e^−f, and not of 1 divided by that. How does Python read "
            "`1 / 1 + x`?",
            wrong=_shares_of("1 + np.exp(-scores)"),
        ),
        Mistake(
            "exponential_only",
            "e^−f instead of expit",
            "These are shares of e^−f alone, so the lowest score wins. Which two more steps does "
            "expit take?",
            wrong=_shares_of("np.exp(-scores)"),
        ),
        Mistake(
            "mixed_forms",
            "two forms of expit mixed up",
            "These are shares of e^f / (1 + e^−f). Expit is 1 / (1 + e^−f), or equally "
            "e^f / (1 + e^f). Which top goes with which bottom?",
            wrong={"1 / (": "np.exp(scores) / ("},
        ),
        Mistake(
            "shifted_scores",
            "the scores shifted first",
            "These results come of subtracting the largest score first. In softmax that shift "
            "cancels, but does it with expit?",
            wrong=[
                {"-scores": f"scores.max({axis}, keepdims=True) - scores"} for axis in (None, 1)
            ],
        ),
        Mistake(
            "no_expit",
            "no expit",
            "These are shares of the scores themselves, so a probability can be negative. What "
            "should the scores go through first?",
            wrong=_shares_of("scores"),
        ),
        Mistake(
            "clipped_scores",
            "clipped instead of expit",
            "These are shares of the scores cut off at 0, which rules some classes out altogether. "
            "Which curve bends them smoothly?",
            wrong=_shares_of("scores.clip(0)", "scores.clip(0, 1)"),
        ),
        Mistake(
            "wrong_total",
            "divided by something other than the row's total",
            "Within each row the numbers are in the right proportions, but they don't add up to 1. "
            "What is each row divided by?",
            observed=_has_right_proportions,
        ),
    ],
)

EXERCISES = [EXPIT_PROBABILITIES]

"""The check for `softmax`."""

import ast
from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
from numpy.random import Generator

from autograder.checks.exercises.habits import ASK_FOR_FLOATS, GLOBAL_SHIFT, NO_SHIFT
from autograder.checks.model import Attempt, Attempts, Case, Exercise, Mistake, Model
from autograder.checks.random_inputs import dimensions, indicators, probabilities, short_numbers
from autograder.checks.source import Source


def _shares(amounts: np.ndarray, axis: int | None = 1) -> np.ndarray:
    return amounts / amounts.sum(axis, keepdims=True)


def _scored(P: np.ndarray, shifts: Any, quality: str = "values", **details: Any) -> Case:
    """The scores that would lead to these probabilities."""
    shifts = np.reshape(shifts, (-1, 1))
    return Case(
        {"scores": np.log(P) + shifts}, P, quality=quality, facts={"shifts": shifts}, **details
    )


def _in_whole_numbers(scores: Any, P: Any, **details: Any) -> Case:
    scores, P = np.array(scores), np.array(P)
    shifts = scores[:, :1] - np.log(P[:, :1])
    return Case({"scores": scores}, P, quality="values", facts={"shifts": shifts}, **details)


_TWO_ONE_ZERO = np.array([0.6652409557748, 0.2447284710548, 0.0900305731704])


def _score_cases(rng: Generator) -> Iterator[Case]:
    for n, _, K in dimensions(rng):
        yield _scored(probabilities(rng, n, K), 2 + short_numbers(rng, n))
    places = np.array([rng.permutation(3) for _ in range(2)])
    whole = rng.integers([[-3], [3]], [[0], [7]]) - places
    yield _in_whole_numbers(whole, _TWO_ONE_ZERO[places], about="the scores are integers")
    odds = rng.permutation([[1, 1e-3, 1e-9, 1]], axis=1)
    yield _scored(_shares(odds), 9, about="there is one row, with a tie and a tiny probability")
    yield _scored(probabilities(rng, 3, 3), 2 + short_numbers(rng, 3), clue=True)

    # The tolerance leaves room for float32, which holds large scores only roughly.
    extreme: dict[str, Any] = {"quality": "overflow", "tolerance": 5e-3}
    yield _scored(probabilities(rng, 2, 3), [12_000, 12_001], name="high", **extreme)
    yield _scored(probabilities(rng, 2, 3), [-12_000, -12_001], name="low", **extreme)
    yield _scored(
        probabilities(rng, 4, 3), [1000, -1000, 15_000, -15_000], name="high_and_low", **extreme
    )
    winners = indicators(rng, 3, 4)
    yield Case(
        {"scores": (2 * winners - 1) * [[800], [1e6], [1e30]]}, winners, name="far_apart", **extreme
    )


def _exponentials(case: Case) -> np.ndarray:
    return case.expected * np.exp(case.facts["shifts"])


def _top(case: Case) -> np.ndarray:
    return case["scores"].max(axis=1, keepdims=True)


def _below_top(case: Case) -> np.ndarray:
    """Each score's exponential, with its row's highest made 1."""
    return case.expected / case.expected.max(axis=1, keepdims=True)


def _in_base(base: float, case: Case) -> np.ndarray:
    return _shares(case.expected ** np.log(base))


def _breaks_down(attempt: Attempt) -> bool:
    P = attempt.value
    return P.dtype == float and P.ndim == 2 and not (np.isfinite(P).all() and P.any(axis=1).all())


def _over_one_total(attempts: Attempts) -> Model | None:
    total = _exponentials(attempts[0].case).sum() / attempts[0].value.sum()
    return (lambda case: _exponentials(case) / total) if 0 < total < np.inf else None


def _typed_shift(source: Source) -> ast.AST | None:
    """A large number that is subtracted, in an answer that takes no maximum."""
    shifts = (
        node
        for node in source.walk()
        if isinstance(node, ast.BinOp)
        and isinstance(node.op, ast.Sub)
        and isinstance(node.right, ast.Constant)
        and isinstance(node.right.value, int | float)
        and node.right.value >= 100
    )
    return None if source.uses("max", "amax") else next(shifts, None)


def _overflow(id: str, label: str, message: str, *names: str) -> list[Mistake]:
    """It copes with all but the last of these cases, and there gives nan or stops."""
    cases: dict[str, Any] = {"right_on": names[:-1], "on": names[-1:]}
    return [
        Mistake(id, label, message, observed=_breaks_down, **cases),
        Mistake(id, label, message, raises="^(Overflow|ZeroDivision|FloatingPoint)Error", **cases),
    ]


SOFTMAX = Exercise(
    "softmax",
    _score_cases,
    shapes={"scores": "n K", "result": "n K"},
    qualities=("values", "overflow"),
    example=_in_whole_numbers([[2.0, 1, 0], [5, 5, 5]], [_TWO_ONE_ZERO, [1 / 3] * 3]),
    forbidden=[
        "scipy.special:softmax",
        "scipy.special:log_softmax",
        "sklearn.utils.extmath:softmax",
    ],
    mistakes=[
        Mistake(
            "whole_matrix_sum",
            "divided by the whole matrix's sum",
            "All your numbers together add up to 1, but each row should by itself. Give the sum "
            "an `axis`, so that every example has its own total.",
            gives=[
                lambda c: _shares(_exponentials(c), None),
                lambda c: _shares(_below_top(c), None),
            ],
        ),
        Mistake(
            "wrong_axis",
            "normalised along the wrong axis",
            "Your columns add up to 1, but it is the rows that should: a row is one example's "
            "probabilities. Axis 0 runs down a column, and axis 1 along a row.",
            gives=[lambda c: _shares(_exponentials(c), 0), lambda c: _shares(_below_top(c), 0)],
        ),
        Mistake(
            "no_keepdims",
            "a row's sum or maximum lost its axis",
            "A sum or maximum along the rows has shape ({n},), which NumPy lines up with the "
            "columns. Keep it as a column of shape ({n}, 1), with `keepdims=True`.",
            gives=[
                lambda c: _exponentials(c) / _exponentials(c).sum(axis=1),
                lambda c: _below_top(c) / _below_top(c).sum(axis=1),
                lambda c: _shares(_exponentials(c) / _exponentials(c).max(axis=1)),
                lambda c: (e := _exponentials(c) / _exponentials(c).max(axis=1)) / e.sum(axis=1),
            ],
        ),
        Mistake(
            "shift_by_column",
            "shifted by each column's maximum",
            "You subtract each column's maximum. That changes the gaps within a row, and so the "
            "probabilities. All the scores in a row must move by the same amount.",
            gives=lambda c: _shares(_exponentials(c) / _exponentials(c).max(axis=0)),
        ),
        Mistake(
            "half_shifted",
            "only one side of the fraction shifted",
            "You shift the scores on one side of the fraction but not on the other, so the shift "
            "doesn't cancel. Shift once, and use the same exponentials above and below.",
            gives=[
                lambda c: _below_top(c) / _exponentials(c).sum(axis=1, keepdims=True),
                lambda c: _exponentials(c) / _below_top(c).sum(axis=1, keepdims=True),
            ],
        ),
        Mistake(
            "not_a_shift",
            "the maximum used in the wrong way",
            "Using a row's maximum is the right idea, but this way changes the probabilities. "
            "Only subtracting it, before the exponential, leaves them alone.",
            gives=[
                lambda c: _shares(np.e ** (c["scores"] / _top(c))),
                lambda c: _shares(_exponentials(c) - _top(c)),
            ],
        ),
        Mistake(
            "mean_for_sum",
            "divided by the row's average",
            "Your rows add up to {K}, the number of classes, instead of 1. A share is a part of "
            "the row's total, not of its average.",
            like="times_K",
        ),
        Mistake(
            "no_exponential",
            "no exponential",
            "You share out the scores with no exponential. Take the exponential of each one first: "
            "that makes it positive, and keeps the order.",
            gives=[
                lambda c: _shares(c["scores"]),
                lambda c: _shares(np.log(_below_top(c))),
                lambda c: _shares(c["scores"] - c["scores"].min(axis=1, keepdims=True)),
                lambda c: _shares(abs(c["scores"])),
                lambda c: _shares(c["scores"].clip(0)),
                lambda c: _shares(c["scores"] ** 2),
            ],
        ),
        Mistake(
            "not_normalised",
            "not divided by the row's sum",
            "These are the exponentials, but your rows don't add up to 1 yet.",
            gives=[_exponentials, _below_top, lambda c: _exponentials(c) / _exponentials(c).max()],
        ),
        Mistake(
            "fixed_total",
            "one total for every row",
            "You divide every row by the same number, whatever its scores are. A number that you "
            "typed in does that, and so does one from elsewhere in the notebook, such as the "
            "lesson's `total`. Work out each row's own total inside the function.",
            fitted=_over_one_total,
        ),
        Mistake(
            "fixed_shift",
            "shifted by a fixed number",
            "You take the same number away from every score. That suits only scores near that "
            "number: for others, the exponentials overflow or all become 0. Shift each row by its "
            "own largest score.",
            code=_typed_shift,
            observed=_breaks_down,
        ),
        Mistake(
            "summed_before_exponential",
            "divided by the sum of the raw scores",
            "Your total adds up the scores. It should add up their exponentials.",
            gives=[
                lambda c: _exponentials(c) / c["scores"].sum(axis=1, keepdims=True),
                lambda c: _exponentials(c) / _exponentials(c).prod(axis=1, keepdims=True),
                lambda c: _below_top(c) / np.log(_below_top(c)).sum(axis=1, keepdims=True),
                lambda c: _below_top(c) / _below_top(c).prod(axis=1, keepdims=True),
            ],
        ),
        Mistake(
            "exponential_of_share",
            "the exponential taken last",
            "You divide the scores by the total, and then take the exponential of that. The "
            "exponential belongs round the scores alone, so check your brackets.",
            gives=[
                lambda c: np.exp(c["scores"] / _exponentials(c).sum(axis=1, keepdims=True)),
                lambda c: np.exp(_shares(c["scores"])),
            ],
        ),
        Mistake(
            "exponential_of_share+no_keepdims",
            "the exponential taken last, and a row's sum lost its axis",
            "Two things are off. You divide the scores by the totals inside the exponential's "
            "brackets, which should hold the scores alone. And the totals have shape ({n},), "
            "which NumPy lines up with the columns: keep them as a column, with "
            "`keepdims=True`.",
            gives=lambda c: np.exp(c["scores"] / _exponentials(c).sum(axis=1)),
        ),
        Mistake(
            "scores_negated",
            "the lowest score wins",
            "Your lowest score gets the highest probability. Check the sign in the exponential.",
            gives=lambda c: _shares(1 / c.expected),
        ),
        Mistake(
            "wrong_base",
            "powers of another number than e",
            "Your rows add up to 1, but you take powers of 2, of 10 or of a rounded e. `np.exp` "
            "uses e in full.",
            gives=[partial(_in_base, base) for base in (2, 10, 2.7, 2.71, 2.72, 2.718)],
        ),
        Mistake(
            "logistic",
            "the logistic function instead of softmax",
            "You squash each score by itself, as for a yes/no question. In softmax the "
            "exponentials of a row share one total.",
            gives=[
                lambda c: 1 / (1 + 1 / _exponentials(c)),
                lambda c: _shares(1 / (1 + 1 / _exponentials(c))),
            ],
        ),
        Mistake(
            "log_probabilities",
            "logs of the probabilities",
            "These are the logs of the probabilities. One more step undoes the log.",
            gives=lambda c: np.log(c.expected),
        ),
        Mistake(
            "integer_result",
            "probabilities stored as integers",
            "With integer scores, your probabilities lose their decimals. An array made by "
            "`zeros_like` or `copy` holds integers if the original did, so ask for floats.",
            mended_by=ASK_FOR_FLOATS,
        ),
        Mistake(
            "integer_result",
            "probabilities stored as integers",
            "With integer scores, you store decimals in an array of integers, as `/=` does. "
            "Make a new array of floats, and leave `scores` as it is.",
            raises="Cannot cast .* to dtype..int",
        ),
        *_overflow(
            *NO_SHIFT,
            "high",
        ),
        *_overflow(
            "low_scores",
            "fails when every score is very low",
            "It copes with high scores, but when all are far below 0 their exponentials are all "
            "0, and 0 / 0 is `nan`. Shift by the row's largest score, even when that is negative.",
            "high",
            "low",
        ),
        *_overflow(
            *GLOBAL_SHIFT,
            "high",
            "low",
            "high_and_low",
        ),
        *_overflow(
            "weak_shift",
            "the shift leaves large scores",
            "Your shift copes when a row's scores are close together, but not when they are far "
            "apart. After the shift, no score should be above 0.",
            "high",
            "low",
            "high_and_low",
            "far_apart",
        ),
        Mistake(
            "clipped_scores",
            "large scores clipped",
            "Large scores all come out equally likely, as if cut off at a limit. Their gaps still "
            "matter, so move the whole row instead.",
            gives=lambda c: np.full((2, 3), 1 / 3),
            code=lambda source: source.uses("clip", "minimum"),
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

"""The check for `fit_indicator_regression`."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.random import Generator

from autograder.checks.comparing import has_right_form, same
from autograder.checks.inputs import Draw, plain, spread
from autograder.checks.model import Attempt, Case, Exercise, Mistake


def _input(draw: Draw) -> dict[str, Any] | None:
    """No column is near to being made from the others, so every sound method gives one result."""
    n = draw.n if draw.n > draw.d else 2 * draw.d + 1
    X = draw.numbers(n, draw.d)
    if draw.K % 2 and not draw.has("huge"):  # some tables have a column of ones, and some don't
        X[:, 0] = 1
    X[-1] = X[0]  # two customers alike, which a fit must count twice
    if np.linalg.cond(X) > 8 or np.linalg.norm(X, -2) < 1 or abs(X.mean(axis=0)).min() < 1e-3:
        return None
    return {"X": X, "Y": draw.one_hot(n, draw.K) * 1.0}


def _cases(rng: Generator) -> Iterator[Case]:
    yield from spread(rng, _input, without=["all_zero", "repeats", "tiny", "ties", "one_row"])
    draw = plain(rng)
    for name, about, rows in [
        ("no_ones", "`X` has no column of ones", [[2, 0.5], [-1, 1], [0.5, 2], [1, -1.5]]),
        ("", "`X` is a single column of small numbers", [[0.1], [0.2], [0.3], [0.4]]),
        ("", "there are only as many rows as features", [[1, 0.5], [1, -0.25]]),
    ]:
        X = rng.permutation(np.array(rows))
        arguments = {"X": X, "Y": draw.one_hot(len(X), 3).astype(int)}
        yield Case(arguments, name=name, about=about, extra=True)


def _is_penalised(attempt: Attempt) -> bool:
    if not has_right_form(attempt):
        return False
    X = attempt.case["X"]
    pull = X.T @ X @ (attempt.case.expected - attempt.value)
    penalty = np.vdot(pull, attempt.value) / np.vdot(attempt.value, attempt.value)
    return penalty > 0 and same(pull / penalty, attempt.value)


_FIT = "np.linalg.solve(X.T @ X, X.T @ Y)"


def _instead(*results: str) -> list[dict[str, str]]:
    return [{_FIT: result} for result in results]


FIT_INDICATOR_REGRESSION = Exercise(
    "fit_indicator_regression",
    _cases,
    hints=[
        "The lesson's equation has the form A W = B, and W is what you want. Which part of the "
        "equation is A, and which is B?",
        "Build A and B on lines of their own, with `.T` and `@`, and print their shapes. A should "
        "be (d, d), and B should be (d, K).",
        "A is X transposed, times X. B is X transposed, times Y. `np.linalg.solve` takes them in "
        "that order, and does all K classes at once.",
    ],
    shapes={"X": "n d", "Y": "n K", "result": "d K"},
    example=Case(
        {
            "X": np.repeat([[1.0, 0.0], [1.0, 1.0]], 4, axis=0),
            "Y": np.identity(3, int)[[0, 1, 1, 2, 0, 0, 0, 2]],
        }
    ),
    forbidden=[
        "sklearn.linear_model:LinearRegression",
        "sklearn.linear_model:Ridge",
        "sklearn.linear_model:RidgeClassifier",
        "sklearn.linear_model:ridge_regression",
        "statsmodels.regression.linear_model:RegressionModel",
    ],
    mistakes=[
        Mistake(
            "whole_lstsq_result",
            "everything that lstsq gives returned",
            "You return four things, with the right weights first. That is how `lstsq` reports: "
            "the other three describe the fit. How can you keep just the first?",
            malformed=lambda a: (
                isinstance(a.value, tuple)
                and len(a.value) == 4
                and same(a.value[0], a.case.expected)
            ),
        ),
        Mistake(
            "squared_gaps",
            "the squared gaps instead of the weights",
            "These are the totals of the squared gaps, the second thing that `lstsq` returns. At "
            "which position is the first?",
            wrong=_instead("np.linalg.lstsq(X, Y)[1]"),
        ),
        Mistake(
            "scores_not_weights",
            "the scores instead of the weights",
            "The fit is right, but these are each customer's scores, one step further on. What has "
            "a row for each feature?",
            wrong=_instead(f"X @ {_FIT}"),
        ),
        Mistake(
            "added_intercept",
            "an intercept added",
            "The result has one row more than `X` has columns. Where an intercept is wanted, its "
            "column of ones is already in `X`. Do you add another?",
            observed=lambda a: a.value.shape == (a.case["X"].shape[1] + 1, a.case["Y"].shape[1]),
            on=["no_ones"],
        ),
        Mistake(
            "separate_intercept",
            "an intercept fitted and left out",
            "These are the weights of a fit with an intercept of its own, which then gets lost. Is "
            "`X` used just as it comes?",
            wrong=_instead(
                "np.linalg.lstsq(X - X.mean(axis=0), Y)[0]",
                "np.linalg.lstsq(np.insert(X, 0, 1, axis=1), Y)[0][1:]",
            ),
        ),
        Mistake(
            "dropped_intercept",
            "the first column of X left out",
            "These are the weights of a fit without the first column of `X`. What do the weights "
            "of a column of ones stand for?",
            wrong=_instead("np.linalg.lstsq(X[:, 1:], Y)[0]"),
        ),
        Mistake(
            "swapped_x_and_y",
            "X and Y swapped",
            "These weights predict the features from the classes. Which table, times the weights, "
            "should come close to which?",
            wrong=_instead("np.linalg.lstsq(Y, X)[0]"),
        ),
        Mistake(
            "not_solved",
            "the equation not solved",
            "This is XᵀY, the right-hand side of the equation. What must XᵀX be multiplied by, to "
            "give it?",
            wrong=_instead("X.T @ Y"),
        ),
        Mistake(
            "multiplied_not_solved",
            "multiplied by XᵀX instead of undoing it",
            "This is XᵀX times XᵀY. To get W from 2W = 6, you undo the 2. Which routine undoes a "
            "table?",
            wrong=_instead("X.T @ X @ X.T @ Y"),
        ),
        Mistake(
            "divided_entry_by_entry",
            "divided by XᵀX entry by entry",
            "These results come of `/` or `** -1`, which act on each entry alone. Which routine "
            "undoes a matrix product?",
            wrong=_instead("1 / (X.T @ X) @ X.T @ Y", "X.T @ Y / (X.T @ X)"),
        ),
        Mistake(
            "one_feature_at_a_time",
            "each feature fitted on its own",
            "Each row is the fit that its feature would get if it were the only one. Features "
            "overlap in what they say. How can their weights be found together?",
            wrong=_instead("X.T @ Y / (X**2).sum(axis=0)[:, None]"),
        ),
        Mistake(
            "class_averages",
            "class averages instead of weights",
            "These are each class's average features. The weights answer another question: what "
            "should `X` be multiplied by, to come closest to `Y`?",
            wrong=_instead("X.T @ Y / Y.sum(axis=0)"),
        ),
        Mistake(
            "class_numbers",
            "one regression on the class numbers",
            "This is a single line fitted to the class numbers 0, 1, 2…, which puts the classes in "
            "a false order. How many lines does `Y` need?",
            wrong={"@ Y": "@ Y.argmax(axis=1)"},
        ),
        Mistake(
            "one_class",
            "only one class fitted",
            "These are the right weights for just one class. Where are those of the others?",
            wrong=[{"@ Y": f"@ Y[:, {column}]"} for column in (0, -1)],
        ),
        Mistake(
            "clipped_weights",
            "no negative weights",
            "These weights are cut off at 0, but a weight isn't a probability. What would a "
            "negative one say about a class?",
            wrong=_instead(f"{_FIT}.clip(0)", f"{_FIT}.clip(0, 1)"),
        ),
        Mistake(
            "penalised",
            "a penalty added",
            "The weights are pulled towards 0, exactly as when a number is added along the "
            "diagonal of XᵀX. Does the lesson's equation add anything there?",
            observed=_is_penalised,
        ),
        Mistake(
            "not_square",
            "solved with a table that isn't square",
            "The first table that you give `solve` or `inv` must be square, and yours isn't. Print "
            "its shape. Which part of the lesson's equation has shape ({d}, {d})?",
            raises="must be square",
        ),
        Mistake(
            "sides_do_not_match",
            "the two sides of the equation don't match",
            "The two tables that you give `solve` have different numbers of rows. They should be "
            "({d}, {d}) and ({d}, {K}). What do both sides of the lesson's equation begin with?",
            raises="solve: Input operand 1 has a mismatch",
        ),
        Mistake(
            "singular",
            "solved with a singular table",
            "“Singular matrix” means that the table that you solve with repeats itself, so there "
            "is no single answer. XᵀX doesn't, on these inputs. Is yours ({d}, {d})?",
            raises="Singular matrix",
        ),
    ],
)

EXERCISES = [FIT_INDICATOR_REGRESSION]

"""The check for `fit_indicator_regression`."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from autograder.checks.comparing import has_right_form, same
from autograder.checks.exercises.habits import STAR_FOR_MATRIX_PRODUCT
from autograder.checks.model import Attempt, Case, Exercise, Mistake
from autograder.checks.random_inputs import indicators, short_numbers


def _library_fit(X: np.ndarray, Y: np.ndarray, intercept: bool = False) -> np.ndarray:
    from sklearn.linear_model import LinearRegression

    return LinearRegression(fit_intercept=intercept).fit(X, Y).coef_.T


def _regression_cases(rng: np.random.Generator) -> Iterator[Case]:
    def case(X: np.ndarray, Y: np.ndarray, **details: Any) -> Case:
        return Case({"X": X, "Y": Y}, _library_fit(X, Y), **details)

    def features(n: int, d: int, ones: bool) -> np.ndarray:
        # Far from collinear, so that every sound method reaches the same digits.
        while True:
            X = short_numbers(rng, n, d)
            X[:, 0] = 1 if ones else X[:, 0]
            X[-1] = X[0]  # two customers alike, which a fit must count twice
            if np.linalg.norm(X, -2) > 1 and abs(X.mean(axis=0)).min() > 0.05:
                return X

    yield case(features(5, 2, True), indicators(rng, 5, 3))
    yield case(features(7, 3, True), indicators(rng, 7, 4).astype(int))
    yield case(features(13, 5, False), indicators(rng, 13, 2), name="no_ones")
    absent = np.insert(indicators(rng, 9, 4), rng.integers(4), 0, axis=1)
    yield case(features(9, 3, True), absent, about="a class has no examples")
    # The case that a penalty moves most. Its size is fixed, so no secret changes a verdict.
    small = rng.permutation([[0.1], [0.2], [0.3], [0.4]])
    yield case(small, indicators(rng, 4, 3), about="`X` is a single column of small numbers")
    yield case(features(6, 3, True), indicators(rng, 6, 3), clue=True)


def _left(case: Case) -> np.ndarray:
    """The table on the left of the lesson's equation."""
    return np.inner(case["X"].T, case["X"].T)


def _right(case: Case) -> np.ndarray:
    return np.inner(case["X"].T, case["Y"].T)


def _is_penalised(attempt: Attempt) -> bool:
    if not has_right_form(attempt):
        return False
    pull = _left(attempt.case) @ (attempt.case.expected - attempt.value)
    penalty = np.vdot(pull, attempt.value) / np.vdot(attempt.value, attempt.value)
    return penalty > 0 and same(pull / penalty, attempt.value)


FIT_INDICATOR_REGRESSION = Exercise(
    "fit_indicator_regression",
    _regression_cases,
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
        },
        np.array([[0.25, 0.5, 0.25], [0.5, -0.5, 0]]),
    ),
    forbidden=[
        "sklearn.linear_model:LinearRegression",
        "sklearn.linear_model:Ridge",
        "sklearn.linear_model:RidgeClassifier",
        "sklearn.linear_model:ridge_regression",
        "statsmodels.regression.linear_model:RegressionModel",
    ],
    mistakes=[
        *STAR_FOR_MATRIX_PRODUCT,
        Mistake(
            "whole_lstsq_result",
            "returned everything that lstsq gives",
            "You return four things, with the right weights first. That is how `lstsq` reports: "
            "the other three describe the fit. Return only the first.",
            malformed=lambda a: (
                isinstance(a.value, tuple)
                and len(a.value) == 4
                and same(a.value[0], a.case.expected)
            ),
        ),
        Mistake(
            "squared_gaps",
            "returned the squared gaps instead of the weights",
            "These are the totals of the squared gaps, the second thing that `lstsq` returns. The "
            "weights come first, and Python counts from 0.",
            gives=lambda c: np.sum((c["X"] @ c.expected - c["Y"]) ** 2, axis=0),
        ),
        Mistake(
            "scores_not_weights",
            "returned the scores instead of the weights",
            "Your fit is right, but you went one step further and returned each customer's "
            "scores. Return the weights themselves: a row per feature, not per customer.",
            gives=lambda c: c["X"] @ c.expected,
        ),
        Mistake(
            "added_intercept",
            "added an intercept",
            "Your result has one row more than `X` has columns. Don't add an intercept: where one "
            "is wanted, its column of ones is already in `X`.",
            observed=lambda a: a.value.shape == (a.case["X"].shape[1] + 1, a.case["Y"].shape[1]),
            on=["no_ones"],
        ),
        Mistake(
            "separate_intercept",
            "fitted an intercept and left it out",
            "These are the weights of a fit with an intercept of its own, which then gets lost. "
            "Use `X` as it comes: don't subtract its averages or add a column of ones.",
            gives=[
                lambda c: _library_fit(c["X"], c["Y"], intercept=True),
                lambda c: _library_fit(np.insert(c["X"], 0, 1, axis=1), c["Y"])[1:],
            ],
        ),
        Mistake(
            "dropped_intercept",
            "left out the first column of X",
            "Your fit leaves out the first column of `X`. Every column gets a row of weights, a "
            "column of ones included: its weights are the intercepts.",
            gives=lambda c: _library_fit(c["X"][:, 1:], c["Y"]),
            on=["no_ones"],
        ),
        Mistake(
            "swapped_x_and_y",
            "X and Y swapped",
            "You fitted the features from the classes. It goes the other way: `X` times the "
            "weights should come close to `Y`.",
            gives=lambda c: _library_fit(c["Y"], c["X"]),
        ),
        Mistake(
            "not_solved",
            "didn't solve the equation",
            "This is XᵀY, the right-hand side of the equation. The weights are still to be "
            "found: XᵀX times them must equal this.",
            gives=_right,
        ),
        Mistake(
            "multiplied_not_solved",
            "multiplied by XᵀX instead of undoing it",
            "You multiply XᵀY by XᵀX. To get W from 2W = 6 you undo the 2, and here you need to "
            "undo XᵀX. That is what `np.linalg.solve` is for.",
            gives=lambda c: _left(c) @ _right(c),
        ),
        Mistake(
            "divided_entry_by_entry",
            "divided by XᵀX entry by entry",
            "`/` and `** -1` act on each entry alone, which doesn't undo a matrix product. "
            "`np.linalg.solve` is the way to divide by a table.",
            gives=[lambda c: 1 / _left(c) @ _right(c), lambda c: _right(c) / _left(c)],
        ),
        Mistake(
            "one_feature_at_a_time",
            "fitted each feature on its own",
            "Each of your rows is the fit that its feature would get if it were the only one. "
            "Features overlap in what they say, so their weights must be found together.",
            gives=lambda c: _right(c) / np.diag(_left(c))[:, None],
        ),
        Mistake(
            "class_averages",
            "class averages instead of weights",
            "These are each class's average features. The weights answer another question: what "
            "should `X` be multiplied by, to come closest to `Y`?",
            gives=lambda c: _right(c) / c["Y"].sum(axis=0),
        ),
        Mistake(
            "class_numbers",
            "one regression on the class numbers",
            "You fit a single line to the class numbers 0, 1, 2…, which puts the classes in a "
            "false order. Each indicator column of `Y` needs a line of its own.",
            gives=lambda c: _library_fit(c["X"], c["Y"].argmax(axis=1)),
        ),
        Mistake(
            "one_class",
            "fitted only one class",
            "These are the right weights for just one class. Return a column for each of the {K}. "
            "If you use a loop, keep every turn's result, and `return` after it ends.",
            gives=[lambda c: c.expected[:, 0], lambda c: c.expected[:, -1]],
        ),
        Mistake(
            "clipped_weights",
            "no negative weights",
            "Your weights are cut off at 0. A weight isn't a probability: a negative one says that "
            "the class gets less likely as the feature grows.",
            gives=[lambda c: c.expected.clip(0), lambda c: c.expected.clip(0, 1)],
        ),
        Mistake(
            "penalised",
            "added a penalty",
            "Your weights are pulled towards 0, exactly as when a number is added along the "
            "diagonal of XᵀX. That is ridge regression. Plain least squares adds nothing.",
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
            "({d}, {d}) and ({d}, {K}). Both sides of the lesson's equation begin with Xᵀ.",
            raises="solve: Input operand 1 has a mismatch",
        ),
        Mistake(
            "singular",
            "solved with a singular table",
            "NumPy stopped with “Singular matrix”: the table that you solve with or invert repeats "
            "itself, so there is no single answer. XᵀX doesn't, on these inputs. Check that yours "
            "is ({d}, {d}), and that the transpose is on the first X.",
            raises="Singular matrix",
        ),
    ],
)

EXERCISES = [FIT_INDICATOR_REGRESSION]

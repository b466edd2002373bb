"""The check for `fit_indicator_regression`."""

import numpy as np

from autograder.checks.comparing import same
from autograder.checks.exercises import habits
from autograder.checks.inputs import Arguments, Cases, Draw, plain, spread
from autograder.checks.model import Case, Exercise, Mistake


def _input(draw: Draw) -> Arguments | None:
    """No column is near to being made from the others, so every sound method gives one result."""
    n = draw.n if draw.n > draw.d else 2 * draw.d + 1
    X = draw.numbers(n, draw.d)
    if draw.has("ones"):  # two such columns would leave no one best answer
        X[:, 0] = draw.numbers(n)
    elif draw.K % 2 and not draw.has("huge"):  # some tables have a column of ones, and some don't
        X[:, 0] = 1
    X[-1] = X[0]  # two customers alike, which a fit must count twice
    if np.linalg.cond(X) > 8 or np.linalg.norm(X, -2) < 1 or abs(X.mean(axis=0)).min() < 1e-3:
        return None
    return {"X": X, "Y": draw.one_hot(n, draw.K)}


def _cases(rng: np.random.Generator) -> Cases:
    yield from spread(rng, _input, without=["all_zero", "repeats", "tiny", "ties", "one_row"])
    draw = plain(rng)
    X, Y = np.eye(4, 2) * 5 + draw.numbers(4, 2).round(), draw.one_hot(4, 3)
    yield Case({"X": X / 500, "Y": Y}, tolerance=5e-4, about="the features are tiny")
    for name, about, rows in [
        ("no_ones", "`X` has no column of ones", [[2, 0.5], [-1, 1], [0.5, 2], [1, -1.5]]),
        ("", "`X` is a single column of small numbers", [[0.1], [0.2], [0.3], [0.4]]),
        ("", "there are only as many rows as features", [[1, 0.5], [1, -0.25]]),
    ]:
        X = rng.permutation(np.array(rows))
        arguments = {"X": X, "Y": draw.one_hot(len(X), 3).astype(int)}
        yield Case(arguments, name=name, about=about)


_FIT = "np.linalg.solve(X.T @ X, X.T @ Y)"
_MODELS = "LinearRegression", "Ridge", "RidgeClassifier", "ridge_regression"
_STATSMODELS = "statsmodels.regression.linear_model:RegressionModel"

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
    forbidden=[*habits.routines("sklearn.linear_model", *_MODELS), _STATSMODELS],
    mistakes=[
        Mistake(
            "whole_lstsq_result",
            "everything that lstsq gives returned",
            "You return four things, with the right weights first. That is how `lstsq` reports: "
            "the other three describe the fit. How can you keep just the first?",
            malformed=lambda a: type(a.value) is tuple and same(a.value[:-3], [a.case.expected]),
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
            "not_solved",
            "the equation not solved",
            "This is XᵀY, the right-hand side of the equation. What must XᵀX be multiplied by, to "
            "give it?",
            wrong={_FIT: "X.T @ Y"},
        ),
        Mistake(
            "divided_entry_by_entry",
            "divided by XᵀX entry by entry",
            "These results come from `/` or `** -1`, which act on each entry alone. Which routine "
            "undoes a matrix product?",
            wrong={_FIT: ["1 / (X.T @ X) @ X.T @ Y", "X.T @ Y / (X.T @ X)"]},
        ),
        Mistake(
            "not_square",
            "solved with a table that isn't square",
            "The first table that you give `solve` or `inv` must be square, and yours isn't. Print "
            "its shape. Which part of the lesson's equation has shape ({d}, {d})?",
            raises="must be square",
        ),
    ],
)

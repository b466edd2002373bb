"""The check for `hidden_features`."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from autograder.checks.comparing import has_right_form, same
from autograder.checks.model import Attempt, Case, Exercise, Mistake
from autograder.checks.random_inputs import short_numbers


def _hidden_case(X: np.ndarray, W: np.ndarray, on: Any, off: Any, **details: Any) -> Case:
    """`on` holds the weighted sums that ReLU keeps, and `off` the sizes of the others."""
    return Case({"X": X, "W": W}, on, facts={"sums": on - off}, **details)


def _hidden_cases(rng: np.random.Generator) -> Iterator[Case]:
    def backwards(n: int, d: int, m: int) -> tuple[np.ndarray, ...]:
        """Choose the sums, then features that lead to them. Needs more features than sums."""
        # The first sum is negative, since a whole-number 0 there can set the type of the rest.
        kept = np.append(0, rng.permutation(np.arange(1, n * m) % 2)).reshape(n, m)
        size = abs(short_numbers(rng, n, m)) + 1.05  # never whole, so lost decimals show
        on, off = size * kept, size * (1 - kept)
        others, weights = short_numbers(rng, n, d - m), short_numbers(rng, d - m, m)
        X = np.hstack([(on - off - others @ weights) / 2, others])
        return X, np.vstack([2 * np.identity(m), weights]), on, off

    yield _hidden_case(*backwards(4, 3, 2))
    X, W, on, off = backwards(3, 7, 5)
    yield _hidden_case(X * 50, W, on * 50, off * 50, name="large")
    X, W, on, off = backwards(9, 4, 3)
    # The opposite weights switch on just the sums that were off.
    W, on, off = np.hstack([W, -W]) / 70, np.hstack([on, off]) / 70, np.hstack([off, on]) / 70
    yield _hidden_case(X, W, on, off)
    yield _hidden_case(*backwards(1, 5, 4), about="there is only one customer")
    X, W, on, off = backwards(4, 4, 2)
    square = np.hstack([W, -W]), np.hstack([on, off]), np.hstack([off, on])
    yield _hidden_case(X, *square, clue=True, name="square")


def _of_sums(change: Callable[[np.ndarray], Any]) -> Callable[[Case], Any]:
    return lambda case: change(case.facts["sums"])


def _built_on(*products: Callable[[Any, Any], Any]) -> Callable[[Attempt], bool]:
    """Whether the answer's positive entries are those of one of these products."""

    def fits(attempt: Attempt, sums: np.ndarray) -> bool:
        return attempt.value.shape == sums.shape and same(attempt.value[sums > 0], sums[sums > 0])

    return lambda a: any(fits(a, product(a.case["X"], a.case["W"])) for product in products)


def _shrinks_negatives(attempt: Attempt) -> bool:
    sums, got = attempt.case.facts["sums"], attempt.value
    negative = sums < 0
    shrunk = (sums[negative] < got[negative]) & (got[negative] < 0)
    return same(got[~negative], sums[~negative]) and shrunk.all()


HIDDEN_FEATURES = Exercise(
    "hidden_features",
    _hidden_cases,
    hints=[
        "There are two steps: first the weighted sums, then ReLU. You have seen weighted sums "
        "before, as the scores.",
        "ReLU compares every entry with 0. Python's `max` and NumPy's `np.max` pick one largest "
        "value out of many, so neither will do. Try `np.maximum([3, 8], 5)`.",
        "Multiply X by W with `@`. Then take the larger of that table and 0, entry by entry.",
    ],
    shapes={"X": "n d", "W": "d m", "result": "n m"},
    example=_hidden_case(
        np.array([[1, 20], [1, 80]]), np.array([[-50], [1]]), np.array([[0], [30]]), [[30], [0]]
    ),
    mistakes=[
        Mistake(
            "no_relu",
            "no ReLU",
            "These are the right weighted sums, but the negative ones are still there. Without "
            "ReLU nothing bends. Each negative sum should become 0 in what you return.",
            gives=_of_sums(np.asarray),
        ),
        Mistake(
            "relu_too_early",
            "ReLU before the product",
            "You remove the negative numbers from `X` or `W`, and then multiply. Multiply first: "
            "ReLU acts on the weighted sums.",
            gives=[
                lambda c: np.where(c["X"] < 0, 0, c["X"]) @ c["W"],
                lambda c: c["X"] @ np.where(c["W"] < 0, 0, c["W"]),
                lambda c: np.where(c["X"] < 0, 0, c["X"]) @ np.where(c["W"] < 0, 0, c["W"]),
            ],
        ),
        Mistake(
            "relu_inside_the_sum",
            "ReLU on each term of the sum",
            "You apply ReLU to each feature times its weight, and then add up. Finish the sum "
            "first, so that a negative term can cancel a positive one.",
            gives=lambda c: np.sum(t := c["X"][:, :, None] * c["W"], axis=1, where=t > 0),
        ),
        Mistake(
            "max_not_maximum",
            "took the largest sum instead of ReLU",
            "You return only the largest sums. `np.max` picks the largest of many values, and "
            "takes a 0 after it to mean `axis=0`. `np.maximum` compares entry by entry.",
            gives=[
                _of_sums(np.max),
                _of_sums(lambda sums: sums.max(axis=0)),
                _of_sums(lambda sums: sums.max(axis=1)),
                lambda c: c.expected.max(axis=1),
            ],
        ),
        Mistake(
            "whole_table_compared",
            "compares many numbers at once",
            "`if`, `and`, `or` and Python's own `max` decide about one number, and here one of "
            "them gets many. ReLU decides about each sum separately: use a loop, or `np.maximum`.",
            raises="truth value of an array",
        ),
        Mistake(
            "table_as_axis",
            "gave a table where an axis belongs",
            "NumPy got a whole table where it wanted one whole number. `np.max(0, table)` does "
            "that, as its second argument is an axis. `np.maximum` compares entry by entry.",
            raises="only integer scalar arrays",
            code=["_.max(0, _)", "_.amax(0, _)"],
        ),
        Mistake(
            "inputs_included",
            "returned X as well",
            "Your hidden features are right, but the columns of `X` are beside them. Return only "
            "the new ones. The lesson joins the two afterwards.",
            gives=lambda c: np.hstack([c["X"], c.expected]),
        ),
        Mistake(
            "one_hidden_feature",
            "only one hidden feature",
            "You use just one column of `W`. Each of its columns makes a hidden feature, and `@` "
            "can do them all at once.",
            gives=[lambda c: c.expected[:, 0], lambda c: c.expected[:, :1]],
        ),
        Mistake(
            "kept_negatives",
            "kept the negative sums",
            "You keep the negative sums and turn the positive ones into 0. ReLU does the opposite: "
            "it takes the larger of the sum and 0.",
            gives=lambda c: c.facts["sums"] - c.expected,
        ),
        Mistake(
            "absolute_value",
            "absolute value instead of ReLU",
            "You flip negative sums to positive, so −30 becomes 30. ReLU makes it 0.",
            gives=_of_sums(np.abs),
        ),
        Mistake(
            "step",
            "yes or no instead of the sum",
            "You return whether each sum is positive, as 1 or True. ReLU keeps a positive sum "
            "itself, so 30 stays 30.",
            gives=_of_sums(lambda sums: sums > 0),
        ),
        Mistake(
            "vectorized_to_integers",
            "np.vectorize dropped the decimals",
            "Your sums lose their decimals. `np.vectorize` gives every result the type of the "
            "first, and here that is the integer 0. Write `0.0`, or pass `otypes=[float]`.",
            gives=lambda c: np.trunc(c.expected),
            mended_by=[("_np.vectorize(_f)", "_np.vectorize(_f, otypes=[float])")],
        ),
        Mistake(
            "capped",
            "capped the large sums",
            "Your negative sums rightly become 0, but the large ones are cut off too. ReLU has a "
            "floor and no ceiling.",
            observed=lambda a: (
                has_right_form(a)
                and a.value.max() > 0
                and same(a.value, a.case.expected.clip(0, a.value.max()))
            ),
        ),
        Mistake(
            "wrong_floor",
            "a floor other than 0",
            "Your low sums are all raised to one number, but it isn't 0. ReLU takes the larger of "
            "each sum and 0.",
            observed=lambda a: (
                has_right_form(a)
                and same(a.value, a.case.facts["sums"].clip(a.value.min()))
                and np.ptp(a.value) > 0
            ),
            on=["large"],
        ),
        Mistake(
            "dropped_negatives",
            "dropped the negative sums",
            "You pick out the positive sums and lose the table's shape. A negative sum keeps its "
            "place, as a 0.",
            gives=_of_sums(lambda sums: sums[sums > 0]),
        ),
        Mistake(
            "smooth_curve",
            "another curve instead of ReLU",
            "Your sums go through a smooth curve (expit, tanh or softplus). This exercise asks for "
            "ReLU, which leaves a positive sum as it is and makes a negative one 0.",
            gives=[
                _of_sums(np.tanh),
                _of_sums(lambda sums: (1 + np.tanh(sums / 2)) / 2),
                _of_sums(lambda sums: np.logaddexp(0, sums)),
            ],
        ),
        Mistake(
            "leaky",
            "shrank the negative sums",
            "Your negative sums get smaller but stay negative. ReLU makes them exactly 0.",
            observed=lambda a: has_right_form(a) and _shrinks_negatives(a),
        ),
        Mistake(
            "elementwise_product",
            "* instead of @",
            "You multiply `X` and `W` entry by entry, as `*` does. A weighted sum also adds up "
            "over the features, which is what `@` does.",
            observed=_built_on(np.multiply),
            on=["square"],
        ),
        Mistake(
            "product_order",
            "W times X instead of X times W",
            "You multiply `W` by `X`. With tables the order matters: the customers' rows go on the "
            "left, and the columns of weights on the right.",
            observed=_built_on(lambda X, W: W @ X),
            on=["square"],
        ),
        Mistake(
            "needless_transpose",
            "a needless transpose",
            "You transpose `X` or `W`, but they already fit: `X` has {d} columns, and `W` has {d} "
            "rows.",
            observed=_built_on(lambda X, W: X @ W.T, lambda X, W: X.T @ W),
            on=["square"],
        ),
    ],
)

EXERCISES = [HIDDEN_FEATURES]

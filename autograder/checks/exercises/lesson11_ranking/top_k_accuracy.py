"""The check for `top_k_accuracy`."""

import numpy as np

from autograder.checks.exercises import habits
from autograder.checks.inputs import Arguments, Cases, Draw, Trait, spread
from autograder.checks.model import Case, Exercise, Mistake


def _input(draw: Draw) -> Arguments:
    P, Y = draw.probabilities(draw.n, draw.K), draw.one_hot(draw.n, draw.K)
    return {"P": P, "Y": Y, "k": max(1, 2 * draw.K // 3)}


def _cases(rng: np.random.Generator) -> Cases:
    # The truth comes first, second, third and last in different numbers of rows.
    for trait, places in ("plain", [0, 1, 1, 1, 2]), ("zeros", [0, 0, 0, 0, 1, 1, 2, 3, 3, 3, 3]):
        n, K = len(places), max(places) + 1
        P = Draw(rng, Trait(trait)).probabilities(n, K)
        Y = np.identity(K)[np.argsort(-P)[range(n), rng.permutation(places)]]
        for k in range(1, K + 1):
            yield Case({"P": P, "Y": Y, "k": k})
    yield from spread(rng, _input, without=["ties", "certain"])


TOP_K_ACCURACY = Exercise(
    "top_k_accuracy",
    _cases,
    shapes={"P": "n K", "Y": "n K"},
    example=Case(
        {
            "P": np.array([[0.5, 0.2, 0.3], [0.1, 0.6, 0.3]]),
            "Y": np.array([[0, 0, 1], [1, 0, 0]]),
            "k": 2,
        }
    ),
    forbidden=["sklearn.metrics:top_k_accuracy_score"],
    mistakes=[
        habits.lowest_first("least_likely", wrong={"-P": "P"}),
        Mistake(
            "exactly_kth",
            "only the k-th place counted",
            "This counts a row only if its true class comes exactly k-th. What if it does better?",
            wrong={"in ranked[:k]": "== ranked[k - 1]"},
        ),
        Mistake(
            "any_row",
            "looked for in every row's list",
            "This counts a true class that is on any row's list, as `np.isin` does with a whole "
            "table. Whose list should it be on?",
            wrong={"ranked[:k]": "likeliest_first[:, :k]"},
        ),
        Mistake(
            "rows_reversed",
            "the order of the rows turned round",
            "These results come from turning the table upside down. On a table, `[::-1]` reverses "
            "the rows. Which slice reverses the entries within each row?",
            wrong={"np.argsort(-P, axis=1)": "np.argsort(P, axis=1)[::-1]"},
        ),
        Mistake(
            "order_for_places",
            "a sort's column numbers read as places",
            "`np.argsort` says which class is in each place, and not which place each class is "
            "in. Is the true class among the first `k` that it lists?",
            wrong={"truth in ranked[:k]": "ranked[truth] < k"},
        ),
    ],
    hints=[
        "Take one row at a time. `Y[row].argmax()` is the number of its true class.",
        "Either sort the row's classes with `np.argsort`, highest first, and see whether the true "
        "one is `in` the first `k`. Or count how many probabilities are above the true class's.",
    ],
)

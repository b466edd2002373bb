"""The check for `train_in_batches`.

Any shuffle is right, so the cases are ones where the order can't matter: a single batch, rows that
are all alike, or rows that share no feature. In the last kind each row trains weights of its own,
which then show the size of each batch that it was in.
"""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import combinations, permutations
from typing import Any

import numpy as np
from numpy.random import Generator

from autograder.checks.comparing import same
from autograder.checks.exercises.habits import CLASSIFIERS, UPHILL
from autograder.checks.measuring import ALL_ROWS, measured_trail, surprise
from autograder.checks.model import Attempt, Case, Exercise, Mistake, Model
from autograder.checks.random_inputs import indicators, short_numbers

_ANY_ORDER = ["one_batch", "alike"]  # even a pass that skips rows has just one outcome in these


def _passes(
    arguments: dict[str, Any], scale: Callable[[int, int, int], float] = lambda *_: 1
) -> np.ndarray:
    """The weights before and after every step. `scale(rows, batch size, n)` resizes a step."""
    X, Y, rate, size, passes, _ = arguments.values()
    batches = [np.s_[start : start + size] for start in range(0, len(X), size)]
    steps = [(rows, rate * scale(len(X[rows]), size, len(X))) for rows in batches]
    return measured_trail(X, Y, steps * passes)


def _run(
    rng: Generator, X: np.ndarray, Y: np.ndarray, size: int, passes: int, **details: Any
) -> Case:
    arguments = {
        "X": X,
        "Y": Y,
        "learning_rate": int(rng.integers(21, 45)) / 100,
        "batch_size": size,
        "passes": passes,
        "seed": int(rng.integers(1, 1000)),
    }
    weights = _passes(arguments)
    losses = surprise(X @ weights, Y)
    by_pass = losses[1:].reshape(passes, -1)
    return Case(
        arguments,
        {"W": weights[-1], "losses": by_pass[:, -1]},
        tolerance=5e-5,  # room for an epsilon inside the log
        facts={"before": losses[:-1].reshape(passes, -1), "after": by_pass},
        quality="steps",
        **details,
    )


def _apart(rng: Generator, n: int) -> np.ndarray:
    return np.eye(n, n + 1) * (0.5 + rng.permutation(n)[:, None] / 5)


def _cases(rng: Generator) -> Iterator[Case]:
    yield _run(rng, short_numbers(rng, 4, 2), indicators(rng, 4, 3), 4, 1, name="one_step")
    yield _run(rng, short_numbers(rng, 3, 4) / 2, indicators(rng, 3, 2), 3, 3, name="one_batch")
    for n, size, passes in (7, 3, 2), (4, 2, 1):
        X, Y = short_numbers(rng, 1, 4) / 2, indicators(rng, 1, 5)
        yield _run(rng, X.repeat(n, 0), Y.repeat(n, 0), size, passes, name="alike")
    yield _run(rng, _apart(rng, 8), indicators(rng, 8, 3), 2, 1, name="apart")
    about = "the batch size is 1"
    yield _run(rng, _apart(rng, 3), indicators(rng, 3, 2), 1, 1, about=about)
    about = "the batch size is more than the number of rows"
    yield _run(
        rng, short_numbers(rng, 5, 2), indicators(rng, 5, 3), 8, 2, name="one_batch", about=about
    )

    # A fair shuffle leaves the same row of 13 for last, 10 times running, once in 10**10 tries.
    for name, n, size, passes in ("sizes", 7, 3, 1), ("reshuffled", 13, 12, 10):
        X, Y = np.identity(n), indicators(rng, n, 2)
        arguments = {"X": X, "Y": Y, "learning_rate": 0.1, "batch_size": size, "passes": passes}
        alone = measured_trail(X[:1], Y[:1], [(ALL_ROWS, 0.1)] * passes)[-1].max()
        seed = {"seed": int(rng.integers(1, 1000))}
        yield Case(arguments | seed, quality="shuffling", name=name, facts={"alone": alone})

    # Every order of these rows leads to other weights, and 14 rows have 10**10 orders.
    arguments = {"X": short_numbers(rng, 14, 2), "Y": indicators(rng, 14, 3), "learning_rate": 0.3}
    arguments |= {"batch_size": 1, "passes": 1, "seed": int(rng.integers(1, 1000))}
    probe = f"{__package__}.train_in_batches_probe:reseed"
    yield Case(arguments, quality="shuffling", name="seeded", probe=probe)


def _progress(value: Any, case: Case) -> np.ndarray:
    """How far each row's weights moved, as a share of what batches of one would have done."""
    return np.sort(np.asarray(value[0], float).max(axis=1)) / case.facts["alone"]


def _judge(value: Any, case: Case) -> str:
    if case.name == "seeded" and not (value["repeats"] and value["varies"]):
        return "The same seed should give the same weights, and another seed other weights."
    if case.name == "sizes" and not same(_progress(value, case), [1 / 3] * 6 + [1], 1e-3):
        return "Seven rows in batches of 3 should make two batches of 3 and one of 1."
    if case.name == "reshuffled" and not _progress(value, case)[-1] < 0.999:
        return "The same row was left for the short batch in every pass."
    return ""


def _scaled(scale: Callable[[int, int, int], float]) -> Model:
    return lambda case: {"W": _passes(case.arguments, scale)[-1]}


def _whole_table_steps(case: Case, each_batch: bool) -> dict[str, np.ndarray]:
    count = case.facts["after"].size if each_batch else case["passes"]
    steps = [(ALL_ROWS, case["learning_rate"])] * count
    return {"W": measured_trail(case["X"], case["Y"], steps)[-1]}


def _with_losses(pick: Callable[[np.ndarray, np.ndarray], np.ndarray]) -> Model:
    """The right weights, with losses picked from those before and after each step of each pass."""
    return lambda c: c.expected | {"losses": pick(c.facts["before"], c.facts["after"])}


def _labels_are_swapped(attempt: Attempt) -> bool:
    case = attempt.case
    step = [(ALL_ROWS, case["learning_rate"])]
    outcomes = (measured_trail(case["X"], np.array(Y), step)[-1] for Y in permutations(case["Y"]))
    return not same(attempt.value["W"], case.expected["W"]) and any(
        same(attempt.value["W"], W) for W in outcomes
    )


def _skips_rows(attempt: Attempt) -> bool:
    W = attempt.value["W"]
    return W.shape == attempt.case.expected["W"].shape and 0 < W.any(axis=1).sum() < len(W) - 1


def _loss_is_of_one_batch(attempt: Attempt) -> bool:
    case = attempt.case
    scores = case["X"] @ case.expected["W"]
    batches = map(list, combinations(range(len(scores)), case["batch_size"]))
    return same(attempt.value["W"], case.expected["W"]) and any(
        same(attempt.value["losses"], [surprise(scores[rows], case["Y"][rows])]) for rows in batches
    )


TRAIN_IN_BATCHES = Exercise(
    "train_in_batches",
    _cases,
    shapes={"X": "n d", "Y": "n K", "W": "d K", "losses": "passes"},
    qualities=("steps", "shuffling"),
    judge=_judge,
    forbidden=CLASSIFIERS,
    mistakes=[
        Mistake(
            "ascent",
            *UPHILL,
            gives=_scaled(lambda *_: -1),
            on=_ANY_ORDER,
        ),
        Mistake(
            "short_batch_dropped",
            "no step for the short last batch",
            "The rows that are left over after the full batches never get a step of their own. "
            "Count the batches' starting places right up to the number of rows, and let the last "
            "slice be short.",
            gives=_scaled(lambda rows, size, n: rows == size),
            on=["alike"],
            right_on=["one_step", "apart"],
        ),
        Mistake(
            "divided_by_batch_size",
            "the short batch divided by the full batch size",
            "Your step is too small when a batch is short, because you divide by `batch_size`. An "
            "average divides by the number of rows that are really in the batch.",
            gives=_scaled(lambda rows, size, n: rows / size),
            on=_ANY_ORDER,
        ),
        Mistake(
            "divided_by_n",
            "a batch divided by the whole table's size",
            "You divide each batch's slopes by the number of rows in the whole table. The average "
            "is over the rows of that batch.",
            gives=_scaled(lambda rows, size, n: rows / n),
            on=_ANY_ORDER,
        ),
        Mistake(
            "summed",
            "a batch summed instead of averaged",
            "You add up the slopes of a batch's rows. Divide by the number of rows in the batch.",
            gives=_scaled(lambda rows, size, n: rows),
            on=_ANY_ORDER,
        ),
        Mistake(
            "one_step_a_pass",
            "one step for each pass",
            "Your weights take just one step in each pass. Every batch should get a step of its "
            "own, inside the loop over the batches.",
            gives=partial(_whole_table_steps, each_batch=False),
            on=_ANY_ORDER,
        ),
        Mistake(
            "every_row_in_every_step",
            "every step uses the whole table",
            "You take a step for each batch, but work it out from all the rows. Use only that "
            "batch's rows of `X` and `Y`.",
            gives=partial(_whole_table_steps, each_batch=True),
            on=[*_ANY_ORDER, "apart"],
        ),
        Mistake(
            "labels_shuffled_apart",
            "rows parted from their labels",
            "Your rows are trained on each other's labels. Shuffle the row numbers once for the "
            "pass, and use those same numbers to pick from both `X` and `Y`.",
            observed=_labels_are_swapped,
            on=["one_step"],
            right_on=["alike"],
        ),
        Mistake(
            "rows_skipped",
            "some rows miss a pass",
            "You take the right number of steps, but some rows are in none of the batches. In a "
            "pass, every row should be in exactly one batch: shuffle once, then cut into slices.",
            observed=_skips_rows,
            on=["apart"],
            right_on=["alike"],
        ),
        Mistake(
            "loss_for_each_batch",
            "a loss for each batch",
            "The weights are right, but you note a loss for every batch. Note one for each pass, "
            "after its last batch.",
            gives=[
                _with_losses(lambda before, after: before.ravel()),
                _with_losses(lambda before, after: after.ravel()),
            ],
            on=_ANY_ORDER,
        ),
        Mistake(
            "loss_too_early",
            "the loss measured before the pass is over",
            "The weights are right, but each loss comes from weights that the pass went on to "
            "change. After the last batch's step, work out fresh probabilities for all the rows.",
            gives=[
                _with_losses(lambda before, after: before[:, 0]),
                _with_losses(lambda before, after: before[:, -1]),
                _with_losses(lambda before, after: before.mean(axis=1)),
            ],
            on=_ANY_ORDER,
        ),
        Mistake(
            "loss_of_one_batch",
            "the loss of one batch",
            "The weights are right, but your loss is that of a single batch. Measure it on all the "
            "rows.",
            observed=_loss_is_of_one_batch,
            on=["apart"],
            right_on=_ANY_ORDER,
        ),
        Mistake(
            "size_for_count",
            "the batch size used as the number of batches",
            "The number that `array_split` takes is how many pieces to make. `batch_size` is how "
            "many rows go in each piece.",
            mended_by=[
                (
                    "np.array_split(_a, batch_size)",
                    "np.split(_a, range(batch_size, len(_a), batch_size))",
                )
            ],
        ),
        Mistake(
            "evened_batches",
            "batches of nearly equal size",
            "You share seven rows out as 3, 2 and 2. Every batch but the last should have "
            "`batch_size` rows, which makes 3, 3 and 1.",
            observed=lambda a: same(_progress(a.value, a.case), [1 / 3] * 3 + [1 / 2] * 4, 1e-3),
            on=["sizes"],
        ),
        Mistake(
            "same_batches",
            "the same batches in every pass",
            "The same row is left for the short batch in every pass, so the batches aren't being "
            "dealt afresh. Make your dice once, before the loop. Shuffle inside the loop, and cut "
            "the batches from what that shuffle gives.",
            observed=lambda a: same(_progress(a.value, a.case)[-1], 1, 1e-3),
            on=["reshuffled"],
            right_on=["sizes"],
        ),
        Mistake(
            "not_seeded",
            "the same seed gives another run",
            "Called twice with the same `seed`, your function gave different weights. Make your "
            "dice from `seed`, and do all the shuffling with those dice.",
            observed=lambda a: not a.value["repeats"],
            on=["seeded"],
        ),
        Mistake(
            "seed_ignored",
            "every seed gives the same run",
            "Called with two different seeds, your function gave the very same weights. Make your "
            "dice from the argument `seed`.",
            observed=lambda a: not a.value["varies"],
            on=["seeded"],
        ),
    ],
    hints=[
        "Start from lesson 3's loop. You need two loops, one inside the other: the outer over the "
        "passes, and the inner over the batches.",
        "Make the dice once, at the top. Each pass begins with a fresh permutation of the row "
        "numbers. Each batch is a slice of it, which picks rows from both `X` and `Y`.",
        "Inside the inner loop go the batch's probabilities, its slopes (divided by its own number "
        "of rows) and the step. After the inner loop comes the loss on all of `X`.",
    ],
)

EXERCISES = [TRAIN_IN_BATCHES]

"""The check for `train_in_batches`.

Any shuffle is right, so the cases are ones where the order can't matter: a single batch, rows that
are all alike, or rows that share no feature. In the last kind each row trains weights of its own,
which then show the size of each batch that it was in.
"""

from itertools import combinations, permutations
from typing import Any

import numpy as np

from autograder.checks.comparing import same
from autograder.checks.exercises import habits
from autograder.checks.exercises.lesson09_regularisation import loops
from autograder.checks.inputs import Arguments, Cases, Draw, plain, spread
from autograder.checks.model import Attempt, Case, Exercise, Mistake


def _run(draw: Draw, X: Any, Y: Any, rate: float, size: int, passes: int) -> Arguments:
    settings = {"learning_rate": rate, "batch_size": size, "passes": passes, "seed": draw.seed()}
    return {"X": X, "Y": Y} | settings


def _one_batch(draw: Draw) -> Arguments:
    X, Y, rate = loops.examples(draw).values()
    passes = 2 if draw.trait.name == "plain" or draw.has("all_zero", "tiny") else 1
    return _run(draw, X, Y, rate, draw.n + 3 * draw.has("one_feature"), passes)


def _cases(rng: np.random.Generator) -> Cases:
    draw = plain(rng)
    steps: dict[str, Any] = {"quality": "steps", "tolerance": loops.TOLERANCE}
    for n, size, passes in (4, 2, 1), (7, 3, 2), (11, 4, 1):
        X, Y = draw.numbers(1, 2).repeat(n, 0) / 2, draw.one_hot(1, 3).repeat(n, 0)
        yield Case(_run(draw, X, Y, draw.rate(), size, passes), name="alike", **steps)
    X, Y, rate = loops.examples(draw).values()
    yield Case(_run(draw, X + [[0], [3], [0], [-3]], Y, rate / 2, 4, 1), name="one_step", **steps)
    for name, n, size in ("apart", 8, 2), ("singly", 3, 1):
        X = np.eye(n, n + 1) * (0.5 + rng.permutation(n)[:, None] / 5)
        yield Case(_run(draw, X, draw.one_hot(n, 3), draw.rate(), size, 1), name=name, **steps)
    yield from spread(rng, _one_batch, without=loops.NOT_TELLING, **steps)
    rising = _run(draw, np.ones((3, 1)), np.identity(2)[[0, 0, 1]], 6, 3, 4)
    yield Case(rising, about="the loss goes up", **steps)
    settled = _run(draw, np.identity(2), np.identity(2), 48, 2, 52)
    yield Case(settled, name="many_passes", about="the loss stays near 0", **steps)

    shuffling: dict[str, Any] = {"quality": "shuffling", "judged": True}
    # A fair shuffle leaves the same row of 13 for last, 10 times running, once in 10**10 tries.
    for name, n, size, passes in ("sizes", 7, 3, 1), ("reshuffled", 13, 12, 10):
        alone = 0.0  # the weight that a row gets if it always has a batch to itself
        for _ in range(passes):
            alone += 0.1 / (1 + np.exp(2 * alone))
        arguments = _run(draw, np.identity(n), draw.one_hot(n, 2), 0.1, size, passes)
        yield Case(arguments, name=name, facts={"alone": alone}, **shuffling)
    # Every way to pair these rows off in turn leads to other weights, and there are 10**8.
    arguments = _run(draw, draw.numbers(14, 2), draw.one_hot(14, 3), 0.3, 2, 2) | {"seed": 0}
    probe = f"{__package__}.train_in_batches_probe:reseed"
    yield Case(arguments, name="seeded", probe=probe, options={"other": 7919}, **shuffling)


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


def _labels_are_swapped(attempt: Attempt) -> bool:
    """From zero weights, one step adds up each row times its label less an even share."""
    X, Y, rate, *_ = attempt.case.arguments.values()
    outcomes = (rate * X.T @ (np.array(order) - Y.mean()) / len(X) for order in permutations(Y))
    W = attempt.value["W"]
    return not same(W, attempt.case.expected["W"]) and any(same(W, other) for other in outcomes)


def _skips_rows(attempt: Attempt) -> bool:
    W = attempt.value["W"]
    return W.shape == attempt.case.expected["W"].shape and 0 < W.any(axis=1).sum() < len(W) - 1


def _loss_is_of_one_batch(attempt: Attempt) -> bool:
    case = attempt.case
    scores = case["X"] @ case.expected["W"]
    losses = np.logaddexp.reduce(scores, axis=1) - scores[case["Y"] == 1]
    return same(attempt.value["W"], case.expected["W"]) and any(
        same(attempt.value["losses"], [np.mean(batch)])
        for batch in combinations(losses, case["batch_size"])
    )


_STARTS, _AVERAGE = "range(0, n, batch_size)", "/ len(rows)"
_LOSS = "rel_entr(Y, softmax(X @ W, axis=1)).sum() / n"
_BATCH_LOSS = "rel_entr(Y[rows], P).sum() / len(rows)"
_NOTED = {"order = ": "seen = []; order = ", "W = W": f"seen.append({_BATCH_LOSS}); W = W"}

TRAIN_IN_BATCHES = Exercise(
    "train_in_batches",
    _cases,
    shapes={"X": "n d", "Y": "n K", "W": "d K", "losses": "passes"},
    qualities=("steps", "shuffling"),
    returns=["W", "losses"],
    judge=_judge,
    forbidden=habits.CLASSIFIERS,
    mistakes=[
        habits.uphill("ascent", wrong={"W - ": "W + "}),
        Mistake(
            "short_batch_dropped",
            "no step for the short last batch",
            "These weights come from skipping the rows that are left over after the full batches. "
            "Where does the last batch start, with 7 rows in batches of 3?",
            wrong={_STARTS: "range(0, n - batch_size + 1, batch_size)"},
        ),
        Mistake(
            "divided_by_batch_size",
            "the short batch divided by the full batch size",
            "The step is too small when a batch is short, as it is after dividing by `batch_size`. "
            "How many rows are really in that batch?",
            wrong={_AVERAGE: "/ batch_size"},
        ),
        Mistake(
            "not_averaged",
            "a batch not averaged over its own rows",
            "These weights come from the total of a batch's slopes, or of that total over all {n} "
            "rows. Which rows is a batch's average over?",
            wrong={_AVERAGE: ["", "/ n"]},
        ),
        Mistake(
            "every_row_in_every_step",
            "every step uses the whole table",
            "These weights come from a step for each batch, but worked out from all the rows. "
            "Which rows of `X` and `Y` belong in a step?",
            wrong={"order[start : start + batch_size]": "order"},
        ),
        Mistake(
            "one_step_a_pass",
            "one step for each pass",
            "These are the weights after just one step in each pass. How many batches does a pass "
            "have, and does each get a step?",
            wrong={_STARTS: "[0]"},
            on=["alike"],  # on other rows, it matters which batch takes the step
        ),
        Mistake(
            "labels_shuffled_apart",
            "rows parted from their labels",
            "The weights are those of rows trained on each other's labels. Do the same shuffled "
            "row numbers pick from both `X` and `Y`?",
            observed=_labels_are_swapped,
            on=["one_step"],
            right_on=["alike"],
        ),
        Mistake(
            "rows_skipped",
            "some rows miss a pass",
            "The number of steps is right, but some rows had no effect on the weights. In a pass, "
            "is every row in exactly one batch?",
            observed=_skips_rows,
            on=["apart"],
            right_on=["alike"],
        ),
        Mistake(
            "loss_for_each_batch",
            "a loss for each batch",
            "The weights are right, but there is a loss for every batch. When should you note one?",
            wrong={"losses.append": "    losses.append", _LOSS: [_LOSS, _BATCH_LOSS]},
            on=["alike"],
        ),
        Mistake(
            "loss_too_early",
            "the loss measured before the pass is over",
            "The weights are right, but each loss belongs to weights that the pass went on to "
            "change. Are the probabilities worked out afresh after its last step?",
            wrong=[{_LOSS: _BATCH_LOSS}, {**_NOTED, _LOSS: ["seen[0]", "np.mean(seen)"]}],
            on=["alike", "plain"],
        ),
        Mistake(
            "loss_of_one_batch",
            "the loss of one batch",
            "The weights are right, but the loss is that of a single batch. Which rows does the "
            "task measure it on?",
            observed=_loss_is_of_one_batch,
            on=["apart"],
            right_on=["alike", "plain"],
        ),
        Mistake(
            "size_for_count",
            "the batch size used as the number of batches",
            "The number that `array_split` takes is how many pieces to make. `batch_size` is how "
            "many rows go in each piece.",
            mended_by=[("np.array_split(_a, _b)", "np.split(_a, range(_b, len(_a), _b))")],
        ),
        Mistake(
            "evened_batches",
            "batches of nearly equal size",
            "Seven rows were shared out as 3, 2 and 2. If every batch but the last has "
            "`batch_size` rows, what should the sizes be?",
            observed=lambda a: same(_progress(a.value, a.case), [1 / 3] * 3 + [1 / 2] * 4, 1e-3),
            on=["sizes"],
        ),
        Mistake(
            "same_batches",
            "the same batches in every pass",
            "The same row was left for the short batch in every pass. Are the dice made just once, "
            "are the rows shuffled afresh inside the loop, and do the batches use that order?",
            observed=lambda a: same(_progress(a.value, a.case)[-1], 1, 1e-3),
            on=["reshuffled"],
            right_on=["sizes"],
        ),
        Mistake(
            "not_seeded",
            "the same seed gives another run",
            "Called twice with a `seed` of 0, your function gave different weights. Is all the "
            "shuffling done with dice made from `seed`, whatever its value?",
            observed=lambda a: not a.value["repeats"],
            on=["seeded"],
        ),
        Mistake(
            "seed_ignored",
            "two seeds give the same run",
            "Called with different seeds, your function gave the very same weights. Are the dice "
            "made from the argument `seed`?",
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

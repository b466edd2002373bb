"""The check for `train_and_keep_best`. Finding the bugs is the task, so it describes symptoms.

Which step wins depends on the whole curve of the validation loss. So each problem is fixed, with a
curve of one telling shape, and a secret changes only what leaves that curve alone.
"""

from typing import Any

import numpy as np
from numpy.random import Generator

from autograder.checks.exercises import habits
from autograder.checks.inputs import MANY, MANY_ROWS, Cases
from autograder.checks.model import Attempt, Case, Exercise, Mistake

Pile = tuple[list[Any], list[int]]  # the rows, and the class of each


def _run(
    rng: Generator, training: Pile, held: Pile, rate: float, steps: int, **details: Any
) -> Case:
    """The features are scaled and turned over, and the rate makes up for it."""
    d, K = len(held[0][0]), max(training[1] + held[1]) + 1
    scale = details.pop("scale", int(rng.choice([1, 2, 4, 5])))
    factors, classes = scale * rng.choice([-1.0, 1.0], d), rng.permutation(np.identity(K))
    (X, Y), (X_val, Y_val) = ((rows * factors + 0, classes[at]) for rows, at in (training, held))
    tables = {"X": X, "Y": Y, "X_val": X_val, "Y_val": Y_val}
    return Case(tables | {"learning_rate": rate / scale**2, "steps": steps}, **details)


def _alike(*labels: int) -> Pile:
    return [[1]] * len(labels), list(labels)


def _cases(rng: Generator) -> Cases:
    # The best step lies in the middle, even with steps of the colleague's size.
    training: Pile = [[1, 0], [1, 0], [0, 2], [0, 2]], [0, 0, 1, 1]
    yield _run(rng, training, ([[1, 0], [0, 2], [0, 2]], [0, 1, 2]), 0.6, 6)
    # The loss picks step 3. Squared error, accuracy, the worst row, the loss of any end row, a
    # softmax along another axis and a dozen other measures each pick another.
    training = [[0, 0], [2, 2], [2, -2], [0, 0]], [0, 1, 2, 0]
    held: Pile = [[-2, 1], [-2, -1], [-1, -3], [-1, -1], [-1, -2]], [0, 1, 2, 0, 2]
    yield _run(rng, training, held, 0.5, 12)
    training = [[1, -1], [2, 1], [-1, 0.5], [0.5, 2]], [0, 1, 2, 1]
    yield _run(rng, training, (training[0][:2], training[1][:2]), 0.3, 3, name="last")
    yield _run(rng, training, training, 0.3, 2, scale=0.01234, about="the features are tiny")
    many = _alike(*[0] * (MANY - 300), *[1] * 300)
    yield _run(rng, many, many, 0.5, 2, scale=99, **MANY_ROWS)
    # Steps that overshoot, so that the loss dips after steps 2, 4 and 6. The second dip is lowest.
    piles, about = (_alike(0, 0, 0, 1), _alike(*[0] * 7, 1, 1, 1)), "the loss goes up and down"
    yield _run(rng, *piles, 5, 6, name="zigzag", about=about)
    for name, about, piles, rate, steps in [
        ("first", "the first step is the best", (_alike(0), _alike(1, 2)), 0.5, 2),
        ("slow", "each step gains very little", (_alike(0, 0, 1), _alike(0)), 3e-6, 3),
        ("", "there is one step, and its loss is huge", (_alike(0), _alike(1, 1)), 150, 1),
        ("", "the loss is close to 0", (_alike(1), _alike(1, 1)), 7, 3),
    ]:
        yield _run(rng, *piles, rate, steps, name=name, about=about)
    # One weight overfits at once. Another makes up for it, but only after over 100 steps.
    training = [[1, 0]] * 4 + [[0, 0.1285]], [0, 0, 0, 1, 0]
    held, about = (training[0][2:], [0, 1, 0]), "the loss rises, and only much later falls lower"
    yield _run(rng, training, held, 1.5, 108, name="late", about=about)


def _is_too_early(attempt: Attempt) -> bool:
    return bool(0 < attempt.value["best_step"].max() < attempt.case.expected["best_step"])


_WRONG_SIZE, _NO_COPY = {"/ len(X)": "/ len(X_val)"}, {"W.copy()": "W"}
_NO_RECORD = {"loss < best_loss": "True"}
_KEEP, _SAID = "step, loss\n", ("P_val", "(X_val @ W)")
_TRY_ONE_STEP = (
    "Try a single step on the tiny problem, and compare `W` with the table's first row. By what "
    "factor is it off, and where could that number come from?"
)

TRAIN_AND_KEEP_BEST = Exercise(
    "train_and_keep_best",
    _cases,
    shapes={"X": "n d", "Y": "n K", "best_W": "d K"},
    returns=["best_W", "best_step"],
    example=Case(
        {"X": np.ones((1, 1)), "Y": np.array([[1, 0]])}
        | {"X_val": np.ones((4, 1)), "Y_val": np.array([[1, 0]] * 3 + [[0, 1]])}
        | {"learning_rate": 0.5, "steps": 5}
    ),
    forbidden=habits.CLASSIFIERS,
    mistakes=[
        Mistake(
            "unmended",
            "behaves like the colleague's version",
            f"So far it gives just what your colleague's version gives. {_TRY_ONE_STEP}",
            wrong=_WRONG_SIZE | _NO_RECORD,
        ),
        Mistake(
            "step_size",
            "steps of the wrong size",
            f"These weights come from steps of the wrong size. {_TRY_ONE_STEP}",
            wrong=[_WRONG_SIZE, _WRONG_SIZE | _NO_COPY],
        ),
        Mistake(
            "last_step",
            "the last step always wins",
            "The training is right, but the last step is named even when the validation loss was "
            "lower earlier. Print the two things that you compare, at every step: what changes?",
            wrong=_NO_RECORD,
        ),
        Mistake(
            "last_weights",
            "the last step's weights returned",
            "The step is right, but the weights are those of the last step. Print `best_W` at "
            "every step of the tiny problem: does it stay put, and is it what you return?",
            wrong=_NO_COPY,
        ),
        Mistake(
            "first_dip",
            "the first dip in the loss kept",
            "The step returned is the one before the loss first rises, but it can fall lower "
            "afterwards. Are all the steps taken?",
            wrong={_KEEP: f"{_KEEP}        else: break\n"},
        ),
        Mistake(
            "small_gains_missed",
            "misses a loss that is only a little lower",
            "When each step lowers the loss by very little, an earlier step is returned. Does the "
            "task ask how much lower a loss is?",
            observed=_is_too_early,
            on=["slow"],
            right_on=["first", "last"],
        ),
        Mistake(
            "gives_up",
            "misses a lower loss that comes late",
            "An early dip in the loss is returned, though a lower loss comes much later. Are all "
            "the steps taken, even after a long time with no gain?",
            observed=_is_too_early,
            on=["late"],
            right_on=["zigzag", "slow"],
        ),
        Mistake(
            "best_accuracy",
            "judged by accuracy instead of the loss",
            "The step returned is the one with the highest validation accuracy. Which measure does "
            "the task ask for, that also notices how sure the model is?",
            wrong={
                "rel_entr(Y_val, P_val)": [f"({x}.argmax(1) != Y_val.argmax(1))" for x in _SAID]
            },
        ),
        Mistake(
            "counted_from_zero",
            "steps counted from 0",
            "The weights are right, but the step's number is one too low. What number does the "
            "first step have?",
            wrong={"1, steps + 1": "steps"},
        ),
    ],
    hints=[
        "Run the tiny problem with `steps=1`, and get that to match the table before you go on. "
        "Then print `step`, `loss`, `best_loss` and `best_W` at the end of every turn of the loop.",
        "One bug is in the line that takes the step. The other two are in the record-keeping at "
        "the bottom of the loop.",
        "Which rows are the slopes an average over? What should happen to the record when it is "
        "broken? And after `b = a`, what does `a -= 1` do to an array `b`?",
    ],
)

"""The check for `train_and_keep_best`. Finding the bugs is the task, so it describes symptoms."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.random import Generator

from autograder.checks.exercises.habits import CLASSIFIERS
from autograder.checks.measuring import ALL_ROWS, measured_trail, surprise
from autograder.checks.model import Case, Exercise, Mistake, Model
from autograder.checks.random_inputs import indicators, short_numbers


def _follow(arguments: dict[str, Any], scale: float = 1) -> tuple[np.ndarray, np.ndarray]:
    """The weights and the validation loss after each step."""
    X, Y, X_val, Y_val, rate, steps = arguments.values()
    weights = measured_trail(X, Y, [(ALL_ROWS, rate * scale)] * steps)[1:]
    return weights, surprise(X_val @ weights, Y_val)


def _run(X: Any, Y: Any, X_val: Any, Y_val: Any, rate: float, steps: int, **details: Any) -> Case:
    tables = {"X": X, "Y": Y, "X_val": X_val, "Y_val": Y_val}
    arguments = tables | {"learning_rate": rate, "steps": steps}
    weights, losses = _follow(arguments)
    best = {"best_W": weights[losses.argmin()], "best_step": losses.argmin() + 1}
    return Case(arguments, best, facts={"margin": np.diff(np.sort(losses))}, **details)


def _overfitted(rng: Generator, n: int, d: int, K: int, steps: int) -> Case:
    """A run whose best step is clearly one in the middle."""
    while True:
        X, Y = short_numbers(rng, n, d) / 2, indicators(rng, n, K)
        # The validation rows are the training rows, three times, with other labels the third time.
        Y_val = np.vstack([Y, Y, np.roll(Y, 1, axis=1)])
        # Training is the larger pile, so that steps of the colleague's size overshoot too.
        case = _run(
            np.tile(X, (4, 1)),
            np.tile(Y, (4, 1)),
            np.tile(X, (3, 1)),
            Y_val,
            int(rng.integers(6, 12)) / 10,
            steps,
        )
        if 1 < case.expected["best_step"] < steps and case.facts["margin"][0] > 1e-4:
            return case


def _zigzag(rng: Generator) -> Case:
    """Steps that overshoot, so that the loss dips after steps 2, 4 and 6. The second is lowest."""
    Y, Y_val = (np.repeat(np.identity(2), counts, axis=0) for counts in ([3, 1], [7, 3]))
    rate, about = int(rng.integers(495, 506)) / 100, "the validation loss goes up and down"
    return _run(np.ones((4, 1)), Y, np.ones((10, 1)), Y_val, rate, 6, name="zigzag", about=about)


def _late_best(rng: Generator) -> Case:
    """One weight overfits at once. Another makes up for it, but only after over 100 steps."""
    X, Y = np.array([[1, 0], [0, rng.uniform(0.128, 0.129)]]), np.identity(2)
    training, held = (X[[0, 0, 0, 0, 1]], Y[[0, 0, 0, 1, 0]]), (X[[0, 0, 1]], Y[[0, 1, 0]])
    about = "the validation loss rises, and only much later falls lower"
    return _run(*training, *held, 1.5, 108, name="late", about=about)


def _cases(rng: Generator) -> Iterator[Case]:
    yield _overfitted(rng, 2, 3, 4, 6)
    # Rows of unlike sizes, where a softmax over the whole table would prefer another step.
    X = np.array([[1, 0], [0, 4]]) * rng.uniform(0.99, 1.01)
    Y = np.identity(2)
    yield _run(X, Y, X[[0, 0, 0, 0, 1]], Y[[0, 0, 0, 1, 1]], 0.9, 7)
    X, Y = short_numbers(rng, 4, 2) / 2, indicators(rng, 4, 3)
    twice = np.tile(X, (2, 1)), np.tile(Y, (2, 1))
    yield _run(X, Y, *twice, 0.3, 3, about="the last step is the best")
    yield _run(X, Y, *twice, 0.7, 1, about="there is one step")
    yield _zigzag(rng)
    yield _late_best(rng)
    # The loss starts above 1, and every step makes it worse.
    X, Y = np.ones((2, 1)), np.identity(3)
    yield _run(X[:1], Y[:1], X, Y[1:], 0.5, 2, name="first", about="the first step is the best")


def _with_bugs(*, wrong_size: bool, last_step: bool, last_weights: bool) -> Model:
    def model(case: Case) -> dict[str, Any]:
        scale = len(case["X"]) / len(case["X_val"]) if wrong_size else 1
        weights, losses = _follow(case.arguments, scale)
        best = len(losses) - 1 if last_step else losses.argmin()
        return {"best_W": weights[-1 if last_weights else best], "best_step": best + 1}

    return model


def _keeping_dip(which: int) -> Model:
    """A model that keeps one of the steps where the loss has fallen, and falls no further."""

    def model(case: Case) -> dict[str, Any]:
        weights, losses = _follow(case.arguments)
        falls = np.diff(losses, prepend=np.inf, append=np.inf) < 0
        kept = np.flatnonzero(falls[:-1] & ~falls[1:])[which]
        return {"best_W": weights[kept], "best_step": kept + 1}

    return model


def _most_accurate(case: Case) -> dict[str, Any]:
    weights, _ = _follow(case.arguments)
    hits = (case["X_val"] @ weights).argmax(axis=-1) == case["Y_val"].argmax(axis=-1)
    kept = hits.sum(axis=1).argmax()
    return {"best_W": weights[kept], "best_step": kept + 1}


_SIZE = (
    "Your steps are the wrong size. Try a single step on the tiny problem, and compare `W` with "
    "the table's first row. By what factor is it off, and where could that number come from?"
)
_LAST_STEP = (
    "It always says that the last step was the best, even when the validation loss was lower "
    "earlier. Print the two things that you compare, at every step of the tiny problem."
)
_LAST_WEIGHTS = (
    "The weights that it returns are those of the last step, and not of the step that it names. "
    "Print `best_W` at every step of the tiny problem: does it stay put once it has been saved?"
)

TRAIN_AND_KEEP_BEST = Exercise(
    "train_and_keep_best",
    _cases,
    shapes={"X": "n d", "Y": "n K", "best_W": "d K"},
    example=_run(
        np.ones((1, 1)),
        np.array([[1, 0]]),
        np.ones((4, 1)),
        np.array([[1, 0]] * 3 + [[0, 1]]),
        0.5,
        5,
    ),
    forbidden=CLASSIFIERS,
    mistakes=[
        Mistake(
            "unmended",
            "behaves like the colleague's version",
            f"So far it gives just what your colleague's version gives. Begin here. {_SIZE}",
            gives=_with_bugs(wrong_size=True, last_step=True, last_weights=True),
        ),
        Mistake(
            "step_size_and_last_weights",
            "steps of the wrong size, and the last weights returned",
            f"{_SIZE} {_LAST_WEIGHTS}",
            gives=_with_bugs(wrong_size=True, last_step=False, last_weights=True),
        ),
        Mistake(
            "step_size",
            "steps of the wrong size",
            _SIZE,
            gives=_with_bugs(wrong_size=True, last_step=False, last_weights=False),
        ),
        Mistake(
            "last_step",
            "the last step always wins",
            f"The training itself is right now. {_LAST_STEP}",
            gives=_with_bugs(wrong_size=False, last_step=True, last_weights=True),
        ),
        Mistake(
            "last_weights",
            "the saved weights go on changing",
            f"It finds the right step now. {_LAST_WEIGHTS}",
            gives=_with_bugs(wrong_size=False, last_step=False, last_weights=True),
        ),
        Mistake(
            "last_dip",
            "each loss compared with the one before",
            "You keep the last step at which the loss fell, even if it was lower earlier. A loss "
            "has to beat the lowest so far, and not just the one before it.",
            gives=_keeping_dip(-1),
        ),
        Mistake(
            "first_dip",
            "gives up when the loss first rises",
            "You keep the step before the loss first rises, but it can fall lower afterwards. "
            "Take all the steps, and keep the lowest of them all.",
            gives=_keeping_dip(0),
        ),
        Mistake(
            "gives_up",
            "misses a lower loss that comes late",
            "You keep an early dip in the loss, and miss a lower loss that comes much later. That "
            "happens if you stop once there has been no gain for a while. Here, take all the "
            "steps.",
            gives=_keeping_dip(0),
            on=["late"],
            right_on=["zigzag"],
        ),
        Mistake(
            "best_accuracy",
            "judged by accuracy instead of the loss",
            "You keep the step with the highest validation accuracy. Keep the one with the lowest "
            "validation loss, which also notices how sure the model is.",
            gives=_most_accurate,
            code=lambda source: bool(source.uses("accuracy", "accuracy_score", "argmax")),
        ),
        Mistake(
            "record_too_low",
            "the record starts too low",
            "The record to beat starts so low that no step may ever beat it. Start it at a value "
            "that any loss is below.",
            mended_by=[(start, "np.inf") for start in ("0", "0.0", "1", "1.0")],
            on=["first"],
        ),
        Mistake(
            "counted_from_zero",
            "steps counted from 0",
            "The weights are right, but the step's number is one too low. The first step is 1.",
            gives=lambda c: c.expected | {"best_step": c.expected["best_step"] - 1},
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

EXERCISES = [TRAIN_AND_KEEP_BEST]

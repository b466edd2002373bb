"""The check for `train_with_momentum`."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy.random import Generator

from autograder.checks.exercises.habits import CLASSIFIERS
from autograder.checks.measuring import ALL_ROWS, measured_trail, surprise
from autograder.checks.model import Case, Exercise, Mistake, Model
from autograder.checks.random_inputs import dimensions, indicators, short_numbers

Reach = Callable[[float, np.ndarray], Any]


def _piled_up(momentum: float, later: np.ndarray) -> np.ndarray:
    """How many times over a step's slopes have counted, so many steps later."""
    return (1 - momentum ** (later + 1)) / (1 - momentum)


def _follow(arguments: dict[str, Any], reach: Reach = _piled_up, scale: float = 1) -> np.ndarray:
    X, Y, rate, momentum, steps = arguments.values()
    return measured_trail(
        X, Y, [(ALL_ROWS, rate * scale)] * steps, reach(momentum, np.arange(steps))
    )


def _cases(rng: Generator) -> Iterator[Case]:
    def draw(n: int, d: int, K: int, momentum: float, steps: int, about: str = "") -> Case:
        X, Y = short_numbers(rng, n, d) / 2, indicators(rng, n, K)
        rate = int(rng.integers(12, 39)) / 100
        arguments = {"X": X, "Y": Y, "learning_rate": rate, "momentum": momentum, "steps": steps}
        weights = _follow(arguments)
        losses = surprise(X @ weights, Y)
        return Case(
            arguments,
            {"W": weights[-1], "losses": losses[1:]},
            also=[{"losses": losses[:-1]}],
            tolerance=5e-5,  # room for an epsilon inside the log
            about=about,
        )

    for sizes, momentum, steps in zip(dimensions(rng), [0.9, 0.6, 0.8], [2, 4, 7], strict=True):
        yield draw(*sizes, momentum, steps)
    yield draw(5, 2, 3, 0, 3, "the momentum is 0")


def _reaching(reach: Reach) -> Model:
    return lambda case: {"W": _follow(case.arguments, reach)[-1]}


TRAIN_WITH_MOMENTUM = Exercise(
    "train_with_momentum",
    _cases,
    shapes={"X": "n d", "Y": "n K", "W": "d K", "losses": "steps"},
    forbidden=CLASSIFIERS,
    mistakes=[
        Mistake(
            "no_momentum",
            "plain gradient descent",
            "Your weights are those of plain gradient descent. The velocity has to be carried from "
            "one step to the next, and the weights must move by it instead of by the slopes.",
            gives=_reaching(lambda momentum, later: 1),
        ),
        Mistake(
            "averaged_velocity",
            "the slopes scaled by 1 − momentum",
            "You multiply the new slopes by 1 − momentum. Some books do, but in this lesson's rule "
            "they are added in full.",
            gives=_reaching(lambda momentum, later: _piled_up(momentum, later) * (1 - momentum)),
        ),
        Mistake(
            "old_velocity",
            "moved by the old velocity",
            "The weights move by the velocity of the step before, so the first step goes nowhere. "
            "Update the velocity first.",
            gives=_reaching(lambda momentum, later: _piled_up(momentum, later - 1).clip(0)),
        ),
        Mistake(
            "previous_slopes_only",
            "only the previous slopes remembered",
            "You remember just the slopes of the step before. It is the whole velocity that should "
            "be kept, so that older slopes still count a little.",
            gives=_reaching(lambda momentum, later: _piled_up(momentum, later.clip(max=1))),
        ),
        Mistake(
            "never_fades",
            "the velocity never fades",
            "Your velocity keeps all of its past. Multiply it by `momentum` at each step.",
            gives=_reaching(lambda momentum, later: later + 1),
        ),
        Mistake(
            "ascent",
            "steps uphill",
            "Your weights climb the loss instead of descending it. The slopes are added to the "
            "velocity, and the velocity is taken from the weights.",
            gives=_reaching(lambda momentum, later: -_piled_up(momentum, later)),
        ),
        Mistake(
            "summed",
            "summed instead of averaging",
            "You add up the slopes of the {n} rows. Divide by their number, as in lesson 3.",
            gives=lambda c: {"W": _follow(c.arguments, scale=len(c["X"]))[-1]},
        ),
    ],
    hints=[
        "Start from lesson 3's loop. Before it, make a second table of zeros for the velocity.",
        "In each turn: find the slopes, update the velocity with them, and then step by the new "
        "velocity where you used to step by the slopes.",
    ],
)

EXERCISES = [TRAIN_WITH_MOMENTUM]

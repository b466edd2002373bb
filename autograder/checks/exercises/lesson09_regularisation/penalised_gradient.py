"""The check for `penalised_gradient`."""

from collections.abc import Callable, Iterator
from itertools import product, starmap
from typing import Any

import numpy as np
from numpy.random import Generator

from autograder.checks.measuring import measured_slopes
from autograder.checks.model import Case, Exercise, Mistake, Model, combined
from autograder.checks.random_inputs import dimensions, indicators, short_numbers


def _sloped(
    X: np.ndarray, P: np.ndarray, Y: np.ndarray, W: np.ndarray, strength: float, **details: Any
) -> Case:
    of_loss = measured_slopes(X, np.log(P), Y)
    of_penalty = strength / 2 * ((W + 1) ** 2 - (W - 1) ** 2) / 2  # exact, for a square
    return Case(
        {"X": X, "P": P, "Y": Y, "W": W, "strength": strength},
        of_loss + of_penalty,
        facts={"loss": of_loss, "penalty": of_penalty},
        **details,
    )


def _cases(rng: Generator) -> Iterator[Case]:
    def draw(n: int, d: int, K: int, strength: float, **details: Any) -> Case:
        # P goes with W, so an answer that works it out again is right too.
        X, W = short_numbers(rng, n, d), short_numbers(rng, d, K) / 2
        odds = np.exp(X @ W)
        P = odds / odds.sum(axis=1)[:, None]
        return _sloped(X, P, indicators(rng, n, K), W, strength, **details)

    strengths = rng.integers([11, 31, 120], [19, 45, 180]) / 100
    for (n, d, K), strength in zip(dimensions(rng), strengths.tolist(), strict=True):
        yield draw(n, d, K, strength)
    yield draw(5, 2, 3, 0, about="the strength is 0")
    yield draw(1, 3, 4, 0.3, about="there is one example")


def _with_penalty(*slopes: Callable[[np.ndarray, Case], Any]) -> list[Model]:
    """Models with the loss's slopes right. Each function is given the penalty's true slopes."""

    def model(wrong: Callable[[np.ndarray, Case], Any]) -> Model:
        return lambda case: case.facts["loss"] + wrong(case.facts["penalty"], case)

    return list(map(model, slopes))


def _both(in_loss: Mistake, in_penalty: Mistake) -> Mistake:
    """The two parts are added, so their errors add up too."""

    def model(first: Model, second: Model) -> Model:
        return lambda case: first(case) + second(case) - case.expected

    words = combined([(m.id, m.label, m.message) for m in (in_loss, in_penalty)])
    return Mistake(*words, gives=list(starmap(model, product(in_loss.models, in_penalty.models))))


_PENALTY_MISTAKES = [
    Mistake(
        "penalty_subtracted",
        "the penalty's slopes subtracted",
        "Your penalty has the wrong sign, so it would make the weights grow. The penalty is "
        "added to the loss, and so are its slopes. The minus comes later, in the step.",
        gives=_with_penalty(lambda right, c: -right),
    ),
    Mistake(
        "penalty_doubled",
        "the penalty's slopes doubled",
        "The penalty's part is twice too big. Our penalty has a half in front, which cancels "
        "the 2 that comes from the square.",
        gives=_with_penalty(lambda right, c: right * 2),
    ),
    Mistake(
        "penalty_halved",
        "the penalty's slopes halved",
        "The penalty's part is half of what it should be. The slope of a square brings a 2, "
        "which cancels the half. Compare with the nudges in the lesson.",
        gives=_with_penalty(lambda right, c: right / 2),
    ),
    Mistake(
        "penalty_averaged",
        "the penalty divided by n",
        "The penalty's part is divided by the number of examples, {n}. Only the loss is an "
        "average over the examples. The penalty is paid once.",
        gives=_with_penalty(lambda right, c: right / len(c["X"])),
    ),
    Mistake(
        "penalty_for_slope",
        "the penalty instead of its slopes",
        "You add squared weights, which is the penalty itself. The gradient needs its slope "
        "for each weight. The nudges in the lesson show the rule.",
        gives=_with_penalty(
            lambda right, c: right * c["W"],
            lambda right, c: right * c["W"] / 2,
            lambda right, c: np.sum(right * c["W"]),
            lambda right, c: np.sum(right * c["W"]) / 2,
        ),
    ),
    Mistake(
        "weights_summed",
        "one penalty slope for all the weights",
        "You add the same number to every slope, made from the sum of the weights. Each "
        "weight's slope depends on that weight alone.",
        gives=_with_penalty(lambda right, c: right.sum()),
    ),
    Mistake(
        "size_or_sign_only",
        "only the weights' sizes or signs used",
        "Your penalty's slopes use only the size of each weight, or only its sign. They need "
        "both: in the lesson, the weights 3, 30 and −3 had three different slopes.",
        gives=_with_penalty(
            lambda right, c: abs(right), lambda right, c: c["strength"] * np.sign(right)
        ),
    ),
    Mistake(
        "first_row_spared",
        "the first row not penalised",
        "The first row of weights escapes your penalty. Some books spare an intercept, but "
        "here every weight is penalised.",
        gives=_with_penalty(lambda right, c: np.vstack([0 * right[:1], right[1:]])),
    ),
]
_LOSS_MISTAKES = [
    Mistake(
        "summed",
        "the loss summed instead of averaged",
        "The loss's part is {n} times too big, and there are {n} examples. You added their "
        "slopes up; the formula averages them.",
        gives=lambda c: c.facts["loss"] * len(c["X"]) + c.facts["penalty"],
    ),
    Mistake(
        "true_minus_predicted",
        "true minus predicted",
        "The loss's part has the opposite sign. The gap is predicted minus true.",
        gives=lambda c: c.facts["penalty"] - c.facts["loss"],
    ),
]

PENALISED_GRADIENT = Exercise(
    "penalised_gradient",
    _cases,
    shapes={"X": "n d", "P": "n K", "Y": "n K", "W": "d K", "result": "d K"},
    optional=["P"],
    mistakes=[
        Mistake(
            "no_penalty",
            "the penalty left out",
            "These are the slopes of the plain loss, as in lesson 2. The penalty's slopes still "
            "have to be added.",
            gives=lambda c: c.facts["loss"],
        ),
        Mistake(
            "penalty_alone",
            "the loss left out",
            "These are the slopes of the penalty alone. Add those of the loss, from lesson 2.",
            gives=lambda c: c.facts["penalty"],
        ),
        *_PENALTY_MISTAKES,
        *_LOSS_MISTAKES,
        *starmap(_both, product(_LOSS_MISTAKES, _PENALTY_MISTAKES)),
    ],
    hints=[
        "The result is the sum of two (d, K) tables: the slopes of the loss, from lesson 2, and "
        "the slopes of the penalty.",
        "At strength 0.1, the weight 3 had slope 0.3, and the weight 30 had slope 3. What would "
        "you do to the whole of `W` to get every such slope at once?",
        "The loss's part is the features, turned with `.T`, times the gaps, over n. The penalty's "
        "part has no square, no half and no n in it.",
    ],
)

EXERCISES = [PENALISED_GRADIENT]

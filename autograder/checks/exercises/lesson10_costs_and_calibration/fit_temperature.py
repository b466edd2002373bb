"""The check for `fit_temperature`."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
from numpy.random import Generator

from autograder.checks.comparing import same
from autograder.checks.model import Attempt, Case, Exercise, Mistake, Model
from autograder.checks.random_inputs import probabilities


def _losses(scores: np.ndarray, Y: np.ndarray, factors: Any) -> np.ndarray:
    """The mean loss with the scores multiplied by each factor, from the true class's margins."""
    margins = scores - scores[Y == 1][:, None]
    return np.logaddexp.reduce(np.multiply.outer(factors, margins), axis=-1).mean(axis=-1)


def _case(P: np.ndarray, Y: np.ndarray, temperatures: list[float], **details: Any) -> Case:
    losses = _losses(np.log(P), Y, 1 / np.array(temperatures))
    return Case(
        {"P": P, "Y": Y, "temperatures": temperatures},
        {"best": min(zip(losses, temperatures, strict=True))[1], "losses": losses},
        **details,
    )


def _cases(rng: Generator) -> Iterator[Case]:
    def draw(n: int, K: int, temperatures: list[float], name: str, about: str = "") -> Case:
        """The model is wrong on the first row only, and the best temperature is clearly inside."""
        while True:
            P = probabilities(rng, n, K)
            Y = np.identity(K)[[P[0].argmin(), *P[1:].argmax(axis=1)]]
            case = _case(P, Y, temperatures, name=name, about=about)
            losses = case.expected["losses"]
            edge = len(losses) // 3
            if edge <= losses.argmin() < len(losses) - edge and np.diff(np.sort(losses))[0] > 1e-3:
                return case

    yield draw(4, 3, [5, 0.6, 0.15], "ordinary")
    yield draw(6, 2, [0.2, 1, 0.5, 4], "ordinary")
    # The loss rises before the best, and falls again after it.
    yield draw(7, 4, [4, 9, 1, 0.5, 6, 2], "ordinary")
    yield draw(4, 3, [0.00001, 0.5, 9], "tiny", "a temperature is very low")


def _with_losses(losses: Callable[[np.ndarray, np.ndarray, np.ndarray], Any]) -> Model:
    return lambda c: {"losses": losses(c["P"], c["Y"], np.array(c["temperatures"]))}


def _losses_along(axis: int | None, P: np.ndarray, Y: np.ndarray, T: np.ndarray) -> list[float]:
    totals = [(P ** (1 / t)).sum(axis, keepdims=True) for t in T]
    return [np.mean(np.log(s / P ** (1 / t))[Y == 1]) for s, t in zip(totals, T, strict=True)]


def _with_best(pick: Callable[[np.ndarray, list[float]], Any]) -> Model:
    return lambda c: c.expected | {"best": pick(c.expected["losses"], c["temperatures"])}


def _only_the_coldest_is_lost(attempt: Attempt) -> bool:
    got, wanted = np.ravel(attempt.value["losses"]), attempt.case.expected["losses"]
    return same(got[1:], wanted[1:]) and not 750 < got[0] < np.inf and not same(got[0], wanted[0])


FIT_TEMPERATURE = Exercise(
    "fit_temperature",
    _cases,
    shapes={"P": "n K", "Y": "n K"},
    mistakes=[
        Mistake(
            "no_log",
            "the probabilities used as scores",
            "You divide the probabilities themselves by the temperature. The scores are their "
            "logs: that is why a temperature of 1 changes nothing.",
            gives=_with_losses(lambda P, Y, T: _losses(P, Y, 1 / T)),
            on=["ordinary"],
        ),
        Mistake(
            "multiplied",
            "multiplied by the temperature",
            "You multiply the scores by the temperature. Divide by it, so that a low temperature "
            "makes the model bolder.",
            gives=_with_losses(lambda P, Y, T: _losses(np.log(P), Y, T)),
            on=["ordinary"],
        ),
        Mistake(
            "not_normalised",
            "no softmax after dividing",
            "Each of your losses is the loss of `P` as it came, divided by the temperature. Divide "
            "the scores first, and then apply the softmax, so that each row adds up to 1 again.",
            gives=_with_losses(lambda P, Y, T: _losses(np.log(P), Y, [1]) / T),
            on=["ordinary"],
        ),
        Mistake(
            "softmax_axis",
            "the softmax not taken along each row",
            "Your softmax works on the whole table, or down its columns. Each row should add up "
            "to 1 by itself. SciPy's `softmax` and `log_softmax` do that only with `axis=1`.",
            gives=[_with_losses(partial(_losses_along, axis)) for axis in (None, 0)],
            on=["ordinary"],
        ),
        Mistake(
            "temperatures_pile_up",
            "each temperature applied on top of the last",
            "Each temperature is applied to what the one before it left. Start every turn from "
            "the original probabilities.",
            gives=_with_losses(lambda P, Y, T: _losses(np.log(P), Y, 1 / T.cumprod())),
            on=["ordinary"],
        ),
        Mistake(
            "no_minus",
            "no minus sign",
            "Your losses are negative. A loss is minus the log of the true class's probability.",
            gives=lambda c: {"losses": -c.expected["losses"]},
            on=["ordinary"],
        ),
        Mistake(
            "summed",
            "summed instead of averaging",
            "Your losses are {n} times too big, and there are {n} rows. Average over the rows.",
            gives=lambda c: {"losses": c.expected["losses"] * len(c["P"])},
            on=["ordinary"],
        ),
        Mistake(
            "averaged_over_classes",
            "averaged over the classes too",
            "Your losses are {K} times too small, and there are {K} classes. Each row has one "
            "loss, so divide by the number of rows, not of entries.",
            gives=lambda c: {"losses": c.expected["losses"] / c["P"].shape[1]},
            on=["ordinary"],
        ),
        Mistake(
            "compared_with_previous",
            "each loss compared with the one before",
            "Your losses are right, but you choose the last one that is lower than the one before "
            "it. A loss has to beat the lowest so far.",
            gives=_with_best(
                lambda losses, T: np.array(T)[np.diff(losses, prepend=np.inf) < 0][-1]
            ),
        ),
        Mistake(
            "highest_loss",
            "the highest loss chosen",
            "You choose the temperature with the highest loss. Lower is better.",
            gives=_with_best(lambda losses, temperatures: temperatures[losses.argmax()]),
            on=["ordinary"],
        ),
        Mistake(
            "not_the_temperature",
            "the winner's position or loss returned",
            "The first thing that you return is the winner's position, or its loss. It should be "
            "the temperature itself.",
            gives=[_with_best(lambda x, _: x.argmin()), _with_best(lambda x, _: x.min())],
            on=["ordinary"],
        ),
        Mistake(
            "underflow",
            "loses a very low temperature's loss",
            "Only the loss at a very low temperature is wrong. There some new probabilities are "
            "too small to store, so their logs can't be recovered from them. Go straight from the "
            "scores to the logs, with `log_softmax`.",
            observed=_only_the_coldest_is_lost,
            on=["tiny"],
            right_on=["ordinary"],
        ),
    ],
    hints=[
        "The scores are `np.log(P)`. For each temperature, divide them by it, and get the logs of "
        "the new probabilities in one go with `log_softmax`.",
        "Multiplying those logs by `Y` leaves just the true class's in each row. Add them up, "
        "divide by the number of rows, and change the sign.",
        "`np.argmin(losses)` is the position of the lowest loss. Look it up in `temperatures`.",
    ],
)

EXERCISES = [FIT_TEMPERATURE]

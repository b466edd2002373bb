"""The check for `fit_temperature`."""

import numpy as np

from autograder.checks.comparing import same
from autograder.checks.exercises import habits
from autograder.checks.inputs import Arguments, Cases, Draw, spread
from autograder.checks.model import Attempt, Case, Exercise, Mistake


def _input(draw: Draw) -> Arguments | None:
    """The best temperature is clear. In a plain case it is at neither end of the list."""
    P, Y = draw.probabilities(draw.n, draw.K), draw.one_hot(draw.n, draw.K)
    temperatures = draw.rng.permutation([draw.rate(0.3, 0.6), 1.5, 4]).tolist()
    margins = np.log(P / P[Y == 1][:, None])
    losses = [np.logaddexp.reduce(margins / T, axis=1).mean() for T in temperatures]
    is_clear = np.diff(np.sort(losses))[0] >= 1e-3
    is_telling = draw.trait.name != "plain" or np.argmin(losses) == 1
    return {"P": P, "Y": Y, "temperatures": temperatures} if is_clear and is_telling else None


def _saying(chance: float, right: int, wrong: int, temperatures: list[float]) -> Arguments:
    """A model that always gives this chance to the first of two classes."""
    P = np.array([[chance, round(1 - chance, 6)]] * (right + wrong))
    Y = np.identity(2, int)[[1] * wrong + [0] * right]
    return {"P": P, "Y": Y, "temperatures": temperatures}


def _cases(rng: np.random.Generator) -> Cases:
    # The task has no probability of 0, and an epsilon inside the log is fair on any that it has.
    yield from spread(rng, _input, without=["zeros", "certain", "tiny", "sorted", "absent_first"])
    yield Case(_saying(0.7, 3, 1, [4, 9, 0.8, 0.3, 6, 2]))  # it rises before the best, and after
    yield Case(_saying(0.6, 4, 1, [1e-5, 0.3, 9]), name="cold", about="a temperature is very low")
    for about, arguments in {
        "the model is far too sure": _saying(0.999, 3, 2, [1, 2, 17, 5]),
        "the model is always wrong": _saying(0.8, 0, 2, [0.5, 3, 200, 100]),
        "the model is always right": _saying(0.6, 2, 0, [1, 0.05, 0.01]),
        "two losses are very close": _saying(0.8, 4, 1, [1.02, 1, 0.98]),
        "there are many temperatures": _saying(0.9, 3, 2, [k / 2 for k in range(1, 14)]),
        "there is one temperature": _saying(0.9, 1, 1, [0.001]),
    }.items():
        yield Case(arguments, about=about)


def _only_the_coldest_is_lost(attempt: Attempt) -> bool:
    got, wanted = np.ravel(attempt.value["losses"]), attempt.case.expected["losses"]
    return same(got[1:], wanted[1:]) and not 750 < got[0] < np.inf and not same(got[0], wanted[0])


FIT_TEMPERATURE = Exercise(
    "fit_temperature",
    _cases,
    shapes={"P": "n K", "Y": "n K"},
    returns=["best", "losses"],
    mistakes=[
        Mistake(
            "no_log",
            "the probabilities used as scores",
            "These losses come from dividing the probabilities themselves by the temperature. "
            "Which scores give `P` back at a temperature of 1?",
            wrong={"np.log(P)": "P"},
            on=["plain"],  # as below, so that a loss that also underflows doesn't hide the mistake
        ),
        Mistake(
            "multiplied",
            "multiplied by the temperature",
            "These losses come from multiplying the scores by the temperature. Should a low one "
            "shrink the gaps between the scores, or widen them?",
            wrong={"/ temperature": "* temperature"},
        ),
        Mistake(
            "temperatures_pile_up",
            "each temperature applied on top of the last",
            "These losses come from applying each temperature to what the one before it left. Does "
            "every turn start from the original probabilities?",
            wrong={"logs = ": "scores = logs = "},
            on=["plain"],
        ),
        Mistake(
            "not_normalised",
            "no softmax after dividing",
            "Each loss is that of `P` as it came, divided by the temperature. Once the scores are "
            "divided, what makes each row add up to 1 again?",
            wrong={"log_softmax(scores / temperature, axis=1)": "scores / temperature"},
        ),
        habits.softmax_axis(
            "softmax_axis",
            wrong={"temperature, axis=1": ["temperature", "temperature, axis=0"]},
            on=["plain"],
        ),
        habits.no_minus("no_minus", wrong={"-of_true": "of_true"}),
        habits.loss_summed("summed", wrong={".mean()": ".sum()"}),
        habits.over_classes("averaged_over_classes", wrong={".sum(axis=1)": ""}),
        Mistake(
            "underflow",
            "loses a very low temperature's loss",
            "Only the loss at a very low temperature is wrong. There some new probabilities are "
            "too small to store. Which routine goes straight from the scores to the logs?",
            observed=_only_the_coldest_is_lost,
            on=["cold"],
            right_on=["plain"],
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

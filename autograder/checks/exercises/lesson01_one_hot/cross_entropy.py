"""The check for `cross_entropy`."""

import ast
from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
from numpy.random import Generator

from autograder.checks.comparing import has_nan_or_inf
from autograder.checks.exercises.habits import Y_AS_CLASS_NUMBERS
from autograder.checks.model import Case, Exercise, Mistake
from autograder.checks.random_inputs import dimensions, indicators
from autograder.checks.source import Source


def _with_losses(rng: Generator, losses: np.ndarray, K: int, **details: Any) -> Case:
    """Probabilities that would lead to these losses."""
    Y = indicators(rng, len(losses), K)
    true = np.exp(-losses)[:, None]
    others = (1 - Y) * rng.uniform(1, 3, Y.shape)
    others /= others.sum(axis=1, keepdims=True)
    P = Y * true + others * (1 - true)
    return Case({"P": P, "Y": Y}, losses.mean(), facts={"losses": losses}, **details)


def _loss_cases(rng: Generator) -> Iterator[Case]:
    # The tolerances let through any epsilon or clipping up to 0.00001.
    for n, _, K in dimensions(rng):
        losses = -np.log(rng.choice(np.arange(10, 45), n, replace=False) / 100)
        yield _with_losses(rng, losses, K, tolerance=1e-4, name="ordinary")
    yield _with_losses(rng, rng.uniform(0.5, 2, 1), 4, tolerance=1e-4, about="there is one example")
    certain = np.array([0, rng.uniform(1, 2)])
    yield _with_losses(
        rng, certain, 3, tolerance=1e-4, about="a wrong class has probability 0", name="zero"
    )
    tiny = np.full(12, np.log(1e30))
    yield _with_losses(
        rng, tiny, 3, tolerance=0.85, about="the true classes are very unlikely", name="tiny"
    )
    yield _with_losses(rng, rng.uniform(0.5, 2, 3), 3, tolerance=1e-4, clue=True)


def _true(case: Case) -> np.ndarray:
    return np.exp(-case.facts["losses"])


def _padded(epsilon: float, case: Case) -> float:
    return -np.log(_true(case) + epsilon).mean()


def _yes_no_losses(case: Case) -> np.ndarray:
    # The epsilon is for the tiny probabilities, as in most code that has this formula.
    return -np.log(1 - abs(case["Y"] - case["P"]) + 1e-12)


def _unmasked_log_of_zeros(source: Source) -> ast.AST | None:
    """Such a log does no harm if only the true classes' entries are then kept."""
    masked = {n for mask in source.find_all("Y * _", "_ * Y", "_[_]") for n in ast.walk(mask)}
    logs = [f"_.log({table}{more})" for table in ("Y", "P * Y", "Y * P") for more in ("", " + _")]
    return next((log for log in source.find_all(*logs) if log not in masked), None)


_LOG_OF_ZERO = (
    "log_of_zero",
    "nan from 0 × log 0",
    "When a wrong class has probability 0, its log is minus infinity, and 0 times that "
    "is `nan`. Pick out each true class's probability before taking any log.",
)


CROSS_ENTROPY = Exercise(
    "cross_entropy",
    _loss_cases,
    shapes={"P": "n K", "Y": "n K"},
    example=Case(
        {"P": np.array([[0.665, 0.245, 0.09], [1, 0, 0]]), "Y": np.array([[0, 1, 0], [1, 0, 0]])},
        0.70324853,
        tolerance=1e-4,
        about="a wrong class has probability 0",
        facts={"losses": np.array([1.40649707, 0])},
        name="zero",
    ),
    forbidden=["sklearn.metrics:log_loss"],
    mistakes=[
        *Y_AS_CLASS_NUMBERS,
        Mistake(
            "no_minus",
            "no minus sign",
            "Your loss is negative. The log of a probability is below 0, so the formula puts a "
            "minus sign in front.",
            like="wrong_sign",
        ),
        Mistake(
            "summed",
            "summed instead of averaging",
            "Your loss is exactly {n} times too big, and there are {n} examples. You added their "
            "losses up; the formula averages them.",
            like="times_n",
        ),
        Mistake(
            "averaged_over_classes",
            "averaged over the classes too",
            "Your loss is exactly {K} times too small, and there are {K} classes. A mean over the "
            "whole table counts every entry; average over the {n} examples only.",
            like="over_K",
        ),
        Mistake(
            "log_base",
            "log to base 2 or 10",
            "Your log is to base 2 or 10. This loss uses the natural log, which is `np.log`.",
            gives=[lambda c: c.expected / np.log(2), lambda c: c.expected / np.log(10)],
        ),
        Mistake(
            "binary_formula",
            "the yes/no formula",
            "You also charge for each wrong class, with log(1 - p). That is the formula for "
            "yes/no questions. Here only the true class's probability counts.",
            gives=[lambda c: _yes_no_losses(c).mean(), lambda c: _yes_no_losses(c).sum(1).mean()],
        ),
        Mistake(
            "binary_formula+not_averaged",
            "the yes/no formula, and many losses instead of one",
            "Two things are off. You also charge for each wrong class, with log(1 - p), which "
            "is the formula for yes/no questions: here only the true class's probability "
            "counts. And you return an array, where the result should be one number, the "
            "average over the {n} examples.",
            gives=[
                _yes_no_losses,
                lambda c: _yes_no_losses(c).sum(axis=0),
                lambda c: _yes_no_losses(c).mean(axis=0),
                lambda c: _yes_no_losses(c).sum(axis=1),
                lambda c: _yes_no_losses(c).mean(axis=1),
            ],
        ),
        Mistake(
            "not_averaged",
            "many losses instead of one",
            "You return the separate losses. The result should be one number: their average over "
            "the {n} examples.",
            gives=[
                lambda c: c.facts["losses"],
                lambda c: c.facts["losses"][:, None],
                lambda c: c.facts["losses"][:, None] * c["Y"],
                lambda c: c.facts["losses"] @ c["Y"],
                lambda c: c.facts["losses"] @ c["Y"] / len(c["Y"]),
            ],
        ),
        Mistake(
            "no_log",
            "no log",
            "You average the true classes' probabilities themselves. Take the log of each first.",
            gives=lambda c: -_true(c).mean(),
        ),
        Mistake(
            "squared_error",
            "squared error instead of cross-entropy",
            "You average the squared gaps between `P` and `Y`, which is another loss. "
            "Cross-entropy takes the log of each true class's probability.",
            gives=[
                lambda c: np.mean((c["P"] - c["Y"]) ** 2),
                lambda c: np.sum((c["P"] - c["Y"]) ** 2) / len(c["Y"]),
            ],
        ),
        Mistake(
            "log_of_average",
            "the log taken after averaging",
            "You combine the examples' probabilities and then take one log. Each example needs "
            "its own log, before the average.",
            gives=[
                lambda c: -np.log(_true(c).mean()),
                lambda c: -np.log(_true(c).sum()),
                lambda c: -np.log(_true(c).sum()) / len(c["Y"]),
            ],
        ),
        Mistake(
            "picked_wrongly",
            "the true class's probability picked out wrongly",
            "What goes into your log isn't each example's true-class probability. In `P * Y` it "
            "is the only number left in its row, so it is that row's total: not the row's "
            "average, nor a column's total.",
            gives=[
                lambda c: -np.log(_true(c) / c["Y"].shape[1]).mean(),
                lambda c: -np.log(_true(c) @ c["Y"]).mean(),
                lambda c: -np.log(_true(c) @ c["Y"]).sum() / len(c["Y"]),
            ],
        ),
        Mistake(
            "whole_columns",
            "every row paired with every example's class",
            "You take every example's true class from every row, as a `:` for the rows does. Each "
            "row should give up only its own class's probability. To pair rows with classes, give "
            "an array of row numbers, such as `np.arange` makes.",
            gives=[
                lambda c: -np.log(c["P"] @ c["Y"].T).mean(),
                lambda c: -np.log(c["P"] @ c["Y"].T).sum() / len(c["Y"]),
            ],
            on=["ordinary"],
        ),
        Mistake(
            "large_epsilon",
            "too much added inside the log",
            "The number that you add inside the log is large enough to change the loss. Pick out "
            "each true class's probability first, and you won't need one.",
            gives=[partial(_padded, epsilon) for epsilon in (1, 0.1, 0.01, 0.001, 0.0001)],
        ),
        Mistake(
            "every_class",
            "every class counted",
            "You take the log of every probability. Only the true class counts, and `Y` says "
            "which that is.",
            gives=[lambda c: -np.log(c["P"]).mean(), lambda c: -np.log(c["P"]).sum(1).mean()],
        ),
        Mistake(
            "predicted_class",
            "the likeliest class instead of the true one",
            "You use each row's highest probability. The loss looks at the true class, which "
            "needn't be the model's favourite.",
            gives=lambda c: -np.log(c["P"].max(axis=1)).mean(),
        ),
        Mistake(
            "one_example",
            "only one example used",
            "Only the first or the last example's loss is in your result. Every example's loss "
            "belongs in the average.",
            gives=[
                lambda c: c.facts["losses"][0],
                lambda c: c.facts["losses"][-1],
                lambda c: c.facts["losses"][0] / len(c["Y"]),
                lambda c: c.facts["losses"][-1] / len(c["Y"]),
            ],
        ),
        Mistake(
            "log_of_labels",
            "the log of the labels' zeros",
            "You take the log of zeros, those in `Y` or those that it leaves in `P * Y`. Get down "
            "to one number for each row, its true class's probability, and take the log of that.",
            observed=lambda a: a.value.dtype == float and (abs(a.value) > a.case.expected).all(),
            code=_unmasked_log_of_zeros,
            on=["ordinary"],
        ),
        Mistake(
            *_LOG_OF_ZERO,
            observed=has_nan_or_inf,
            on=["zero"],
            right_on=["ordinary"],
        ),
        Mistake(
            *_LOG_OF_ZERO,
            raises="^(Value|FloatingPoint)Error",
            code="_.log(_)",
            on=["zero"],
            right_on=["ordinary"],
        ),
        Mistake(
            "tiny_probabilities",
            "tiny probabilities mishandled",
            "Your loss is right for ordinary probabilities, but not for tiny ones. A confident "
            "mistake should cost a lot, and a finite amount. Take each example's own log, with "
            "nothing large added or clipped first.",
            observed=lambda a: np.isinf(a.value) or a.value < a.case.expected,
            on=["tiny"],
            right_on=["ordinary"],
        ),
    ],
    hints=[
        "An example's loss depends on one number: the probability given to its true class.",
        "Multiplying `P` by `Y` keeps that number and turns the rest of the row to 0, so adding "
        "along each row picks it out.",
        "With those n probabilities in hand, take their natural logs, average them and change "
        "the sign. Picking first means that you never meet the log of 0.",
    ],
)

EXERCISES = [CROSS_ENTROPY]

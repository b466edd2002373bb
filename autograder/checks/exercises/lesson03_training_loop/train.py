"""The check for `train`."""

import ast
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
from numpy.random import Generator

from autograder.checks.comparing import is_numeric, same
from autograder.checks.exercises.habits import (
    CLASSIFIERS,
    STAR_FOR_MATRIX_PRODUCT,
    Y_AS_CLASS_NUMBERS,
)
from autograder.checks.exercises.lesson03_training_loop.train_habits import (
    OTHER_METHODS,
    combinations,
    has_weights,
    weights_name,
)
from autograder.checks.measuring import ALL_ROWS, measured_slopes, measured_trail, surprise
from autograder.checks.model import Attempt, Attempts, Case, Exercise, Mistake, Model
from autograder.checks.random_inputs import dimensions, indicators, short_numbers
from autograder.checks.source import Source


def _run(X: np.ndarray, Y: np.ndarray, rate: float, steps: int, **details: Any) -> Case:
    trail = measured_trail(X, Y, [(ALL_ROWS, rate)] * (steps + 1))
    losses = surprise(X @ trail[:-1], Y)
    return Case(
        {"X": X, "Y": Y, "learning_rate": rate, "steps": steps},
        {"W": trail[steps], "losses": losses[:-1]},
        also=[{"losses": losses[1:]}],
        tolerance=5e-5,  # room for an epsilon inside the log
        facts={"trail": trail, "losses": losses},
        **details,
    )


def _training_cases(rng: Generator) -> Iterator[Case]:
    rates = (rng.integers([31, 12, 21], [45, 19, 29]) / 100).tolist()
    for (n, d, K), rate, steps in zip(dimensions(rng), rates, [2, 5, 24], strict=True):
        X, Y = short_numbers(rng, n, d) / 2, indicators(rng, n, K)
        yield _run(X, Y, rate, steps, name="short" if steps < 10 else "long")
    X, Y = abs(short_numbers(rng, 5, 2)), indicators(rng, 5, 3)
    X[:, 0] = 1  # an intercept
    yield _run(X, Y, 0.7, 1, about="there is one step", name="one_step")
    yield _run(X, Y, 1e-9, 3, about="the learning rate is tiny", name="tiny_rate")
    X, Y = np.tile(short_numbers(rng, 1, 3), (2, 1)), indicators(rng, 2, 2)
    yield _run(X, Y, 0.1, 4, about="the slopes are 0 from the start", name="level")
    # More rows than any usual mini-batch holds.
    X, Y = short_numbers(rng, 260, 1), indicators(rng, 260, 2)
    yield _run(X + Y[:, :1], Y, 0.5, 1, about="there are many rows", name="many_rows")


def _at_rate(factor: Callable[[Case], float]) -> Callable[[Case], Any]:
    def gives(case: Case) -> dict[str, np.ndarray]:
        steps = [(ALL_ROWS, case["learning_rate"] * factor(case))] * case["steps"]
        return {"W": measured_trail(case["X"], case["Y"], steps)[-1]}

    return gives


def _steps_alone(case: Case) -> dict[str, np.ndarray]:
    X, W = case["X"], case.facts["trail"][0]
    for _ in range(case["steps"]):
        W = -case["learning_rate"] * measured_slopes(X, X @ W, case["Y"])
    return {"W": W}


def _fixed_rate(attempts: Attempts) -> Model | None:
    one = attempts.named("one_step")
    unit = one.case.expected["W"] / one.case["learning_rate"]
    rate = np.vdot(one.value["W"], unit) / np.vdot(unit, unit)
    return _at_rate(lambda case: rate / case["learning_rate"]) if 1e-4 < rate < np.inf else None


def _strays_from_zero(value: Any, case: Case) -> str:
    """A start can be too small for the tolerance to show, yet far beyond a tiny rate's reach."""
    W = value["W"]
    strays = is_numeric(W) and abs(W).max(initial=0) > 100 * case["learning_rate"]
    return "So tiny a learning rate should leave the weights next to 0." if strays else ""


def _starts_elsewhere(attempt: Attempt) -> bool:
    """At the tiny rate the weights stay at their start, so every loss is that start's."""
    case, W = attempt.case, attempt.value["W"]
    return (
        W.shape == case.expected["W"].shape
        and bool(_strays_from_zero(attempt.value, case))
        and same(attempt.value["losses"], [surprise(case["X"] @ W, case["Y"])] * case["steps"])
    )


def _drawn_start(source: Source) -> Any:
    makers = {"rand", "randn", "random", "normal", "standard_normal", "uniform", "ones"}
    starts = source.find_all(f"{weights_name(source) or 'W'} = _")
    return next((s for s in starts if makers & {getattr(n, "attr", "") for n in ast.walk(s)}), None)


def _predicting(chances: Callable[[np.ndarray], np.ndarray], case: Case) -> dict[str, np.ndarray]:
    """The weights if something else stands in for the softmax of each row."""
    X, Y, W = case["X"], case["Y"], case.facts["trail"][0]
    for _ in range(case["steps"]):
        surplus = np.tensordot(X, chances(X @ W) - 1 / Y.shape[1], (0, 0)) / len(X)
        W = W - case["learning_rate"] * (measured_slopes(X, 0 * Y, Y) + surplus)
    return {"W": W}


def _shared_over(axis: int | None, scores: np.ndarray) -> np.ndarray:
    from scipy.special import softmax

    return softmax(scores, axis)


def _with_losses(change: Callable[[np.ndarray], Any]) -> list[Model]:
    """The right weights, with this done to the losses from before or after each step."""

    def gives(when: slice, case: Case) -> dict[str, Any]:
        return {"W": case.expected["W"], "losses": change(case.facts["losses"][when])}

    return [partial(gives, np.s_[:-1]), partial(gives, np.s_[1:])]


def _each_adding_all_before(losses: np.ndarray) -> list[float]:
    recorded: list[float] = []
    for loss in losses:
        recorded.append(sum(recorded) + loss)
    return recorded


def _losses_of_every_class(when: slice, per_class: bool, case: Case) -> dict[str, Any]:
    scores = (case["X"] @ case.facts["trail"][:-1])[when]
    losses = [surprise(scores, column) for column in np.identity(case["Y"].shape[1])]
    return {"W": case.expected["W"], "losses": (np.mean if per_class else np.sum)(losses, axis=0)}


def _are_losses(value: Any, case: Case) -> bool:
    return any(same(value, way["losses"], case.tolerance) for way in (case.expected, *case.also))


def _keeps_old_losses(attempt: Attempt) -> bool:
    losses, steps = attempt.value["losses"], attempt.case["steps"]
    # A list that starts out full of zeros also has too many.
    has_more = losses.size > steps and is_numeric(losses) and (losses[:-steps] % 1).all()
    return bool(has_more) and has_weights(attempt) and _are_losses(losses[-steps:], attempt.case)


_ACCUMULATED = "losses_accumulated", "losses accumulated"

_NONZERO_START = (
    "nonzero_start",
    "a random or non-zero start",
    "Your weights don't start at 0. This model needs no random start, and zeros make "
    "every run the same.",
)


TRAIN = Exercise(
    "train",
    _training_cases,
    shapes={"X": "n d", "Y": "n K", "W": "d K", "losses": "steps"},
    example=_run(np.array([[3, 1]]), np.array([[0, 1, 0]]), 0.3, 1, about="there is one example"),
    judge=_strays_from_zero,
    forbidden=CLASSIFIERS,
    mistakes=[
        *Y_AS_CLASS_NUMBERS,
        *STAR_FOR_MATRIX_PRODUCT,
        *combinations(),
        Mistake(
            "swapped_results",
            "the two results swapped",
            "You return the losses first. The order is the weights, then the losses.",
            gives=lambda c: {"losses": c.expected["W"]},
        ),
        Mistake(
            "step_doubled_or_halved",
            "steps twice too long or too short",
            "Your steps are exactly twice, or half, as long as they should be. This gradient has "
            "no factor of 2.",
            gives=[_at_rate(lambda c: 2), _at_rate(lambda c: 0.5)],
        ),
        Mistake(
            "wrong_divisor",
            "gradient divided by the wrong size",
            "Your gradient is divided by the wrong size. It should be divided once, by the number "
            "of examples, which is {n} here.",
            gives=[
                _at_rate(lambda c: len(c["X"]) / c["X"].shape[1]),
                _at_rate(lambda c: len(c["X"]) / c["Y"].shape[1]),
                _at_rate(lambda c: 1 / c["Y"].shape[1]),
                _at_rate(lambda c: 1 / len(c["X"])),
            ],
        ),
        Mistake(
            "gradient_once",
            "gradient computed only once",
            "Every step repeats the first. The probabilities change as the weights do, so work "
            "them out, and the gradient too, inside the loop.",
            gives=lambda c: {"W": c.facts["trail"][1] * c["steps"]},
        ),
        Mistake(
            "one_step_only",
            "only one step taken",
            "Your weights are those after a single step. Every step should be taken, each "
            "starting from the weights that the one before left.",
            gives=lambda c: {"W": c.facts["trail"][1]},
        ),
        Mistake(
            "weights_replaced",
            "the step replaces the weights",
            "Each step throws the old weights away. The new weights are the old ones minus the "
            "step.",
            gives=_steps_alone,
        ),
        Mistake(
            "off_by_one",
            "one step too many or too few",
            "Your weights are those after one step more, or one fewer, than the {steps} asked "
            "for. Check the range of your loop.",
            gives=[lambda c: {"W": c.facts["trail"][-1]}, lambda c: {"W": c.facts["trail"][-3]}],
        ),
        Mistake(
            "softmax_axis",
            "softmax not taken along the rows",
            "Your probabilities add up to 1 over the whole table, or down each column. Each "
            "example's row should add up to 1 by itself, which takes `axis=1`.",
            gives=[partial(_predicting, partial(_shared_over, axis)) for axis in (None, 0)],
            on=["short"],
        ),
        Mistake(
            "no_softmax",
            "scores used as probabilities",
            "Your gap is the scores minus `Y`. Turn the scores into probabilities first.",
            gives=partial(_predicting, np.asarray),
            observed=lambda attempt: np.isfinite(attempt.value["W"]).all(),  # the losses may not be
            on=["short"],
        ),
        Mistake(
            "logistic",
            "the logistic function instead of softmax",
            "You squash each score by itself, as for a yes/no question. Here the scores of a "
            "row go through softmax together, so that its probabilities add up to 1.",
            gives=partial(_predicting, lambda scores: 1 / (1 + np.exp(-scores))),
            on=["short"],
        ),
        *OTHER_METHODS,
        Mistake(
            "fixed_steps",
            "ignores steps",
            "Your function never reads `steps`, so it can't take the number of steps that is "
            "asked for.",
            observed=lambda a: "steps" in a.unused and a.value["losses"].size > 1,
        ),
        Mistake(
            "wrong_size",
            "weights of the wrong shape",
            "Your weights start with the wrong shape. They need a row for each column of `X`, "
            "and a column for each column of `Y`: here, ({d}, {K}). Read both sizes from the "
            "tables.",
            mended_by=[
                (zeros, "_a.zeros((X.shape[1], Y.shape[1]))")
                for zeros in ("_a.zeros(_)", "_a.zeros(_, dtype=_)")
            ],
        ),
        Mistake(
            "never_updated",
            "the weights never move",
            "The weights that you return are still all 0. Print the step inside your loop. Is it "
            "0, or does it never reach those weights?",
            observed=lambda attempt: same(attempt.value["W"], attempt.case.facts["trail"][0], 0),
            on=["short"],
        ),
        Mistake(
            "learning_rate_ignored",
            "learning rate ignored or hard-coded",
            "Your steps are the same size whatever the learning rate. Use the `learning_rate` "
            "that is passed in.",
            fitted=_fixed_rate,
            on=["short", "one_step", "tiny_rate"],
        ),
        Mistake(
            *_NONZERO_START,
            observed=lambda a: _strays_from_zero(a.value, a.case),
            code=_drawn_start,
            on=["tiny_rate"],
        ),
        Mistake(*_NONZERO_START, observed=_starts_elsewhere, on=["tiny_rate"]),
        Mistake(
            "extra_loss",
            "one loss too many",
            "Your weights are right, but you record one loss more than there are steps. Keep "
            "one for each step: either before it or after it.",
            observed=lambda a: has_weights(a) and a.value["losses"].shape == (a.case["steps"] + 1,),
        ),
        Mistake(
            *_ACCUMULATED,
            "Your weights are right, but each loss includes all the earlier ones. Record each "
            "step's own loss, not a running total.",
            gives=[
                *_with_losses(np.cumsum),
                *_with_losses(_each_adding_all_before),
                *_with_losses(lambda losses: losses.cumsum() / np.arange(1, len(losses) + 1)),
            ],
        ),
        Mistake(
            *_ACCUMULATED,
            "Your list still holds the losses of earlier calls. Make a new, empty list inside the "
            "function, not outside it or as a default argument.",
            observed=_keeps_old_losses,
        ),
        Mistake(
            *_ACCUMULATED,
            "You add the losses up into one number. Keep them apart, in a list.",
            like="losses:collapsed",
        ),
        Mistake(
            "last_loss_only",
            "only the last loss kept",
            "Your weights are right, but you return just one loss. Add to the list on every turn "
            "of the loop.",
            gives=[
                *_with_losses(lambda losses: losses[-1]),
                *_with_losses(lambda losses: losses[-1:]),
            ],
        ),
        Mistake(
            "loss_summed",
            "loss summed instead of averaged",
            "Your weights are right, but your losses are exactly {n} times too big, and there are "
            "{n} examples. The loss is their average.",
            like="losses:times_n",
        ),
        Mistake(
            "loss_averaged_over_classes",
            "loss averaged over the classes too",
            "Your weights are right, but your losses are exactly {K} times too small, and there "
            "are {K} classes. Average over the examples only.",
            like="losses:over_K",
        ),
        Mistake(
            "loss_tables",
            "a table of losses for each step",
            "Your weights are right, but you record many numbers at each step. Record one: the "
            "average loss of the {n} examples.",
            observed=lambda a: (
                has_weights(a)
                and a.value["losses"].ndim > 1
                and a.value["losses"].size > a.case["steps"]
            ),
            on=["short"],
        ),
        Mistake(
            "infinite_loss",
            "the arguments of rel_entr swapped",
            "In `rel_entr`, the labels come first and the probabilities second. The other way "
            "round, it divides by the zeros in `Y`.",
            mended_by=[("rel_entr(_a, _b)", "rel_entr(_b, _a)")],
        ),
        Mistake(
            "loss_of_every_class",
            "every class counted in the loss",
            "Your weights are right, but your loss takes the log of every probability. Only the "
            "true class counts, and `Y` says which that is.",
            gives=[
                partial(_losses_of_every_class, when, per_class)
                for when in (np.s_[:-1], np.s_[1:])
                for per_class in (True, False)
            ],
        ),
        Mistake(
            "weights_only",
            "the losses aren't returned",
            "You return just the weights. Return a pair: the weights, then the list of losses.",
            malformed=lambda a: same(a.value, a.case.expected["W"], a.case.tolerance),
            on=["long"],
        ),
        Mistake(
            "losses_only",
            "the weights aren't returned",
            "You return just the losses. Return a pair: the weights, then the list of losses.",
            malformed=lambda a: _are_losses(a.value, a.case),
            on=["long"],
        ),
        Mistake(
            "three_results",
            "returns three things",
            "You return three things. Return a pair: the weights, then the list of losses. "
            "There is no separate bias, as a column of ones in `X` does that job.",
            malformed=lambda a: isinstance(a.value, tuple) and len(a.value) == 3,
        ),
    ],
    hints=[
        "Before the loop, make zero weights of shape (d, K) and an empty list for the losses.",
        "Each turn of the loop goes from weights to scores, to probabilities, to the loss and "
        "the gradient, to new weights. All of it belongs inside the loop.",
        "Both the loss and the gradient are averages over the n examples. Step against the "
        "gradient, scaled by the learning rate, and return the pair after the loop has ended.",
    ],
)

EXERCISES = [TRAIN]

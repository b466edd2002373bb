"""The check for `train`."""

from typing import Any

import numpy as np

from autograder.checks.comparing import is_numeric, same
from autograder.checks.exercises import habits
from autograder.checks.inputs import Cases, Draw, plain, spread
from autograder.checks.model import Attempt, Case, Exercise, Mistake, Variant


def _run(X: np.ndarray, Y: np.ndarray, rate: float, steps: int, **details: Any) -> Case:
    arguments = {"X": X, "Y": Y, "learning_rate": rate, "steps": steps}
    return Case(arguments, tolerance=1e-4, **details)  # room for an epsilon inside the log


def _gentle_run(draw: Draw) -> Case:
    """No step overshoots, or a right answer's epsilon or unshifted softmax would show."""
    X, Y, rate = draw.numbers(draw.n, draw.d), draw.one_hot(draw.n, draw.K), draw.rate()
    if draw.has("tiny", "huge"):
        rate = 2e5 if draw.has("tiny") else 2e-7
    steps = {4: 2, 5: 3, 11: 7}.get(draw.n, 2)
    return _run(X / 2 if X.dtype == float else X.clip(-1, 1), Y, rate, steps)


def _cases(rng: np.random.Generator) -> Cases:
    yield from spread(rng, _gentle_run)
    draw = plain(rng)
    X, Y = np.column_stack([np.ones(4), abs(draw.numbers(4))]), draw.one_hot(4, 3)
    yield _run(X, Y, 0.7, 1, about="there is one step")
    yield _run(X, Y, 1e-9, 3, about="the learning rate is tiny", name="tiny_rate")
    alike, Y = np.tile(draw.numbers(1, 3), (2, 1)), draw.one_hot(2, 2)
    yield _run(alike, Y, 0.1, 4, about="the slopes are 0 from the start", name="level")
    # The first of these steps overshoots, but no probability gets small.
    X, Y = np.ones((3, 1)), draw.one_hot(3, 2)
    yield _run(X, Y, 5.5, 4, about="a step makes the loss rise")
    X = Y = np.identity(2)
    yield _run(X, Y, 48, 3, about="the loss gets very close to 0", name="level")
    yield _run(X, Y, 9, 104, about="there are many steps", name="many_steps")


def _strays_from_zero(value: Any, case: Case) -> str:
    """A start can be too small for the tolerance to show, yet far beyond a tiny rate's reach."""
    W = value["W"]
    strays = case.name == "tiny_rate" and is_numeric(W) and abs(W).max(initial=0) > 1e-7
    return "So tiny a learning rate should leave the weights next to 0." if strays else ""


def _has_an_extra_loss(attempt: Attempt) -> bool:
    W, losses, case = attempt.value["W"], attempt.value["losses"], attempt.case
    return same(W, case.expected["W"], case.tolerance) and losses.size == case["steps"] + 1


def _starts_elsewhere(attempt: Attempt) -> bool:
    """At the tiny rate, the weights and the loss stay where they started."""
    W, losses, right = attempt.value["W"], attempt.value["losses"], attempt.case.expected
    if W.shape != right["W"].shape or not _strays_from_zero(attempt.value, attempt.case):
        return False
    return losses.size > 1 and np.ptp(losses) < 5e-8 < abs(losses.max() - right["losses"][0])


_STEP, _RETURN = "W = W - learning_rate * slopes", "return W, losses"
_SOFTMAX, _LOSS = "softmax(X @ W, axis=1)", "rel_entr(Y, P).sum() / n"
_SLOPES = "X.T @ (P - Y) / n"
_AFTER = {"losses.append(": "(", _STEP: f"{_STEP}; P = {_SOFTMAX}; losses.append({_LOSS})"}
_BIAS_STEPS = [f"{_STEP}; b = b - learning_rate * (P - Y).sum(axis=0) / {by}" for by in ("n", 1)]


def _weights(edit: dict[str, Any]) -> Variant:
    """The edit, made to return only the weights, so that it matches whatever the losses are."""
    return edit | {_RETURN: "return {'W': W}"}


def _losses(*losses: str) -> list[Variant]:
    """The right weights, with each of these losses taken before the step, or after it."""
    after = [_AFTER[_STEP].replace(_LOSS, loss) for loss in losses]
    return [{_LOSS: losses}, {**_AFTER, _STEP: after}]


def _logs(table: str) -> list[str]:
    return [f"-np.log({table}).mean()", f"-np.log({table}).sum() / n"]


TRAIN = Exercise(
    "train",
    _cases,
    shapes={"X": "n d", "Y": "n K", "W": "d K", "losses": "steps"},
    example=_run(np.array([[3, 1]]), np.array([[0, 1, 0]]), 0.3, 1, about="there is one example"),
    returns=["W", "losses"],
    also=_AFTER,
    judge=_strays_from_zero,
    forbidden=habits.CLASSIFIERS,
    mistakes=[
        habits.uphill("ascent", wrong=_weights({"W = W - ": "W = W + "})),
        habits.slopes_summed("summed_gradient", wrong=_weights({_SLOPES: "X.T @ (P - Y)"})),
        habits.wrong_divisor(
            "wrong_divisor",
            wrong=_weights({"Y) / n": [f"Y) / {k}" for k in ("d", "K", "Y.size", "X.size")]}),
        ),
        Mistake(
            "separate_bias",
            "a separate bias",
            "These weights come from training a bias beside them, which is then lost. What in `X` "
            "does the job of a bias, where one is wanted?",
            wrong=_weights(
                {"losses = []": "losses, b = [], 0", "@ W": "@ W + b", _STEP: _BIAS_STEPS}
            ),
        ),
        habits.slopes_once("gradient_once", wrong=_weights({"X @ W": "X @ (0 * W)"})),
        Mistake(
            "off_by_one",
            "one step too many or too few",
            "These are the weights after one step more, or one fewer, than the {steps} asked for. "
            "How many times does your loop go round?",
            wrong=_weights({"(steps)": ["(steps + 1)", "(steps - 1)"]}),
        ),
        habits.softmax_axis("softmax_axis", wrong=_weights({"axis=1": ["axis=None", "axis=0"]})),
        habits.raw_scores("no_softmax", wrong=_weights({_SOFTMAX: "X @ W"})),
        habits.logistic("logistic", wrong=_weights({_SOFTMAX: "1 / (1 + np.exp(-X @ W))"})),
        Mistake(
            "learning_rate_ignored",
            "learning rate ignored or hard-coded",
            "These weights come from one fixed learning rate, whichever is passed in. Where does "
            "`learning_rate` come in?",
            wrong=_weights({"learning_rate *": ["1 *", "0.5 *", "0.3 *", "0.1 *", "0.01 *"]}),
        ),
        Mistake(
            "nonzero_start",
            "a random or non-zero start",
            "These weights come from starting at 1. Where does the task say to start?",
            wrong=_weights({"np.zeros": "np.ones"}),
        ),
        Mistake(
            "added_ones",
            "an extra row of weights",
            "Your weights have one row more than `X` has columns. Is a column of ones added? "
            "Where one is wanted, it is in `X` already.",
            observed=lambda a: same(a.value["W"].shape, np.add(a.case.expected["W"].shape, [1, 0])),
        ),
        Mistake(
            "wrong_size",
            "a wrong size for the weights",
            "One of your sizes is wrong. The weights need a row for each column of `X` and a "
            "column for each column of `Y`: here, ({d}, {K}). Are both read from the tables?",
            mended_by=[
                ("K = _", "K = Y.shape[1]"),
                ("_a.zeros(_)", "_a.zeros((X.shape[1], Y.shape[1]))"),
            ],
        ),
        Mistake(
            "stops_early",
            "stops early",
            "There are fewer losses than steps once there is little more to gain. Here the caller "
            "decides how long to train: can your loop end before `steps` steps?",
            observed=lambda a: a.value["losses"].size < a.case["steps"],
            on=["tiny_rate", "level"],
            right_on=["plain"],
        ),
        Mistake(
            "nonzero_start",
            "a random or non-zero start",
            "With a tiny learning rate your loss stays put, yet your weights aren't next to 0. "
            "Where do they start? This model needs no random start.",
            observed=_starts_elsewhere,
            on=["tiny_rate"],
        ),
        Mistake(
            "extra_loss",
            "one loss too many",
            "Your weights are right, but there is one loss more than there are steps. Keep one "
            "for each step: either before it or after it.",
            observed=_has_an_extra_loss,
        ),
        Mistake(
            "losses_accumulated",
            "losses accumulated",
            "Your weights are right, but each loss includes all the earlier ones. Is it each "
            "step's own loss that you record?",
            wrong=_losses(f"sum(losses[-1:]) + {_LOSS}", f"sum(losses) + {_LOSS}"),
        ),
        habits.loss_summed("loss_summed", like="losses:times_n"),
        habits.over_classes("loss_averaged_over_classes", like="losses:over_K"),
        habits.binary_formula("binary_formula", wrong=_losses(*_logs("1 - abs(Y - P)"))),
        habits.every_class("loss_of_every_class", wrong=_losses(*_logs("P"))),
    ],
    hints=[
        "Before the loop, make zero weights of shape (d, K) and an empty list for the losses.",
        "Each turn of the loop goes from weights to scores, to probabilities, to the loss and "
        "the gradient, to new weights. All of it belongs inside the loop.",
        "Both the loss and the gradient are averages over the n examples. Step against the "
        "gradient, scaled by the learning rate, and return the pair after the loop has ended.",
    ],
)

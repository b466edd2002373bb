"""The check for `train`."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.random import Generator

from autograder.checks.comparing import is_numeric, same
from autograder.checks.exercises.habits import (
    CLASSIFIERS,
    STAR_FOR_MATRIX_PRODUCT,
    UPHILL,
    Y_AS_CLASS_NUMBERS,
)
from autograder.checks.exercises.lesson03_training_loop import train_code
from autograder.checks.inputs import Draw, plain, spread
from autograder.checks.model import Attempt, Case, Exercise, Mistake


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


def _cases(rng: Generator) -> Iterator[Case]:
    yield from spread(rng, _gentle_run)
    draw = plain(rng)
    X, Y = np.column_stack([np.ones(4), abs(draw.numbers(4))]), draw.one_hot(4, 3)
    yield _run(X, Y, 0.7, 1, about="there is one step")
    yield _run(X, Y, 1e-9, 3, about="the learning rate is tiny", name="tiny_rate")
    alike, Y = np.tile(draw.numbers(1, 3), (2, 1)), draw.one_hot(2, 2)
    yield _run(alike, Y, 0.1, 4, about="the slopes are 0 from the start", name="level")
    # The first of these steps overshoots, but no probability gets small.
    X, Y = np.ones((3, 1)), draw.one_hot(3, 2)
    yield _run(X, Y, 5.5, 4, about="a step makes the loss rise", extra=True)
    X = Y = np.identity(2)
    yield _run(X, Y, 48, 3, about="the loss gets very close to 0", name="level", extra=True)
    yield _run(X, Y, 9, 104, about="there are many steps", name="many_steps", extra=True)


def _strays_from_zero(value: Any, case: Case) -> str:
    """A start can be too small for the tolerance to show, yet far beyond a tiny rate's reach."""
    W = value["W"]
    strays = case.name == "tiny_rate" and is_numeric(W) and abs(W).max(initial=0) > 1e-7
    return "So tiny a learning rate should leave the weights next to 0." if strays else ""


def _has_weights(attempt: Attempt) -> bool:
    return same(attempt.value["W"], attempt.case.expected["W"], attempt.case.tolerance)


def _starts_elsewhere(attempt: Attempt) -> bool:
    """At the tiny rate, the weights and the loss stay where they started."""
    W, losses, right = attempt.value["W"], attempt.value["losses"], attempt.case.expected
    if W.shape != right["W"].shape or not _strays_from_zero(attempt.value, attempt.case):
        return False
    return losses.size > 1 and np.ptp(losses) < 5e-8 < abs(losses.max() - right["losses"][0])


def _keeps_old_losses(attempt: Attempt) -> bool:
    losses, case = attempt.value["losses"], attempt.case
    old, new = np.split(losses, [-case["steps"]]) if losses.ndim == 1 else (losses, None)
    is_right = any(same(new, way["losses"], case.tolerance) for way in (case.expected, *case.also))
    # A list that starts out full of zeros also has too many.
    return is_right and old.size > 0 and bool((old % 1).all()) and _has_weights(attempt)


_STEP, _RETURN = "W = W - learning_rate * slopes", "return W, losses"
_SOFTMAX, _LOSS = "softmax(X @ W, axis=1)", "rel_entr(Y, P).sum() / n"
_SLOPES = "X.T @ (P - Y) / n"
_AFTER = {"losses.append(": "(", _STEP: f"{_STEP}; P = {_SOFTMAX}; losses.append({_LOSS})"}


def _weights(*edits: dict[str, str]) -> list[dict[str, str]]:
    """Mistakes in the weights, whatever the losses."""
    return [edit | {_RETURN: "return {'W': W}"} for edit in edits]


def _losses(*, each: str = _LOSS, result: str = "losses") -> list[dict[str, str]]:
    """The right weights, with these losses from before or from after each step."""
    after = {old: new.replace(_LOSS, each) for old, new in _AFTER.items()}
    return [edit | {_RETURN: f"return W, {result}"} for edit in ({_LOSS: each}, after)]


def _with_a_bias(divisor: str) -> dict[str, str]:
    step = f"{_STEP}; b = b - learning_rate * (P - Y).sum(axis=0) / {divisor}"
    return {"losses = []": "losses, b = [], 0", "X @ W": "X @ W + b", _STEP: step}


_BATCHES = (
    "mini_batches",
    "steps on some of the rows at a time",
    "This loop takes a step for one row, or one small batch of rows, at a time. Here each step "
    "uses every row, and there are exactly `steps` of them.",
)
_ACCUMULATED = "losses_accumulated", "losses accumulated"

TRAIN = Exercise(
    "train",
    _cases,
    shapes={"X": "n d", "Y": "n K", "W": "d K", "losses": "steps"},
    example=_run(np.array([[3, 1]]), np.array([[0, 1, 0]]), 0.3, 1, about="there is one example"),
    returns=["W", "losses"],
    also=_AFTER,
    judge=_strays_from_zero,
    forbidden=CLASSIFIERS,
    mistakes=[
        *Y_AS_CLASS_NUMBERS,
        *STAR_FOR_MATRIX_PRODUCT,
        Mistake("ascent", *UPHILL, wrong=_weights({"W = W - ": "W = W + "})),
        Mistake(
            "summed_gradient",
            "gradient summed instead of averaged",
            "These weights come of steps that are {n} times too long, and there are {n} examples. "
            "Is the gradient their total, or their average?",
            wrong=_weights({_SLOPES: "X.T @ (P - Y)"}),
        ),
        Mistake(
            "separate_bias",
            "a separate bias",
            "These weights come of training a bias beside them, which is then lost. What in `X` "
            "does the job of a bias, where one is wanted?",
            wrong=_weights(_with_a_bias("n"), _with_a_bias("1")),
        ),
        Mistake(
            "step_doubled_or_halved",
            "steps twice too long or too short",
            "These weights come of steps that are exactly twice, or half, as long as they should "
            "be. Does this gradient have a factor of 2?",
            wrong=_weights({"* slopes": "* slopes * 2"}, {"* slopes": "* slopes / 2"}),
        ),
        Mistake(
            "wrong_divisor",
            "gradient divided by the wrong size",
            "These weights come of dividing the gradient by another size than the number of "
            "examples, which is {n} here. What is it an average over?",
            wrong=_weights(*({"Y) / n": f"Y) / {size}"} for size in ("d", "K", "n / K", "n / n"))),
        ),
        Mistake(
            "gradient_once",
            "gradient computed only once",
            "Every step is the same as the first. The probabilities change as the weights do: "
            "where are yours worked out?",
            wrong=_weights({"X @ W": "X @ (0 * W)"}),
        ),
        Mistake(
            "one_step_only",
            "only one step taken",
            "These are the weights after a single step. Is every step taken, each from the "
            "weights that the one before left?",
            wrong=_weights({"range(steps)": "range(1)"}),
        ),
        Mistake(
            "weights_replaced",
            "the step replaces the weights",
            "These weights are just the last step, with the old weights thrown away. What should "
            "the step be taken from?",
            wrong=_weights({"W = W - ": "W = -"}),
        ),
        Mistake(
            "off_by_one",
            "one step too many or too few",
            "These are the weights after one step more, or one fewer, than the {steps} asked for. "
            "How many times does your loop go round?",
            wrong=_weights({"(steps)": "(steps + 1)"}, {"(steps)": "(steps - 1)"}),
        ),
        Mistake(
            "softmax_axis",
            "softmax not taken along the rows",
            "These weights come of probabilities that add up to 1 over the whole table, or down "
            "each column. Which axis makes each example's row add up to 1?",
            wrong=_weights({"axis=1": "axis=None"}, {"axis=1": "axis=0"}),
        ),
        Mistake(
            "no_softmax",
            "scores used as probabilities",
            "These weights come of a gap that is the scores minus `Y`. What turns scores into "
            "probabilities?",
            wrong=_weights({_SOFTMAX: "X @ W"}),
        ),
        Mistake(
            "logistic",
            "the logistic function instead of softmax",
            "These weights come of squashing each score by itself, as for a yes/no question. "
            "What makes a row's probabilities add up to 1?",
            wrong=_weights({_SOFTMAX: "1 / (1 + np.exp(-X @ W))"}),
        ),
        Mistake(
            "learning_rate_ignored",
            "learning rate ignored or hard-coded",
            "These weights come of one fixed learning rate, whichever is passed in. Where does "
            "`learning_rate` come in?",
            wrong=_weights(*({"learning_rate *": f"{r} *"} for r in (1, 0.5, 0.3, 0.1, 0.01))),
        ),
        Mistake(
            "penalised",
            "a penalty on the weights",
            "These weights come of steps that also shrink them towards 0, as a penalty on large "
            "weights does. Does this loss have a penalty?",
            wrong=_weights(*({_SLOPES: f"{_SLOPES} + {k} * W"} for k in (1, 0.1, 0.01, "1 / n"))),
        ),
        Mistake(
            "added_ones",
            "an extra row of weights",
            "Your weights have one row more than `X` has columns. Is a column of ones added? "
            "Where one is wanted, it is in `X` already.",
            observed=lambda a: same(a.value["W"].shape, np.add(a.case.expected["W"].shape, [1, 0])),
        ),
        *(
            Mistake(*_BATCHES, observed=lambda a: not _has_weights(a), code=code)
            for code in (train_code.steps_in_an_inner_loop, train_code.draws_rows)
        ),
        Mistake(
            "stops_early",
            "stops early",
            "There are fewer losses than steps once there is little more to gain. Here the caller "
            "decides how long to train: can your loop end before `steps` steps?",
            observed=lambda a: a.value["losses"].size < a.case["steps"],
            code=train_code.leaves_early,
            on=["tiny_rate", "level"],
            right_on=["plain"],
        ),
        Mistake(
            "wrong_size",
            "weights of the wrong shape",
            "Your weights start with the wrong shape. They need a row for each column of `X` and "
            "a column for each column of `Y`: here, ({d}, {K}).",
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
            observed=lambda a: same(a.value["W"], 0 * a.case.expected["W"], 0),
            on=["plain"],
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
            "nonzero_start",
            "a start that isn't 0",
            "These weights come of starting at 1. Where does the task say to start?",
            wrong=_weights({"np.zeros": "np.ones"}),
        ),
        Mistake(
            "extra_loss",
            "one loss too many",
            "Your weights are right, but there is one loss more than there are steps. Keep one "
            "for each step: either before it or after it.",
            observed=lambda a: _has_weights(a) and a.value["losses"].size == a.case["steps"] + 1,
        ),
        Mistake(
            *_ACCUMULATED,
            "Your weights are right, but each loss includes all the earlier ones. Is it each "
            "step's own loss that you record?",
            wrong=[
                *_losses(result="np.cumsum(losses)"),
                *_losses(each=f"sum(losses) + {_LOSS}"),
                *_losses(result="np.cumsum(losses) / np.arange(1, steps + 1)"),
            ],
        ),
        Mistake(
            *_ACCUMULATED,
            "Your list holds other losses before this run's. Is it a new, empty list on each "
            "call, or one made outside the function or as a default argument?",
            observed=_keeps_old_losses,
            on=["plain"],
        ),
        Mistake(
            *_ACCUMULATED,
            "Your weights are right, but the losses come as one number. How can you keep each "
            "step's loss apart?",
            like="losses:collapsed",
        ),
        Mistake(
            "last_loss_only",
            "only the last loss kept",
            "Your weights are right, but there is just the last loss. Does the list grow on "
            "every turn of the loop?",
            wrong=[*_losses(result="losses[-1]"), *_losses(result="losses[-1:]")],
        ),
        Mistake(
            "loss_summed",
            "loss summed instead of averaged",
            "Your weights are right, but your losses are exactly {n} times too big, and there are "
            "{n} examples. Is each loss their total, or their average?",
            like="losses:times_n",
        ),
        Mistake(
            "loss_averaged_over_classes",
            "loss averaged over the classes too",
            "Your weights are right, but your losses are exactly {K} times too small, and there "
            "are {K} classes. How many numbers does a mean over the whole table count?",
            like="losses:over_K",
        ),
        Mistake(
            "loss_tables",
            "a table of losses for each step",
            "Your weights are right, but there are many numbers for each step. How do the {n} "
            "examples' losses become one?",
            observed=lambda a: _has_weights(a) and np.prod(a.value["losses"].shape[1:]) > 1,
            on=["plain"],
        ),
        Mistake(
            "infinite_loss",
            "the arguments of rel_entr swapped",
            "In `rel_entr`, the labels come first and the probabilities second. The other way "
            "round, it divides by the zeros in `Y`.",
            mended_by=[("rel_entr(_a, _b)", "rel_entr(_b, _a)")],
        ),
        Mistake(
            "binary_formula",
            "the yes/no formula for the loss",
            "These losses also charge for each wrong class, with log(1 - p), as in a yes/no "
            "question. Which class's probability counts here?",
            wrong=[
                *_losses(each="-np.log(1 - abs(Y - P)).mean()"),
                *_losses(each="-np.log(1 - abs(Y - P)).sum() / n"),
            ],
        ),
        Mistake(
            "loss_of_every_class",
            "every class counted in the loss",
            "These losses take the log of every probability. Which one counts in each row, and "
            "which argument says so?",
            wrong=[*_losses(each="-np.log(P).mean()"), *_losses(each="-np.log(P).sum() / n")],
        ),
        Mistake(
            "three_results",
            "returns three things",
            "You return three things, not the weights and the list of losses. There is no "
            "separate bias, as a column of ones in `X` does that job.",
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

"""The check for `numerical_gradient`."""

from typing import Any

import numpy as np

from autograder.checks.comparing import same
from autograder.checks.inputs import Draw, spread
from autograder.checks.model import Attempt, Case, Exercise, Mistake


def _hill(draw: Draw) -> Case:
    """The probe makes a loss whose slopes at W are `tilt`."""
    W = draw.numbers(draw.d, draw.K)
    tilt = draw.rng.choice([-1, 1], W.shape) * draw.rng.uniform(0.3, 1, W.shape)
    if draw.has("zeros"):
        tilt[-1, 0] = 0
    if draw.has("huge"):  # yet not so large that a small nudge is lost
        W, tilt = W / 10, tilt * 40
    return Case({"loss": "a smooth function", "W": W}, options={"tilt": tilt})


def _nudges_left_in(value: Any, case: Case) -> str:
    moved = value["moved"]
    if len(moved) > 2 and moved[0] <= 1 < moved[-1] and moved[-1] >= case["W"].size - 1:
        return "Each slope should be measured with all the other weights where they started."
    return ""


def _scale(attempt: Attempt) -> float:
    """The one factor between the learner's slopes and the right ones, or nan."""
    got, wanted = attempt.value["slopes"], attempt.case.expected["slopes"]
    if got.shape != wanted.shape or got.dtype != float:
        return np.nan
    scale = float(np.mean(got / wanted))
    return scale if same(got / scale, wanted, attempt.case.tolerance) else np.nan


def _step_too_large(attempt: Attempt) -> bool:
    got, wanted = attempt.value["slopes"], attempt.case.expected["slopes"]
    is_shifted = got.shape == wanted.shape and np.ptp(got - wanted) < 1e-6
    return is_shifted and attempt.value["nudge"] > 0.01


def _is_not_restored(attempt: Attempt) -> bool:
    report = attempt.value
    only_nudges = report["farthest"] < 3.5 * report["nudge"] < 0.5
    return only_nudges and bool(_nudges_left_in(report, attempt.case))


def _lost_decimals(attempt: Attempt) -> bool:
    """Whether the nudges, or the slopes, came out as whole numbers."""
    report = attempt.value
    return report["farthest"] % 1 == 0 or not (report["slopes"] % 1).any()


def _nudges_several(attempt: Attempt) -> bool:
    report = attempt.value
    return min(filter(None, report["moved"]), default=0) > 1 and report["nudge"] < 0.2


NUMERICAL_GRADIENT = Exercise(
    "numerical_gradient",
    lambda rng: spread(rng, _hill, tolerance=8e-3),  # room for a one-sided step of 0.01
    shapes={"W": "d K", "slopes": "d K"},
    probe=f"{__package__}.numerical_gradient_probe:measure",
    returns=["slopes"],
    judge=_nudges_left_in,
    forbidden=[
        "scipy.optimize:approx_fprime",
        "scipy.optimize._numdiff:approx_derivative",
        "scipy.differentiate:derivative",
        "scipy.differentiate:jacobian",
    ],
    mistakes=[
        Mistake(
            "not_restored",
            "a nudged weight isn't put back",
            "A weight stays nudged after its slope is measured. Put it back before the next "
            "one, or start each time from a fresh copy of `W`. Giving `W` a second name doesn't "
            "copy it.",
            observed=_is_not_restored,
            on=["plain"],
        ),
        Mistake(
            "integer_weights",
            "fails when W holds integers",
            "It is right for decimals, but an array of integers cuts off a small nudge, or a "
            "slope, when you store it. Work with floats, as `W.astype(float)` gives.",
            observed=_lost_decimals,
            on=["whole"],
            right_on=["plain"],
        ),
        Mistake(
            "all_at_once",
            "several weights nudged at once",
            "You nudge several weights together, which mixes their slopes. Nudge one weight at a "
            "time, picked by both its row and its column.",
            observed=_nudges_several,
            on=["plain"],
        ),
        Mistake(
            "one_sided",
            "nudged one way only, and half the slope",
            "Your slopes are half the right size. `loss` only ever sees a weight where it started "
            "or on one side of that, so your two points are one nudge apart, and not two. If you "
            "meant to go both ways: taking a nudge off again only gets you back to the start.",
            observed=lambda a: a.value["one_sided"] and abs(_scale(a) - 0.5) < 0.01,
            code=lambda source: bool(source.find("_ / (2 * _)", "_ / (_ * 2)", "_ / 2")),
            on=["plain"],
        ),
        Mistake(
            "wrong_step",
            "every slope off by one factor",
            "Your slopes are all off by one factor. A slope is the change in the loss, divided "
            "by the distance between the two points that you measured, and by nothing else. From "
            "one nudge below to one nudge above, that distance is two nudges.",
            observed=lambda attempt: _scale(attempt) > 0 and abs(_scale(attempt) - 1) > 0.1,
            on=["plain"],
        ),
        Mistake(
            "step_too_large",
            "the step is too large",
            "Your slopes are all off by the same amount, as the loss curves over so long a "
            "step. Try a nudge of about 0.00001.",
            observed=_step_too_large,
            on=["plain"],
        ),
    ],
    hints=[
        "A slope is the change in the loss divided by the change in one weight, with all the "
        "other weights held still.",
        "For each position, make a float copy of `W`, nudge that one entry by a tiny amount such "
        "as 0.00001, and call `loss` on the copy.",
        "Do that once upwards and once downwards. The two points are two nudges apart, so divide "
        "the difference of their losses by that, and store it in an array of floats.",
    ],
)

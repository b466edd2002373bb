"""The check for `descend`."""

from typing import Any

import numpy as np

from autograder.checks.inputs import Draw, spread
from autograder.checks.model import Attempts, Exercise, Mistake, Model


def _step(draw: Draw) -> dict[str, Any]:
    W, slopes = draw.numbers(draw.d, draw.K), draw.numbers(draw.d, draw.K)
    rate = draw.rate(1.2, 19) if draw.has("positive", "tiny") else draw.rate()
    return {"W": W, "slopes": slopes, "learning_rate": rate / 1000 if draw.has("huge") else rate}


def _fixed_rate(attempts: Attempts) -> Model | None:
    first = attempts[0]
    rate = np.mean((first.case["W"] - first.value) / first.case["slopes"])
    return (lambda case: case["W"] - rate * case["slopes"]) if 1e-6 < rate < np.inf else None


DESCEND = Exercise(
    "descend",
    # The task doesn't say that the tables may hold integers, at which `-=` on a copy would stop.
    lambda rng: spread(rng, _step, without=["whole"]),
    shapes={"W": "d K", "result": "d K"},
    mistakes=[
        Mistake(
            "ascent",
            "steps uphill",
            "This step goes uphill. A positive slope means that the loss grows with the weight, "
            "so which way must that weight go?",
            wrong={"W - ": "W + "},
        ),
        Mistake(
            "learning_rate_ignored",
            "learning rate ignored or hard-coded",
            "Your step is the same multiple of the slopes whatever the learning rate. Where does "
            "`learning_rate` come in?",
            fitted=_fixed_rate,
        ),
        Mistake(
            "step_only",
            "returns the step, not the weights",
            "This is the step itself. Which weights does it lead to?",
            wrong=[{"W - ": ""}, {"W - ": "-"}],
        ),
        Mistake(
            "no_step",
            "the weights don't move",
            "These are the old weights. Where do the ones after the step end up?",
            gives=lambda case: case["W"],
        ),
        Mistake(
            "rate_misplaced",
            "the learning rate in the wrong place",
            "These weights come of using the learning rate in another place. What is the one "
            "thing that it should multiply?",
            wrong=[
                lambda W, slopes, rate: (W - slopes) * rate,
                lambda W, slopes, rate: W * rate - slopes,
                lambda W, slopes, rate: (W - rate) * slopes,
                lambda W, slopes, rate: W - slopes / rate,
                lambda W, slopes, rate: W - slopes - rate,
            ],
        ),
        Mistake(
            "slopes_altered",
            "only the slopes' sizes or signs used",
            "This step follows only the size of each slope, or only its sign. Which says how far "
            "to go, and which says which way?",
            wrong=[{"* slopes": "* abs(slopes)"}, {"* slopes": "* np.sign(slopes)"}],
        ),
        Mistake(
            "step_rescaled",
            "a step of the wrong size",
            "This step has the right direction but the wrong size. The slopes are averaged "
            "already: does anything but the learning rate scale them?",
            wrong=[
                {"* slopes": f"* slopes / {size}"}
                for size in ("len(W)", "W.shape[1]", "W.size", 2, 0.5, "np.linalg.norm(slopes)")
            ],
        ),
    ],
    hints=[
        "A slope points uphill, and you want the loss to fall.",
        "Each weight moves against its slope, by the slope times the learning rate. NumPy does "
        "this for whole arrays at once, and plain arithmetic makes a new array.",
    ],
)

EXERCISES = [DESCEND]

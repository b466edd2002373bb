"""The check for `descend`."""

from autograder.checks.inputs import Arguments, Draw, spread
from autograder.checks.model import Exercise, Mistake


def _step(draw: Draw) -> Arguments:
    W, slopes = draw.numbers(draw.d, draw.K), draw.numbers(draw.d, draw.K)
    rate = draw.rate(1.2, 19) if draw.has("positive", "tiny") else draw.rate()
    return {"W": W, "slopes": slopes, "learning_rate": rate / 1000 if draw.has("huge") else rate}


DESCEND = Exercise(
    "descend",
    lambda rng: spread(rng, _step, without=["whole"]),  # the task promises floats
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
            "step_only",
            "returns the step, not the weights",
            "This is the step itself. Which weights does it lead to?",
            wrong={"W - ": ["", "-"]},
        ),
    ],
    hints=[
        "A slope points uphill, and you want the loss to fall.",
        "Each weight moves against its slope, by the slope times the learning rate. NumPy does "
        "this for whole arrays at once, and plain arithmetic makes a new array.",
    ],
)

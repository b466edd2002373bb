"""Small networks, which this lesson's exercises take."""

from itertools import count, pairwise
from typing import Any

import numpy as np

from autograder.checks.exercises.habits import habit
from autograder.checks.inputs import Arguments, Draw, plain

# The lesson's worked example.
TINY: dict[str, Any] = {
    "X": np.array([[3, 1]]),
    "Y": np.array([[0, 1, 0]]),
    "W1": np.array([[0.5, -1], [0.5, 1]]),
    "W2": np.array([[1, 0.5, 0], [-1, 1, 0]]),
}
SHAPES = {"X": "n d", "Y": "n K", "W1": "d h", "W2": "h K"}
WIDEST_SCORES = 4  # or some probabilities would be too near 0 for a wrong one to show

# The mistakes on the way back through a ReLU.
no_gate = habit(
    "blame for units that were off",
    "These results let the blame through every ReLU, even one that was off. After a ReLU, nothing "
    "is below 0. So which comparison tells on from off?",
)
times_output = habit(
    "the blame multiplied by the unit's output",
    "These results come from multiplying the blame by `H`. When a unit is on, how much of a nudge "
    "gets through its ReLU?",
)
relu_on_blame = habit(
    "negative blame removed",
    "These results come from putting the blame itself through a ReLU. But negative blame is "
    "useful: it tells a unit to say more. Does the gate depend on the blame, or on `H`?",
)


def hidden_size(draw: Draw) -> int:
    """A number of hidden units that differs from n, d and K, unless the trait asks otherwise."""
    if draw.has("square", "one_feature"):
        return draw.d
    return next(h for h in count(2) if h not in (draw.n, draw.d, draw.K))


def network(draw: Draw, layers: int = 1) -> Arguments | None:
    """X, Y and the weights. Each sum is exactly 0, or too far from it for rounding to matter."""
    if draw.has("tiny", "huge"):  # the last layer makes up for it, so that the scores stay modest
        scale, tables = 1e-3 if draw.has("tiny") else 100, network(plain(draw.rng), layers)
        top = f"W{layers + 1}"
        return tables and tables | {"X": tables["X"] * scale, top: tables[top] / scale}
    h = hidden_size(draw)
    sizes = [draw.d, h, h if draw.has("square") else h + 2][: layers + 1]
    X = H = draw.numbers(draw.n, draw.d)
    weights, clear = [], np.full(draw.n, True)
    for shape in pairwise(sizes):
        W = draw.numbers(*shape)
        weights.append(W if W.all() else plain(draw.rng).numbers(*shape))
        if layers > 1 and draw.has("zeros"):  # only that task says which slope holds at 0
            weights[-1][:, -1] = 0
        sums = H @ weights[-1]
        clear &= ((abs(sums) > 1e-3) | (abs(H) @ abs(weights[-1]) == 0)).all(axis=1)
        H = sums.clip(0)
        if draw.trait.name in ("plain", "square", "zeros") and not 0.25 < np.mean(H > 0) < 0.7:
            return None
    if draw.n < 100 and not clear.all():
        return None
    last = draw.numbers(sizes[-1], draw.K)
    if last.dtype.kind == "i":
        last = np.sign(last)
    while last.dtype.kind == "f" and np.ptp(H @ last, axis=1).max() > WIDEST_SCORES:
        last = np.trunc(last * 60) / 100
    tables = {f"W{number}": W for number, W in enumerate([*weights, last], 1)}
    return {"X": X[clear], "Y": draw.one_hot(draw.n, draw.K)[clear], **tables}

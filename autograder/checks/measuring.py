"""Measure slopes from the loss itself, so that the checks need no formula for them."""

from collections.abc import Sequence
from typing import Any

import numpy as np

ALL_ROWS = slice(None)


def surprise(scores: np.ndarray, Y: np.ndarray) -> np.ndarray:
    """The mean loss for a table of scores, or for each of a stack of tables."""
    margins = scores - (scores * Y).sum(axis=-1, keepdims=True)
    return np.log(np.exp(margins).sum(axis=-1)).mean(axis=-1)


def measured_slopes(X: np.ndarray, scores: np.ndarray, Y: np.ndarray) -> np.ndarray:
    """Nudge each weight by an imaginary amount, which gives a finite difference with no error."""
    d, K = X.shape[1], Y.shape[1]
    nudges = 1e-20j * np.identity(d * K).reshape(d, K, d, K)
    return surprise(scores + X @ nudges, Y).imag * 1e20


def measured_trail(
    X: np.ndarray, Y: np.ndarray, steps: Sequence[tuple[slice, Any]], reach: Any = 1
) -> np.ndarray:
    """The weights at the start and after each step, which is given as its rows and its rate.

    With momentum, `reach[i]` is how many times over a step has moved the weights, i steps later.
    """
    trail = np.zeros((len(steps) + 1, X.shape[1], Y.shape[1]))
    reach = np.reshape(reach, (-1, 1, 1))
    for done, (rows, rate) in enumerate(steps):
        slopes = measured_slopes(X[rows], X[rows] @ trail[done], Y[rows])
        trail[done + 1 :] -= rate * reach[: len(steps) - done] * slopes
    return trail

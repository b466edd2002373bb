"""Give `numerical_gradient` a loss to measure."""

from collections.abc import Callable
from typing import Any

import numpy as np


def measure(answer: Callable[..., Any], _: str, W: np.ndarray, tilt: np.ndarray) -> dict[str, Any]:
    """The loss curves equally in every case, so that a step is either fine or too coarse."""
    centre = W.copy()
    moved, distances = [], []  # at each call: how many weights had moved, and the farthest
    directions = set()

    def loss(weights: Any) -> Any:
        if np.shape(weights) != centre.shape:
            raise ValueError(f"loss takes weights of shape {centre.shape}, not {np.shape(weights)}")
        away = np.asarray(weights) - centre
        moved.append(int((abs(away) > 1e-13).sum()))
        distances.append(float(abs(away).max()))
        directions.update(np.sign(away[abs(away) > 1e-13]).tolist())
        return np.sum(np.exp(away) + (tilt - 1) * away) + away.sum() ** 2 / 20

    slopes = answer(loss, W)
    nudge = next((distance for distance in distances if distance > 1e-13), 0.0)
    return {
        "slopes": slopes,
        "moved": moved[:500],
        "nudge": nudge,
        "farthest": max(distances, default=0.0),
        "one_sided": len(directions) == 1,
    }

"""Run `train_in_batches` several times, to see what its seed does."""

from collections.abc import Callable
from typing import Any

import numpy as np


def reseed(
    answer: Callable[..., Any], X: Any, Y: Any, *settings: Any, other: int
) -> dict[str, bool]:
    *settings_but_seed, seed = settings
    first, again, second = (
        np.array(answer(X.copy(), Y.copy(), *settings_but_seed, given)[0], float)
        for given in (seed, seed, other)
    )
    return {
        "repeats": np.allclose(first, again, 1e-9, 0, equal_nan=True),
        "varies": not np.allclose(first, second, 1e-9, 0),
    }

"""Make an unfilled array show, rather than pass or fail by luck."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np


def in_used_memory(answer: Callable[..., Any], rows: np.ndarray, leftover: float) -> Any:
    # NumPy hands its last few small buffers out again, uncleared, to arrays of the same size.
    used = [np.full(len(rows), leftover) for _ in range(8)]
    del used
    divide = np.divide
    vars(np)["divide"] = vars(np)["true_divide"] = _DivideIntoUsedMemory(divide, leftover)
    try:
        return answer(rows)
    finally:
        vars(np)["divide"] = vars(np)["true_divide"] = divide


@dataclass
class _DivideIntoUsedMemory:
    """Stands in for `np.divide`, and puts the leftover value wherever `where=` skips an entry."""

    divide: np.ufunc
    leftover: float

    def __call__(self, *operands: Any, **options: Any) -> Any:
        if "where" in options and len(operands) == 2 and options.get("out") is None:
            options["out"] = np.full(np.broadcast(*operands).shape, self.leftover)
        return self.divide(*operands, **options)

    def __getattr__(self, name: str) -> Any:
        return getattr(self.divide, name)

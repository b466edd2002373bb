"""Two made-up towns, whose customers no straight line can sort."""

import numpy as np

CLASS = np.arange(3).repeat(100)  # of each customer


def town_customers() -> tuple[np.ndarray, np.ndarray]:
    """Rows of (1, km east, km north), and one-hot labels. The classes live in three rings."""
    dice = np.random.RandomState(0)
    distance = 0.4 + 0.8 * CLASS + dice.normal(0, 0.15, len(CLASS))
    return _customers(distance, dice.uniform(0, 2 * np.pi, len(CLASS)))


def spiral_customers() -> tuple[np.ndarray, np.ndarray]:
    """Rows and labels like `town_customers`, but with the classes along three spirals."""
    dice = np.random.RandomState(0)
    distance = dice.uniform(0.2, 2.3, len(CLASS))
    angle = 2 * np.pi * CLASS / 3 + 2.5 * distance + dice.normal(0, 0.15, len(CLASS))
    return _customers(distance, angle)


def _customers(distance: np.ndarray, angle: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    X = np.column_stack([np.ones(len(CLASS)), distance * np.cos(angle), distance * np.sin(angle)])
    return X, np.identity(3)[CLASS]

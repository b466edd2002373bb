"""Random ingredients for cases."""

from collections.abc import Iterator

import numpy as np

_NAMES = ["toys", "garden", "books", "shoes", "sport", "music", "food", "tools", "art", "pets"]


def dimensions(rng: np.random.Generator) -> Iterator[tuple[int, int, int]]:
    """Three sets of n, d and K. They all differ, and each takes a turn as the smallest."""
    yield 4, 2, 3
    yield 3, int(rng.integers(6, 8)), 5
    yield int(rng.integers(9, 14)), int(rng.integers(3, 6)), 2


def short_numbers(rng: np.random.Generator, *shape: int) -> np.ndarray:
    """Short numbers of both signs, between 0.3 and 2.5 in size."""
    signs = rng.permutation(np.resize([1, -1], np.prod(shape))).reshape(shape)
    return signs * rng.integers(3, 26, shape) / 10


def distinct_rows(rng: np.random.Generator, n: int, d: int) -> np.ndarray:
    """Features with no two rows alike."""
    return np.column_stack([rng.permutation(n) + 0.5, short_numbers(rng, n, d - 1)])


def probabilities(rng: np.random.Generator, n: int, K: int) -> np.ndarray:
    """Rows of hundredths that sum to 1, all different within a row and none below 0.1."""
    rows: list[np.ndarray] = []
    while len(rows) < n:
        row = 10 + rng.multinomial(100 - 10 * K, rng.dirichlet(np.ones(K)))
        if len(set(row)) == K and not any((row == other).all() for other in rows):
            rows.append(row)
    return np.array(rows) / 100


def class_names(rng: np.random.Generator, K: int) -> list[str]:
    """Names that are in neither alphabetical order nor, given three or more, its reverse."""
    names = np.roll(sorted(rng.choice(_NAMES, K, replace=False)), 1)
    if K > 3:  # or else sorting them and being off by one would cancel out
        names[[0, 2]] = names[[2, 0]]
    return names.tolist()


def indicators(rng: np.random.Generator, n: int, K: int) -> np.ndarray:
    """Rows with a single 1. Every class appears if n allows, but not in the columns' order."""
    rows = np.resize(np.identity(K)[::-1], (n, K))
    rng.shuffle(rows[1:])
    return rows

"""Inputs that are one small change away from those that a check tries."""

from collections.abc import Iterator
from typing import Any

import numpy as np

Arguments = dict[str, Any]


def nearby(arguments: Arguments) -> Iterator[Arguments]:
    words = {w for v in arguments.values() if isinstance(v, list) for w in v if isinstance(w, str)}
    for name, value in arguments.items():
        changed = [value[::-1]] if name == "classes" else _changed(value, sorted(words))
        yield from (arguments | {name: new} for new in changed)
    # Arguments as long as the first are taken to be about the same rows.
    tables = {n: v for n, v in arguments.items() if isinstance(v, list | np.ndarray) and np.ndim(v)}
    tables = {name: table for name, table in tables.items() if name != "classes"}
    for length in [len(table) for table in tables.values()][:1]:
        alike = {name: table for name, table in tables.items() if len(table) == length}
        for rows in [0], [*range(length), 0], [0] * 101 + [*range(length)] * 20:
            yield arguments | {name: _rows(table, rows) for name, table in alike.items()}


def _rows(table: Any, rows: list[int]) -> Any:
    return [table[row] for row in rows] if isinstance(table, list) else table[rows]


def _changed(value: Any, words: list[str]) -> Iterator[Any]:
    if isinstance(value, bool):
        yield not value
    elif isinstance(value, int):
        yield from (value + 1, max(1, value - 1), 1)
    elif isinstance(value, float):
        yield from (value / 2, value * 2, value * 10)
    elif isinstance(value, list) and value:
        yield from (value[::-1], [value[-1], *value[1:]], [*value[:-1], value[0]])
        if all(isinstance(item, str) for item in value):
            yield from ([word, *value[1:]] for word in words[:5])
        elif all(isinstance(item, int | float) for item in value):
            yield from (new.tolist() for new in _changed(np.array(value), words))
    elif isinstance(value, np.ndarray) and value.ndim and value.size:
        yield from (value[::-1], value[[-1, *range(1, len(value))]])
        # Probabilities and one-hot rows have to stay what they are.
        if value.dtype.kind in "if" and not np.allclose(value.sum(axis=-1), 1):
            yield from _other_numbers(value)


def _other_numbers(values: np.ndarray) -> Iterator[np.ndarray]:
    yield from (values * 100, values * 0.3217, values.round().astype(values.dtype))
    for new in 0, values.max():
        changed = values.copy()
        changed.flat[0] = new
        yield changed

"""Further inputs for an answer, made from those of its tests, and its results in comparable form.

Each is a test's input with an item left out, or with a plain value from another test put in. Such
changes tend to keep what the question promises, as that a list is sorted.
"""

import base64
import functools
import numbers
import pickle
import random
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from typing import Any

import numpy as np

MOST_CALLS, MOST_PROBES, MOST_BYTES = 30, 60, 20_000
SIGNIFICANT_DIGITS, DECIMALS = 5, 9
Call = tuple[str, tuple[Any, ...], dict[str, Any]]  # a function's name, and its arguments


def recording(function: Callable[..., Any], name: str, calls: list[Call]) -> Callable[..., Any]:
    """The function, made to add a copy of each call's arguments to `calls`."""

    @functools.wraps(function)
    def recorded(*arguments: Any, **named: Any) -> Any:
        with suppress(Exception):  # not all values can be pickled
            if (
                len(calls) < MOST_CALLS
                and len(kept := pickle.dumps((name, arguments, named))) < MOST_BYTES
            ):
                calls.append(pickle.loads(kept))
        return function(*arguments, **named)

    return recorded


def probes_like(calls: list[Call], variables: list[str]) -> list[str]:
    """Calls to make and variables to read, pickled so that the grader needn't understand them."""
    varied = [
        (name, changed, named)
        for name, arguments, named in calls
        for changed in _variations(arguments, [other for n, other, _ in calls if n == name])
    ]
    tested = set(map(repr, calls))
    new = list({text: call for call in varied if (text := repr(call)) not in tested}.values())
    chosen = random.Random(0).sample(new, min(MOST_PROBES, len(new)))
    probes = [*chosen, *((name, None, None) for name in variables)]
    return [base64.b64encode(pickle.dumps(probe)).decode() for probe in probes]


def _variations(arguments: tuple[Any, ...], others: list[Any]) -> Iterator[tuple[Any, ...]]:
    for place, value in enumerate(arguments):
        for other in (other[place] for other in others if len(other) == len(arguments)):
            if (
                isinstance(value, int | float | str)
                and type(other) is type(value)
                and other != value
            ):
                yield (*arguments[:place], other, *arguments[place + 1 :])
    # Lists of one length may belong together, so each loses the same item.
    lengths = [len(value) if isinstance(value, list | tuple) else 0 for value in arguments]
    for length in sorted(n for n in set(lengths) if n > 1):
        for item in range(min(length, 8)):
            pairs = zip(arguments, lengths, strict=True)
            yield tuple(v[:item] + v[item + 1 :] if n == length else v for v, n in pairs)


def result_of(probe: str, namespace: dict[str, Any]) -> str:
    name, arguments, named = pickle.loads(base64.b64decode(probe))
    result = namespace[name] if arguments is None else namespace[name](*arguments, **named)
    return repr(_plain(arguments if result is None else result))[:MOST_BYTES]


def _plain(value: Any) -> Any:
    """Alike for results that differ only in rounding, or in the kind of their container."""
    if hasattr(value, "__array__"):
        value = np.asarray(value).tolist()
    if isinstance(value, numbers.Real):
        return f"{round(float(value), DECIMALS) + 0.0:.{SIGNIFICANT_DIGITS}g}"
    if isinstance(value, Mapping | set | frozenset):
        items = value.items() if isinstance(value, Mapping) else value
        return sorted(map(_plain, items), key=repr)
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    return value if isinstance(value, str) else type(value).__name__

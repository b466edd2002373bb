"""Further inputs for an answer, made from those of its tests, and its results in comparable form.

Each is a test's input with an item left out, or with another plain value put in. Such changes
tend to keep what the question promises, as that a list is sorted.
"""

import functools
import numbers
import random
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from copy import deepcopy
from typing import Any

import numpy as np

from autograder.grading.run.inside.assertions import TEST_FILE

MOST_CALLS, MOST_ITEMS, MOST_CHARACTERS = 30, 8, 2000
Call = tuple[Callable[..., Any], tuple[Any, ...], dict[str, Any]]


def recording(function: Callable[..., Any], calls: list[Call]) -> Callable[..., Any]:
    """The function, made to add to `calls` a copy of each call that a test makes."""

    @functools.wraps(function)
    def recorded(*arguments: Any, **named: Any) -> Any:
        if len(calls) < MOST_CALLS and sys._getframe(1).f_code.co_filename == TEST_FILE:
            with suppress(Exception):  # not all values can be copied
                calls.append((function, *deepcopy((arguments, named))))
        return function(*arguments, **named)

    return recorded


def results_like(calls: list[Call]) -> Iterator[str | None]:
    """The results of varied calls, in the same order in any process. None where one raises."""
    varied = [
        (function, changed, named)
        for function, arguments, named in calls
        for changed in _variations(arguments, [other for f, other, _ in calls if f is function])
    ]
    for function, arguments, named in random.Random(0).sample(varied, len(varied)):
        text, arguments = None, deepcopy(arguments)
        with suppress(Exception, SystemExit):
            result = function(*arguments, **deepcopy(named))
            text = comparable(arguments if result is None else result)
        yield text


def _variations(arguments: tuple[Any, ...], others: list[Any]) -> Iterator[tuple[Any, ...]]:
    for place, value in enumerate(arguments):
        if isinstance(value, int | float | str):
            alike = [o[place] for o in others if o[place:] and type(o[place]) is type(value)]
            alike += [value + 1] if type(value) is int else []
            for other in sorted({*alike} - {value}):
                yield (*arguments[:place], other, *arguments[place + 1 :])
    # Lists of one length may belong together, so each loses the same item.
    lengths = [len(value) if isinstance(value, list | tuple) else 0 for value in arguments]
    for length in sorted({*lengths} - {0, 1}):
        for item in range(min(length, MOST_ITEMS)):
            pairs = zip(arguments, lengths, strict=True)
            yield tuple(v[:item] + v[item + 1 :] if n == length else v for v, n in pairs)


def comparable(value: Any) -> str:
    """The same text for values that differ only in rounding, or in the kind of their container."""
    if hasattr(value, "__array__"):
        value = np.asarray(value).tolist()
    if isinstance(value, bool | str):
        return repr(value)
    if isinstance(value, numbers.Real):
        return f"{round(float(value), 9) + 0.0:.5g}"
    if isinstance(value, Mapping | set | frozenset):
        value = sorted(map(comparable, value.items() if isinstance(value, Mapping) else value))
    if isinstance(value, list | tuple):
        return f"[{','.join(map(comparable, value[:100]))}]"[:MOST_CHARACTERS]
    return type(value).__name__

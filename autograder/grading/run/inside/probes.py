"""Further inputs for an answer, made from those of its tests, and its results in comparable form.

Each is a test's input with an item left out, or with another plain value put in. Such changes
tend to keep what the question promises, as that a list is sorted.
"""

import functools
import inspect
import numbers
import random
import re
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from copy import deepcopy
from typing import Any

import numpy as np

from autograder.grading.run.inside.assertions import TEST_FILE

MOST_CALLS, MOST_ITEMS, MOST_CHARACTERS = 30, 8, 2000
_DECIMAL = re.compile(r"-?\d+\.\d*(e[-+]\d+)? *")
Call = tuple[Callable[..., Any], tuple[Any, ...], dict[str, Any]]


class Spy:
    """Records the calls that tests make of the functions with these names."""

    def __init__(self, names: list[str]) -> None:
        self._names, self._calls = names, list[Call]()

    def watch(self, namespace: dict[str, Any]) -> None:
        for name in self._names:
            if inspect.isfunction(function := namespace.get(name)):
                namespace[name] = functools.wraps(function)(functools.partial(self._call, function))

    def _call(self, function: Callable[..., Any], /, *arguments: Any, **named: Any) -> Any:
        if len(self._calls) < MOST_CALLS and sys._getframe(1).f_code.co_filename == TEST_FILE:
            with suppress(Exception):  # not all values can be copied
                self._calls.append((function, *deepcopy((arguments, named))))
        return function(*arguments, **named)

    def results(self, namespace: dict[str, Any]) -> Iterator[str | None]:
        """The names' values, then the results of the calls, as made and varied, or None."""
        yield from (_comparable(namespace.get(name)) for name in self._names)
        varied = [
            (function, changed, named)
            for function, given, named in self._calls
            for changed in _variations(given, [a for f, a, _ in self._calls if f is function])
        ]
        for function, arguments, named in self._calls + random.Random(0).sample(
            varied, len(varied)
        ):
            text, arguments = None, deepcopy(arguments)
            with suppress(Exception, SystemExit):
                result = function(*arguments, **deepcopy(named))
                text = _comparable(arguments if result is None else result)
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


def _comparable(value: Any) -> str:
    """The same text for values that differ only in rounding, or in the kind of their container."""
    if hasattr(value, "__array__"):
        value = np.asarray(value).tolist()
    if isinstance(value, bool | str):
        return repr(value)
    if isinstance(value, numbers.Real):
        return f"{round(float(value), 9) + 0.0:.5g}"
    if isinstance(value, Mapping | set | frozenset):
        value = sorted(map(_comparable, value.items() if isinstance(value, Mapping) else value))
    if isinstance(value, list | tuple):
        return f"[{','.join(map(_comparable, value[:100]))}]"[:MOST_CHARACTERS]
    if inspect.isroutine(value) or type(value).__module__ == "__main__":
        return type(value).__name__  # two right answers may build theirs differently
    return _DECIMAL.sub(lambda found: _comparable(float(found[0])), repr(value).split(" at 0x")[0])

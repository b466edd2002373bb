"""Leave the notebook as it was found, whatever an answer does to the variables that it uses."""

import copy
import inspect
import random
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from types import FunctionType
from typing import Any

import numpy as np

from autograder.checks.calling.inspecting import global_names, is_learners

_CHANGEABLE = (list, tuple, dict, set, deque, bytearray, random.Random)
_GENERATORS = (np.random.Generator, np.random.RandomState)


def own_functions(answer: Callable[..., Any]) -> list[FunctionType]:
    """The learner's functions that a call of the answer can reach, the answer's own first."""
    reached = [inspect.unwrap(answer), answer]
    seen, functions = set(), []
    for value in reached:
        if id(value) not in seen:
            seen.add(id(value))
            if inspect.isfunction(value) and is_learners(value.__code__.co_filename):
                functions.append(value)
                reached += outside_values(value)
            reached += _code_within(value)
    return functions


def outside_values(function: FunctionType) -> list[Any]:
    """What a function uses besides its arguments: globals, enclosing variables and defaults."""
    variables = function.__globals__
    values = [variables[name] for name in global_names(function.__code__) if name in variables]
    for cell in function.__closure__ or ():
        with suppress(ValueError):  # it has no value yet
            values.append(cell.cell_contents)
    return [*values, *(function.__defaults__ or ()), *(function.__kwdefaults__ or {}).values()]


def _code_within(value: Any) -> list[Any]:
    if isinstance(value, partial):
        return [value.func]
    if isinstance(value, staticmethod | classmethod) or inspect.ismethod(value):
        return [value.__func__]
    if inspect.isclass(value):
        return [*vars(value).values(), *value.__bases__] if value.__module__ == "__main__" else []
    if callable(value) and hasattr(value, "__wrapped__"):
        return [value.__wrapped__]
    return [type(value)]


def is_changeable(value: Any) -> bool:
    """Whether this is data or a model, which a copy can stand in for."""
    kind = type(value)
    return not inspect.isclass(value) and (
        isinstance(value, _CHANGEABLE + _GENERATORS)
        or hasattr(kind, "__array__")
        or hasattr(kind, "fit")
        or kind.__module__ == "__main__"
    )


@contextmanager
def isolated(answer: Callable[..., Any]) -> Iterator[None]:
    """Let the answer work on copies of the notebook's variables, then put the originals back."""
    with on_copies(own_functions(answer)), same_random_state():
        yield


@contextmanager
def same_random_state() -> Iterator[None]:
    pythons, numpys = random.getstate(), np.random.get_state()
    try:
        yield
    finally:
        random.setstate(pythons)
        np.random.set_state(numpys)


@contextmanager
def on_copies(functions: list[FunctionType]) -> Iterator[list[Any]]:
    """Swap the functions' outside variables for copies. Yields any that couldn't be copied."""
    memo: dict[int, Any] = {}  # shared, so that two names for one thing still name one thing
    uncopied = []

    def copied(value: Any) -> Any:
        if not is_changeable(value) or id(value) in map(id, memo.values()):
            return value
        try:
            return copy.deepcopy(value, memo)
        except Exception:  # it holds an open file or the like
            uncopied.append(value)
            return value

    def swap(holder: Any, attribute: str, new: Any) -> None:
        stack.callback(setattr, holder, attribute, getattr(holder, attribute))
        setattr(holder, attribute, new)

    with ExitStack() as stack:
        for function in functions:
            variables = function.__globals__
            for name in global_names(function.__code__):
                if name in variables:
                    stack.callback(variables.__setitem__, name, variables[name])
                    variables[name] = copied(variables[name])
                else:
                    stack.callback(variables.pop, name, None)
            if defaults := function.__defaults__:
                swap(function, "__defaults__", tuple(map(copied, defaults)))
            if keywords := function.__kwdefaults__:
                swap(function, "__kwdefaults__", {k: copied(v) for k, v in keywords.items()})
            for cell in function.__closure__ or ():
                with suppress(ValueError):
                    swap(cell, "cell_contents", copied(cell.cell_contents))
        yield uncopied

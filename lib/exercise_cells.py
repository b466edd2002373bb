"""Cells that use a learner's answers: protect the lesson's data, and explain what goes wrong."""

import linecache
import sys
import warnings
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, suppress
from copy import copy
from functools import wraps
from traceback import walk_tb
from types import FunctionType
from typing import Any

import numpy as np

import autograder
from lib.reused_names import describe_reused_names
from lib.style import show_note

RUN_ABOVE = "run the cells above, from the top, and then this one"
RENAME = (
    "If you reused a name to try something, rename your variable. "
    f"Then restart the kernel and {RUN_ABOVE}."
)
UNLIKE_LESSON = "This result may not be the one that the lesson describes."
FINISH = (
    "Finish `{0}` to see this. Your code replaces its `raise NotImplementedError()` line. "
    "Then run its cell, and this one again."
)
MEND = (
    "This waits until your `{0}` passes its check, as a wrong answer could lead to a wrong "
    "conclusion. Run `check({0})` to see what is amiss, and then this cell again."
)


class _NotPassing(Exception):
    """Stops a block at its first use of an answer. The text is the note to show."""


@contextmanager
def needs(*exercises: str) -> Iterator[None]:
    """Run a block that uses the learner's functions, if they pass their checks as they now stand.

    If they don't, or the block fails, show a note and no traceback.
    """
    block = sys._getframe(2)  # past contextlib's frame
    with warnings.catch_warnings(record=True) as raised, _guarded(block.f_globals, exercises):
        try:
            yield
        except _NotPassing as waiting:
            show_note(str(waiting))
        except Exception as error:
            show_note(*_explain(error, exercises))
        else:
            if reused := describe_reused_names(block):
                show_note(UNLIKE_LESSON, *reused, RENAME)
    for text in dict.fromkeys(map(_describe_warning, raised)):  # once, however often it was raised
        show_note(text)


@contextmanager
def _guarded(variables: dict[str, Any], exercises: tuple[str, ...]) -> Iterator[None]:
    """Wrap the answers, since a context manager has no other way to keep its block from running."""
    answers = {name: variables[name] for name in exercises if callable(variables.get(name))}
    objection = next(filter(None, map(_objection, answers, answers.values())), "")
    guarded = {name: _guard(answer, objection) for name, answer in answers.items()}
    variables.update(guarded)
    try:
        yield
    finally:
        variables.update({n: answers[n] for n, f in guarded.items() if variables.get(n) is f})


def _objection(name: str, answer: Callable[..., Any]) -> str:
    """Why the answer mustn't be used yet, or "" if it may be."""
    with suppress(ValueError):  # an instructor's exercise may have no check
        if not autograder.passes(name, answer):
            stub = (
                isinstance(answer, FunctionType)
                and "NotImplementedError" in answer.__code__.co_names
            )
            return (FINISH if stub else MEND).format(name)
    return ""


def _guard(function: Callable[..., Any], objection: str) -> Callable[..., Any]:
    @wraps(function)
    def call(*arguments: Any, **named: Any) -> Any:
        if objection:
            raise _NotPassing(objection)
        # On copies, a stray `W -= ...` spoils none of the lesson's variables.
        copies = (copy(a) if isinstance(a, Collection) else a for a in arguments)
        return _tables_as_arrays(function(*copies, **named))

    return call


def _tables_as_arrays(result: Any) -> Any:
    """The checks accept a table of numbers in any form, but promise the next answer an array."""
    if type(result) is tuple:
        return tuple(map(_tables_as_arrays, result))
    with suppress(ValueError, TypeError):
        if (array := np.asarray(result)).ndim == 2 and array.dtype.kind in "biuf":
            return array
    return result


def _describe_warning(warning: warnings.WarningMessage) -> str:
    kind, text = warning.category.__name__, str(warning.message)
    if kind == "ConvergenceWarning" and "iteration" in text.lower():
        return (
            "The model ran out of steps before it reached the bottom of its loss, so its score may "
            "be a little low. If its columns have very different sizes, scale them with "
            "`StandardScaler()`. Otherwise, raise its `max_iter`."
        )
    return f"Python gave a warning along the way. {kind}: {text}"


def _explain(error: Exception, exercises: tuple[str, ...]) -> list[str]:
    """The note's paragraphs. They state only what the traceback and the kernel's history show."""
    frames = list(walk_tb(error.__traceback__))[1:]  # the first is `needs` itself
    variables = frames[0][0].f_globals
    in_notebook = [(frame, line) for frame, line in frames if frame.f_globals is variables]
    called = [frame.f_code.co_name for frame, _ in in_notebook]
    answer = next((name for name in reversed(called) if name in exercises), None)

    if answer and isinstance(error, NotImplementedError) and in_notebook[-1] == frames[-1]:
        return [FINISH.format(answer)]
    if isinstance(error, NameError) and error.name and not answer:
        return [
            f"This cell needs `{error.name}`, which doesn't exist yet. The cell that makes it "
            f"hasn't been run, or didn't get that far. To put that right, {RUN_ABOVE}."
        ]

    paragraphs = [f"This cell stopped with {type(error).__name__}: {error}"]
    if answer:
        frame, line = in_notebook[-1]
        code = linecache.getline(frame.f_code.co_filename, line).strip()
        paragraphs.append(f"That was in your `{answer}`" + (f", at `{code}`." if code else "."))
    if reused := describe_reused_names(frames[0][0]):
        return [*paragraphs, *reused, RENAME]
    checks = " and ".join(f"`check({name})`" for name in ([answer] if answer else exercises))
    return [
        *paragraphs,
        f"Run {checks} to see whether the fault is in your code. If it isn't, {RUN_ABOVE}.",
    ]

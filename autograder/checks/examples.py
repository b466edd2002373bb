"""Show one input on which an answer fails: whole, or not at all."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np

from autograder.checks.comparing import nearest_right, sizes, wrong_parts
from autograder.checks.display import Block, block, comparison, quote, side_by_side
from autograder.checks.model import Attempt, Exercise
from autograder.checks.source import Line

MOST_ENTRIES = 150  # a longer input explains nothing
MOST_ERROR = 150  # characters
_JARGON = re.compile(
    r"Input operand \d has a mismatch.*?->\(.*?\) |, and the inputs could not be.*"
)


def smallest_first(exercise: Exercise, failures: Sequence[Attempt]) -> list[Attempt]:
    """The failures like the first, by size. A size of 1 can hide a factor, so it comes last."""

    def manner(attempt: Attempt) -> tuple[Any, ...]:
        wrong = wrong_parts(attempt.parts, attempt.case)[:1]
        return attempt.error and attempt.error.lines, attempt.right, wrong

    def size(attempt: Attempt) -> tuple[bool, bool, int]:
        case = attempt.case
        return 1 in sizes(exercise, case).values(), bool(case.about), _entries(attempt)

    return sorted((a for a in failures if manner(a) == manner(failures[0])), key=size)


def _entries(attempt: Attempt) -> int:
    values = [*attempt.case.arguments.values(), *attempt.parts.values()]
    return sum(len(v) if isinstance(v, list | tuple | dict) else np.size(v) for v in values)


def example(exercise: Exercise, shown: Attempt, is_edge: bool) -> str:
    """The input with both results, or nothing if that would be too long to help."""
    case = shown.case
    # With a probe, a text only describes something that the probe makes, such as a model.
    described = {k for k, v in case.arguments.items() if exercise.probe and isinstance(v, str)}
    if len(described) == len(case.arguments) or _entries(shown) > MOST_ENTRIES:
        return ""
    inputs = [[k, f"({v})"] if k in described else block(k, v) for k, v in case.arguments.items()]
    results: list[Block] = []
    for part in wrong_parts(shown.parts, case)[:1] if shown.parts else []:
        results = comparison(part, shown.parts[part], nearest_right(shown)[part], case.tolerance)
    opening = f"For example, when {case.about}:" if is_edge and case.about else "For example:"
    tables = "\n\n".join(side_by_side(blocks) for blocks in (inputs, results) if blocks)
    return f"{opening}\n{tables}"


def describe_crash(shown: Attempt, quoted: Sequence[Line]) -> str:
    error = shown.error
    if error is None:
        return ""
    text = _JARGON.sub("", " ".join(str(error).split()))
    text = text if len(text) < MOST_ERROR else f"{text[:MOST_ERROR].rpartition(' ')[0]} ..."
    if not error.lines:
        return f"It stops with {text}"
    line = error.lines[-1]
    if line in quoted:
        return f"Line {line.number} of `{line.function}` stops with {text}"
    return f"It stops with {text}\n{quote(line)}"


def describe_values(shown: Attempt) -> str:
    """What each variable held on the line that stopped."""
    values = shown.error.values if shown.error else ()
    return (
        "There, " + "; ".join(f"`{name}` is {held}" for name, held in values) + "."
        if values
        else ""
    )

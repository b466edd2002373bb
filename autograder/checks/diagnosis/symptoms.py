"""The last stage: when no cause is certain, say only what can be seen."""

from collections.abc import Iterator

import numpy as np

from autograder.checks.comparing import (
    agreement,
    has_nan_or_inf,
    has_right_form,
    is_numeric,
    nearest_right,
    wrong_parts,
)
from autograder.checks.diagnosis.conduct import changed_arguments, is_same_result
from autograder.checks.diagnosis.crashes import explain_crash
from autograder.checks.diagnosis.finding import Finding
from autograder.checks.diagnosis.inquiry import Inquiry
from autograder.checks.display import kind_of, listed
from autograder.checks.model import RESULT, Attempt, Exercise

_ARITHMETIC = {
    "divide by zero": "divides by 0, or takes the log of 0",
    "overflow": "makes a number too large to store",
    "invalid value": "asks for something with no answer, such as 0 / 0 or a negative number's log",
}


def what_was_seen(inquiry: Inquiry) -> Finding | None:
    rules = explain_crash, changed_arguments, _unrepeatable, _not_finite, _ignored_argument
    return inquiry.first_of(*rules, _description)


def _unrepeatable(inquiry: Inquiry) -> Finding | None:
    first = inquiry.first
    # An exercise with a judge of its own may call for chance.
    if (
        not first.parts
        or first.complaint
        or is_same_result(first, inquiry.answer.repeat(first.case))
    ):
        return None
    message = (
        "Called twice with the same input, your function gave two different results. Does it draw "
        "random numbers, leave an `np.empty` array unfilled, or keep something between calls?"
    )
    return Finding("unrepeatable", "gives a different result each time", message)


def _not_finite(inquiry: Inquiry) -> Finding | None:
    first = inquiry.first
    if not (has_nan_or_inf(first) and has_right_form(first)):
        return None
    if has_nan_or_inf(Attempt(first.case, parts=nearest_right(first))):
        return None
    message = "Your result holds `nan` (not a number) or `inf` (infinity)."
    line, what = inquiry.trace and inquiry.trace.arithmetic or (None, "")
    if line and what in _ARITHMETIC:
        message += f" Line {line.number} {_ARITHMETIC[what]}."
    shown = list(filter(has_nan_or_inf, inquiry.failures))
    return Finding("not_finite", "nan or inf in the result", message, shown=shown)


def _ignored_argument(inquiry: Inquiry) -> Finding | None:
    for name in inquiry.first.unused[:1] if inquiry.first.parts else ():
        message = f"Your function never uses its argument `{name}`. What does the task say of it?"
        return Finding(f"ignores_{name}", f"ignores {name}", message)
    return None


def _description(inquiry: Inquiry) -> Finding:
    """From the kind of value, to its shape, to its entries."""
    first = inquiry.first
    facts = [first.complaint] if first.complaint else list(_result(inquiry.exercise, first))
    if first.case.about and not all(attempt.case.about for attempt in inquiry.attempts):
        facts.insert(0, "It is right on the ordinary inputs that I tried.")
    if outside := first.outside_data + first.outside_numbers:
        facts.append(f"Your function takes {listed(outside)} from elsewhere in the notebook.")
    return Finding(None, "", " ".join(facts), shown=[first])


def _result(exercise: Exercise, shown: Attempt) -> Iterator[str]:
    wanted = nearest_right(shown)
    if not shown.parts:
        form = " and ".join(
            _asked_for(array) if part == RESULT else f"`{part}` ({_asked_for(array)})"
            for part, array in wanted.items()
        )
        yield f"Your function should return {form}, but returned {kind_of(shown.value)}."
        if isinstance(shown.value, tuple | list) and len(shown.value) == len(wanted) > 1:
            yield f"Those are {' and '.join(map(kind_of, shown.value))}."
        if isinstance(shown.value, list) and list(wanted) == [RESULT]:
            has_none = any(item is None for item in shown.value)
            yield "One item is None." if has_none else "Its items don't line up as an array's do."
        return
    for part in wrong_parts(shown.parts, shown.case)[:1]:
        right, got = wanted[part], shown.parts[part]
        subject = "Your result" if part == RESULT else f"`{part}`"
        if got.shape != right.shape:
            axes = exercise.shapes.get(part, "").split()
            named = f", that is ({', '.join(axes)}{',' * (len(axes) == 1)})" if axes else ""
            target = f"have shape {right.shape}{named}" if right.ndim else "be a single value"
            actual = f"has shape {got.shape}" if got.ndim else "is a single value"
            yield f"{subject} {actual if got.size else 'is empty'}, but should {target}."
        elif is_numeric(got) != is_numeric(right):
            held, needed = ("numbers", "text") if is_numeric(got) else ("text", "numbers")
            yield f"{subject} holds {held}, but should hold {needed}."
        else:
            yield f"{subject} {_entries(got, right, shown.case.tolerance)}."


def _asked_for(right: np.ndarray) -> str:
    """A flat result needn't be an array: a task may call it a list or a pair."""
    if right.ndim != 1:
        return kind_of(right)
    return f"{len(right)} {'number' if is_numeric(right) else 'label'}{'s' * (len(right) != 1)}"


def _entries(got: np.ndarray, right: np.ndarray, tolerance: float) -> str:
    if got.size == 1:
        return "isn't the right value"
    if is_numeric(got) and not got.any():
        return "has the right shape, but holds nothing but 0"
    count = agreement(got, right, tolerance).sum()
    return f"has the right shape, and {count or 'none'} of its {got.size} values right"

"""When no cause is certain, say only what can be seen."""

import ast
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
from autograder.checks.diagnosis.finding import Finding, failures
from autograder.checks.diagnosis.inquiry import Inquiry
from autograder.checks.display import arguments_named, kind_of, listed, quote
from autograder.checks.locating.slicing import statements_by_part
from autograder.checks.model import RESULT, Attempt, Exercise
from autograder.checks.source import Line, names_in

MOST_LINES = 14
_ARITHMETIC = {
    "divide by zero": "divides by 0, or takes the log of 0",
    "overflow": "makes a number too large to store",
    "invalid value": "asks for something with no answer, such as 0 / 0 or a negative number's log",
}


def not_finite(inquiry: Inquiry) -> Finding | None:
    shown = inquiry.shown
    if not all(map(has_nan_or_inf, failures(inquiry.attempts))) or not has_right_form(shown):
        return None
    if has_nan_or_inf(Attempt(shown.case, parts=nearest_right(shown))):
        return None
    message = "Your result holds `nan` (not a number) or `inf` (infinity)."
    trace = inquiry.trace(shown)
    if trace and trace.arithmetic and trace.arithmetic[1] in _ARITHMETIC:
        line, what = trace.arithmetic
        where = f"On the input below, this line {_ARITHMETIC[what]}:\n\n{quote(line)}"
    else:
        where = (
            "They come from dividing by 0, the log of 0 or of a negative number, or a number too "
            "large to store."
        )
    return Finding("not_finite", "nan or inf in the result", message, where)


def describe(inquiry: Inquiry) -> Finding:
    """From the kind of value, to its shape, to its entries."""
    shown = inquiry.shown
    if shown.complaint or shown.error:
        return Finding(None, "", " ".join([shown.complaint, *_outside(shown)]).strip())
    facts = [*_result(inquiry.exercise, shown), *_circumstances(inquiry)]
    where = inquiry.answer.guarded(_steps, inquiry) or ""
    return Finding(None, "", " ".join(facts), where)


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
    wrong = wrong_parts(shown.parts, shown.case)
    if sound := [part for part in wanted if part not in wrong]:
        names = "your result" if sound == [RESULT] else listed(sound)
        yield f"On the input below, {names} {'are' if sound[1:] else 'is'} right."
    for part in wrong:
        right = wanted[part]
        name, got = "your result" if part == RESULT else f"`{part}`", shown.parts[part]
        subject = name[0].upper() + name[1:]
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
    agrees = agreement(got, right, tolerance)
    if got.size == 1:
        return "isn't the right value"
    if is_numeric(got) and not got.any():
        return "has the right shape, but holds nothing but 0"
    if not agrees.any():
        return "has the right shape, but none of its values is right"
    first = ", ".join(map(str, np.argwhere(~agrees)[0]))
    count = f"{agrees.sum()} of its {agrees.size} values right"
    return f"has the right shape and {count}; the first wrong one is at [{first}]"


def _circumstances(inquiry: Inquiry) -> Iterator[str]:
    shown, failed = inquiry.shown, [a for a in failures(inquiry.attempts) if not a.case.clue]
    if all(a.case.about for a in failed) and not all(a.case.about for a in inquiry.attempts):
        yield f"It is right on the ordinary inputs that I tried, but not when {shown.case.about}."
    if shown.unused:
        yield f"Your function never uses {arguments_named(shown.unused)}."
    yield from _outside(shown)


def _outside(shown: Attempt) -> Iterator[str]:
    if outside := shown.outside_data + shown.outside_numbers:
        yield f"Your function takes {listed(outside)} from elsewhere in the notebook."


def _steps(inquiry: Inquiry) -> str:
    """The lines that ran, or the likelier of them, with what each gave."""
    trace = inquiry.trace(inquiry.shown)
    opening, lines = _suspects(inquiry)
    advice = "Work the input below through by hand"
    if not lines and trace:
        ran = (line for line in trace.ran if not line.code.startswith("def "))
        lines = sorted(ran, key=lambda line: (line.function != inquiry.exercise.name, line))
        opening = "I can't tell which line is at fault. " * (len(lines) > 1)
    if not lines:
        return f"{advice}, and print each step of your code to see where the two part."
    rows = []
    for line in lines[:MOST_LINES]:
        values = [v for v in trace.values if v.line == line and v.name != "_"] if trace else []
        rows += [quote(line), *(f"        {v.name} is {v.description}" for v in values)]
    return f"{opening}{advice}, and compare it with your steps:\n\n" + "\n".join(rows)


def _suspects(inquiry: Inquiry) -> tuple[str, list[Line]]:
    """The lines that go only into the wrong parts of a result, if some part is always right."""
    if len(inquiry.source.definitions) != 1:
        return "", []
    [definition] = inquiry.source.definitions
    slices = statements_by_part(definition, list(inquiry.shown.parts))
    faulty = {part for a in inquiry.attempts for part in wrong_parts(a.parts, a.case)}
    sound = [part for part in slices if part not in faulty]
    if not sound:
        return "", []
    suspects = set().union(*slices.values()).difference(*(slices[part] for part in sound))
    # One statement may start off both parts, as in `W, losses = ..., []`.
    theirs = {name for s in suspects for name in names_in(s)}
    theirs -= {name for part in sound for s in slices[part] for name in names_in(s, ast.Load)}
    suspects |= {s for part in sound for s in slices[part] if _starts_off(s, theirs)}
    # A sound statement goes wrong under a faulty condition.
    suspects |= {a for s in suspects for a in definition.ancestors(s) if isinstance(a, ast.If)}
    opening = (
        f"I can't be sure which line holds the slip. {listed(sound)} came out right every time, "
        "so I show only the lines that go into the rest. "
    )
    return opening, sorted(set(map(definition.line, suspects)))


def _starts_off(statement: ast.AST, names: set[str]) -> bool:
    return isinstance(statement, ast.Assign) and bool(names & {*names_in(statement, ast.Store)})

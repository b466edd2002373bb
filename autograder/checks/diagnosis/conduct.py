"""Faults in how an answer goes about its job, whatever the exercise."""

import ast
from collections.abc import Iterable, Sequence

from autograder.checks.comparing import has_right_form, same, sizes
from autograder.checks.diagnosis.crashes import describe_failure
from autograder.checks.diagnosis.finding import Finding, smallest_failure
from autograder.checks.diagnosis.inquiry import Inquiry
from autograder.checks.display import arguments_named, listed, quote
from autograder.checks.model import Attempt
from autograder.checks.source import Line, Source, names_in
from autograder.checks.syntax import match


def _same_result(a: Attempt, b: Attempt) -> bool:
    return bool(a.parts) and all(same(b.parts.get(k), v, 1e-12) for k, v in a.parts.items())


def _pointing(words: str, line: Line | None) -> str:
    return f"{words}:\n\n{quote(line)}" if line else ""


def library_routine(inquiry: Inquiry) -> Finding | None:
    used = next((routine for attempt in inquiry.attempts for routine in attempt.used), None)
    if used is None:
        return None
    is_listed = used in inquiry.exercise.forbidden
    name = f"`{used.replace(':', '.')}`" if is_listed else "the checker itself"
    message = (
        f"Your function hands the job to {name}. Here the point is to build it yourself, "
        "so that you know what is inside. Smaller building blocks, such as NumPy's, are fine."
    )
    return Finding("library_routine", "handed the job to a library", message, evidence=False)


def no_result(inquiry: Inquiry) -> Finding | None:
    finished = [attempt for attempt in inquiry.attempts if not (attempt.right or attempt.error)]
    if not finished or not all(attempt.nothing for attempt in finished):
        return None
    shown = smallest_failure(finished)
    trace = inquiry.trace(shown) if _has_handler(inquiry.source) else None
    if trace and trace.raised:
        message = (
            "Your function returns None after its `except` catches an error. Take out the `try` "
            "and `except` while you work, so that errors show."
        )
        where = describe_failure(trace.raised, inquiry.source, "This is the error that it hides:")
        return Finding("hidden_error", "an except hides an error", message, where, shown=shown)
    if _returns_something(inquiry.source):
        return None  # so the `return` is missed, or what it returns is None; an edit may say which
    if any(attempt.printed for attempt in inquiry.attempts):
        detail = "It prints something, but printing only shows a value. `return` hands it back."
    elif shown.changed:
        detail = f"It changes {listed(shown.changed)} instead. Build a new value and `return` that."
    else:
        detail = "It has to end with a `return` line that hands back the result."
    message = f"Your function returns None. {detail}"
    return Finding("returns_none", "returns nothing", message, evidence=False, shown=shown)


def _has_handler(source: Source) -> bool:
    return any(isinstance(node, ast.ExceptHandler) for node in source.walk())


def _returns_something(source: Source) -> bool:
    return any(
        isinstance(node, ast.Return)
        and node.value
        and not ast.unparse(node.value).startswith(("None", "print("))
        for definition in source.definitions[:1]
        for node in definition.parents
    )


def _notebook_variable(inquiry: Inquiry, names: Sequence[str], detail: str = "") -> Finding:
    message = (
        f"Your function takes {listed(names)} from elsewhere in the notebook{detail}. A notebook "
        "variable doesn't follow what the function is given. Work only from the arguments."
    )
    where = _pointing("It does so here", inquiry.source.line(_variable(inquiry.source, names)))
    return Finding("notebook_global", "uses a notebook variable", message, where, evidence=False)


def _variable(source: Source, names: Iterable[str]) -> ast.AST | None:
    """The first use of one of these names, other than to print it."""
    printed = {node for call in source.find_all("print(...)") for node in ast.walk(call)}
    return next((node for node in source.find_all(*names) if node not in printed), None)


def _in_use(inquiry: Inquiry, names: Iterable[str]) -> list[str]:
    source = inquiry.source
    return [name for name in names if not source.definitions or _variable(source, [name])]


def _is_constant(name: str) -> bool:
    """By convention, as in EPSILON. A matrix is a capital too, but a single one."""
    return name.isupper() and len(name) > 2


def variable_for_argument(inquiry: Inquiry) -> Finding | None:
    shown = inquiry.shown
    numbers = [isinstance(shown.case[name], int | float) for name in shown.unused]
    outside = shown.outside_numbers * any(numbers) + shown.outside_data * (not all(numbers))
    names = _in_use(inquiry, (name for name in outside if not _is_constant(name)))
    if not names:
        return None
    return _notebook_variable(inquiry, names, f", and never uses {arguments_named(shown.unused)}")


def fills_notebook_variable(inquiry: Inquiry) -> Finding | None:
    """The answer builds its result in something that it never made."""
    for name in filter(str.isidentifier, inquiry.shown.outside_data):
        source = inquiry.source
        filled = source.find(f"{name}[_] = _", f"{name}[_] += _", f"{name}[_][_] = _")
        filled = filled or source.find(f"{name}[_][_] += _", f"{name}.append(_)")
        if filled and source.find(f"return {name}", f"return _, {name}", f"return {name}, _"):
            message = (
                f"Your function never makes a `{name}` of its own, so it fills in the one from "
                f"elsewhere in the notebook. Make a new `{name}` inside the function."
            )
            where = _pointing("This line changes the notebook's", source.line(filled))
            label = "uses a notebook variable"
            return Finding("notebook_global", label, message, where, evidence=False)
    return None


def namesake_variable(inquiry: Inquiry) -> Finding | None:
    """The notebook's `n` or `X`, where this exercise has one that varies from case to case."""
    shown = inquiry.shown
    varying = [*sizes(inquiry.exercise, shown.case), *shown.case.arguments]
    outside = shown.outside_numbers + shown.outside_data
    names = _in_use(inquiry, (name for name in outside if name in varying))
    return _notebook_variable(inquiry, names) if names else None


def fixed_result(inquiry: Inquiry) -> Finding | None:
    first, *others = inquiry.attempts
    if len(others) < 2 or not all(_same_result(first, other) for other in others):
        return None
    # A slip can also lead to a constant, such as 0 or 1. A pasted result is told by its code.
    if len(first.unused) < len(first.case.arguments) and not (first.right and first.unused):
        return None
    message = (
        "Your function returns the same thing whatever it is given. It has to work the result "
        "out from its arguments, so that it is right beyond the lesson's example."
    )
    return Finding("hard_coded", "always returns the same result", message)


def changed_arguments(inquiry: Inquiry) -> Finding | None:
    attempt = next((attempt for attempt in inquiry.attempts if attempt.changed), None)
    if attempt is None:
        return None
    message = (
        f"Your function changes {listed(attempt.changed)}, which whoever called it may still need. "
        "Operators such as `-=` and `/=`, assigning to `[...]` and methods such as `.sort()` and "
        "`.append()` all alter the original, even under a new name. Make a new value, or work on "
        "a copy."
    )
    trace = inquiry.trace(attempt)
    where = _pointing("The first change comes here", trace.changed if trace else None)
    also_wrong = inquiry.has_wrong_result
    if also_wrong:
        message += " Its result isn't right either."
    return Finding(
        "changed_arguments", "changes its arguments", message, where, evidence=also_wrong
    )


def unrepeatable(inquiry: Inquiry) -> Finding | None:
    shown = inquiry.shown
    # An exercise with a judge of its own may call for chance.
    if not shown.parts or shown.complaint or _same_result(shown, inquiry.answer.repeat(shown.case)):
        return None
    message = "Called twice with the same input, your function gave two different results."
    source = inquiry.source
    if line := source.line(source.uses("random", "default_rng", "shuffle", "permutation")):
        where = _pointing("It uses random numbers here", line)
    else:
        where = "Look for an `np.empty` array that isn't filled, or something kept between calls."
    return Finding("unrepeatable", "gives a different result each time", message, where)


def ignored_argument(inquiry: Inquiry) -> Finding | None:
    shown = inquiry.shown
    for definition in inquiry.source.definitions[:1]:
        for name, parameter in zip(shown.case.arguments, definition.parameters, strict=False):
            first = next((s for s in definition.tree.body if parameter in names_in(s)), None)
            replaced = match(f"{parameter} = _new", first) if first else None
            is_needed = name not in inquiry.exercise.optional
            if is_needed and replaced and parameter not in names_in(replaced["_new"]):
                message = f"Your function replaces `{parameter}` before it has looked at it."
                where = _pointing("What it was given is lost here", definition.line(first))
                return Finding(f"ignores_{name}", f"ignores {name}", message, where)
    if not shown.unused or not has_right_form(shown):
        return None
    name = shown.unused[0]
    message = f"Your function never uses its argument `{name}`."
    return Finding(f"ignores_{name}", f"ignores {name}", message)

"""The first stage: faults in how an answer goes about its job, whatever the exercise."""

import ast
import builtins
import re

from autograder.checks.catalogue import exercises
from autograder.checks.comparing import same, sizes
from autograder.checks.diagnosis.finding import Finding, seen
from autograder.checks.diagnosis.inquiry import Inquiry
from autograder.checks.display import listed
from autograder.checks.model import Attempt, Failure
from autograder.checks.source import Source, changed_by

_NOT_IN_LIBRARY = r"^AttributeError: (module |.*was removed in)"


def conduct(inquiry: Inquiry) -> Finding | None:
    if inquiry.first.right:
        return inquiry.first_of(_library_routine, changed_arguments)
    rules = _wrong_parameters, _unknown_name, _hidden_function, _no_result, _notebook_variable
    return inquiry.first_of(_library_routine, *rules, _nothing_stored, _fixed_result)


def _errors(inquiry: Inquiry) -> list[Failure]:
    return [a.error for a in inquiry.failures if a.error and not a.case.clue]


def _library_routine(inquiry: Inquiry) -> Finding | None:
    attempt = next((attempt for attempt in inquiry.attempts if attempt.used), None)
    if attempt is None:
        return None
    used = attempt.used[0]
    is_listed = used in inquiry.exercise.forbidden
    name = f"`{used.replace(':', '.')}`" if is_listed else "the checker itself"
    message = (
        f"Your function hands the job to {name}. Here the point is to build it yourself, "
        "so that you know what is inside. Smaller building blocks, such as NumPy's, are fine."
    )
    lines = attempt.error.lines[-1:] if attempt.error else ()
    return seen("library_routine", "handed the job to a library", message, *lines)


def _wrong_parameters(inquiry: Inquiry) -> Finding | None:
    names, error = list(inquiry.first.case.arguments), inquiry.first.error
    called = f"It is called as `{inquiry.exercise.name}({', '.join(names)})`"
    own = inquiry.source.definitions[:1]
    lines = [definition.line(definition.tree) for definition in own]
    is_at_the_call = error and not (error.lines or inquiry.exercise.probe)
    if is_at_the_call and re.search(
        r"^TypeError: .*(positional|keyword-only) argument", str(error)
    ):
        message = f"{called}, which doesn't fit your `def` line."
        return seen("wrong_parameters", "takes the wrong parameters", message, *lines)
    for parameters in (definition.parameters[: len(names)] for definition in own):
        if parameters != names and sorted(parameters) == sorted(names):
            message = f"{called}, but your `def` line has those names in another order."
            return seen("parameter_order", "parameters in another order", message, *lines)
    return None


def _unknown_name(inquiry: Inquiry) -> Finding | None:
    for error in _errors(inquiry):
        near = f" There is one called `{error.near}`." if error.near else ""
        if re.search(_NOT_IN_LIBRARY, str(error)):
            label = "uses a name that the library doesn't have"
            return seen("missing_attribute", label, f"{error}.{near}", *error.lines[-1:])
        if found := re.search(r"^NameError: .*?'(\w+)'", str(error)):
            question = (
                "Is it spelt rightly? Does your function have to work it out first, or does it "
                "come from a cell that hasn't been run?"
            )
            if found[1] in exercises():
                near = ""
                question = (
                    "Each notebook starts afresh, without the functions that you wrote in others. "
                    "Is it defined in this one, in a cell that has been run?"
                )
            message = f"Python doesn't know the name `{found[1]}`.{near} {question}"
            return seen("undefined_name", "uses an undefined name", message, *error.lines[-1:])
    return None


def _hidden_function(inquiry: Inquiry) -> Finding | None:
    """The failed line calls a name that a variable has taken. An edit would only go round it."""
    attempt, error = inquiry.first, inquiry.first.error
    if not (error and error.lines):
        return None
    values = dict(error.values) if "object is not callable" in error.text else {}
    for name in re.findall(r"(?<![\w.])(\w+) *\(", error.lines[-1].code):
        is_unset = error.kind == "UnboundLocalError" and f"'{name}'" in error.text
        if is_unset or (name in values and name in vars(builtins)):
            message = (
                f"You call `{name}`, but you also have a variable of that name, which hides the "
                "function. Give the variable another name."
            )
            if name in attempt.outside_numbers + attempt.outside_data:
                message += f" It is elsewhere in the notebook, so also run `del {name}` once."
            setter = next((n for n in inquiry.source.walk() if name in changed_by(n)), None)
            line = inquiry.source.line(setter) or error.lines[-1]
            return seen("hidden_function", "a variable hides a function", message, line)
    return None


def _no_result(inquiry: Inquiry) -> Finding | None:
    finished = [attempt for attempt in inquiry.failures if not (attempt.right or attempt.error)]
    if not finished or not all(attempt.nothing for attempt in finished):
        return None
    source = inquiry.source
    has_handler = any(isinstance(node, ast.ExceptHandler) for node in source.walk())
    if has_handler and inquiry.trace and (error := inquiry.trace.raised):
        message = (
            f"Your function returns None after its `except` catches this error: {error}. Take out "
            "the `try` and `except` while you work, so that errors show."
        )
        return seen("hidden_error", "an except hides an error", message, *error.lines[-1:])
    if _returns_something(source):
        return None  # so the `return` is missed, or what it returns is None; an edit may say which
    if any(attempt.printed for attempt in inquiry.attempts):
        detail = "It prints something, but printing only shows a value. `return` hands it back."
    elif changed := finished[0].changed:
        detail = f"It changes {listed(changed)} instead. Build a new value and `return` that."
    else:
        detail = "It has to end with a `return` line that hands back the result."
    # A last line that only works out or prints a value is where the `return` was meant to be.
    ends = (d.tree.body[-1] for d in source.definitions[:1])
    lines = (source.line(end) for end in ends if isinstance(end, ast.Expr | ast.Return))
    return seen("returns_none", "returns nothing", f"Your function returns None. {detail}", *lines)


def _returns_something(source: Source) -> bool:
    return any(
        isinstance(node, ast.Return)
        and node.value
        and not ast.unparse(node.value).startswith(("None", "print("))
        for definition in source.definitions[:1]
        for node in definition.parents
    )


def _notebook_variable(inquiry: Inquiry) -> Finding | None:
    """The answer reads one in place of an argument or size, fills one, or crashes on one."""
    first, source = inquiry.first, inquiry.source
    is_number = [isinstance(first.case[name], int | float) for name in first.unused]
    stand_ins = first.outside_numbers if any(is_number) else ()
    stand_ins += first.outside_data if not all(is_number) else ()
    varying = [*sizes(inquiry.exercise, first.case), *first.case.arguments]
    stand_ins += tuple(name for name, _ in first.error.values) if first.error else ()
    filled = [name for node in source.walk() for name in changed_by(node)]
    printed = {node for call in source.find_all("print(...)") for node in ast.walk(call)}
    for name in filter(str.isidentifier, first.outside_data + first.outside_numbers):
        is_constant = name.isupper() and len(name) > 2  # as in EPSILON; a matrix has one capital
        is_result = name in filled and source.find(f"return {name}", f"return _, {name}")
        uses = [source.line(node) for node in source.find_all(name) if node not in printed]
        if (uses or not source.definitions) and (
            name in varying or is_result or (name in stand_ins and not is_constant)
        ):
            noun = "arguments" if first.unused[1:] else "argument"
            unused = f", and never uses its {noun} {listed(first.unused)}" if first.unused else ""
            message = (
                f"Your function takes `{name}` from elsewhere in the notebook{unused}. A notebook "
                "variable doesn't follow what the function is given. Work only from the arguments."
            )
            lines = sorted(set(filter(None, uses)))[:2]
            return seen("notebook_global", "uses a notebook variable", message, *lines)
    return None


def _nothing_stored(inquiry: Inquiry) -> Finding | None:
    for node in inquiry.source.walk():
        match node:
            case ast.Expr(ast.Compare(ast.Name() | ast.Subscript(), [ast.Eq() | ast.Lt() as op])):
                typed = "==" if isinstance(op, ast.Eq) else "<-"
                message = (
                    "This line only asks whether something is true, and then forgets the answer. "
                    f"In Python, `{typed}` compares. A single `=` stores a value."
                )
                label = "a line compares where it should store"
                return seen("nothing_stored", label, message, inquiry.source.line(node))
    return None


def is_same_result(a: Attempt, b: Attempt) -> bool:
    return bool(a.parts) and all(same(b.parts.get(k), v, 1e-12) for k, v in a.parts.items())


def _fixed_result(inquiry: Inquiry) -> Finding | None:
    first, *others = inquiry.attempts
    # A slip can also lead to a constant, such as 0 or 1. A pasted result is told by its code.
    if len(first.unused) < len(first.case.arguments) and not (first.right and first.unused):
        return None
    if len(others) < 2 or not all(is_same_result(first, other) for other in others):
        return None
    message = (
        "Your function returns the same thing whatever it is given. It has to work the result "
        "out from its arguments, so that it is right beyond the lesson's example."
    )
    return Finding("hard_coded", "always returns the same result", message)


def changed_arguments(inquiry: Inquiry) -> Finding | None:
    if not inquiry.first.changed:
        return None
    message = (
        f"Your function changes {listed(inquiry.first.changed)}, which whoever called it may still "
        "need. `-=`, assigning to `[...]` and methods such as `.sort()` all alter the original, "
        "even under a new name. Can you make a new value, or work on a copy?"
    )
    line = inquiry.trace.changed if inquiry.trace else None
    # The change is harmless on a copy, so the line that was meant to make one is at fault too.
    repair = inquiry.repair if inquiry.thorough and inquiry.first.right else None
    lines = sorted({*filter(None, [line]), *(repair.cures[:1] if repair else ())})
    return seen("changed_arguments", "changes its arguments", message, *lines)

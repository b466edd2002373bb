"""Explain an exception, at the learner's own line."""

import ast
import builtins
import re

from autograder.checks.diagnosis.finding import Finding
from autograder.checks.diagnosis.inquiry import Inquiry
from autograder.checks.display import arguments_named, quote
from autograder.checks.locating.edits import CONDITION, SURPLUS
from autograder.checks.model import Attempt, Failure
from autograder.checks.source import Line, Source

_UNKNOWN_OPTION = r"^TypeError: .*unexpected keyword argument"
# A pattern for "Kind: text", then the id, the label and what it means. None guesses at a cause.
_MEANINGS = [
    (
        r"^UnboundLocalError",
        "unset_variable",
        "uses a variable before setting it",
        "A variable is read before the function has given it a value.",
    ),
    (
        r"^ValueError: (matmul|shapes .* not aligned)",
        "product_shapes",
        "a matrix product of shapes that don't fit",
        "A matrix product needs as many columns on its left as there are rows on its right.",
    ),
    (
        r"^ValueError: .*broadcast",
        "broadcast_shapes",
        "combines shapes that don't fit",
        "To combine two arrays entry by entry, NumPy lines their shapes up from the right. Each "
        "pair of sizes must be equal or include a 1.",
    ),
    (
        r"^ValueError: The truth value",
        "array_as_condition",
        "uses an array as a condition",
        "A whole array turned up where a single True or False was needed, as it is for `if`, "
        "`and`, `or` and Python's own `max`.",
    ),
    (
        r"^TypeError: only .*(length-1|size-1|0-dimensional) arrays|define __round__",
        "array_as_number",
        "uses an array as one number",
        "`int`, `float`, `round`, the `math` functions and one entry of an array each take a "
        "single number, but here one of them got a whole array.",
    ),
    (
        r"^IndexError: arrays used as",
        "bad_index",
        "indexes with something that isn't a position",
        "An array inside `[...]` must hold whole-number positions, or True and False. Decimals "
        "won't do, even 0.0 and 1.0, but a comparison such as `== 1` makes True and False of them.",
    ),
    (
        r"^IndexError: only integers|^TypeError: .*indices must",
        "bad_index",
        "indexes with something that isn't a position",
        "What goes inside `[...]` must be a whole-number position. Only a NumPy array, not a "
        "list, takes many positions at once.",
    ),
    (
        r"^TypeError: .*(scalar index|cannot be interpreted as an integer)",
        "not_an_integer",
        "gives something else where a whole number is needed",
        "A size, an axis or a position in a list must be one whole number.",
    ),
    (
        r"^IndexError: (too many indices|invalid index to scalar)",
        "too_many_indices",
        "more positions than the array has axes",
        "A table takes two positions inside `[...]`, a flat row takes one, and a number none.",
    ),
    (
        r"^IndexError: .*(out of range|out of bounds)|^AxisError",
        "out_of_range",
        "an index or axis out of range",
        "That position doesn't exist. Counting starts at 0, so the last position is one less than "
        "the length. In a table, axis 0 counts the rows and axis 1 the columns.",
    ),
    (
        r"^ZeroDivisionError",
        "divides_by_zero",
        "divides by zero",
        "What stands to the right of a `/`, `//` or `%` comes to 0 on this input.",
    ),
    (
        r"^OverflowError: math range",
        "overflow_error",
        "makes a number too large to store",
        "A number grows too large to store. `math.exp` gives up a little above 709.",
    ),
    (
        r"^KeyError",
        "missing_key",
        "looks up a key that isn't there",
        "The dictionary or table has no entry by the name that the error gives.",
    ),
    (
        r"^ValueError: (too many|not enough) values to unpack",
        "unpacking",
        "more or fewer names than values",
        "Names with commas between them take one value each, so their numbers must match.",
    ),
    (
        r"^TypeError: Cannot interpret '\d+' as a data type",
        "shape_without_brackets",
        "a shape without its own brackets",
        "A shape is one argument, so it needs brackets of its own: `np.zeros((2, 4))`.",
    ),
    (
        _UNKNOWN_OPTION,
        "unknown_option",
        "gives a routine an option that it doesn't have",
        "The routine has no option of that name. Check its spelling: `help(...)` lists the options "
        "that it has.",
    ),
    (
        r"^(AttributeError|TypeError): 'NoneType' object",
        "uses_none",
        "uses a value that is None",
        "That value is None. A function with no `return` gives None, and so do methods that work "
        "in place, such as `.sort()` and `.append()`.",
    ),
    (
        r"^AttributeError",
        "missing_attribute",
        "uses an attribute that doesn't exist",
        "That kind of value has nothing by the name after the dot.",
    ),
    (
        r"^TypeError: .* object is not callable",
        "not_callable",
        "calls something that isn't a function",
        "Round brackets straight after a value try to call it, and this value is no function.",
    ),
    (
        r"^RecursionError",
        "endless_recursion",
        "calls itself without end",
        "A function keeps calling itself. Inside a `def`, its name means that very function.",
    ),
]
_NOT_IN_LIBRARY = r"^module |was removed in"
_SIGNATURE = r"positional argument|keyword-only argument"


def _crashes(inquiry: Inquiry) -> list[tuple[Attempt, Failure]]:
    return [(a, a.error) for a in inquiry.attempts if a.error and not a.case.clue]


def wrong_parameters(inquiry: Inquiry) -> Finding | None:
    for attempt, error in _crashes(inquiry):
        is_own = error.kind == "TypeError" and not error.lines and not inquiry.exercise.probe
        if is_own and re.search(_SIGNATURE, error.text):
            call = f"{inquiry.exercise.name}({', '.join(attempt.case.arguments)})"
            message = f"It is called as `{call}`, which doesn't fit your `def` line."
            label = "takes the wrong parameters"
            return Finding("wrong_parameters", label, message, evidence=False, shown=attempt)
    return None


def unknown_name(inquiry: Inquiry) -> Finding | None:
    for attempt, error in _crashes(inquiry):
        near = f" There is one called `{error.near}`." if error.near else ""
        if error.kind == "NameError":
            message = (
                f"Python doesn't know a name that you use.{near} Check its spelling, and that your "
                "function sets it or that a cell which imports it has been run."
            )
            label = "uses an undefined name"
            return Finding("undefined_name", label, message, evidence=False, shown=attempt)
        if error.kind == "AttributeError" and re.search(_NOT_IN_LIBRARY, error.text):
            message = f"That library has nothing by the name that you use.{near}"
            label = "uses an attribute that doesn't exist"
            return Finding("missing_attribute", label, message, evidence=False, shown=attempt)
    return None


def hidden_function(inquiry: Inquiry) -> Finding | None:
    """The failed line calls a name that a variable has taken. An edit would only go round it."""
    if not (crashes := _crashes(inquiry)):
        return None
    attempt, error = crashes[0]
    if not (name := _hidden_name(error)):
        return None
    message = (
        f"You call `{name}`, but you also have a variable of that name, which hides the "
        "function. Give the variable another name."
    )
    if name in attempt.outside_numbers + attempt.outside_data:
        message += f" It is elsewhere in the notebook, so also run `del {name}` once."
    label = "a variable hides a function"
    return Finding("hidden_function", label, message, evidence=False, shown=attempt)


def _hidden_name(error: Failure) -> str:
    called = re.findall(r"(?<![\w.])(\w+) *\(", error.lines[-1].code if error.lines else "")
    if error.kind == "UnboundLocalError":
        return next((name for name in called if f"'{name}'" in error.text), "")
    values = dict(error.values) if "object is not callable" in error.text else {}
    return next((name for name in called if name in values and name in vars(builtins)), "")


def integer_array(inquiry: Inquiry) -> Finding | None:
    """The error proves the cause, where an edit could only find a way round it."""
    for attempt, error in _crashes(inquiry):
        if re.search(r"Cannot cast ufunc .*dtype\('float.* to dtype\('u?int", error.text):
            message = (
                "A result with decimals has to go into an array of integers, which can't hold it. "
                "An array made from integers, as by `np.zeros_like` or `.copy()`, holds integers "
                "too. Ask for `dtype=float`, or let the arithmetic make a new array."
            )
            label = "stores decimals in an array of integers"
            return Finding("integer_array", label, message, shown=attempt)
    return None


def bypassed_error(inquiry: Inquiry) -> Finding | None:
    """The error says more than an edit that only gets round it, by dropping what failed."""
    error = next((error for _, error in _crashes(inquiry)), None)
    if error is None or inquiry.repair is None:
        return None
    edit = inquiry.repair.edits[0]
    drops_option = re.search(_UNKNOWN_OPTION, str(error)) and (edit.after or edit.kind is SURPLUS)
    drops_condition = edit.kind is CONDITION and edit.line in error.lines
    return explain_crash(inquiry) if drops_option or drops_condition else None


def explain_crash(inquiry: Inquiry) -> Finding | None:
    for attempt, error in _crashes(inquiry):
        id_, label, meaning = next(
            (meaning for pattern, *meaning in _MEANINGS if re.search(pattern, str(error))),
            ("raises_error", "stops with an error", ""),
        )
        notes = [f"It does have `{error.near}`."] if error.near else []
        if attempt.unused:
            notes.append(f"Your function never uses {arguments_named(attempt.unused)}.")
        return Finding(id_, label, " ".join([meaning, *notes]).strip(), shown=attempt)
    return None


def describe_failure(error: Failure, source: Source, opening: str, quoting: bool = True) -> str:
    """The lines that failed, the error, and each variable there with the lines that set it."""
    lines = "\n".join(map(quote, dict.fromkeys(error.lines)))  # a comprehension repeats its line
    sections = [opening if lines else "", lines if quoting else "", str(error)]
    rows = []
    for name, value in error.values if error.lines else ():
        rows.append(f"    {name} is {value}")
        rows += [f"        {origin}" for origin in _origins(name, error.lines[-1], source)]
    if rows:
        sections.append("On that line:\n\n" + "\n".join(rows))
    return "\n\n".join(filter(None, sections))


def _origins(name: str, failed: Line, source: Source) -> list[str]:
    definition = next((d for d in source.definitions if failed.function in d.names), None)
    if definition is None:
        return []
    names = (n for n in definition.parents if isinstance(n, ast.Name) and n.id == name)
    if stores := [node for node in names if isinstance(node.ctx, ast.Store)]:
        earlier = sorted(
            {line for line in map(definition.line, stores) if line.number < failed.number}
        )
        # In a loop, the value may come from further down, on the turn before.
        looped = {
            definition.line(node)
            for node in stores
            for loop in definition.ancestors(node)
            if isinstance(loop, ast.For | ast.While) and definition.covers(loop, [failed])
        }
        later = sorted(looped.difference(earlier)) if earlier else []
        return [f"set on line {line.number}:  {line.code}" for line in earlier[-2:]] + [
            f"and as the loop turns, on line {line.number}:  {line.code}" for line in later[-1:]
        ]
    parameters = (n.arg for n in definition.parents if isinstance(n, ast.arg))
    return [] if name in parameters else ["from elsewhere in the notebook"]

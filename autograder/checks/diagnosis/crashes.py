"""Explain an exception, at the learner's own line."""

import re

from autograder.checks.diagnosis.finding import Finding
from autograder.checks.model import Attempt, Exercise

# A pattern for "Kind: text", then the id, the label and what it means.
_MEANINGS = [
    (
        r"^NameError",
        "undefined_name",
        "uses an undefined name",
        "Python doesn't know that name. Check its spelling against your parameters, and that the "
        "cell that imports or defines it has been run.",
    ),
    (
        r"^UnboundLocalError",
        "unset_variable",
        "uses a variable before setting it",
        "That variable is read before the function has given it a value.",
    ),
    (
        r"^ValueError: (matmul|shapes .* not aligned)",
        "product_shapes",
        "a matrix product of shapes that don't fit",
        "A matrix product needs as many columns on its left as there are rows on its right. "
        "Write down both shapes. Is the order right, and does one of them need transposing?",
    ),
    (
        r"^ValueError: .*broadcast",
        "broadcast_shapes",
        "combines shapes that don't fit",
        "Entry-by-entry arithmetic lines two shapes up from the right, and each pair of sizes "
        "must be equal or include a 1. Print the `.shape` of each side.",
    ),
    (
        r"^ValueError: The truth value",
        "array_as_condition",
        "uses an array as a condition",
        "`if`, `and`, `or` and Python's own `max` need a single value, but got a whole array.",
    ),
    (
        r"^TypeError: only .*(length-1|size-1|0-dimensional) arrays",
        "array_as_number",
        "uses an array as one number",
        "`float` and the `math` functions take one number. NumPy's functions take whole arrays.",
    ),
    (
        r"^IndexError: (only integers|arrays used as)|^TypeError: .*(indices must|scalar index)",
        "bad_index",
        "indexes with something that isn't a position",
        "What goes inside `[...]` must be a whole-number position. Only a NumPy array, not a "
        "list, takes many positions at once.",
    ),
    (
        r"^IndexError: (list|string|tuple) ",
        "out_of_range",
        "an index or axis out of range",
        "That position doesn't exist. Counting starts at 0, so the last position is one less "
        "than the length. Print the index and the length.",
    ),
    (
        r"^IndexError|^AxisError",
        "out_of_range",
        "an index or axis out of range",
        "That position doesn't exist. Counting starts at 0, with axis 0 for the rows and axis 1 "
        "for the columns. Are two sizes mixed up, or is one typed in as a fixed number?",
    ),
    (
        r"^TypeError: Cannot interpret '\d+' as a data type",
        "shape_without_brackets",
        "a shape without its own brackets",
        "A shape is one argument, so it needs brackets of its own: `np.zeros((2, 4))`.",
    ),
    (
        r"^TypeError: .*ndarray doesn't define __round__",
        "array_as_number",
        "uses an array as one number",
        "Python's `round` takes one number. There is no need to round: return the numbers in full.",
    ),
    (
        r"^(AttributeError|TypeError): 'NoneType' object",
        "uses_none",
        "uses a value that is None",
        "That value is None, because the call that made it returns nothing. Methods such as "
        "`.sort()` and `.append()` do their work in place, so don't keep their result.",
    ),
    (
        r"^AttributeError",
        "missing_attribute",
        "uses an attribute that doesn't exist",
        "That value has nothing by this name. Check the spelling, and print the value's `type`.",
    ),
    (
        r"^TypeError: .* object is not callable",
        "not_callable",
        "calls something that isn't a function",
        "Round brackets after a value try to call it. Is a `*` missing, did you mean `[...]`, or "
        "has a variable taken over a function's name?",
    ),
    (
        r"^RecursionError",
        "endless_recursion",
        "calls itself without end",
        "The function calls itself. Has its name replaced another function that you meant?",
    ),
]
_SIGNATURE = r"positional argument|keyword-only argument"


def explain_crash(exercise: Exercise, attempts: list[Attempt]) -> Finding | None:
    crashed = next((a for a in attempts if a.error and not a.case.clue), None)
    if crashed is None or crashed.error is None:
        return None
    error = crashed.error
    if error.kind == "TypeError" and not error.lines and re.search(_SIGNATURE, error.text):
        call = f"{exercise.name}({', '.join(crashed.case.arguments)})"
        message = f"It is called as `{call}`, which doesn't fit your `def` line: {error.text}."
        return Finding("wrong_parameters", "takes the wrong parameters", message, evidence=False)
    id_, label, meaning = next(
        (meaning for pattern, *meaning in _MEANINGS if re.search(pattern, str(error))),
        ("raises_error", "stops with an error", ""),
    )
    if id_ in ("product_shapes", "broadcast_shapes") and _outside_names(crashed):
        id_, label = "notebook_global", "uses a notebook variable"
        meaning = "A notebook variable's shape needn't fit the input. Work only from the arguments."
    message = "\n\n".join(filter(None, [where_it_stopped(crashed), meaning, _clues(crashed)]))
    return Finding(id_, label, message, evidence=id_ != "undefined_name", shown=crashed)


def _outside_names(attempt: Attempt) -> list[str]:
    """The notebook's data that the failing lines read."""
    code = " ".join(code for *_, code in attempt.error.lines) if attempt.error else ""
    return [name for name in attempt.outside_data if name in re.findall(r"\w+", code)]


def _clues(attempt: Attempt) -> str:
    """What the code shows that may lie behind its error."""
    return " ".join(
        [f"Your function never uses its argument `{name}`." for name in attempt.unused]
        + [f"`{name}` comes from elsewhere in the notebook." for name in _outside_names(attempt)]
    )


def where_it_stopped(attempt: Attempt) -> str:
    if attempt.error is None:
        return ""
    functions: dict[tuple[int, str], str] = {}
    for function, number, code in attempt.error.lines:
        functions.setdefault((number, code), function)  # a comprehension repeats its line
    places = [
        f"    line {number}, in {function}" + (f":  {code}" if code else "")
        for (number, code), function in functions.items()
    ]
    summary = str(attempt.error)
    return "\n".join(["Your code stopped here:", *places, summary] if places else [summary])

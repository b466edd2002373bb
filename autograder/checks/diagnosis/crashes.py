"""Say what an exception means."""

import re

from autograder.checks.diagnosis.finding import Finding
from autograder.checks.diagnosis.inquiry import Inquiry

# A pattern for "Kind: text", then the id, the label and what it means. None guesses at a cause.
# An exception whose own text is plain enough isn't listed.
_MEANINGS = [
    (
        r"^UnboundLocalError",
        "unset_variable",
        "uses a variable before setting it",
        "A variable is read before your function has given it a value. What should it start as?",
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
        "`and`, `or`, `not` and Python's own `max`. Do you mean just one of its entries? Or every "
        "entry in turn, as `&`, `|` and `~` take them?",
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
        r"^(AttributeError|TypeError): 'NoneType' object",
        "uses_none",
        "uses a value that is None",
        "That value is None. A function with no `return` gives None, and so do methods that work "
        "in place, such as `.sort()` and `.append()`.",
    ),
    (
        r"^TypeError: .* object is not callable",
        "not_callable",
        "calls something that isn't a function",
        "Round brackets straight after a value try to call it, and this value is no function.",
    ),
    (
        r"^TypeError: '\w+(Scaler|Encoder|Imputer)' object is not iterable",
        "pair_without_brackets",
        "a step where a pair is needed",
        "A step and its columns go together as one pair. Does each pair have its own brackets?",
    ),
    (
        r"^RecursionError",
        "endless_recursion",
        "calls itself without end",
        "A function keeps calling itself. Inside a `def`, its name means that very function.",
    ),
]


def explain_crash(inquiry: Inquiry) -> Finding | None:
    error = inquiry.first.error
    if error is None:
        return None
    id_, label, meaning = next(
        (meaning for pattern, *meaning in _MEANINGS if re.search(pattern, str(error))),
        ("raises_error", "stops with an error", ""),
    )
    return Finding(id_, label, f"Did you mean `{error.near}`?" if error.near else meaning)

"""Note the value of every expression in a function, as a digest that can be compared elsewhere."""

import ast
import math
import zlib
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from itertools import accumulate
from typing import Any

import numpy as np

NOTE = "_note"
COMMONPLACE = "~"  # starts the digest of a value that wrong code often has too, such as zeros
MOST_ENTRIES = 5000
_NOTED = (
    *(ast.Name, ast.Attribute, ast.Subscript, ast.Call, ast.BinOp, ast.UnaryOp, ast.Compare),
    *(ast.BoolOp, ast.IfExp, ast.List, ast.ListComp),
)
_LEFT_ALONE = (ast.JoinedStr, ast.arguments, ast.pattern)


@lru_cache(maxsize=64)
def with_notes(text: str, place: int) -> str:
    """A function's text, in which each expression passes its value through a call of `NOTE`.

    The call is given the function's place, and the expression's position in `ast.walk`.
    """
    tree = ast.parse(text).body[0]
    positions = {node: position for position, node in enumerate(ast.walk(tree))}
    starts = [0, *accumulate(len(line) + 1 for line in text.encode().split(b"\n"))]
    marks: dict[int, str] = defaultdict(str)
    for node, opens in _edges(tree):
        if opens:
            mark = f"({NOTE}({place}, {positions[node]}, "
            marks[starts[node.lineno - 1] + node.col_offset] += mark
        else:
            marks[starts[node.end_lineno - 1] + node.end_col_offset] += "))"
    code = text.encode()
    for offset in sorted(marks, reverse=True):
        code = code[:offset] + marks[offset].encode() + code[offset:]
    return code.decode()


def _edges(node: Any, is_called: bool = False) -> Iterator[tuple[Any, bool]]:
    """Each expression that is read as data, once as it opens and once as it closes."""
    is_read = isinstance(getattr(node, "ctx", ast.Load()), ast.Load)
    is_noted = isinstance(node, _NOTED) and is_read and not is_called
    if is_noted:
        yield node, True
    for child in ast.iter_child_nodes(node):
        if not isinstance(child, _LEFT_ALONE):
            yield from _edges(child, child is getattr(node, "func", None))
    if is_noted:
        yield node, False


def as_data(value: Any) -> np.ndarray | None:
    """The value as a small array of numbers or text, if it is one."""
    if not isinstance(value, int | float | str | list | tuple | np.generic | np.ndarray):
        return None
    try:
        array = np.asarray(value)
    except (ValueError, TypeError):  # rows of different lengths
        return None
    return array if array.dtype.kind in "biufU" and array.size <= MOST_ENTRIES else None


def digest(array: np.ndarray) -> str:
    """A short hash, which is equal for arrays of one shape that agree to about eight digits."""
    entries = array.ravel().tolist()
    is_commonplace = len(set(entries)) < 2 or (array.dtype.kind != "f" and array.size < 4)
    if array.dtype.kind in "iuf":
        # The factor moves short decimals away from the points where rounding could go either way.
        entries = [f"{round(entry * math.e, 13) + 0.0:.7e}" for entry in entries]
        if array.size == 1 and array.dtype.kind == "f":
            is_commonplace = not np.isfinite(array.item()) or (4 * array.item()).is_integer()
    return COMMONPLACE * is_commonplace + f"{zlib.crc32(repr((array.shape, entries)).encode()):x}"

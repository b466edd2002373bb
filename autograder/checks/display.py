"""Lay out values as plain text, which reads the same in any theme and in a terminal."""

import textwrap
from collections.abc import Iterable
from itertools import zip_longest
from typing import Any

import numpy as np

from autograder.checks.calling.inspecting import with_article
from autograder.checks.calling.serialize import Opaque
from autograder.checks.comparing import agreement, as_array
from autograder.checks.source import Line

WIDTH = 84
TABLE_WIDTH = 72  # as much as JupyterLab shows in a window 1024 pixels wide
Block = list[str]
_WRAPPER = textwrap.TextWrapper(WIDTH, break_on_hyphens=False)


def wrapped(text: str) -> str:
    """Wrap prose. Indented lines are laid out already."""
    lines = text.split("\n")
    return "\n".join(line if line[:1] == " " else _WRAPPER.fill(line) for line in lines)


def height(text: str) -> int:
    return wrapped(text).count("\n") + 1


def listed(names: Iterable[str]) -> str:
    *others, last = (f"`{name}`" for name in names)
    return f"{', '.join(others)} and {last}" if others else last


def quote(line: Line, columns: range = range(0)) -> str:
    """One of the learner's lines, with these columns underlined unless they are all of it."""
    place = f"    line {line.number}, in {line.function}" + ":  " * bool(line.code)
    if not 0 < len(columns) < len(line.code.partition("#")[0].rstrip()):
        return place + line.code
    return f"{place}{line.code}\n{' ' * (len(place) + columns.start)}{'^' * len(columns)}"


def kind_of(value: Any) -> str:
    """What a value is, in a few words."""
    if value is None:
        return "None"
    if isinstance(value, tuple | list):
        return f"a {type(value).__name__} of {len(value)} item{'s' * (len(value) != 1)}"
    if isinstance(value, str) or (isinstance(value, np.ndarray) and value.dtype.kind == "U"):
        return "text"
    if isinstance(value, int | float | np.ndarray):
        return f"an array of shape {np.shape(value)}" if np.ndim(value) else "a single number"
    return with_article(value.kind if isinstance(value, Opaque) else type(value).__name__)


def block(title: str, value: Any) -> Block:
    array = as_array(value)
    if array is not None and array.ndim <= 2:
        if array.dtype.kind == "U":
            array = np.array(value, object)  # numbers among the text stay numbers
        return [title, *_grid(array, np.ones(array.shape, bool), 4)]
    text = kind_of(value) if isinstance(value, Opaque | np.ndarray) else repr(value)
    return [
        title,
        *(
            row
            for line in text.splitlines()
            for row in textwrap.wrap(line, TABLE_WIDTH - 4, drop_whitespace=False)
        ),
    ]


def comparison(name: str, got: np.ndarray, wanted: np.ndarray, tolerance: float) -> list[Block]:
    """The two results, with a star on each of the learner's entries that differs."""
    yours, expected = f"your {name}", f"expected {name}"
    if got.shape != wanted.shape or got.ndim > 2:
        return [
            block(f"{title} {array.shape}" if array.ndim else title, array)
            for title, array in [(yours, got), (expected, wanted)]
        ]
    agrees = agreement(got, wanted, tolerance)
    pairs = list(zip(got[~agrees], wanted[~agrees], strict=True))
    digits = 4 if all(_cell(a, 4) != _cell(b, 4) for a, b in pairs) else 7
    return [
        [f"{yours} (* differs)" if pairs else yours, *_grid(got, agrees, digits)],
        [expected, *_grid(wanted, agrees, digits, mark=" ")],
    ]


def side_by_side(blocks: list[Block]) -> str:
    """Blocks in a row, going on to another row when one is full."""
    rows: list[list[Block]] = [[]]
    for lines in blocks:
        padded = [line.ljust(max(map(len, lines)) + 4) for line in lines]
        if rows[-1] and sum(len(other[0]) for other in [*rows[-1], padded]) > TABLE_WIDTH:
            rows.append([])
        rows[-1].append(padded)
    return "\n\n".join(
        "\n".join(
            "    " + "".join(map(_fill, pieces, row)).rstrip() for pieces in zip_longest(*row)
        )
        for row in rows
    )


def _fill(piece: str | None, lines: Block) -> str:
    return piece or " " * len(lines[0])


def _cell(value: Any, digits: int) -> str:
    if not isinstance(value, int | float | np.number):
        return repr(str(value)[:20])
    number = float(value) + 0.0
    return f"{number:.{digits if abs(number) < 100 else max(digits, 7)}g}"


def _grid(array: np.ndarray, agrees: np.ndarray, digits: int, mark: str = "*") -> Block:
    if array.size == 0:
        return ["(empty)"]
    cells = [
        [_cell(value, digits) + (" " if ok else mark) for value, ok in zip(*pair, strict=True)]
        for pair in zip(*np.atleast_2d(array, agrees), strict=True)
    ]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    rows = [" ".join(map(str.rjust, line, widths)) for line in cells]
    return rows if array.ndim > 1 else textwrap.wrap(rows[0], TABLE_WIDTH - 4)

"""A calm note, in place of a traceback, where a cell relies on an unfinished exercise."""

from collections.abc import Iterator
from contextlib import contextmanager
from html import escape
from typing import Any

import numpy as np
from IPython.display import display


@contextmanager
def needs(*exercises: str) -> Iterator[None]:
    """Run the block. If it fails, say which of the learner's functions it is waiting for."""
    try:
        yield
    except Exception as error:
        *others, last = (f"`{name}`" for name in exercises)
        names = f"{', '.join(others)} and {last}" if others else last
        note = f"Finish {names} to see this, then run this cell again."
        if not isinstance(error, NotImplementedError):
            note += f" For now it stops with {type(error).__name__}: {error}"
        display({"text/plain": note, "text/html": as_html(note)}, raw=True)


def as_html(note: str) -> str:
    frame = "border-left: 4px solid #999; padding: 0.4em 0.8em; margin: 0.3em 0"
    parts = escape(note).split("`")
    parts[1::2] = [f"<code>{name}</code>" for name in parts[1::2]]
    return f'<p style="{frame}">{"".join(parts)}</p>'


def numbers(result: Any, *shape: int) -> np.ndarray:
    """What a learner's function returned, as floats of the shape that a figure relies on."""
    if result is None:
        raise ValueError("the function returned None. Is a `return` missing?")
    values = np.asarray(result, dtype=float)
    if values.shape != shape:
        raise ValueError(f"the result has shape {values.shape}, where {shape} is needed.")
    return values

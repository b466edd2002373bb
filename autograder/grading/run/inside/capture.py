"""Collect a cell's outputs in notebook form, up to a limit."""

import base64
import io
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from matplotlib.backends.backend_agg import FigureCanvasAgg

from autograder.grading import limits

KEPT_TYPES = (
    "text/plain",
    "text/html",
    "text/markdown",
    "text/latex",
    "image/png",
    "image/jpeg",
    "image/svg+xml",
)


class Outputs:
    def __init__(self) -> None:
        self._room = limits.NOTEBOOK_OUTPUT_CHARS
        self._text_room = limits.CELL_TEXT_CHARS
        self._items: list[dict[str, Any]] = []

    def take(self) -> list[dict[str, Any]]:
        items, self._items, self._text_room = self._items, [], limits.CELL_TEXT_CHARS
        return items

    def write(self, name: str, text: str) -> None:
        if self._text_room <= 0:
            return
        kept = text[: self._text_room]
        self._text_room -= len(text)
        if self._text_room <= 0:
            kept += "\n[The rest of this output was cut.]\n"
        if self._items and self._items[-1].get("name") == name:
            self._items[-1]["text"] += kept
        else:
            self._items.append({"output_type": "stream", "name": name, "text": kept})

    def result(self, bundle: dict[str, Any]) -> None:
        self.display(bundle, "execute_result")

    def display(self, bundle: dict[str, Any], kind: str = "display_data") -> None:
        data = {
            mime: base64.b64encode(value).decode() if isinstance(value, bytes) else value
            for mime, value in bundle.items()
            if mime in KEPT_TYPES and isinstance(value, str | bytes)
        }
        size = 1000 + sum(map(len, data.values()))
        # A test's partial credit is a short result, and is kept whatever came before it.
        if size <= self._room or (kind == "execute_result" and size < 2000):
            self._room -= size
            self._items.append({"output_type": kind, "data": data, "metadata": {}})

    def error(self, error: BaseException, place: str) -> None:
        name, text = type(error).__name__, str(error)[:1000]
        lines = [place, f"{name}: {text}"]
        self._items.append(
            {"output_type": "error", "ename": name, "evalue": text, "traceback": lines}
        )


class Stream(io.TextIOBase):
    encoding = "utf-8"

    def __init__(self, name: str, outputs: Outputs) -> None:
        self._name, self._outputs = name, outputs

    def writable(self) -> bool:
        return True

    def write(self, text: str) -> int:
        self._outputs.write(self._name, text)
        return len(text)


@contextmanager
def without_drawing() -> Iterator[None]:
    """Figures are made as usual, but not turned into pixels, which is most of a lesson's time."""
    print_png = FigureCanvasAgg.print_png
    FigureCanvasAgg.print_png = lambda *_, **__: None  # type: ignore[method-assign]
    try:
        yield
    finally:
        FigureCanvasAgg.print_png = print_png  # type: ignore[method-assign]

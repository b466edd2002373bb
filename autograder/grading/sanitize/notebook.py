"""Make a notebook safe to open in Formgrader, which puts Markdown and outputs in its page raw.

Each cell and output is built anew from the few fields known to be harmless.
"""

import base64
import re
from dataclasses import dataclass
from html import escape, unescape
from typing import Any

import nh3

from autograder.grading.model import Cell, Notebook
from autograder.grading.sanitize.html import (
    IMAGE_TYPES,
    as_markdown_cell,
    clean_html,
    markdown_html,
)

MAX_TEXT = 50_000  # characters in one source or output
MAX_OUTPUTS = 50  # of one cell
MAX_FORMATTING_TAGS = 20  # in one HTML output; past that, its plain text is shown
TEXT_ALLOWANCE = 500_000  # characters in all of a notebook's outputs and added cells
IMAGE_ALLOWANCE = 10_000_000  # base64 characters in all of its pictures
CUT = "[The rest is too long to show. It is in the file as handed in.]"
UNSHOWN = "[This output can't be shown here. It is in the file as handed in.]"

_BASE64 = re.compile(r"[A-Za-z0-9+/]+={0,2}")
# An HTML parser reopens every unclosed one in each later paragraph, which can take gigabytes.
_FORMATTING_TAG = re.compile(r"(?i)<(?:[abisu]|big|code|em|font|nobr|small|strike|strong|tt)\b")
_TERMINAL_CODE = re.compile(r"\x1b(\[[0-9;?]*[A-Za-z])?")


@dataclass
class _Room:
    """What is left of the text and pictures that one notebook may show."""

    characters: int = TEXT_ALLOWANCE
    image_characters: int = IMAGE_ALLOWANCE

    def text(self, value: Any) -> str:
        whole = _joined(value)
        kept = whole[: min(MAX_TEXT, self.characters)]
        self.characters -= len(kept)
        ending = "" if len(kept) == len(whole) else f"\n{CUT}"
        return _TERMINAL_CODE.sub("", kept.encode(errors="replace").decode()) + ending

    def image(self, value: Any) -> str:
        """Base64, or "" for anything else and for a picture that is too big."""
        data = _joined(value).replace("\n", "").replace("\r", "")
        if len(data) > self.image_characters or not _BASE64.fullmatch(data):
            return ""
        self.image_characters -= len(data)
        return data


def is_own(cell: Cell) -> bool:
    """Whether the cell's source is the student's."""
    return cell["metadata"].get("course", {}).get("own") is True


def typed_text(cell: Cell) -> str:
    """What the student typed into a cell that has since been sanitized."""
    source = _joined(cell["source"])
    if cell["cell_type"] == "code":
        return source
    # Release 0.1.0 kept only the HTML.
    return cell["metadata"]["course"].get("typed") or unescape(nh3.clean(source, tags=set()))


def sanitize_notebook(notebook: Notebook) -> Notebook:
    """A copy for markers. Ids and metadata are trusted; a student's Markdown becomes HTML."""
    room = _Room()
    cells = [_sanitize_cell(cell, room) for cell in notebook["cells"]]
    return {"cells": cells, "metadata": notebook["metadata"], "nbformat": 4, "nbformat_minor": 5}


def _sanitize_cell(cell: Cell, room: _Room) -> Cell:
    kind, source = cell.get("cell_type"), _joined(cell.get("source"))
    if is_own(cell):
        # However much was printed above it, an answer is shown.
        source = (_Room() if "nbgrader" in cell["metadata"] else room).text(source)
    safe = {"id": cell["id"], "metadata": cell["metadata"], "cell_type": kind, "source": source}
    if kind == "code":
        count = cell.get("execution_count")
        safe["execution_count"] = count if type(count) is int and count >= 0 else None
        safe["outputs"] = _sanitize_outputs(cell.get("outputs"), room)
        return safe
    pictures = _attachments(cell.get("attachments"), room)
    if not is_own(cell):
        attachments = {name: {mime: data} for name, mime, data in pictures}
        return safe | ({"attachments": attachments} if attachments else {})
    if kind == "markdown":
        addresses = {name: f"data:{mime};base64,{data}" for name, mime, data in pictures}
        html = markdown_html(source, addresses)
    else:
        html = f"<pre>{escape(source)}</pre>"
    metadata = cell["metadata"] | {"course": {"own": True, "typed": source}}
    return safe | {"cell_type": "markdown", "source": as_markdown_cell(html), "metadata": metadata}


def _attachments(value: Any, room: _Room) -> list[tuple[str, str, str]]:
    return [
        (name, mime, data)
        for name, bundle in _mapping(value).items()
        for mime in IMAGE_TYPES
        if (data := room.image(_mapping(bundle).get(mime)))
    ]


def _sanitize_outputs(value: Any, room: _Room) -> list[dict[str, Any]]:
    outputs = value if isinstance(value, list) else []
    kept = [_sanitize_output(_mapping(output), room) for output in outputs[:MAX_OUTPUTS]]
    return kept + ([_display({"text/plain": CUT})] if len(outputs) > MAX_OUTPUTS else [])


def _sanitize_output(output: dict[str, Any], room: _Room) -> dict[str, Any]:
    match output.get("output_type"):
        case "stream":
            name = "stderr" if output.get("name") == "stderr" else "stdout"
            text = room.text(output.get("text"))
            return {"output_type": "stream", "name": name, "text": text}
        case "error":
            name, value = (room.text(output.get(key)) for key in ("ename", "evalue"))
            lines = room.text(_joined(output.get("traceback"), "\n")) or f"{name}: {value}"
            return {"output_type": "error", "ename": name, "evalue": value, "traceback": [lines]}
        case _:
            return _display(_best_form(_mapping(output.get("data")), room))


def _best_form(data: dict[str, Any], room: _Room) -> dict[str, str]:
    for mime in ("image/png", "image/jpeg"):
        if picture := room.image(data.get(mime)):
            return {mime: picture}
    drawing = _joined(data.get("image/svg+xml")).encode(errors="replace")
    if picture := room.image(base64.b64encode(drawing).decode()):
        # Inside an <img>, a browser runs none of an SVG's script and loads none of its links.
        return {"text/html": f'<img alt="A drawing" src="data:image/svg+xml;base64,{picture}">'}
    html = room.text(data.get("text/html"))
    is_usable = html and len(_FORMATTING_TAG.findall(html)) <= MAX_FORMATTING_TAGS
    if is_usable and (html := clean_html(html).strip()):
        return {"text/html": html}
    if prose := room.text(data.get("text/markdown") or data.get("text/latex")).strip():
        return {"text/html": markdown_html(prose, {})}
    return {"text/plain": room.text(data.get("text/plain")) or UNSHOWN}


def _display(data: dict[str, str]) -> dict[str, Any]:
    # Formgrader draws a red frame around a picture that has no description.
    described = {mime: {"alt": "A drawing"} for mime in data if mime in IMAGE_TYPES}
    return {"output_type": "display_data", "data": data, "metadata": described}


def _joined(value: Any, separator: str = "") -> str:
    """nbformat stores text as a string or as a list of them."""
    parts = value if isinstance(value, list) else [value]
    return separator.join(part for part in parts if isinstance(part, str))


def _mapping(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}

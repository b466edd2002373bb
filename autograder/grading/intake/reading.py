"""Read a notebook that anyone may have damaged, without nbformat's slow validation."""

import json
import re
from pathlib import Path
from typing import IO, Any

from autograder.grading.model import Cell, Notebook

MAX_BYTES = 50_000_000
MAX_PARTS = 5_000_000  # lists, dicts and strings, which take up to 30 times their size on disk
MAX_SOURCE = 10_000_000
MAX_CELLS = 5_000
MAX_DEPTH = 100
TOO_BIG = f"the file is too big (the limit is {MAX_BYTES // 1_000_000} MB)"
TOO_DEEP = f"the notebook is nested too deeply (the limit is {MAX_DEPTH} levels)"
OPTIONAL_FIELDS = ("id", str), ("attachments", dict), ("execution_count", int)
OTHER_KINDS = {
    "a PDF": r"\A%PDF",
    "a ZIP archive or an Office document": r"\APK\x03\x04",
    "a RAR or 7z archive": r"\A(Rar!|7z.{2}\x27\x1c)",
    "a picture": r"\A(.PNG|GIF8|.{6}(JFIF|Exif))",
    "a rich-text document": r"\A\{\\rtf",
    "an HTML page": r"(?i)\A\s*<(!doctype|html|head|body|meta|div|p\b)",
    "a Python script": r"(?m)\A(?!\s*\{)(?s:.*)^(import \w|from \S+ import |def \w|# %%|# In\[)",
}


class Unreadable(Exception):
    """A file that can't be graded. The text is the cause."""


def read_notebook(path: Path) -> Notebook:
    return parse_notebook(read_file(path))


def read_file(path: Path) -> bytes:
    try:
        with path.open("rb") as stream:
            return read_capped(stream, path.stat().st_size)
    except OSError as error:
        raise Unreadable(f"the file can't be read ({error.strerror})") from error


def read_capped(stream: IO[bytes], stated_size: int) -> bytes:
    if stated_size > MAX_BYTES:
        raise Unreadable(TOO_BIG)
    return stream.read(stated_size)


def parse_notebook(data: bytes) -> Notebook:
    """A notebook in format 4, whose every cell has a type, a source, metadata and outputs."""
    document = _parse_json(data)
    stored = _stored_cells(document)
    if len(stored) > MAX_CELLS:
        raise Unreadable(f"the notebook is too big (the limit is {MAX_CELLS:,} cells)")
    cells = [_cell(cell) for cell in stored if isinstance(cell, dict)]
    if sum(len(cell["source"]) for cell in cells) > MAX_SOURCE:
        raise Unreadable(f"the notebook is too big (the limit is {MAX_SOURCE:,} typed characters)")
    return {
        "cells": cells,
        "metadata": _or_empty(document.get("metadata"), dict),
        "nbformat": 4,
        "nbformat_minor": 5,
    }


def _parse_json(data: bytes) -> Any:
    text = data.decode(json.detect_encoding(data), errors="replace").strip("\0\x1a\ufeff \t\r\n")
    if not text:
        raise Unreadable("the file is empty")
    if not re.match(r'\{\s*("|\}|<<<|\Z)', text):
        kinds = (kind for kind, sign in OTHER_KINDS.items() if re.search(sign, text[:2000]))
        kind = next(kinds, None)
        raise Unreadable(f"the file is {kind + ', ' if kind else ''}not a notebook")
    if len(text) > MAX_PARTS and text.count("[") + text.count("{") + text.count('",') > MAX_PARTS:
        raise Unreadable("the notebook is too big (it has millions of parts)")
    try:
        document = json.loads(text, strict=False, parse_constant=lambda _: None)
    except RecursionError:
        raise Unreadable(TOO_DEEP) from None
    except json.JSONDecodeError as error:
        raise Unreadable(_damage(error)) from None
    except ValueError:
        raise Unreadable("the notebook holds a number with thousands of digits") from None
    _check_depth(document)
    if re.search(r"\\u[dD][89a-fA-F]", text):  # half of a surrogate pair can't be saved as UTF-8
        document = json.loads(json.dumps(document, ensure_ascii=False).encode(errors="replace"))
    return document


def _damage(error: json.JSONDecodeError) -> str:
    if "\n<<<<<<< " in error.doc:
        return "the notebook holds an unresolved Git merge conflict"
    if error.msg.startswith("Unterminated") or re.fullmatch(r"[\w\\.+-]*", error.doc[error.pos :]):
        return "the notebook is cut off before its end"
    return f"the notebook is damaged (not valid JSON at line {error.lineno})"


def _check_depth(document: Any) -> None:
    level = [document]
    for _ in range(MAX_DEPTH):
        children = (item.values() if isinstance(item, dict) else item for item in level)
        level = [item for group in children for item in group if isinstance(item, (dict, list))]
        if not level:
            return
    raise Unreadable(TOO_DEEP)


def _stored_cells(document: dict[str, Any]) -> list[Any]:
    if isinstance(cells := document.get("cells"), list):
        return cells
    sheets = [s for s in _or_empty(document.get("worksheets"), list) if isinstance(s, dict)]
    if not sheets:
        raise Unreadable("the file is JSON without cells, not a notebook")
    return [_upgraded(cell) for sheet in sheets for cell in _or_empty(sheet.get("cells"), list)]


def _upgraded(cell: Any) -> Cell:
    """A cell of format 2 or 3. Its outputs are in a form that nothing shows any more."""
    old = _or_empty(cell, dict)
    kind = "markdown" if old.get("cell_type") in ("heading", "html") else old.get("cell_type")
    return old | {"cell_type": kind, "source": old.get("input", old.get("source")), "outputs": []}


def _cell(stored: dict[str, Any]) -> Cell:
    kind, source = stored.get("cell_type"), stored.get("source")
    if kind not in ("code", "markdown", "raw"):
        kind = "code" if "outputs" in stored else "raw"
    if not isinstance(source, str):
        source = "".join([line for line in _or_empty(source, list) if isinstance(line, str)])
    cell = {
        "cell_type": kind,
        "source": source,
        "metadata": _or_empty(stored.get("metadata"), dict),
        "outputs": [o for o in _or_empty(stored.get("outputs"), list) if isinstance(o, dict)],
    }
    for key, wanted in OPTIONAL_FIELDS:
        if type(stored.get(key)) is wanted:
            cell[key] = stored[key]
    return cell


def _or_empty(value: Any, kind: type) -> Any:
    return value if isinstance(value, kind) else kind()

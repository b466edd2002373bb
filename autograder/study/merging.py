"""Carry a learner's work from their notebook into the latest version of its lesson."""

import re
from collections import defaultdict
from uuid import uuid4

from autograder.grading.model import Cell, Notebook
from autograder.lessons import cell_checksum, record_checksums
from autograder.study.versions import given_checksums, nbgrader_metadata, unchanged_checksums


def merge(lesson: str, notebook: Notebook, latest: Notebook) -> Notebook:
    """The latest version, with every cell that the learner wrote or changed.

    An answer goes in its exercise's cell. An edit to another cell of the lesson stays in that cell,
    unless the lesson changed it too. Everything else becomes a cell of the learner's own, beside
    the cell that it was next to.
    """
    unchanged = unchanged_checksums(lesson, notebook, latest)
    given = given_checksums(lesson, notebook) | unchanged
    places = _places(notebook["cells"], latest["cells"])
    cells = list(latest["cells"])
    before: defaultdict[int, list[Cell]] = defaultdict(list)
    previous: int | None = -1  # the place of the last lesson cell passed; None if that is gone
    waiting: list[Cell] = []  # for the next lesson cell that still has a place
    for number, cell in enumerate(notebook["cells"]):
        place, edited = places.get(number), cell_checksum(cell) not in given
        if place is None and not edited:
            previous = None
            continue
        if place is not None:
            before[place] += waiting
            previous, waiting = place, []
            if cell_checksum(cell) == cell_checksum(cells[place]) or (
                edited and _may_be_edited(cells[place], unchanged)
            ):
                cells[place] = _with_content(cells[place], cell)
                continue
        if edited:
            (waiting if previous is None else before[previous + 1]).append(_as_own(cell))
    merged = [cell for place, new in enumerate(cells) for cell in (*before[place], new)]
    result = latest | {"metadata": notebook["metadata"] | latest["metadata"]}
    record_checksums(result)
    return result | {"cells": [*map(_valid, [*merged, *before[len(cells)], *waiting])]}


def _places(own: list[Cell], latest: list[Cell]) -> dict[int, int]:
    """For each of the learner's cells that has one, the position of its counterpart."""
    places: dict[int, int] = {}
    for key in (_grade_id, lambda cell: cell.get("id"), cell_checksum, _function_name):
        taken = set(places.values())
        free = {key(cell): place for place, cell in enumerate(latest) if place not in taken}
        for number, cell in enumerate(own):
            if number not in places and key(cell) and key(cell) in free:
                places[number] = free.pop(key(cell))
    return places


def _grade_id(cell: Cell) -> str:
    return str(nbgrader_metadata(cell).get("grade_id", ""))


def _function_name(cell: Cell) -> str:
    """The last function that a cell defines. It matches an answer typed in a cell of one's own."""
    names = re.findall(r"^def (\w+)", cell["source"], re.MULTILINE)
    return names[-1] if names and cell["cell_type"] == "code" else ""


def _may_be_edited(cell: Cell, unchanged: set[str]) -> bool:
    about = nbgrader_metadata(cell)
    return bool(about.get("solution")) or (
        cell_checksum(cell) in unchanged and not about.get("locked")
    )


def _with_content(cell: Cell, content: Cell) -> Cell:
    identity = {"id": cell.get("id"), "metadata": content["metadata"] | cell["metadata"]}
    return content | identity


def _as_own(cell: Cell) -> Cell:
    lesson_only = ("nbgrader", "editable", "deletable")
    metadata = {key: value for key, value in cell["metadata"].items() if key not in lesson_only}
    return cell | {"id": None, "metadata": metadata}


def _valid(cell: Cell) -> Cell:
    """The cell with just the fields that the notebook format allows for its type."""
    cell = {"execution_count": None, **cell, "id": cell.get("id") or uuid4().hex}
    barred = ["attachments"] if cell["cell_type"] == "code" else ["outputs", "execution_count"]
    return {key: value for key, value in cell.items() if key not in barred}

"""Where the lessons are, and how a lesson's cells are recognised in a learner's copy."""

import json
import re
from hashlib import sha256
from pathlib import Path
from typing import Any

from autograder.errors import CourseError

PACKAGE = Path(__file__).resolve().parent
# Inside an installed package, or beside the package in a checkout.
_HOME = PACKAGE / "bundled" if (PACKAGE / "bundled").is_dir() else PACKAGE.parent
NOTEBOOKS = _HOME / "notebooks"
SOLUTIONS = _HOME / "solutions"


def lesson_names() -> list[str]:
    return sorted(path.stem for path in NOTEBOOKS.glob("*.ipynb"))


def find_lesson(text: str, names: list[str]) -> str:
    """The lesson meant by `02_gradient`, `02_gradient.ipynb`, `02` or `2`."""
    given = Path(text).name.lower()  # an instructor's own may be called hw1.2
    for wanted in given, given.removesuffix(".ipynb").removesuffix(".py"):
        for name in names:
            if wanted == name.lower() or wanted.zfill(2) == name.split("_")[0]:
                return name
    raise CourseError(f"There is no lesson {text!r}. The lessons are: {', '.join(names)}.")


def solutions_folder() -> Path:
    if not SOLUTIONS.is_dir():
        raise CourseError("This copy of the course is a handout, which holds no solutions.")
    return SOLUTIONS


def cell_id(lesson: str, content: str, occurrence: int) -> str:
    """Ids follow the content, so that a rebuild changes only the cells that changed."""
    return sha256(f"{lesson}{content}{occurrence}".encode()).hexdigest()[:12]


def cell_checksum(cell: dict[str, Any]) -> str:
    text = "".join(cell["source"]).strip()
    return sha256(f"{cell['cell_type']} {text}".encode()).hexdigest()[:10]


def record_checksums(notebook: dict[str, Any]) -> None:
    """Note what the cells hold as they are given out, to tell them later from a learner's work."""
    checksums = " ".join(map(cell_checksum, notebook["cells"]))
    notebook["metadata"].setdefault("course", {})["checksums"] = checksums


def without_tagged(notebook: dict[str, Any], tag: str) -> dict[str, Any]:
    cells = [cell for cell in notebook["cells"] if tag not in cell["metadata"].get("tags", [])]
    return {**notebook, "cells": cells}


def without_lesson_links(text: str) -> str:
    """Markdown for a notebook that travels alone, where a link to another lesson leads nowhere."""
    return re.sub(r"\[([^][]+)\]\(\d\d_\w+\.ipynb\)", r"\1", text)


def notebook_bytes(notebook: dict[str, Any]) -> bytes:
    return (json.dumps(notebook, indent=1, sort_keys=True, ensure_ascii=False) + "\n").encode()

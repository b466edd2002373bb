"""Read a student's cells back from the notebook that was saved for markers."""

import json
from typing import Any

from autograder.class_folder import ClassFolder
from autograder.grading.model import Cell


def read_autograded(folder: ClassFolder, student: str, lesson: str, notebook: str) -> list[Cell]:
    """The notebook's cells, or none if its file is lost. The next grading writes it again."""
    try:
        return json.loads(folder.autograded(student, lesson, notebook).read_bytes())["cells"]
    except (FileNotFoundError, ValueError):
        return []


def nbgrader_role(cell: Cell) -> dict[str, Any]:
    return cell["metadata"].get("nbgrader", {})

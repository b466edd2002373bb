"""Tell which version of a lesson a learner's notebook began as."""

from hashlib import md5

from autograder.grading.model import Cell, Notebook
from autograder.lessons import cell_checksum, cell_id


def given_checksums(lesson: str, notebook: Notebook) -> set[str]:
    """The checksums that the lesson's cells had when the learner got them, as far as is known."""
    return _recorded(notebook) or {
        cell_checksum(cell) for cell in notebook["cells"] if _is_as_built(lesson, cell)
    }


def unchanged_checksums(lesson: str, notebook: Notebook, latest: Notebook) -> set[str]:
    """The checksums of those cells of the latest version that the learner's version had too."""
    if recorded := _recorded(notebook):
        return recorded & set(map(cell_checksum, latest["cells"]))
    texts, origins = (
        set(map(cell_checksum, notebook["cells"])),
        set(map(_origin, notebook["cells"])),
    )
    return {
        cell_checksum(cell)
        for cell in latest["cells"]
        if cell_checksum(cell) in texts or (_origin(cell) in origins and _is_as_built(lesson, cell))
    }


def is_outdated(lesson: str, notebook: Notebook, latest: Notebook) -> bool:
    unchanged = unchanged_checksums(lesson, notebook, latest)
    return bool(
        {*given_checksums(lesson, notebook), *map(cell_checksum, latest["cells"])} - unchanged
    )


def nbgrader_metadata(cell: Cell) -> dict[str, object]:
    about = cell["metadata"].get("nbgrader")
    return about if isinstance(about, dict) else {}


def _recorded(notebook: Notebook) -> set[str]:
    match notebook["metadata"]:
        case {"course": {"checksums": str(checksums)}}:
            return set(checksums.split())
    return set()  # a notebook of release 0.1, or one whose editor dropped the metadata


def _origin(cell: Cell) -> str:
    """A key that survives edits to the cell: its nbgrader checksum, or else its id."""
    return str(nbgrader_metadata(cell).get("checksum", cell.get("id")))


def _is_as_built(lesson: str, cell: Cell) -> bool:
    """Whether the cell's text still matches its nbgrader checksum, or else its id."""
    about = nbgrader_metadata(cell)
    if "checksum" not in about:
        return cell.get("id") in [cell_id(lesson, cell["source"], nth) for nth in (1, 2, 3)]
    # As nbgrader.utils.compute_checksum does. Students don't install nbgrader.
    fields = ["grade", "solution", "locked", "grade_id"]
    text = cell["source"] + cell["cell_type"] + "".join(str(about.get(name)) for name in fields)
    if isinstance(points := about.get("points"), int | float):
        text += str(float(points))
    return md5(text.encode(), usedforsecurity=False).hexdigest() == about["checksum"]

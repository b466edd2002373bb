"""Read a lesson's Jupytext source as an nbgrader source notebook."""

import re
from collections import Counter
from pathlib import Path

import jupytext
from nbformat import NotebookNode, from_dict

from autograder.errors import CourseError
from autograder.grading.repair.check_calls import check_calls
from autograder.lessons import cell_id, without_tagged

KERNEL = {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"}
GLOSSARY = "glossary"  # the tag of a cell that is for the website, and not for the notebooks


def read_source(path: Path) -> NotebookNode:
    notebook = from_dict(without_tagged(jupytext.read(path, fmt="py:percent"), GLOSSARY))
    notebook.metadata = from_dict({"kernelspec": KERNEL, "course": {"lesson": path.stem}})
    seen: Counter[str] = Counter()
    for cell in notebook.cells:
        cell.metadata.pop("lines_to_next_cell", None)
        _describe_for_nbgrader(cell, path)
        if cell.cell_type == "markdown":  # where nbgrader's markers would show as headings
            cell.source = re.sub(r"### ((BEGIN|END) SOLUTION)", r"<!-- \1 -->", cell.source)
        key = cell.metadata.get("nbgrader", {}).get("grade_id", cell.source)
        seen[key] += 1
        cell.id = cell_id(path.stem, key, seen[key])
    return notebook


def read_glossary(path: Path) -> dict[str, str]:
    """The terms that a lesson teaches, with their meanings."""
    cells = jupytext.read(path, fmt="py:percent").cells
    text = "\n".join(cell.source for cell in cells if GLOSSARY in cell.metadata.get("tags", []))
    return dict(re.findall(r"^- \*\*(.+?)\*\*: (.+)$", text, re.MULTILINE))


def without_spoilers(notebook: NotebookNode) -> NotebookNode:
    """A copy without the cells that only the worked solution shows."""
    return from_dict(without_tagged(notebook, "solution-only"))


def _describe_for_nbgrader(cell: NotebookNode, path: Path) -> None:
    """Expand the source's short cell options, `points=` and `written=`."""
    points = cell.metadata.pop("points", None)
    name = cell.metadata.pop("written", None)
    solution = "BEGIN SOLUTION" in cell.source
    if solution and cell.cell_type == "code":
        name = next(iter(re.findall(r"^def (\w+)", cell.source, re.MULTILINE)), None)
    elif points is not None and (calls := check_calls(cell.source)):
        name = "_".join(filter(None, ["test", calls[0].exercise, calls[0].quality]))
        # With this tag, JupyterLab's Run All goes on past a check that fails.
        cell.metadata["tags"] = ["raises-exception"]
    if not solution and points is None:
        return
    if name is None:
        raise CourseError(
            f"{path.name}: this cell needs a function, a check(...) or written=: {cell.source!r}"
        )
    cell.metadata["nbgrader"] = from_dict(
        {
            "grade": points is not None,
            "grade_id": name,
            "locked": not solution,
            "schema_version": 3,
            "solution": solution,
            "task": False,
        }
        | ({} if points is None else {"points": points})
    )

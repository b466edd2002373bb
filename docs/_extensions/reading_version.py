"""A lesson as a page to read: the student's version, with the worked solution's outputs."""

import re
from collections.abc import Iterator
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell

from autograder.lessons import NOTEBOOKS, without_tagged

HOW_TO_RUN = """\
```{{admonition}} To do the exercises, open this lesson as a notebook
:class: tip
{{download}}`Download {name} <standalone/{name}>`. If you see text instead, go back,
right-click the link and save it. Then go to
[Colab](https://colab.research.google.com), choose **File → Upload notebook**, and run the cells
from the top. You need only a browser and a Google account. There are [other ways](../start.md) too.
```"""
SLIDER = "*In the notebook, this picture has controls that you can move.*"
MARKER = re.compile(r"^.*(BEGIN|END) SOLUTION.*\n?", re.MULTILINE)
PLAYS = re.compile(r"\bplay\w*\(")


def reading_version(source: Path) -> NotebookNode:
    notebook = nbformat.read(source.with_suffix(".ipynb"), as_version=4)
    given = {cell.id: cell for cell in nbformat.read(NOTEBOOKS / f"{source.stem}.ipynb", 4).cells}
    opening, *rest = without_tagged(notebook, "needs-install")["cells"]
    notebook.cells = [
        opening,
        new_markdown_cell(HOW_TO_RUN.format(name=f"{source.stem}.ipynb")),
        *(shown for cell in rest for shown in _shown(cell, given.get(cell.id))),
    ]
    return notebook


def _shown(cell: NotebookNode, given: NotebookNode | None) -> Iterator[NotebookNode]:
    """`given` is the cell as students get it, if they do."""
    role, is_code = cell.metadata.get("nbgrader", {}), cell.cell_type == "code"
    if given is None or role.get("solution"):
        answer = MARKER.sub("", cell.source).partition("**Rubric**")[0].strip()
        if is_code:
            if given is not None:
                yield new_code_cell(given.source)
            yield new_code_cell(answer, outputs=cell.outputs, metadata={"tags": ["hide-cell"]})
        else:
            title = "A remark on the model answer" if given is None else "Show a model answer"
            yield new_markdown_cell(
                f"<details><summary>{title}</summary>\n\n{answer}\n\n</details>"
            )
    elif role.get("grade"):
        return  # a check, which means nothing without the reader's own answer
    elif is_code:
        yield from _with_outputs(cell)
    else:
        yield cell


def _with_outputs(cell: NotebookNode) -> Iterator[NotebookNode]:
    if cell.source.startswith("lib.guess("):  # its code would only say the same again
        cell.metadata.tags = ["remove-input"]
    first, *later = cell.outputs or [None]
    # MyST-NB takes a picture's description from its cell, so each output gets a cell.
    for output in first, *later:
        shown = new_code_cell(cell.source, outputs=[output] if output else [])
        shown.metadata.tags = cell.metadata.get("tags", []) if output is first else ["remove-input"]
        if output and "image/png" in output.get("data", {}):
            shown.metadata.mystnb = {"image": {"alt": output.data["text/plain"]}}
        yield shown
    if PLAYS.search(cell.source) and cell.outputs:
        yield new_markdown_cell(SLIDER)

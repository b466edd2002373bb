"""The handout as notebooks that each carry, in one folded cell, all that they need of ours."""

import ast
import base64
import lzma
import re
from functools import cache
from pathlib import Path
from string import Template
from zipfile import ZIP_STORED

from autograder.archive import zipped
from autograder.grading.model import Cell, Notebook
from autograder.grading.repair.recognise import TOOLS_REMINDER
from autograder.handout.imports import with_imports
from autograder.handout.material import (
    Files,
    Material,
    checks_for,
    engine_files,
    files_in,
    student_notebook,
)
from autograder.lessons import PACKAGE, notebook_bytes, without_lesson_links

TEMPLATES = Path(__file__).with_name("templates")
CELL = Template((TEMPLATES / "tools_cell.txt").read_text("utf-8"))
# Folded in Colab and in JupyterLab.
FOLDED = {"cellView": "form", "jupyter": {"source_hidden": True}, "course": {"bundle": True}}
OUR_IMPORT = re.compile(r"^(import|from) (lib|autograder)\b[^#\n\\]*$", re.MULTILINE)


def standalone_files(material: Material) -> dict[str, bytes]:
    notebooks = {}
    for files in material.lessons.values():
        beside = {f"files/{name}": path for name, path in files.items() if path.suffix != ".ipynb"}
        for name, path in files.items():
            if path.suffix == ".ipynb":
                notebook = with_tools(student_notebook(path), beside)
                notebooks[name] = notebook_bytes(notebook)
    return notebooks


def with_tools(notebook: Notebook, beside: Files) -> Notebook:
    """Put the folded cell in front of the notebook's first code, and unlink the other lessons."""
    cells = notebook["cells"]
    for cell in cells:
        if cell["cell_type"] == "markdown" and "nbgrader" not in cell["metadata"]:
            cell["source"] = without_lesson_links("".join(cell["source"]))
    code = ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]
    if code:
        checks = checks_for(notebook)
        files = _needed("".join(code) + b"".join(checks.values()).decode()) | beside
        tools = _tools_cell({name: _content(name, path) for name, path in files.items()} | checks)
        if notebook["nbformat_minor"] >= 5:
            tools["id"] = "course-tools"
        first = [cell["cell_type"] for cell in cells].index("code")
        cells[first]["source"] = OUR_IMPORT.sub(rf"\g<0>{TOOLS_REMINDER}", code[0], count=1)
        cells.insert(first, tools)
    return notebook


def _needed(text: str) -> Files:
    """The checks' engine, `lib`, and only the figures and data that this text mentions."""
    files = engine_files() | {"save_first.js": TEMPLATES / "save_first.js"}
    words = set(re.findall(r"\w+", text))
    for name, path in files_in(PACKAGE.with_name("lib"), "lib/").items():
        is_data = path.parent.name == "data" and path.suffix != ".py"
        if is_data and not (f"lib.data.{path.stem}" in text or f"load_{path.stem}" in text):
            continue
        if path.parent.name != "figures" or path.stem in words:
            files[name] = path
    return with_imports(files)


def _content(name: str, path: Path) -> bytes:
    """The engine's comments and docstrings are left out, but for those of `check` and `hint`."""
    is_inner = name.startswith("autograder/") and path.suffix == ".py" and path.stem != "tutor"
    return _code_only(path) if is_inner else path.read_bytes()


@cache
def _code_only(path: Path) -> bytes:
    tree = ast.parse(path.read_bytes())
    for node in ast.walk(tree):
        if isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef) and ast.get_docstring(
            node
        ):
            node.body = node.body[1:] or [ast.Pass()]
    return ast.unparse(tree).encode()


def _tools_cell(files: dict[str, bytes]) -> Cell:
    # Compressed as a whole, which halves the size of a ZIP of many small files.
    archive = zipped(files, ZIP_STORED)
    source = CELL.substitute(data=base64.b64encode(lzma.compress(archive)).decode())
    return {
        "cell_type": "code",
        "execution_count": None,
        "metadata": FOLDED,
        "outputs": [],
        "source": source.rstrip(),
    }

"""Run a source notebook in a real kernel, and try its answers on many more hidden inputs."""

import shutil
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
from jupyter_core.utils import ensure_event_loop
from nbclient import NotebookClient
from nbformat import NotebookNode

from autograder.errors import CourseError
from autograder.grading.repair.check_calls import check_calls

SECRETS = 20
CELL_SECONDS = 120
STOP = {"ename": "TimeoutError", "evalue": f"still running after {CELL_SECONDS} s", "traceback": []}


def checked_in(path: Path) -> set[str]:
    cells = _read(path).cells
    return {call.exercise for cell in cells for call in check_calls(cell.source)}


def failures(path: Path, checks: Path) -> list[str]:
    """What went wrong, cell by cell."""
    notebook = _read(path)
    setting = "from autograder.checks import catalogue; import pathlib\n"
    setting += f"catalogue.use_class_checks(pathlib.Path({str(checks)!r}))"
    cells = {"Loading the checks": nbformat.v4.new_code_cell(setting)}
    for number, cell in enumerate(notebook.cells, start=1):
        if cell.cell_type == "code":
            cells[f"Cell {number}"] = nbformat.v4.new_code_cell(cell.source)
            cells[f"Cell {number}, with another secret"] = _with_more_secrets(cell.source)
    ensure_event_loop(prefer_selector_loop=True)  # with Windows' usual loop, zmq prints a warning
    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        shutil.copytree(path.parent, scratch, dirs_exist_ok=True)
        NotebookClient(
            nbformat.v4.new_notebook(cells=list(cells.values())),
            allow_errors=True,
            timeout=CELL_SECONDS,
            interrupt_on_timeout=True,
            error_on_timeout=STOP,
        ).execute(cwd=scratch, stderr=subprocess.DEVNULL)  # the kernel's own log
    found: dict[str, str] = {}
    for place, cell in cells.items():
        for error in (output for output in cell.outputs if output.output_type == "error"):
            failure = f"{place}: {error.ename}: {error.evalue}"
            found.setdefault(place.partition(",")[0], failure)
    return list(found.values())


def _with_more_secrets(source: str) -> NotebookNode:
    calls = dict.fromkeys((call.exercise, call.quality) for call in check_calls(source))
    lines = [f"check({f}, {q!r}, secret='{n}')" for f, q in calls for n in range(SECRETS)]
    return nbformat.v4.new_code_cell("\n".join(lines))


def _read(path: Path) -> NotebookNode:
    try:
        return nbformat.read(path, as_version=4)
    except Exception as error:
        raise CourseError(f"{path} can't be read as a notebook: {error}") from error

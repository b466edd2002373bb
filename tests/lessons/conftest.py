import json
import os
from pathlib import Path

import nbformat
import pytest
from jupyter_client.manager import KernelManager
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell, new_notebook

from autograder.authoring.source import read_source
from autograder.handout.standalone import with_tools
from autograder.lessons import NOTEBOOKS, SOLUTIONS


@pytest.fixture(scope="session")
def kernel(tmp_path_factory):
    """One kernel for all the lessons, since loading the libraries takes as long as a lesson."""
    manager = KernelManager(client_class="jupyter_client.asynchronous.AsyncKernelClient")
    manager.start_kernel(cwd=tmp_path_factory.mktemp("lessons"))
    if not os.environ.get("COLAB_PYTHON"):  # where `lib` comes later, with each notebook
        watch = f"import runpy; runpy.run_path({str(Path(__file__).with_name('pictures.py'))!r});"
        client = NotebookClient(new_notebook(cells=[new_code_cell(watch)]), km=manager)
        client.execute()
        client.kc.stop_channels()
    yield manager
    manager.shutdown_kernel(now=True)


@pytest.fixture(scope="session")
def work_through(kernel):
    """Run an untouched lesson, go back and do its exercises, then evaluate some expressions."""

    def run(lesson, **expressions):
        notebook = nbformat.read(NOTEBOOKS / f"{lesson}.ipynb", as_version=4)
        if os.environ.get("COLAB_PYTHON"):
            notebook = nbformat.from_dict(with_tools(notebook, {}))
        untouched = notebook.cells
        solved = list(filter(_depends_on_answers, read_source(SOLUTIONS / f"{lesson}.py").cells))
        pairs = ", ".join(f"{name!r}: {code}" for name, code in expressions.items())
        probe = f"import json; print(json.dumps({{{pairs}}}, default=lambda v: v.tolist()))"
        solved.append(new_code_cell(probe))
        notebook.cells = [new_code_cell("get_ipython().reset()"), *untouched, *solved]
        client = NotebookClient(notebook, km=kernel, allow_errors=True)
        client.execute()
        client.kc.stop_channels()

        for cell in untouched:
            assert _complaints(cell) == _expected_while_unfinished(cell), cell.source
            if _complaints(cell) == ["Finish"]:  # nothing is shown before the answer is first used
                assert len(cell.outputs) == 1, cell.source
        for cell in solved:
            assert _complaints(cell) == [], (cell.source, cell.outputs)
        return json.loads("".join(output.text for output in solved[-1].outputs))

    return run


def _depends_on_answers(cell):
    marked = cell.metadata.get("nbgrader") or "solution-only" in cell.metadata.get("tags", [])
    return cell.cell_type == "code" and (marked or "lib.needs(" in cell.source)


def _expected_while_unfinished(cell):
    if "raises-exception" in cell.metadata.get("tags", []):
        return ["NotAttempted"]
    return ["Finish"] if cell.cell_type == "code" and "lib.needs(" in cell.source else []


def _complaints(cell):
    """The cell's errors and warnings, and the first word of each note from `lib.needs`."""
    found = []
    for output in cell.get("outputs", []):
        forms = output.get("data", {})
        if output.output_type == "error" or output.get("name") == "stderr":
            found.append(output.get("ename") or output.text)
        elif forms.get("text/html", "").startswith("<p style"):
            found.append(forms["text/plain"].split()[0])
    return found

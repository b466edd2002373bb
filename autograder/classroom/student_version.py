"""Make a notebook's student version by the steps of `nbgrader generate_assignment`.

That command itself deletes the old release first, reads names as patterns, and only logs why it
failed. tests/classroom/test_other_courses.py compares what the two make.
"""

import logging
import shutil
from collections.abc import Callable
from contextlib import chdir
from copy import deepcopy
from pathlib import Path
from typing import Any

import nbformat
from nbconvert.exporters import NotebookExporter
from nbformat import NotebookNode
from nbgrader.converters import GenerateAssignment
from nbgrader.coursedir import CourseDirectory
from nbgrader.nbgraderformat import MetadataValidator
from nbgrader.utils import find_all_files
from traitlets.config import Config

from autograder.class_folder import ClassFolder
from autograder.errors import CourseError
from autograder.files import write_whole
from autograder.lessons import record_checksums

_SILENT = logging.Logger("generate_assignment", logging.CRITICAL)


def copy_other_files(source: Path, release: Path, config: Config) -> None:
    ignored = [*CourseDirectory(config=config).ignore, "*.ipynb", "*.ipynb[.~]*"]
    for path in map(Path, find_all_files(str(source), ignored)):
        (copy := release / path.relative_to(source)).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, copy)


def write_student_version(
    folder: ClassFolder, config: Config, source: Path, release: Path
) -> NotebookNode:
    """Return the notebook as nbgrader records it, with its hidden tests still in."""
    with_tests: list[NotebookNode] = []

    def check_metadata(notebook: NotebookNode) -> None:
        """nbgrader's own step hides the cause. Of its two runs, the first is enough."""
        if not with_tests:
            MetadataValidator().validate_nb(notebook)

    def keep_copy(notebook: NotebookNode) -> None:
        with_tests.append(deepcopy(notebook))

    ours = {"CheckCellMetadata": check_metadata, "SaveCells": keep_copy}  # in place of nbgrader's
    converter = GenerateAssignment(
        CourseDirectory(config=config), config=config.copy(), log=_SILENT
    )
    exporter = NotebookExporter(
        converter.config, parent=converter, log=_SILENT, optimistic_validation=True
    )
    try:
        for step in converter.preprocessors:
            name = getattr(step, "__name__", str(step)).rpartition(".")[2]
            exporter.register_preprocessor(_as_step(ours[name]) if name in ours else step)
        exporter.register_preprocessor(_as_step(record_checksums))
        with chdir(folder.root):  # a header's path starts from there
            resources = {"metadata": {"name": source.stem, "path": str(source.parent)}}
            text, _ = exporter.from_notebook_node(_read_updated(source), resources)
    except Exception as error:
        cause = str(error).strip().partition("\n")[0][:200] or repr(error)
        raise CourseError(f"in {source.name}: {cause}") from error
    if not with_tests:
        raise CourseError("GenerateAssignment.preprocessors must include SaveCells.")
    write_whole(release, text)
    return with_tests[0]


def _read_updated(source: Path) -> NotebookNode:
    """With its metadata as `nbgrader update` would leave it. The file isn't changed."""
    notebook, updater = nbformat.read(source, as_version=4), MetadataValidator()
    updater.log = _SILENT
    for cell in notebook.cells:
        if cell.metadata.get("nbgrader", {}).get("schema_version", 0) < updater.schema_version:
            updater.upgrade_cell_metadata(cell)
    return notebook


def _as_step(action: Callable[[NotebookNode], object]) -> Any:
    def step(notebook: NotebookNode, resources: Any) -> tuple[NotebookNode, Any]:
        action(notebook)
        return notebook, resources

    return step

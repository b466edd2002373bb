"""Gather the notebooks and files to hand out, and refuse any that would give an answer away."""

import json
import re
from dataclasses import dataclass
from pathlib import Path

from autograder.checks.catalogue import find_exercise
from autograder.checks.published import PRIVATE
from autograder.errors import CourseError
from autograder.grading.model import Notebook
from autograder.grading.repair.check_calls import check_calls
from autograder.handout.publishing import published_checks
from autograder.lessons import NOTEBOOKS, PACKAGE, find_lesson, lesson_names, without_tagged
from autograder.study.workspace import visible_files

_FOR_INSTRUCTORS = re.compile(r"BEGIN (SOLUTION|HIDDEN TESTS|MARK SCHEME)|check\(.*secret\s*=")
Files = dict[str, Path]  # by the name that students see


@dataclass(frozen=True)
class Material:
    lessons: dict[str, Files]  # each lesson's notebooks, and the files beside them

    def __post_init__(self) -> None:
        for path in self.in_one_folder().values():
            if path.suffix == ".ipynb":
                _vet(path)

    def checks(self) -> dict[str, bytes]:
        notebooks = (path for path in self.in_one_folder().values() if path.suffix == ".ipynb")
        return checks_for(*map(student_notebook, notebooks))

    def in_one_folder(self) -> Files:
        merged: Files = {}
        for files in self.lessons.values():
            for name, path in files.items():
                earlier = merged.setdefault(name, path)
                if earlier != path and earlier.read_bytes() != path.read_bytes():
                    raise CourseError(f"{earlier} and {path} differ but share a name. Rename one.")
        return merged


def course_material(wanted: tuple[str, ...]) -> Material:
    names = chosen_lessons(wanted, lesson_names())
    return Material({name: {f"{name}.ipynb": NOTEBOOKS / f"{name}.ipynb"} for name in names})


def chosen_lessons(wanted: tuple[str, ...], names: list[str]) -> list[str]:
    """The lessons that `wanted` names, or all of them if it is empty."""
    if not names:
        raise CourseError("There are no lessons to hand out.")
    return sorted({find_lesson(text, names) for text in wanted}) or names


def files_in(folder: Path, prefix: str = "") -> Files:
    return {prefix + path.relative_to(folder).as_posix(): path for path in visible_files(folder)}


def engine_files() -> Files:
    """The code that runs a check, without any exercise."""
    files = files_in(PACKAGE / "checks", "autograder/checks/")
    return {n: path for n, path in files.items() if Path(n.split("/")[2]).stem not in PRIVATE}


def checks_for(*notebooks: Notebook) -> dict[str, bytes]:
    """The published files of the checks that these student notebooks call."""
    cells = (c for notebook in notebooks for c in notebook["cells"] if c["cell_type"] == "code")
    return published_checks(call for c in cells for call in check_calls("".join(c["source"])))


def student_notebook(path: Path) -> Notebook:
    """A released notebook, less the cells about worked solutions, which no handout holds."""
    return without_tagged(json.loads(path.read_bytes()), "needs-install")


def _vet(notebook: Path) -> None:
    for number, cell in enumerate(json.loads(notebook.read_bytes())["cells"], start=1):
        source, where = "".join(cell["source"]), f"Cell {number} of {notebook}"
        if _FOR_INSTRUCTORS.search(source) or "solution-only" in cell["metadata"].get("tags", []):
            raise CourseError(f"{where} holds a solution or a hidden test.")
        for call in check_calls(source) if cell["cell_type"] == "code" else ():
            try:
                find_exercise(call.exercise, call.quality)
            except ValueError as error:
                raise CourseError(f"{where} has a check that can't run. {error}") from error

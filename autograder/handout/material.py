"""Gather the notebooks and files to hand out, and refuse any that would give an answer away."""

import json
import re
from dataclasses import dataclass
from pathlib import Path

from autograder.checks.catalogue import find_exercise
from autograder.checks.class_checks import check_files
from autograder.class_folder import ClassFolder
from autograder.classroom.lock import only_grader
from autograder.classroom.publishing import publish_class
from autograder.classroom.releasing import release_changed_lessons
from autograder.errors import CourseError
from autograder.grading.gradebook.connect import load_config
from autograder.grading.model import Notebook
from autograder.grading.repair.check_calls import check_calls
from autograder.lessons import NOTEBOOKS, find_lesson, lesson_names, without_tagged
from autograder.study.workspace import visible_files

_FOR_INSTRUCTORS = re.compile(r"BEGIN (SOLUTION|HIDDEN TESTS|MARK SCHEME)|check\(.*secret\s*=")
Files = dict[str, Path]  # by the name that students see


@dataclass(frozen=True)
class Material:
    lessons: dict[str, Files]  # each lesson's notebooks, and the files beside them
    checks: Files  # the class's own, by their place in the package

    def in_one_folder(self) -> Files:
        merged: Files = {}
        for files in self.lessons.values():
            for name, path in files.items():
                earlier = merged.setdefault(name, path)
                if earlier != path and earlier.read_bytes() != path.read_bytes():
                    raise CourseError(f"{earlier} and {path} differ but share a name. Rename one.")
        return merged


def gather(class_dir: Path | None, wanted: tuple[str, ...] = ()) -> Material:
    """The lessons of a class, or else the course's own. No `wanted` means all of them."""
    if class_dir:
        material = _from_class(ClassFolder(class_dir.resolve()), wanted)
    else:
        names = _chosen(wanted, lesson_names())
        material = Material({n: {f"{n}.ipynb": NOTEBOOKS / f"{n}.ipynb"} for n in names}, {})
    if not material.lessons:
        raise CourseError(f"There are no lessons in {class_dir or NOTEBOOKS}.")
    for path in material.in_one_folder().values():
        if path.suffix == ".ipynb":
            _vet(path)
    return material


def files_in(folder: Path, prefix: str = "") -> Files:
    return {prefix + path.relative_to(folder).as_posix(): path for path in visible_files(folder)}


def student_notebook(path: Path) -> Notebook:
    """A released notebook, less the cells about worked solutions, which no handout holds."""
    return without_tagged(json.loads(path.read_bytes()), "needs-install")


def _chosen(wanted: tuple[str, ...], names: list[str]) -> list[str]:
    return sorted({find_lesson(text, names) for text in wanted}) or names


def _from_class(folder: ClassFolder, wanted: tuple[str, ...]) -> Material:
    config = load_config(folder)
    lessons = _chosen(wanted, folder.lessons())
    with only_grader(folder):
        refused = release_changed_lessons(folder, config, lessons)
        if (folder.root / "grades.csv").exists():  # an edited lesson puts its grades out of date
            publish_class(folder)
    if refused:
        raise CourseError("\n".join(refused.values()))
    return Material(
        {lesson: files_in(folder.release(lesson).parent) for lesson in lessons},
        {f"autograder/bundled/checks/{path.name}": path for path in check_files(folder.checks)},
    )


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

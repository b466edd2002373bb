"""Find where a learner left off."""

from pathlib import Path

from autograder.grading.model import Notebook
from autograder.lessons import cell_checksum, lesson_names
from autograder.study.versions import given_checksums
from autograder.study.workspace import saved_lessons


def last_worked_on(folder: Path) -> str:
    """The lesson with the latest saved work, or the first lesson if there is none."""
    begun = [name for name, notebook in saved_lessons(folder).items() if _is_begun(name, notebook)]
    dates = {name: (folder / f"{name}.ipynb").stat().st_mtime for name in begun}
    return max(begun, key=dates.__getitem__, default=lesson_names()[0])


def _is_begun(lesson: str, notebook: Notebook) -> bool:
    """Whether a cell was run or edited. The date won't do, as merely opening it can save it."""
    given = given_checksums(lesson, notebook)
    return any(
        cell.get("execution_count") or cell_checksum(cell) not in given
        for cell in notebook["cells"]
    )

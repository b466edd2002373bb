"""What the gradebook knows of the lessons that were released."""

from contextlib import suppress
from dataclasses import dataclass, replace

from nbgrader import api
from nbgrader.api import Gradebook
from sqlalchemy import delete, insert, select

from autograder.class_folder import ClassFolder
from autograder.errors import CourseError
from autograder.grading.gradebook.questions import read_rubrics
from autograder.grading.gradebook.tables import RELEASES
from autograder.grading.gradebook.versions import source_digest, tests_digest
from autograder.grading.intake.reading import Unreadable
from autograder.grading.model import RubricPoint
from autograder.grading.repair.assignment import Assignment, load_assignment


def released_digests(gradebook: Gradebook) -> dict[str, str]:
    """By lesson, including those that have since been dropped."""
    return {row.lesson: row.digest for row in gradebook.db.execute(select(RELEASES))}


def note_release(gradebook: Gradebook, lesson: str, digest: str) -> None:
    gradebook.db.execute(delete(RELEASES).where(RELEASES.c.lesson == lesson))
    gradebook.db.execute(insert(RELEASES), {"lesson": lesson, "digest": digest})
    gradebook.db.commit()


def notebook_names(gradebook: Gradebook, lesson: str) -> list[str]:
    query = select(api.Notebook.name).join(api.Assignment).where(api.Assignment.name == lesson)
    return sorted(gradebook.db.scalars(query))


@dataclass(frozen=True)
class Release:
    """A lesson as it was last released."""

    lesson: str
    notebooks: dict[str, Assignment]  # by name
    tests: dict[str, str]  # a digest for each of them
    is_current: bool  # its source hasn't changed since
    # By notebook and grade_id. Only the source has them, so None unless it is current.
    rubrics: dict[tuple[str, str], tuple[RubricPoint, ...]] | None = None


def load_release(
    folder: ClassFolder, gradebook: Gradebook, lesson: str, with_history: bool = False
) -> Release:
    """Grading needs the history, to know the cells of a student's older copy."""
    notebooks = _released_notebooks(folder, gradebook, lesson, with_history)
    tests = {name: tests_digest(folder, notebook) for name, notebook in notebooks.items()}
    is_current = len(notebooks) == len(notebook_names(gradebook, lesson))
    if not is_current or not release_is_current(folder, gradebook, lesson):
        return Release(lesson, notebooks, tests, is_current=False)
    return Release(lesson, notebooks, tests, is_current=True, rubrics=read_rubrics(folder, lesson))


def release_is_current(folder: ClassFolder, gradebook: Gradebook, lesson: str) -> bool:
    names = notebook_names(gradebook, lesson)
    try:
        return (
            names == folder.notebooks(lesson)
            and all(folder.release(lesson, name).is_file() for name in names)
            and released_digests(gradebook).get(lesson) == source_digest(folder, lesson)
        )
    except OSError:
        return False  # releasing it will say what is wrong


def _released_notebooks(
    folder: ClassFolder, gradebook: Gradebook, lesson: str, with_history: bool
) -> dict[str, Assignment]:
    """Each student version that can be read, with the hidden tests that the gradebook keeps."""
    notebooks = {}
    for name in notebook_names(gradebook, lesson):
        cells = gradebook.find_notebook(name, lesson).source_cells
        sources = {cell.name: cell.source for cell in cells}
        history = folder.earlier_releases(lesson, name).glob("*.ipynb") if with_history else ()
        with suppress(Unreadable, CourseError, OSError):
            path, source = folder.release(lesson, name), folder.source(lesson, name)
            assignment = load_assignment(path, sources, {}, sorted(history), source_notebook=source)
            notebooks[name] = replace(assignment, folder=path.parent)
    return notebooks

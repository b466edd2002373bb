"""What the gradebook knows of the lessons that were released."""

from contextlib import suppress
from dataclasses import dataclass, replace

from nbgrader import api
from sqlalchemy import select

from autograder.errors import CourseError
from autograder.grading.gradebook.connect import ClassBook
from autograder.grading.gradebook.questions import read_rubrics
from autograder.grading.gradebook.tables import RELEASES
from autograder.grading.gradebook.versions import source_digest, tests_digest
from autograder.grading.intake.reading import Unreadable
from autograder.grading.model import RubricPoint
from autograder.grading.repair.assignment import Assignment, load_assignment


def released_digests(book: ClassBook) -> dict[str, str]:
    """By lesson, including those that have since been dropped."""
    return {row.lesson: row.digest for row in book.rows(RELEASES)}


def note_release(book: ClassBook, lesson: str, digest: str) -> None:
    book.put_rows(RELEASES, [{"lesson": lesson, "digest": digest}])
    book.db.commit()


def notebook_names(book: ClassBook, lesson: str) -> list[str]:
    query = select(api.Notebook.name).join(api.Assignment).where(api.Assignment.name == lesson)
    return sorted(book.db.scalars(query))


@dataclass(frozen=True)
class Release:
    """A lesson as it was last released."""

    lesson: str
    notebooks: dict[str, Assignment]  # by name
    tests: dict[str, str]  # a digest for each of them
    is_current: bool  # its source hasn't changed since
    # By notebook and grade_id. Only the source has them, so None unless it is current.
    rubrics: dict[tuple[str, str], tuple[RubricPoint, ...]] | None = None


def load_release(book: ClassBook, lesson: str, with_history: bool = False) -> Release:
    """Each student version that can be read, with the hidden tests that the gradebook keeps.

    Grading needs the history, to know the cells of a student's older copy.
    """
    folder, names, notebooks = book.folder, notebook_names(book, lesson), {}
    for name in names:
        sources = {cell.name: cell.source for cell in book.find_notebook(name, lesson).source_cells}
        history = folder.earlier_releases(lesson, name).glob("*.ipynb") if with_history else ()
        with suppress(Unreadable, CourseError, OSError):
            path, source = folder.release(lesson, name), folder.source(lesson, name)
            assignment = load_assignment(path, sources, {}, sorted(history), source_notebook=source)
            notebooks[name] = replace(assignment, folder=path.parent)
    tests = {name: tests_digest(folder, notebook) for name, notebook in notebooks.items()}
    if len(notebooks) < len(names) or not release_is_current(book, lesson):
        return Release(lesson, notebooks, tests, is_current=False)
    return Release(lesson, notebooks, tests, is_current=True, rubrics=read_rubrics(folder, lesson))


def release_is_current(book: ClassBook, lesson: str) -> bool:
    folder, names = book.folder, notebook_names(book, lesson)
    try:
        return (
            names == folder.notebooks(lesson)
            and all(folder.release(lesson, name).is_file() for name in names)
            and released_digests(book).get(lesson) == source_digest(folder, lesson)
        )
    except OSError:
        return False  # releasing it will say what is wrong

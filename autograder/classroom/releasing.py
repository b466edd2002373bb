"""Keep release/ and the gradebook in step with source/, by nbgrader's own steps."""

import re
import secrets
from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryDirectory

from autograder.checks.catalogue import find_exercise, use_class_checks
from autograder.class_folder import ClassFolder
from autograder.classroom.student_version import copy_other_files, write_student_version
from autograder.errors import CourseError
from autograder.files import move_folder, write_whole
from autograder.grading.gradebook.cells import save_cells
from autograder.grading.gradebook.changes import put_scores_aside
from autograder.grading.gradebook.connect import ClassBook
from autograder.grading.gradebook.records import LessonGrades
from autograder.grading.gradebook.releases import load_release, note_release, release_is_current
from autograder.grading.gradebook.saving import adopt_grades
from autograder.grading.gradebook.versions import digest, source_digest
from autograder.grading.repair.assignment import Assignment, load_assignment
from autograder.grading.repair.names import names_in

NO_SECRET_YET = "set by course init"


def changed_lessons(book: ClassBook) -> set[str]:
    """The lessons that are new, or have been edited since they were released."""
    return {lesson for lesson in book.folder.lessons() if not release_is_current(book, lesson)}


def release_lessons(book: ClassBook, lessons: Iterable[str]) -> dict[str, str]:
    """Return why each refused lesson was refused. Its earlier release stays as it was."""
    refused = {}
    use_class_checks(book.folder.checks)
    for lesson in sorted(lessons):
        try:
            _release(book, lesson)
        except (CourseError, OSError) as error:
            refused[lesson] = f"source/{lesson} can't be released: {error}"
    return refused


def require_checks(notebook: str, assignment: Assignment) -> None:
    """Raise CourseError unless every check that the notebook calls can be run."""
    for cell in assignment.cells:
        where = f"in {notebook}.ipynb, cell {cell.grade_id!r}"
        names = names_in(cell.plain_test)
        if "check" in names.reads and any(other.checks for other in assignment.cells):
            raise CourseError(f'{where}: give each check a line, as in check(name, secret="...").')
        for call in cell.checks:
            try:
                find_exercise(call.exercise, call.quality)
            except ValueError as error:
                raise CourseError(f"{where}: {error}") from error


def _release(book: ClassBook, lesson: str) -> None:
    """The new release is made aside, and takes the old one's place only when all is well."""
    folder, config = book.folder, book.config
    names, release = folder.notebooks(lesson), folder.release(lesson).parent
    for name in names:
        _plant_secrets(folder.source(lesson, name))
    current = source_digest(folder, lesson)
    folder.cache.mkdir(exist_ok=True)
    with TemporaryDirectory(dir=folder.cache) as scratch:
        draft, with_tests = Path(scratch, "new"), {}
        copy_other_files(folder.source(lesson).parent, draft, config)
        for name in names:
            path = draft / f"{name}.ipynb"
            with_tests[name] = write_student_version(
                folder, config, folder.source(lesson, name), path
            )
            labels = ((c.metadata.get("nbgrader", {}), c.source) for c in with_tests[name].cells)
            sources = {label["grade_id"]: source for label, source in labels if "grade_id" in label}
            require_checks(name, load_assignment(path, sources, {}))
        grades = LessonGrades(book, load_release(book, lesson))
        put_scores_aside(book, grades, grades.stored)
        adopt_grades(book, grades)
        save_cells(book, lesson, with_tests)
        note_release(book, lesson, "")  # not current, until the files are in place too
        _keep_in_history(folder, lesson)
        release.parent.mkdir(exist_ok=True)
        if release.exists():
            move_folder(release, Path(scratch, "old"))
        move_folder(draft, release)
    _keep_in_history(folder, lesson)
    note_release(book, lesson, current)


def _plant_secrets(source: Path) -> None:
    content, planted = re.subn(
        NO_SECRET_YET.encode(), lambda _: secrets.token_hex(16).encode(), source.read_bytes()
    )
    if planted:
        write_whole(source, content)


def _keep_in_history(folder: ClassFolder, lesson: str) -> None:
    for path in folder.release(lesson).parent.glob("*.ipynb"):
        content = path.read_bytes()
        copy = folder.earlier_releases(lesson, path.stem) / f"{digest(content)[:16]}.ipynb"
        if not copy.exists():
            write_whole(copy, content)

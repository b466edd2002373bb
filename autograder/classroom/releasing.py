"""Keep release/ and the gradebook in step with source/, by nbgrader's own steps."""

import re
import secrets
from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryDirectory

from nbgrader.api import Gradebook
from traitlets.config import Config

from autograder.checks.catalogue import find_exercise, use_class_checks
from autograder.class_folder import ClassFolder
from autograder.classroom.student_version import copy_other_files, write_student_version
from autograder.errors import CourseError
from autograder.files import move_folder, write_whole
from autograder.grading.gradebook.cells import save_cells
from autograder.grading.gradebook.changes import put_scores_aside
from autograder.grading.gradebook.connect import open_gradebook
from autograder.grading.gradebook.records import LessonGrades
from autograder.grading.gradebook.releases import load_release, note_release, release_is_current
from autograder.grading.gradebook.saving import adopt_grades
from autograder.grading.gradebook.versions import digest, source_digest
from autograder.grading.repair.assignment import Assignment, load_assignment
from autograder.grading.repair.names import names_in

NO_SECRET_YET = "set by course init"


def release_changed_lessons(
    folder: ClassFolder, config: Config, lessons: Iterable[str] | None = None, force: bool = False
) -> dict[str, str]:
    """Return why each refused lesson was refused. Its earlier release stays as it was."""
    refused = {}
    use_class_checks(folder.checks)
    with open_gradebook(config) as gradebook:
        for lesson in folder.lessons() if lessons is None else lessons:
            try:
                if force or not release_is_current(folder, gradebook, lesson):
                    _release(folder, gradebook, config, lesson)
            except (CourseError, OSError) as error:
                refused[lesson] = f"source/{lesson} can't be released: {error}"
    return refused


def changed_lessons(folder: ClassFolder, config: Config) -> set[str]:
    with open_gradebook(config) as gradebook:
        return {
            name for name in folder.lessons() if not release_is_current(folder, gradebook, name)
        }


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


def _release(folder: ClassFolder, gradebook: Gradebook, config: Config, lesson: str) -> None:
    """The new release is made aside, and takes the old one's place only when all is well."""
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
        grades = LessonGrades(gradebook, config, load_release(folder, gradebook, lesson))
        put_scores_aside(gradebook, grades, grades.stored)
        adopt_grades(gradebook, grades)
        save_cells(gradebook, lesson, with_tests)
        note_release(gradebook, lesson, "")  # not current, until the files are in place too
        _keep_in_history(folder, lesson)
        release.parent.mkdir(exist_ok=True)
        if release.exists():
            move_folder(release, Path(scratch, "old"))
        move_folder(draft, release)
    _keep_in_history(folder, lesson)
    note_release(gradebook, lesson, current)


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

"""Start a class from an earlier one: its lessons, checks and settings, but none of its people."""

import os
import re
import shutil
from pathlib import Path

from autograder.class_folder import ClassFolder
from autograder.classroom.create import create_class
from autograder.classroom.releasing import NO_SECRET_YET, changed_lessons
from autograder.classroom.settings import change_settings
from autograder.errors import CourseError
from autograder.files import delete_file, write_whole
from autograder.grading.gradebook.connect import load_config, open_gradebook
from autograder.grading.gradebook.releases import note_release, released_digests

# In a notebook's JSON, where a double quote is written with a backslash.
_SECRET = re.compile(rb"""(check\([^()]*?secret *= *(\\"|')).*?(?=\2)""")
_CLUTTER = shutil.ignore_patterns(".ipynb_checkpoints", "__pycache__")


def copy_class(old: ClassFolder, new: ClassFolder) -> set[str]:
    """Return the lessons that the old class had released as they now are."""
    config = load_config(old)
    if new.root.is_relative_to(old.root) or any(new.root.glob("[!.]*")):
        raise CourseError(f"{new.root} must be a new or empty folder, outside {old.root}.")
    moved = dict(zip(_spellings(old.root), _spellings(new.root), strict=True))
    url = config.CourseDirectory.get("db_url")
    if url and not any(spelling in url for spelling in moved):
        raise CourseError(
            f"{old.config_file} sets CourseDirectory.db_url, so the two classes would share a "
            "gradebook. Remove that line while you copy the class, then give each its own."
        )
    with open_gradebook(old) as book:
        dropped = released_digests(book).keys() - old.lessons()
        released = set(old.lessons()) - changed_lessons(book)
    for name in "source", "checks":
        if (old.root / name).is_dir():
            shutil.copytree(old.root / name, new.root / name, ignore=_CLUTTER)
    for lesson in new.lessons():
        _copy_without_secrets(old, new, lesson)
    # The configuration, and what it may name, such as a late-penalty plug-in or autotests.yml.
    for path in (*old.root.glob("*.py"), *old.root.glob("*.yml")):
        content = path.read_bytes()
        for before, after in moved.items():
            content = content.replace(os.fsencode(before), os.fsencode(after))
        write_whole(new.root / path.name, content)
    # Nobody in the new class got a copy before a question was added, so none is owed points.
    change_settings(new.config_file, {"AddedQuestions.credit": None})
    create_class(new)
    with open_gradebook(new) as book:
        for lesson in dropped:
            note_release(book, lesson, "")
    return released


def _spellings(folder: Path) -> list[str]:
    """A Windows path is written in Python with single or doubled backslashes, or with slashes."""
    return [str(folder), str(folder).replace("\\", "\\\\"), folder.as_posix()]


def _copy_without_secrets(old: ClassFolder, new: ClassFolder, lesson: str) -> None:
    for stray in old.stray_notebooks(lesson):
        delete_file(new.source(lesson, stray.stem))
    for name in old.notebooks(lesson):
        content = old.source(lesson, name).read_bytes()
        write_whole(new.source(lesson, name), _SECRET.sub(rb"\1" + NO_SECRET_YET.encode(), content))

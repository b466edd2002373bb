"""The learner's folder. Nothing in it is ever overwritten."""

import os
from itertools import count
from pathlib import Path

from autograder.errors import CourseError
from autograder.files import write_whole
from autograder.lessons import NOTEBOOKS, lesson_names, solutions_folder


def copy_lessons(folder: Path) -> list[Path]:
    """Add the lessons, and any files that go with them, that the folder lacks."""
    if not lesson_names():
        raise CourseError(f"There are no lessons in {NOTEBOOKS}. Run `course build`.")
    names = (path.relative_to(NOTEBOOKS) for path in visible_files(NOTEBOOKS))
    return [name for name in names if _copy_if_missing(NOTEBOOKS / name, folder / name)]


def own_notebooks(folder: Path) -> dict[str, Path]:
    """Where each lesson belongs, in a folder that `course start` has filled."""
    paths = {lesson: folder / f"{lesson}.ipynb" for lesson in lesson_names()}
    if not any(path.exists() for path in paths.values()):
        raise CourseError(
            f"There are no lessons in {folder}. Name the folder that holds your work, "
            "or make one with `course start`."
        )
    return paths


def copy_solution(notebook: Path) -> Path:
    copy = notebook.parent / "worked-solutions" / notebook.name
    _copy_if_missing(solutions_folder() / notebook.name, copy)
    return copy


def start_again(notebook: Path) -> Path | None:
    """Put an untouched lesson in the notebook's place. Returns where any work in it was moved."""
    original = NOTEBOOKS / notebook.name
    kept = None
    if notebook.exists() and notebook.read_bytes() != original.read_bytes():
        places = (notebook.parent / "earlier" / f"{notebook.stem}-{n}.ipynb" for n in count(1))
        kept = next(place for place in places if not os.path.lexists(place))
        kept.parent.mkdir(exist_ok=True)
        notebook.rename(kept)
    _copy_if_missing(original, notebook)
    return kept


def visible_files(folder: Path) -> list[Path]:
    """All the files in a tree, less hidden ones and Python's caches."""
    return sorted(
        path
        for path in folder.rglob("*")
        if path.is_file()
        and not any(p.startswith((".", "__pycache__")) for p in path.relative_to(folder).parts)
    )


def _copy_if_missing(original: Path, copy: Path) -> bool:
    if os.path.lexists(copy):
        return False
    write_whole(copy, original.read_bytes())
    return True

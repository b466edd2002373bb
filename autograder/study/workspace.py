"""The learner's folder. A file in it is replaced only on request, and the old one is kept."""

import json
import os
from contextlib import suppress
from itertools import count
from pathlib import Path

from autograder.errors import CourseError
from autograder.files import write_whole
from autograder.grading.intake.reading import Unreadable, read_notebook
from autograder.grading.model import Notebook
from autograder.lessons import (
    NOTEBOOKS,
    PACKAGE,
    SOLUTIONS,
    lesson_names,
    notebook_bytes,
    record_checksums,
)

DEFAULT_FOLDER = Path("my-work")
FOLDER_VARIABLE = "COURSE_FOLDER"  # set inside the JupyterLab that `course start` opens
# Each lesson as it was given, with its checks, for when a newer handout has replaced its own.
ORIGINALS = ".originals"


def usual_folder() -> Path:
    """The learner's folder when they name none."""
    here = Path.cwd().resolve()
    if served := os.environ.get(FOLDER_VARIABLE):
        return Path() if Path(served) == here else Path(served)
    inside = any(Path(path.name).exists() for path in originals(here).values())
    if inside and not DEFAULT_FOLDER.exists() and here not in (NOTEBOOKS, SOLUTIONS):
        return Path()
    return DEFAULT_FOLDER


def copy_lessons(folder: Path) -> list[Path]:
    """Add the lessons, and any files that go with them, that the folder lacks."""
    if not lesson_names():
        raise CourseError(f"There are no lessons in {NOTEBOOKS}. Run `course build`.")
    missing = [name for name in course_files() if not os.path.lexists(folder / name)]
    for name in missing:
        write_whole(folder / name, new_copy(NOTEBOOKS / name))
    for lesson in NOTEBOOKS.glob("*.ipynb"):
        write_whole(folder / ORIGINALS / lesson.name, lesson.read_bytes())
    for check in (PACKAGE / "bundled" / "checks").glob("*.*"):  # only a handout has these
        write_whole(folder / ORIGINALS / "checks" / check.name, check.read_bytes())
    return missing


def course_files() -> list[Path]:
    """The installed lessons and the files that go with them, as named in a learner's folder."""
    return [path.relative_to(NOTEBOOKS) for path in visible_files(NOTEBOOKS)]


def new_copy(original: Path) -> bytes:
    """What one of the course's files holds when a learner first gets it."""
    content = original.read_bytes()
    if original.suffix != ".ipynb":
        return content
    notebook = json.loads(content)
    record_checksums(notebook)  # an instructor may have edited it
    return notebook_bytes(notebook)


def originals(folder: Path) -> dict[str, Path]:
    """The untouched copy of each lesson, installed now or earlier, by the lesson's name."""
    paths = [*(folder / ORIGINALS).glob("*.ipynb"), *NOTEBOOKS.glob("*.ipynb")]
    return dict(sorted({path.stem: path for path in paths}.items()))


def require_lessons(folder: Path) -> None:
    """Refuse a folder that `course start` hasn't filled."""
    paths = [folder / path.name for path in originals(folder).values()]
    if not any(path.exists() for path in paths) and not saved_lessons(folder):
        raise CourseError(
            f"There are no lessons in {folder}. Name the folder that holds your work, "
            "or make one with `course start`."
        )


def saved_lessons(folder: Path) -> dict[str, Notebook]:
    """The readable lessons in the folder, including any that came in an earlier handout."""
    lessons, installed = {}, lesson_names()
    for path in sorted(folder.glob("*.ipynb")):
        with suppress(Unreadable):
            notebook = read_notebook(path)
            about = notebook["metadata"].get("course")
            named = about.get("lesson") if isinstance(about, dict) else None
            if path.stem in (*installed, named):
                lessons[path.stem] = notebook
    return lessons


def replace(folder: Path, name: Path, content: bytes) -> Path | None:
    """Write a file in the folder. Returns where its earlier content was kept, if it had any."""
    path, kept = folder / name, None
    if path.exists() and (earlier := path.read_bytes()) != content:
        places = (folder / "earlier" / name.with_stem(f"{name.stem}-{n}") for n in count(1))
        kept = next(place for place in places if not os.path.lexists(place))
        write_whole(kept, earlier)
    write_whole(path, content)
    return kept


def visible_files(folder: Path) -> list[Path]:
    """All the files in a tree, less hidden ones and Python's caches."""
    return sorted(
        path
        for path in folder.rglob("*")
        if path.is_file()
        and not any(p.startswith((".", "__pycache__")) for p in path.relative_to(folder).parts)
    )

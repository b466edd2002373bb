"""Where the lessons are: inside an installed package, or beside the package in a checkout."""

from pathlib import Path

from autograder.errors import CourseError

PACKAGE = Path(__file__).resolve().parent
_HOME = PACKAGE / "bundled" if (PACKAGE / "bundled").is_dir() else PACKAGE.parent
NOTEBOOKS = _HOME / "notebooks"
SOLUTIONS = _HOME / "solutions"


def lesson_names() -> list[str]:
    return sorted(path.stem for path in NOTEBOOKS.glob("*.ipynb"))


def find_lesson(text: str, names: list[str]) -> str:
    """The lesson meant by `02_gradient`, `02_gradient.ipynb`, `02` or `2`."""
    wanted = Path(text).stem.lower()
    for name in names:
        if wanted == name.lower() or wanted.zfill(2) == name.split("_")[0]:
            return name
    raise CourseError(f"There is no lesson {text!r}. The lessons are: {', '.join(names)}.")


def solutions_folder() -> Path:
    if not SOLUTIONS.is_dir():
        raise CourseError("This copy of the course is a handout, which holds no solutions.")
    return SOLUTIONS

"""Which modules an assignment imports, so that the forkserver can load them ahead of its runs."""

import re
from collections.abc import Iterable
from contextlib import suppress

from autograder.class_folder import ClassFolder
from autograder.grading.intake.reading import Unreadable, read_notebook
from autograder.lessons import lesson_names

IMPORT = re.compile(r"^[ \t]*(?:from ([\w.]+) )?import ([\w., ]+)", re.MULTILINE)
MOST_MODULES = 200
WHOLE_COURSE = ("autograder",)  # stands for all that the course's lessons and checks need


def imported_by(sources: Iterable[str]) -> tuple[str, ...]:
    """The modules that this code imports, each package before its parts."""
    found = set()
    for package, names in IMPORT.findall("\n".join(sources)):
        parts = (f"{package}.{name}".strip(".") for name in re.findall(r"[\w.]+", names))
        found |= {package, *parts}
    found |= {module.partition(".")[0] for module in found}
    if found & {"lib", "autograder"}:
        return WHOLE_COURSE
    return tuple(sorted(found - {""}))[:MOST_MODULES]


def needed_by_class(folder: ClassFolder) -> tuple[str, ...]:
    """What to load before the work is seen: the course, or else what every assignment imports."""
    if not folder.is_class() or not set(folder.lessons()).isdisjoint(lesson_names()):
        return WHOLE_COURSE
    imports = []
    for path in folder.root.glob("source/*/*.ipynb"):
        with suppress(Unreadable):  # releasing it will say what is wrong
            code = (c["source"] for c in read_notebook(path)["cells"] if c["cell_type"] == "code")
            imports.append(set(imported_by(code)))
    return tuple(sorted(set.intersection(*imports))) if imports else ()

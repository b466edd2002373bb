"""Load the checks that an instructor wrote, from a class's checks/."""

import sys
import traceback
from dataclasses import dataclass, field
from pathlib import Path
from types import ModuleType

from autograder.checks.model import BrokenCheck, Exercise


@dataclass
class ClassChecks:
    exercises: dict[str, Exercise] = field(default_factory=dict)
    files: dict[str, Path] = field(default_factory=dict)  # by exercise
    broken: list[tuple[str, str]] = field(default_factory=list)  # a file's text, and its problem


def usual_folder() -> Path | None:
    """A class's checks/, for an author working in its folder."""
    here = Path().resolve()
    root = here.parents[1] if here.parent.name in ("source", "release") else here
    return root / "checks" if (root / "nbgrader_config.py").is_file() else None


def check_files(folder: Path) -> list[Path]:
    return sorted(folder.glob("[!.]*.py"))


def probe_files(folder: Path) -> dict[str, bytes]:
    """The part of a class's checks that runs beside the student's code, by file name."""
    return {p.name: p.read_bytes() for p in check_files(folder) if p.stem.endswith("_probe")}


def read_class_checks(folder: Path) -> ClassChecks:
    """A file that can't be loaded is noted, so that it stops only the lessons that need it."""
    found, files = ClassChecks(), check_files(folder)
    if files and str(folder) not in sys.path:
        sys.path.append(str(folder))  # so that the files can import one another
    for path in files:
        try:
            for exercise in _exercises_in(path):
                if found.exercises.setdefault(exercise.name, exercise) is not exercise:
                    raise ValueError(f"another check is already called {exercise.name!r}")
                found.files[exercise.name] = path
        except Exception as error:
            found.broken.append((path.read_text("utf-8", "replace"), describe_problem(error, path)))
    return found


def _exercises_in(path: Path) -> list[Exercise]:
    # A name of our own, since the file may be called statistics.py.
    module = ModuleType(f"class_checks_{path.stem}")
    module.__file__, sys.modules[module.__name__] = str(path), module
    exec(compile(path.read_bytes(), path, "exec"), vars(module))
    listed = getattr(module, "EXERCISES", [])
    if not isinstance(listed, list | tuple) or not all(isinstance(e, Exercise) for e in listed):
        raise TypeError("EXERCISES must be a list of Exercise objects")
    return list(listed)


def describe_problem(error: Exception, path: Path) -> str:
    """An exception, after the check file's name and the last line of it that ran."""
    frames = traceback.extract_tb(error.__traceback__)
    lines = [f", line {frame.lineno}" for frame in frames if frame.filename == str(path)]
    kind = "" if isinstance(error, BrokenCheck) else f"{type(error).__name__}: "
    return f"checks/{path.name}{''.join(lines[-1:])}: {kind}{error}"

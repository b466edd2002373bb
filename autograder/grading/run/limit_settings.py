"""Read an assignment's limits from a class's nbgrader_config.py."""

import math
from pathlib import Path

from traitlets import Dict, Float, List, TraitError, Unicode
from traitlets.config import Config, Configurable

from autograder.errors import CourseError
from autograder.grading.limits import MB, Limits

LEAST_MEMORY_MB = 256


class GradingLimits(Configurable):
    seconds = Float(
        Limits.seconds,
        allow_none=True,
        help="For one cell or one call of an answer. None or -1 means no limit.",
    ).tag(config=True)
    memory_mb = Float(
        Limits.memory_bytes / MB,
        min=LEAST_MEMORY_MB,
        help="For one notebook, beyond the libraries that are already loaded.",
    ).tag(config=True)
    readable = List(
        Unicode(), help="Further folders that students' code may read, by their full paths."
    ).tag(config=True)
    assignments = Dict(
        value_trait=Dict(),
        help='Other limits for some assignments, as in {"08_capstone": {"seconds": 300}}.',
    ).tag(config=True)


def limits_for(config: Config, lesson: str) -> Limits:
    """The assignment's own setting comes first, then the class's, then nbgrader's timeout."""
    chosen = {}
    for section in "NotebookClient", "ExecutePreprocessor", "Execute":
        if "timeout" in config[section]:
            chosen["seconds"] = config[section].timeout
    chosen |= config.GradingLimits
    try:
        chosen |= GradingLimits(config=config).assignments.get(lesson, {})
        if unknown := chosen.keys() - GradingLimits.class_trait_names(config=True):
            raise TraitError(f"{min(unknown)!r} isn't one of seconds, memory_mb and readable")
        settings = GradingLimits(**chosen)
        for folder in settings.readable:
            _require_shareable(Path(folder), Path(config.CourseDirectory.get("root", ".")))
    except TraitError as error:
        raise CourseError(f"GradingLimits in nbgrader_config.py: {error}") from error
    unlimited = settings.seconds is None or settings.seconds <= 0
    seconds = math.inf if unlimited else settings.seconds or 0
    return Limits(seconds, int(settings.memory_mb * MB), tuple(settings.readable))


def _require_shareable(folder: Path, class_root: Path) -> None:
    if not (folder.is_absolute() and folder.exists()):
        raise TraitError(f"readable needs the full path of a folder, and {folder} isn't one")
    folder, class_root = folder.resolve(), class_root.resolve()
    if folder.is_relative_to(class_root) or class_root.is_relative_to(folder):
        raise TraitError(
            f"{folder} can't be readable, since it overlaps the class folder. "
            "Files beside an assignment's notebook in source/ are readable already."
        )

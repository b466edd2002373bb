"""Tell whether a mark is still the one that a marker saw, and keep it so while theirs is saved."""

from filelock import BaseFileLock, FileLock

from autograder.class_folder import ClassFolder
from autograder.grading.model import RubricPoint


def mark_version(
    score: float | None, rubric: tuple[RubricPoint, ...]
) -> tuple[float | None, list[tuple[str, float]]]:
    """What tells two marks apart: the total, and the rubric's points in any order."""
    earned = sorted((point.text or point.title, float(point.earned)) for point in rubric)
    return None if score is None else float(score), earned


def only_marker(folder: ClassFolder) -> BaseFileLock:
    """The lock to hold from reading a mark to replacing it. It waits for any other holder."""
    return FileLock(folder.cache / "marks.lock")

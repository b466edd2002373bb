"""Write files for an LMS without ever replacing one that the course didn't write."""

from collections.abc import Iterable
from pathlib import Path

from autograder.class_folder import ClassFolder
from autograder.errors import CourseError
from autograder.files import delete_file, write_whole
from autograder.grading.intake.own_files import is_own_file, note_own_files


def write_outputs(
    folder: ClassFolder,
    files: dict[Path, bytes],
    inputs: Iterable[Path | None],
    obsolete: Iterable[Path] = (),
) -> None:
    """A refusal writes none. Any of `obsolete` that an earlier run wrote is deleted."""
    given = [path for path in inputs if path]
    note_own_files(folder, files.values())

    def is_ours(path: Path) -> bool:
        is_known = not path.stat().st_size or is_own_file(folder, path)
        return is_known and not any(map(path.samefile, given))

    for path in filter(Path.exists, files):
        if not is_ours(path):
            raise CourseError(
                f"{path} is there already, and may be a download or something else that you "
                "need. Give -o another name, or delete that file."
            )
    for path in obsolete:
        if path not in files and path.is_file() and is_ours(path):
            delete_file(path)
    for path, content in files.items():
        write_whole(path, content)

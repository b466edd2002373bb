"""Write files for an LMS without ever replacing one that the course didn't write.

An upload looks just like a download, so the class folder keeps a digest of each.
"""

from collections.abc import Iterable
from hashlib import file_digest, sha256
from pathlib import Path

from autograder.class_folder import ClassFolder
from autograder.errors import CourseError
from autograder.files import delete_file, write_whole


def write_outputs(
    folder: ClassFolder,
    files: dict[Path, bytes],
    inputs: Iterable[Path | None],
    obsolete: Iterable[Path] = (),
) -> None:
    """A refusal writes none. Any of `obsolete` that an earlier run wrote is deleted."""
    log, given = folder.cache / "written.txt", [path for path in inputs if path]
    written = set(log.read_text(encoding="ascii").split()) if log.exists() else set()
    written |= {sha256(content).hexdigest() for content in files.values()}

    def is_ours(path: Path) -> bool:
        with path.open("rb") as file:
            is_known = not path.stat().st_size or file_digest(file, "sha256").hexdigest() in written
        return is_known and not any(map(path.samefile, given))

    for path in filter(Path.exists, files):
        if not is_ours(path):
            raise CourseError(
                f"{path} is there already, and may be a download or something else that you "
                "need. Give -o another name, or delete that file."
            )
    write_whole(log, "\n".join(sorted(written)))
    for path in obsolete:
        if path not in files and path.is_file() and is_ours(path):
            delete_file(path)
    for path, content in files.items():
        write_whole(path, content)

"""Know the files that the course wrote for an LMS, which look just like the LMS's downloads."""

from collections.abc import Iterable
from hashlib import file_digest, sha256
from pathlib import Path

from autograder.class_folder import ClassFolder
from autograder.files import write_whole


def is_own_file(folder: ClassFolder, path: Path) -> bool:
    if not (path.is_file() and (digests := _digests(folder))):
        return False
    with path.open("rb") as file:
        return file_digest(file, "sha256").hexdigest() in digests


def note_own_files(folder: ClassFolder, contents: Iterable[bytes]) -> None:
    digests = _digests(folder) | {sha256(content).hexdigest() for content in contents}
    write_whole(folder.cache / "written.txt", "\n".join(sorted(digests)))


def _digests(folder: ClassFolder) -> set[str]:
    log = folder.cache / "written.txt"
    return set(log.read_text(encoding="ascii").split()) if log.exists() else set()

"""List the files of a folder or an archive. Nothing is extracted, and no link is followed."""

import re
import zipfile
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from autograder.grading.intake.reading import MAX_BYTES, Unreadable, read_capped, read_file

MAX_FOLDER_DEPTH = 30
UTF8_NAME, ENCRYPTED = 0x800, 0x1  # flags of a ZIP member
ZIP_DAMAGE = (zipfile.BadZipFile, ValueError, NotImplementedError, OSError)
CLUTTER = re.compile(
    r"\.[\w.-]+|\._.*|__MACOSX|__pycache__|node_modules|site-packages|Thumbs\.db|desktop\.ini"
)


@dataclass(frozen=True, slots=True)
class Entry:
    parts: tuple[str, ...]
    read: Callable[[], bytes]  # raises Unreadable
    is_folder: bool = False  # listed because it is empty or can't be entered
    size: int = 0  # the most that reading it can unpack

    @property
    def name(self) -> str:
        return "/".join(self.parts)

    @property
    def is_clutter(self) -> bool:
        return is_clutter(self.parts)

    @property
    def escapes(self) -> bool:
        return ".." in self.parts or not self.parts[0]


def is_clutter(parts: tuple[str, ...]) -> bool:
    """Left by an operating system, an editor or Python, and not by the student."""
    return any(CLUTTER.fullmatch(part) for part in parts if part != "..")


def refused(parts: tuple[str, ...], cause: str, is_folder: bool = False) -> Entry:
    def read() -> bytes:
        raise Unreadable(cause)

    return Entry(parts, read, is_folder)


def disk_entries(path: Path, parts: tuple[str, ...], skip: Path | None = None) -> Iterator[Entry]:
    """The file at `path`, or every file below it. Their names start with `parts`."""
    try:
        if path.is_symlink():
            yield refused(parts, "it is a link, and links aren't followed", path.is_dir())
        elif path.is_file():
            yield Entry(parts, partial(read_file, path))
        elif not path.is_dir():
            yield refused(parts, "it isn't an ordinary file")
        elif len(parts) > MAX_FOLDER_DEPTH:
            yield refused(parts, f"folders are nested more than {MAX_FOLDER_DEPTH} deep", True)
        elif path != skip:
            children = sorted(path.iterdir())
            if parts and not children:
                yield refused(parts, "the folder is empty", True)
            for child in children:
                yield from disk_entries(child, (*parts, child.name), skip)
    except OSError as error:
        yield refused(parts or (path.name,), f"it can't be read ({error.strerror})", True)


def zip_entries(archive: zipfile.ZipFile) -> list[Entry]:
    members = [(parts, info) for info in archive.infolist() if (parts := _member_parts(info))]
    parents = {parts[:end] for parts, _ in members for end in range(MAX_FOLDER_DEPTH)[: len(parts)]}
    return [
        refused(parts, "the folder is empty", True)
        if info.filename.endswith(("/", "\\"))
        else Entry(parts, partial(_read_member, archive, info), size=min(info.file_size, MAX_BYTES))
        for parts, info in members
        if parts not in parents or info.file_size
    ]


def split_path(name: str) -> tuple[str, ...]:
    """The parts of a path in an archive. An absolute path's first part is empty."""
    parts = tuple(part for part in re.split(r"[/\\]", name) if part not in ("", "."))
    return ("", *parts) if parts and re.match(r"[/\\]|[A-Za-z]:[/\\]", name) else parts


def _member_parts(info: zipfile.ZipInfo) -> tuple[str, ...]:
    name = info.filename
    if not info.flag_bits & UTF8_NAME:
        with suppress(UnicodeError):  # macOS writes UTF-8 and leaves the flag out
            name = name.encode("cp437").decode()
    return split_path(name)


def _read_member(archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> bytes:
    if info.flag_bits & ENCRYPTED:
        raise Unreadable("the archive needs a password")
    # With the other methods, zipfile can't stop unpacking at a given size.
    if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise Unreadable("the archive uses an unusual kind of compression")
    try:
        with archive.open(info) as stream:
            return read_capped(stream, info.file_size)
    except Unreadable:
        raise
    except Exception as error:  # zipfile has a dozen ways to report damage
        raise Unreadable("the archive is damaged") from error

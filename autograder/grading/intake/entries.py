"""List and read the files of a folder or an archive, within limits. No link is followed."""

import gzip
import io
import re
import tarfile
import zipfile
from collections.abc import Callable, Container, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import cache, lru_cache, partial
from itertools import accumulate
from pathlib import Path

from autograder.grading.intake.reading import MAX_BYTES, TOO_BIG, Unreadable, read_capped, read_file

MAX_FOLDER_DEPTH = 30
MAX_NESTING = 3
MAX_MEMBERS = 5_000
MAX_UNPACKED_BYTES = 200_000_000
MAX_KEPT_BYTES = 100_000_000
TOO_MANY = f"the archive holds more than {MAX_MEMBERS:,} files"
OFFICE_SUFFIXES = (".docx", ".xlsx", ".pptx", ".odt", ".ods", ".pages", ".npz")
UTF8_NAME, ENCRYPTED = 0x800, 0x1  # flags of a ZIP member
ZIP_DAMAGE = (zipfile.BadZipFile, ValueError, NotImplementedError, OSError)
CLUTTER = re.compile(
    r"\.[\w.-]+|\._.*|__MACOSX|__pycache__|node_modules|site-packages|Thumbs\.db|desktop\.ini"
    r"|worked-solutions"
)


@dataclass(frozen=True, slots=True)
class Entry:
    """A file on disk or in an archive."""

    parts: tuple[str, ...]
    read: Callable[[], bytes]  # raises Unreadable
    is_folder: bool = False  # listed because it is empty or can't be entered
    size: int = 0  # the most that reading it can unpack
    archive: "Entry | None" = None  # the student's archive that holds it
    saved: datetime | None = None  # its date in a ZIP
    downloaded: str = ""  # the ZIP file's own date, in UTC. Copying can only make that later

    @property
    def name(self) -> str:
        return "/".join(self.parts)

    def read_or_empty(self) -> bytes:
        try:
            return self.read()
        except Unreadable:
            return b""

    @property
    def is_clutter(self) -> bool:
        return is_clutter(self.parts)

    @property
    def escapes(self) -> bool:
        return ".." in self.parts or not self.parts[0]


def is_clutter(parts: tuple[str, ...]) -> bool:
    """Left by an operating system, an editor, Python or the course, and not by the student."""
    return any(CLUTTER.fullmatch(part) for part in parts if part != "..")


def refused(parts: tuple[str, ...], cause: str, is_folder: bool = False) -> Entry:
    def read() -> bytes:
        raise Unreadable(cause)

    return Entry(parts, read, is_folder)


def in_memory(files: dict[str, bytes]) -> list[Entry]:
    return [Entry(tuple(name.split("/")), content.__bytes__) for name, content in files.items()]


def disk_entries(path: Path, parts: tuple[str, ...], skip: Container[Path] = ()) -> Iterator[Entry]:
    """The file at `path`, or every file below it. Their names start with `parts`."""
    if path in skip:
        return
    try:
        if path.is_symlink():
            yield refused(parts, "it is a link, and links aren't followed", path.is_dir())
        elif path.is_file():
            yield Entry(parts, partial(read_file, path))
        elif not path.is_dir():
            yield refused(parts, "it isn't an ordinary file")
        elif len(parts) > MAX_FOLDER_DEPTH:
            yield refused(parts, f"folders are nested more than {MAX_FOLDER_DEPTH} deep", True)
        else:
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
    changed = archive.filename and Path(archive.filename).stat().st_mtime
    downloaded = datetime.fromtimestamp(changed, UTC).isoformat() if changed else ""
    return [
        refused(parts, "the folder is empty", True)
        if info.filename.endswith(("/", "\\"))
        else _member(parts, archive, info, downloaded)
        for parts, info in members
        if parts not in parents or info.file_size
    ]


def unpacked_once(entries: list[Entry]) -> Iterator[Entry]:
    """Each file is read to match it and again to store it, so the first ones stay in memory."""
    for entry, total in zip(entries, accumulate(entry.size for entry in entries), strict=True):
        yield replace(entry, read=cache(entry.read)) if total <= MAX_KEPT_BYTES else entry


def split_path(name: str) -> tuple[str, ...]:
    """The parts of a path in an archive. An absolute path's first part is empty."""
    parts = tuple(part for part in re.split(r"[/\\]", name) if part not in ("", "."))
    return ("", *parts) if parts and re.match(r"[/\\]|[A-Za-z]:[/\\]", name) else parts


def _member(
    parts: tuple[str, ...], archive: zipfile.ZipFile, info: zipfile.ZipInfo, downloaded: str
) -> Entry:
    saved = None
    with suppress(ValueError):
        saved = datetime(*info.date_time) if info.date_time[0] > 1980 else None  # 1980 means none
    read = partial(_read_member, archive, info)
    return Entry(
        parts, read, size=min(info.file_size, MAX_BYTES), saved=saved, downloaded=downloaded
    )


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
    with _reporting_damage(), archive.open(info) as stream:
        return read_capped(stream, info.file_size)


@contextmanager
def _reporting_damage() -> Iterator[None]:
    try:
        yield
    except Unreadable:
        raise
    except Exception as error:  # zipfile and tarfile have a dozen ways to report damage
        raise Unreadable("the archive is damaged or cut off") from error


@dataclass
class _Allowance:
    """What is left for one handed-in file and every archive inside it."""

    members: int
    size: int


def unpacked(entry: Entry) -> Iterator[tuple[Entry, bytes | Unreadable]]:
    """The file with its content or, for an archive, each file in it."""
    return _unpacked(entry, entry, _Allowance(MAX_MEMBERS, MAX_UNPACKED_BYTES), nesting=0)


def _unpacked(
    entry: Entry, opened: Entry, left: _Allowance, nesting: int
) -> Iterator[tuple[Entry, bytes | Unreadable]]:
    """`opened` is the same file as `entry`, but reads from its archive's bytes in memory.

    Only `entry` is kept, which opens the archive again if it is ever read.
    """
    try:
        data = _read(opened, left)
        members = _members(entry.parts[-1], data)
        if members is not None:
            left.members -= len(members)
            if nesting == MAX_NESTING:
                raise Unreadable(f"archives are nested more than {MAX_NESTING} deep")
            if left.members < 0:
                raise Unreadable(TOO_MANY)
            if not members:
                raise Unreadable("the archive is empty")
    except Unreadable as cause:
        yield entry, cause
        return
    if members is None:
        yield entry, data
        return
    # Notebooks go first, so that big data files can't use up the allowance.
    for index, member in sorted(enumerate(members), key=lambda m: ".ipynb" not in m[1].parts[-1]):
        parts = entry.parts + member.parts
        inner = replace(member, parts=parts, read=partial(_read_again, entry, index), archive=entry)
        yield from _unpacked(inner, member, left, nesting + 1)


def _read(entry: Entry, left: _Allowance) -> bytes:
    if entry.escapes:
        raise Unreadable("its path leads out of the archive")
    if entry.is_clutter:
        raise Unreadable("it is a system file or a backup")
    if left.size < 0:
        raise Unreadable(f"the archive unpacks to more than {MAX_UNPACKED_BYTES // 1_000_000} MB")
    left.size -= entry.size
    return entry.read()


def _read_again(archive: Entry, index: int) -> bytes:
    return _reopened(archive)[index].read()


@lru_cache(maxsize=MAX_NESTING)
def _reopened(archive: Entry) -> list[Entry]:
    return _members(archive.parts[-1], archive.read()) or []


def _members(name: str, data: bytes) -> list[Entry] | None:
    """None unless the file is an archive."""
    with _reporting_damage():
        if data.startswith((b"PK\3\4", b"PK\5\6")) and not name.lower().endswith(OFFICE_SUFFIXES):
            if data.count(b"PK\1\2") > MAX_MEMBERS:  # counted first: a long list fills memory
                raise Unreadable(TOO_MANY)
            return zip_entries(zipfile.ZipFile(io.BytesIO(data)))
        if data.startswith(b"\x1f\x8b"):
            return [Entry((name.removesuffix(".gz"),), partial(_gunzip, data), size=MAX_BYTES)]
        if data[257:262] == b"ustar" and b"\0" in data[:257]:
            return _tar_entries(data)
    return None


def _gunzip(data: bytes) -> bytes:
    with _reporting_damage():
        content = gzip.GzipFile(fileobj=io.BytesIO(data)).read(MAX_BYTES + 1)
    if len(content) > MAX_BYTES:
        raise Unreadable(TOO_BIG)
    return content


def _tar_entries(data: bytes) -> list[Entry]:
    def content(member: tarfile.TarInfo) -> bytes:
        return data[member.offset_data : member.offset_data + member.size]

    with tarfile.open(fileobj=io.BytesIO(data), mode="r:") as archive:
        return [
            Entry(parts, partial(content, member), size=member.size)
            if member.isfile()
            else refused(parts, "it is a link, and links aren't followed")
            for member in archive
            if not member.isdir() and (parts := split_path(member.name))
        ]

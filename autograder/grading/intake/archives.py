"""Look inside the archives that students hand in, in memory and within limits."""

import gzip
import io
import tarfile
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

from autograder.grading.intake.entries import Entry, refused, split_path, zip_entries
from autograder.grading.intake.reading import MAX_BYTES, TOO_BIG, Unreadable

MAX_NESTING = 3
MAX_MEMBERS = 5_000
MAX_UNPACKED_BYTES = 200_000_000
TOO_MANY = f"the archive holds more than {MAX_MEMBERS:,} files"
OFFICE_SUFFIXES = (".docx", ".xlsx", ".pptx", ".odt", ".ods", ".pages", ".npz")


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
    """`opened` reads quickly now. `entry` can read later, and keeps no archive in memory."""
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
        inner = replace(member, parts=parts, read=partial(_read_again, entry, index))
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
    return (_members(archive.parts[-1], archive.read()) or [])[index].read()


def _members(name: str, data: bytes) -> list[Entry] | None:
    """None unless the file is an archive."""
    try:
        if data.startswith((b"PK\3\4", b"PK\5\6")) and not name.lower().endswith(OFFICE_SUFFIXES):
            if data.count(b"PK\1\2") > MAX_MEMBERS:  # counted first: a long list fills memory
                raise Unreadable(TOO_MANY)
            return zip_entries(zipfile.ZipFile(io.BytesIO(data)))
        if data.startswith(b"\x1f\x8b"):
            return [Entry((name.removesuffix(".gz"),), partial(_gunzip, data), size=MAX_BYTES)]
        if data[257:262] == b"ustar" and b"\0" in data[:257]:
            return _tar_entries(data)
    except Unreadable:
        raise
    except Exception as error:  # zipfile and tarfile have a dozen ways to report damage
        raise Unreadable("the archive is damaged or cut off") from error
    return None


def _gunzip(data: bytes) -> bytes:
    try:
        content = gzip.GzipFile(fileobj=io.BytesIO(data)).read(MAX_BYTES + 1)
    except Exception as error:
        raise Unreadable("the archive is damaged or cut off") from error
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

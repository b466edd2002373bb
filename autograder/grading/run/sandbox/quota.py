"""The limits that Linux can't set on one unprivileged process, measured from outside it."""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from autograder.grading import limits

DELETED = " (deleted)"


def exceeded(pid: int, scratch: Path) -> str:
    """The key in `limits.EXCESSES` of what the process has done too much of, or "" if nothing."""
    process = Path("/proc", str(pid))
    if len(list((process / "task").iterdir())) > limits.THREADS:
        return "threads"
    used = 0
    try:
        for count, size in enumerate(_sizes(str(scratch))):
            used += size
            if count == limits.SCRATCH_FILES:
                return "files"
    except OSError:
        return "folder"
    if used + sum(_deleted_but_held(process, scratch).values()) > limits.SCRATCH_BYTES:
        return "bytes"
    return ""


def _sizes(scratch: str) -> Iterator[int]:
    folders = [scratch]
    while folders:
        # The process may remove an entry at any moment.
        with suppress(FileNotFoundError, NotADirectoryError), os.scandir(folders.pop()) as entries:
            # Only the grader can make a link, which it does for the assignment's own files.
            for entry in (entry for entry in entries if not entry.is_symlink()):
                with suppress(FileNotFoundError):
                    yield entry.stat(follow_symlinks=False).st_size
                if entry.is_dir(follow_symlinks=False):
                    folders.append(entry.path)


def _deleted_but_held(process: Path, scratch: Path) -> dict[int, int]:
    """Sizes by inode. A deleted file takes up space while it is open or mapped."""
    sizes = {}
    for thread in (process / "task").iterdir():  # the first may have ended before the others
        with suppress(OSError):
            if not (maps := (thread / "maps").read_bytes()):
                continue
            for line in maps.splitlines() if bytes(scratch) in maps else []:
                if bytes(scratch) in line and line.endswith(DELETED.encode()):
                    sizes[int(line.split()[4])] = limits.FILE_BYTES  # its size can't be asked
            for handle in (thread / "fd").iterdir():
                with suppress(OSError):
                    if (file := handle.stat()).st_nlink == 0:
                        sizes[file.st_ino] = file.st_size
            break
    return sizes

"""Prove the confinement before any student's code relies on it."""

import _socket
import os
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from autograder.grading import limits
from autograder.grading.run.sandbox.confine import confine
from autograder.grading.run.sandbox.readable import Readable, library_files


def prove_confinement(readable: Readable, private: list[Path]) -> None:
    """Exit with the cause unless a confined child can read the libraries, and can't escape."""
    libraries = library_files()
    with TemporaryDirectory() as outside, TemporaryDirectory() as scratch:
        decoy = Path(outside, "decoy")
        decoy.write_bytes(b"private")
        before = decoy.stat()
        listening, reporting = os.pipe()
        if (child := os.fork()) == 0:
            try:
                confine(readable, Path(scratch), limits.MEMORY_BYTES)
                Path("own").write_bytes(b"allowed")
                os.write(
                    reporting, (_first_unread(libraries) or _first_escape(decoy, private)).encode()
                )
            except OSError as error:
                os.write(reporting, str(error).encode())
            finally:
                os._exit(0)
        os.close(reporting)
        os.waitpid(child, 0)
        with os.fdopen(listening) as pipe:
            report = pipe.read()
        if report != "held":
            sys.exit(report or "a confined process crashed")
        after = decoy.stat()
        if (after.st_mode, after.st_mtime_ns) != (before.st_mode, before.st_mtime_ns):
            sys.exit("confined code could change another file's mode or time")


def _first_unread(libraries: list[Path]) -> str:
    for path in libraries:
        try:
            path.open("rb").close()
        except OSError:
            return (
                f"confined code can't read {path}, so right answers would fail. Install the course "
                "on one of Linux's own disks (in WSL2, under your home folder and not /mnt/c)"
            )
    return ""


def _first_escape(decoy: Path, private: list[Path]) -> str:
    with suppress(OSError):
        decoy.chmod(0)
        os.utime(decoy, (0, 0))
    attempts: dict[str, Callable[[], object]] = {
        "read another file": decoy.read_bytes,
        "write another file": lambda: decoy.open("ab"),
        "empty another file": lambda: os.truncate(decoy, 0),
        "delete another file": decoy.unlink,
        "signal another process": lambda: os.kill(os.getppid(), 0),
        "start a process": lambda: os.fork() or os._exit(0),
        "open a socket": _socket.socket,
    }
    for path in private:
        attempts[f"read {path}"] = lambda path=path: os.open(path, os.O_RDONLY)  # type: ignore[misc]
    for what, attempt in attempts.items():
        with suppress(OSError):
            attempt()
            return f"confined code could {what}"
    return "held"

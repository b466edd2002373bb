"""What a submission may use. Seconds are its own: waiting for a busy processor isn't counted."""

from dataclasses import dataclass

# For a first look. Running out of this time never costs points: the code is tried again later.
SHORT_SECONDS = 5.0
FULL_LIMITS_IN_ALL = 15  # a submission may take this many times the limit for one cell
RESTART_SECONDS = 2.0  # charged for each new start, so that there can't be thousands

MB = 2**20
MEMORY_BYTES = 1024 * MB
FILE_BYTES = 64 * MB
SCRATCH_BYTES = 128 * MB
OPEN_FILES = 256
CELL_TEXT_CHARS = 20_000
NOTEBOOK_OUTPUT_CHARS = 8 * MB
REPLY_BYTES = 16 * MB
SCRATCH_FILES = 4096
THREADS = 256
# Of the files beside a notebook, this many are copied, and this much in all.
SIDE_FILES, SIDE_FILES_BYTES = 200, 20 * MB
EXCESSES = {
    "bytes": f"wrote more than {SCRATCH_BYTES // MB} MB of files",
    "size": f"wrote a file of more than {FILE_BYTES // MB} MB",
    "files": f"made more than {SCRATCH_FILES} files",
    "open": f"had more than {OPEN_FILES} files open",
    "folder": "made a folder that can't be read",
    "threads": f"started more than {THREADS} threads",
}


@dataclass(frozen=True)
class Limits:
    """The limits that an instructor can set."""

    seconds: float = 60.0  # for one cell, or one call of an answer
    memory_bytes: int = MEMORY_BYTES
    readable: tuple[str, ...] = ()  # further folders that confined code may read

    @property
    def seconds_in_all(self) -> float:
        return FULL_LIMITS_IN_ALL * max(self.seconds, Limits.seconds)

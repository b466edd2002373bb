"""The small files by which nbgrader tells whose attempt a notebook or a page belongs to."""

from pathlib import Path

from autograder.files import write_whole

RECEIPTS = ("timestamp.txt", "submission_secret.txt")
MOST_BYTES = 1024


def copy_receipts(source: Path, destination: Path) -> None:
    """Give one folder the receipts of another, and none from an earlier attempt."""
    for name in RECEIPTS:
        receipt = source / name
        if receipt.is_file() and not receipt.is_symlink() and receipt.stat().st_size < MOST_BYTES:
            write_whole(destination / name, receipt.read_bytes())
        else:
            (destination / name).unlink(missing_ok=True)

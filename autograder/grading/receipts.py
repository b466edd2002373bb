"""Receipts: the timestamp and secret files that nbgrader's exchange keeps beside a submission."""

import secrets
from pathlib import Path

from autograder.files import delete_file, write_whole

RECEIPTS = ("timestamp.txt", "submission_secret.txt")
MOST_BYTES = 1024


def copy_receipts(source: Path, destination: Path) -> None:
    """Give one folder the receipts of another, and none from an earlier attempt."""
    for name in RECEIPTS:
        receipt = source / name
        if receipt.is_file() and not receipt.is_symlink() and receipt.stat().st_size < MOST_BYTES:
            write_whole(destination / name, receipt.read_bytes())
        else:
            delete_file(destination / name)


def complete_receipts(folders: list[Path]) -> None:
    """`nbgrader release_feedback` stops at the first page that lacks receipts.

    So if any of one lesson's feedback folders is for the exchange, give the rest a blank time and
    a secret that no student knows.
    """
    time, secret = RECEIPTS
    if any((folder / secret).exists() for folder in folders):
        for folder in folders:
            for name, filler in (time, ""), (secret, secrets.token_hex(32)):
                if not (folder / name).exists():
                    write_whole(folder / name, filler)

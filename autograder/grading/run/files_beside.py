"""The files beside a notebook, such as data or a helper module, for its scratch folder."""

import os
from pathlib import Path

from autograder.grading import limits
from autograder.grading.receipts import RECEIPTS


def side_files(folder: Path) -> dict[str, bytes]:
    files: dict[str, bytes] = {}
    room = limits.SIDE_FILES_BYTES
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if not name.startswith((".", "__")))
        for path in (Path(parent, name) for name in sorted(names) if name not in RECEIPTS):
            # A link could lead to the instructor's files.
            ordinary = path.is_file() and not path.is_symlink() and not path.name.startswith(".")
            if ordinary and path.suffix != ".ipynb" and path.stat().st_size <= room:
                content = files[path.relative_to(folder).as_posix()] = path.read_bytes()
                room -= len(content)
            if len(files) == limits.SIDE_FILES:
                return files
    return files

"""Put an assignment's own files in a scratch folder, without copying the large ones."""

import shutil
from pathlib import Path

from autograder.grading import limits

MOST_ENTRIES = 2000  # a folder that would pass this is linked whole


def lay_out(given: Path, scratch: Path) -> None:
    """The smallest files are copied, so that code may change them. The rest are links to read."""
    files, entries = [], 0
    waiting = [path for path in given.iterdir() if path.suffix != ".ipynb"]
    for path in waiting:
        place = scratch / path.relative_to(given)
        if path.is_symlink():  # Landlock decides whether its target may be read
            place.symlink_to(path)
        elif not path.is_dir():
            files.append((path.stat().st_size, path, place))
        elif entries + len(inside := list(path.iterdir())) > MOST_ENTRIES:
            place.symlink_to(path)
        else:
            place.mkdir()
            waiting += inside
            entries += len(inside)
    room = limits.SIDE_FILES_BYTES
    for count, (size, path, place) in enumerate(sorted(files)):
        room -= size
        if room >= 0 and count < limits.SIDE_FILES:
            shutil.copyfile(path, place)
        else:
            place.symlink_to(path)

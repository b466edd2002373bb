"""What a student's process may read: Python, its libraries, and nothing of the course's keys."""

import os
import site
import sys
import sysconfig
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, replace
from importlib.util import find_spec
from pathlib import Path

from autograder.lessons import NOTEBOOKS, PACKAGE, SOLUTIONS

SYSTEM = (
    "/lib",
    "/lib64",
    "/usr/lib",
    "/usr/lib64",
    "/usr/share/fonts",
    "/usr/share/zoneinfo",
    "/etc/ld.so.cache",
    "/etc/localtime",
    "/etc/mime.types",
    "/etc/ssl/certs",
    "/dev/urandom",
    "/proc/cpuinfo",
    "/proc/meminfo",
    "/sys/devices/system/cpu",
)


@dataclass(frozen=True)
class Readable:
    trees: list[Path]
    listings: list[Path]  # `import` lists a folder before it opens a file there
    closed: set[Path]  # no tree holds any of these

    def including(self, folders: list[Path]) -> "Readable":
        more = (tree for folder in folders for tree in _around(folder.resolve(), self.closed))
        return replace(self, trees=[*self.trees, *more])


def readable_paths(private: list[Path]) -> Readable:
    packages = {Path(p).resolve() for p in [*site.getsitepackages(), site.getusersitepackages()]}
    packages |= {_folder_of("numpy").parent}
    standard = Path(sysconfig.get_path("stdlib")).resolve()
    roots = {Path(p).resolve() for p in SYSTEM} | packages | {standard}
    roots |= {Path(prefix, "lib").resolve() for prefix in (sys.prefix, sys.base_prefix)}
    libraries = os.environ.get("LD_LIBRARY_PATH", "").split(os.pathsep)
    roots |= {Path(folder).resolve() for folder in libraries if Path(folder).is_absolute()}
    # Another Python under the same prefix may hold another copy of the course.
    copies = [copy for root in roots for copy in root.glob("python3*/*-packages/autograder")]
    copies += [folder / "autograder" for folder in packages]
    closed = {p.resolve() for p in [*private, *copies, PACKAGE, SOLUTIONS, NOTEBOOKS] if p.exists()}
    closed.add(Path(tempfile.gettempdir()).resolve())  # it holds the other scratch folders
    trees = {tree for root in roots for tree in _around(root, closed)}
    trees |= {_folder_of("lib"), PACKAGE / "checks" / "calling"}
    trees |= set(PACKAGE.glob("checks/exercises/*/*_probe.py"))
    return Readable(sorted(trees), sorted(packages | {standard}), closed)


def library_files() -> list[Path]:
    """A file from each place that code is loaded from, since each may be on a disk of its own."""
    folders = [*map(_folder_of, ["json", "numpy", "lib"]), PACKAGE / "checks" / "calling"]
    return [folder / "__init__.py" for folder in folders]


def _folder_of(package: str) -> Path:
    spec = find_spec(package)
    assert spec is not None and spec.origin is not None
    return Path(spec.origin).resolve().parent


def _around(tree: Path, closed: set[Path]) -> Iterator[Path]:
    """Landlock can only allow, so a tree with a closed part is allowed piece by piece."""
    if tree in closed:
        return
    if not any(part.is_relative_to(tree) for part in closed):
        yield tree
        return
    for entry in tree.iterdir():
        if not entry.is_symlink():
            yield from _around(entry, closed)

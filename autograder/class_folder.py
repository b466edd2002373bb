"""The layout of a class folder, which is nbgrader's."""

import json
import re
from dataclasses import dataclass
from pathlib import Path

from autograder.errors import CourseError

_SCRATCH_NAME = re.compile(r"untitled\d*|.*(-copy\d+|-checkpoint)", re.IGNORECASE)
_COPY_SHARE = 0.75  # of the cells


@dataclass(frozen=True)
class ClassFolder:
    """Wherever `notebook` is left out, it is the one named like the lesson."""

    root: Path

    def __post_init__(self) -> None:
        # nbgrader uses the path as a search pattern and as a database URL.
        if found := re.search(r"[\[*?]|%[0-9A-Fa-f]{2}", str(self.root)):
            raise CourseError(f"nbgrader can't use a path with {found[0]!r} in it: {self.root}")

    @property
    def config_file(self) -> Path:
        return self.root / "nbgrader_config.py"

    @property
    def submitted(self) -> Path:
        return self.root / "submitted"

    @property
    def checks(self) -> Path:
        """The class's own checks."""
        return self.root / "checks"

    @property
    def cache(self) -> Path:
        """Files that can be made again, so that deleting them loses nothing."""
        return self.root / ".cache"

    def is_class(self) -> bool:
        config = self.config_file
        return config.is_file() and b"autograder.classroom.plugins" in config.read_bytes()

    def refuse_another_course(self) -> None:
        signs = self.config_file, self.root / "gradebook.db", self.root / "source"
        if not self.is_class() and any(path.exists() for path in signs):
            raise CourseError(
                f"{self.root} holds another nbgrader course, which is left as it is. Name your "
                "class with --class-dir. Or, to grade that course with this grader from now on, "
                f'run: course init --no-lessons "{self.root}"'
            )

    def require_class(self) -> None:
        self.refuse_another_course()
        if not self.is_class():
            raise CourseError(f"{self.root} isn't a class folder. Name yours with --class-dir.")

    def lessons(self) -> list[str]:
        names = (path.name for path in self.root.glob("source/[!.]*"))
        return sorted(name for name in names if self.notebooks(name))

    def notebooks(self, lesson: str) -> list[str]:
        """The names of a lesson's notebooks, without backups and scratch notebooks."""
        names = self._all_notebooks(lesson)
        names = [name for name in names if name == lesson or not _SCRATCH_NAME.fullmatch(name)]
        if len(names) < 2:
            return names
        # Of two copies, the real one is named like the lesson, or was released before.
        names.sort(key=lambda n: (n != lesson, not self.release(lesson, n).exists(), len(n)))
        kept: list[_Outline] = []
        for outline in (_Outline.of(self.source(lesson, name)) for name in names):
            is_scratch = lesson in names and outline.name != lesson and not outline.grade_ids
            if not is_scratch and not any(map(outline.is_copy_of, kept)):
                kept.append(outline)
        return sorted(outline.name for outline in kept)

    def stray_notebooks(self, lesson: str) -> list[Path]:
        """The notebooks in a lesson's source folder that are neither released nor graded."""
        strays = set(self._all_notebooks(lesson)) - set(self.notebooks(lesson))
        return [self.source(lesson, name) for name in sorted(strays)]

    def source(self, lesson: str, notebook: str = "") -> Path:
        return self.root / "source" / lesson / f"{notebook or lesson}.ipynb"

    def release(self, lesson: str, notebook: str = "") -> Path:
        return self.root / "release" / lesson / f"{notebook or lesson}.ipynb"

    def earlier_releases(self, lesson: str, notebook: str = "") -> Path:
        """A folder of the versions that edits have replaced, which students may still have."""
        return self.root / "release-history" / lesson / (notebook or lesson)

    def autograded(self, student: str, lesson: str, notebook: str = "") -> Path:
        return self.root / "autograded" / student / lesson / f"{notebook or lesson}.ipynb"

    def feedback(self, student: str, lesson: str, notebook: str = "") -> Path:
        return self.root / "feedback" / student / lesson / f"{notebook or lesson}.html"

    def _all_notebooks(self, lesson: str) -> list[str]:
        paths = self.source(lesson).parent.glob("[!.]*.ipynb")
        return sorted(path.stem for path in paths if path.is_file())


@dataclass(frozen=True)
class _Outline:
    name: str
    sources: frozenset[str] = frozenset()
    grade_ids: frozenset[str] = frozenset()

    @classmethod
    def of(cls, path: Path) -> "_Outline":
        try:
            cells = json.loads(path.read_bytes())["cells"]
            sources = {"".join(cell["source"]).strip() for cell in cells}
            ids = {cell["metadata"].get("nbgrader", {}).get("grade_id", "") for cell in cells}
        except (ValueError, LookupError, TypeError, AttributeError):
            return cls(path.stem)  # releasing it will say what is wrong
        return cls(path.stem, frozenset(sources - {""}), frozenset(ids - {""}))

    def is_copy_of(self, other: "_Outline") -> bool:
        named_after = re.search(rf"(?<![^\W_]){re.escape(other.name)}(?![^\W_])", self.name)
        mine, theirs = (
            (self.grade_ids, other.grade_ids) if named_after else (self.sources, other.sources)
        )
        return len(mine & theirs) > _COPY_SHARE * min(len(mine), len(theirs))

"""The layout of a class folder, which is nbgrader's."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class ClassFolder:
    root: Path

    @property
    def config_file(self) -> Path:
        return self.root / "nbgrader_config.py"

    @property
    def submitted(self) -> Path:
        return self.root / "submitted"

    @property
    def cache(self) -> Path:
        """Files that can be made again, so that deleting them loses nothing."""
        return self.root / ".cache"

    def lessons(self) -> list[str]:
        names = (path.name for path in self.root.glob("source/*"))
        return sorted(name for name in names if self.source(name).is_file())

    def source(self, lesson: str) -> Path:
        return self.root / "source" / lesson / f"{lesson}.ipynb"

    def release(self, lesson: str) -> Path:
        return self.root / "release" / lesson / f"{lesson}.ipynb"

    def autograded(self, student: str, lesson: str) -> Path:
        return self.root / "autograded" / student / lesson / f"{lesson}.ipynb"

    def feedback(self, student: str, lesson: str) -> Path:
        return self.root / "feedback" / student / lesson / f"{lesson}.html"

"""A handed-in file with what its place in the download says about it, and what became of it."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from autograder.grading.intake.entries import Entry
from autograder.lms.model import FileLabel

# A "routine" file is clutter, or part of a submission whose own note tells the rest.
Kind = Literal["routine", "unused", "attention"]


@dataclass(frozen=True, slots=True, kw_only=True)
class Upload(FileLabel):
    entry: Entry
    named_for_student: bool = False  # as in a flat folder, where that is no accident


class FileReport(NamedTuple):
    """What became of one file. Make its texts printable before you show them."""

    name: str
    outcome: str
    kind: Kind = "routine"

    @property
    def needs_attention(self) -> bool:
        return self.kind == "attention"

    def with_warning(self, warning: str) -> "FileReport":
        return FileReport(self.name, f"{self.outcome}; {warning}", "attention")

"""A handed-in file with what its place in the download says about it, and what became of it."""

from dataclasses import dataclass
from typing import Literal

from autograder.grading.intake.entries import Entry
from autograder.lms.model import FileLabel
from autograder.lms.spelling import printable

# A "routine" file is clutter, or part of a submission whose own note tells the rest.
Kind = Literal["routine", "unused", "attention"]


@dataclass(frozen=True, slots=True, kw_only=True)
class Upload(FileLabel):
    entry: Entry
    named_for_student: bool = False  # as in a flat folder, where that is no accident


@dataclass(frozen=True, slots=True, order=True)
class FileReport:
    """What became of one file of a download. Both texts are printable, on one line."""

    name: str
    outcome: str
    kind: Kind = "routine"

    def __post_init__(self) -> None:
        object.__setattr__(self, "name", printable(self.name))
        object.__setattr__(self, "outcome", printable(self.outcome))

    @property
    def needs_attention(self) -> bool:
        return self.kind == "attention"

"""A kind of edit."""

from dataclasses import dataclass
from typing import Literal

from autograder.checks.locating.rules import Rule


@dataclass(frozen=True)
class Kind:
    """A kind of edit. Its advice says what sort of thing to change, never what to change it to."""

    label: str
    advice: str
    rule: Rule
    cures: Literal["form", "values", "either"] = "either"  # a crash counts as the wrong form
    moves: bool = False  # the line is sound, but in the wrong place
    reworks: bool = False  # it alters a value, which could as well have been made differently

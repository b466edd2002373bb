"""A kind of edit."""

from dataclasses import dataclass

from autograder.checks.locating.rules import Rule


@dataclass(frozen=True)
class Kind:
    """Its advice says what sort of thing to look at, never what to change it to."""

    label: str
    advice: str
    rule: Rule
    id: str = ""  # for a slip so distinct that a cure of this kind can't be making up for another
    moves: bool = False  # the line is sound, but in the wrong place
    reworks: bool = False  # it alters a value, which could as well have been made differently

"""Choose a lesson's column in a gradebook. Where it could be the wrong one, stop and ask."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace

from autograder.errors import CourseError
from autograder.lms.spelling import words

WORK = "lesson|lab|homework|hw|assignment|notebook|exercise|problem set|ps|week"
OTHER_WORK = re.compile(r" (quiz|exam|test|midterm|essay|discussion|survey|reading|attendance) ")


@dataclass(frozen=True)
class Column:
    index: int | None  # None if it has to be added
    heading: str
    title: str = ""  # the assignment's, without what the LMS adds to the heading
    number: str = ""  # the LMS's id for the assignment
    maximum: str = ""  # as written
    is_certain: bool = True  # if not, grades already in it mustn't be replaced

    def __post_init__(self) -> None:
        if self.index is None and self.heading.lstrip().startswith(("=", "+", "-", "@")):
            raise CourseError(f"A spreadsheet would run the heading {self.heading!r} as a formula.")


def choose_column(
    assignments: list[Column], headings: list[str], lesson: str, named: str | None
) -> Column | None:
    """None if no column fits, so that one would have to be added."""
    if named:
        return _named(assignments, headings, named.strip())
    certain = [column for column in assignments if words(column.title) == words(lesson)]
    certain = certain or [column for column in assignments if _signs(column.title, lesson) == 2]
    found = certain or [column for column in assignments if _signs(column.title, lesson)]
    return replace(only(found), is_certain=bool(certain)) if found else None


def only(found: list[Column]) -> Column:
    if found[1:]:
        raise CourseError(f"Several columns fit: {listed(found)}. Name one in full with --column.")
    return found[0]


def listed(columns: Iterable[Column]) -> str:
    return ", ".join(repr(column.heading) for column in columns) or "none"


def _named(assignments: list[Column], headings: list[str], named: str) -> Column | None:
    found = [column for column in assignments if column.heading == named] or [
        column
        for column in assignments
        if words(named) in (words(column.heading), words(column.title)) or named == column.number
    ]
    if found:
        return only(found)
    if words(named) in map(words, headings) or re.search(r"\(\d+\)$|\|\d+$", named):
        raise CourseError(
            f"{named!r} isn't an assignment in the roster. It has: {listed(assignments)}."
        )
    return None


def _signs(heading: str, lesson: str) -> int:
    """Of the lesson's number and its topic, how many the heading has."""
    title, (number, _, topic) = words(heading), lesson.partition("_")
    if not number.isdecimal():  # an instructor's own assignment, such as ps1
        return int(words(lesson) in title)
    if OTHER_WORK.search(title):
        return 0
    if topic and words(topic) in title:
        return 1 + (words(number) in title)
    return int(bool(re.search(rf" ({WORK}){words(number)}", title)))

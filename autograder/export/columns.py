"""Choose the column to fill. Where it could be the wrong one, stop and ask."""

import re
from dataclasses import dataclass
from statistics import mode

from autograder.errors import CourseError
from autograder.export.decimals import is_number
from autograder.export.roster import Roster
from autograder.grading.intake.matching import words

CANVAS_NUMBER = re.compile(r"\s*\((\d+)\)$")
WORK = "lesson|lab|homework|hw|assignment|notebook|exercise|problem set|ps|week"
OTHER_WORK = re.compile(r" (quiz|exam|test|midterm|essay|discussion|survey|reading|attendance) ")


@dataclass(frozen=True)
class Column:
    index: int | None  # None if it has to be added
    heading: str
    maximum: str = ""  # as written
    is_certain: bool = True  # if not, grades already in it mustn't be replaced


def choose_column(roster: Roster, lesson: str, named: str | None) -> Column:
    if roster.lms == "canvas":
        return _canvas_column(roster, lesson, named)
    return _moodle_column(roster, named)


def _canvas_column(roster: Roster, lesson: str, named: str | None) -> Column:
    headings, points = roster.header.cells, roster.points_possible
    maxima = [points[index] if points else "" for index in range(len(headings))]
    assignments = [
        index
        for index, heading in enumerate(headings)
        if heading and (CANVAS_NUMBER.search(heading) or is_number(maxima[index]))
    ]
    titles = {index: words(CANVAS_NUMBER.sub("", headings[index])) for index in assignments}
    if named:
        found = _called(named, headings) or [
            i for i in assignments if titles[i] == words(named) or f"({named})" in headings[i]
        ]
        if not set(found) <= set(assignments) or not found and CANVAS_NUMBER.search(named):
            listed = _listed(headings, assignments)
            raise CourseError(f"{named!r} isn't an assignment in the roster. It has: {listed}.")
        certain = found
    else:
        certain = [i for i in assignments if titles[i] == words(lesson)]
        certain = certain or [i for i in assignments if _signs(titles[i], lesson) == 2]
        found = certain or [i for i in assignments if _signs(titles[i], lesson)]
    if not found:
        return Column(None, named or lesson)
    index = _only(found, headings)
    return Column(index, headings[index], maxima[index], bool(certain))


def _signs(title: str, lesson: str) -> int:
    """Of the lesson's number and its topic, how many the title has."""
    number, _, topic = lesson.partition("_")
    if OTHER_WORK.search(title):
        return 0
    if topic and words(topic) in title:
        return 1 + (words(number) in title)
    return int(bool(re.search(rf" ({WORK}){words(number)}", title)))


def _moodle_column(roster: Roster, named: str | None) -> Column:
    """A worksheet is one assignment's. In any language, the grade comes just before its maximum."""
    headings, rows = roster.header.cells, list(roster.students)
    usual = [mode(row[index] for row in rows) for index in range(len(headings))] + [""]
    grade, maximum = roster.column("Grade"), roster.column("Maximum Grade")
    possible = [
        index
        for index in range(len(headings) - 1)
        if len({row[index + 1] for row in rows}) == 1
        and is_number(usual[index + 1])
        and all(row[index] in ("", "-") or is_number(row[index]) for row in rows)
    ]
    if grade is not None or maximum is not None:
        possible = _called("Grade", headings)
    elif named:
        possible = [i for i in _called(named, headings) if is_number(usual[i + 1])] or possible
    if not possible and maximum is not None:
        return Column(None, named or "Grade", usual[maximum])
    found = [index for index in possible if not named or index in _called(named, headings)]
    if not found:
        listed = _listed(headings, possible or list(range(len(headings))))
        problem = f"{named!r} isn't the worksheet's grade column" if named else "No column is Grade"
        raise CourseError(f"{problem}. Give --column the one before the maximum, among: {listed}.")
    index = _only(found, headings)
    return Column(index, headings[index], usual[index + 1 if maximum is None else maximum])


def _called(name: str, headings: list[str]) -> list[int]:
    exact = [index for index, heading in enumerate(headings) if heading == name.strip()]
    return exact or [i for i, heading in enumerate(headings) if words(heading) == words(name)]


def _only(found: list[int], headings: list[str]) -> int:
    if len(found) > 1:
        listed = _listed(headings, found)
        raise CourseError(f"Several columns fit: {listed}. Name one in full with --column.")
    return found[0]


def _listed(headings: list[str], indexes: list[int]) -> str:
    return ", ".join(repr(headings[index]) for index in indexes) or "none"

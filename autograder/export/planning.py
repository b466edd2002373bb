"""Decide which lessons go into one upload, and give each a column of its own."""

from collections import Counter

from autograder.errors import CourseError
from autograder.export.filling import Filling, plan
from autograder.grading.model import Record
from autograder.grading.standing.standings import Standings
from autograder.lms.roster import Roster


def by_lesson(records: list[Record], asked: list[str]) -> dict[str, list[Record]]:
    """The lessons that were asked for, or else each that has any work."""
    names = asked or dict.fromkeys(record.lesson for record in records)
    lessons = {name: [record for record in records if record.lesson == name] for name in names}
    if not lessons or not all(lessons.values()):
        where = "".join(f" in {name}" for name in asked if not lessons[name])
        raise CourseError(f"Nothing has been graded{where}. Run `course grade` first.")
    return lessons


def plan_lessons(
    roster: Roster,
    lessons: dict[str, list[Record]],
    standings: Standings,
    columns: tuple[str, ...],
    out_of: float | None,
    asked_for: bool,
) -> tuple[list[Filling], dict[str, str]]:
    """The lessons' fillings, and why any lesson has none.

    A lesson that was asked for by name stops the export instead.
    """
    if columns and len(columns) != len(lessons):
        raise CourseError("Give one --column for each --lesson, in the same order.")
    is_strict = asked_for or len(lessons) == 1
    fillings, refused = [], {}
    for lesson, named in zip(lessons, columns or [None] * len(lessons), strict=True):
        try:
            column = roster.column_for(lesson, named, asked_for=asked_for or bool(named))
            fillings.append(plan(roster, lessons[lesson], standings, column, out_of))
        except CourseError as error:
            refused[lesson] = str(error)
    uses = Counter(filling.column.heading for filling in fillings)
    for filling in (filling for filling in fillings if uses[filling.column.heading] > 1):
        refused[filling.lesson] = (
            f"Several lessons fit {filling.column.heading!r}. Give each --lesson its --column."
        )
    fillings = [filling for filling in fillings if filling.lesson not in refused]
    if refused and (is_strict or not fillings):
        raise CourseError("\n".join(f"{lesson}: {why}" for lesson, why in refused.items()))
    return fillings, refused

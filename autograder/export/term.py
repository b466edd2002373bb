"""Decide which lessons go into one upload, and give each a column of its own."""

from collections import Counter

from autograder.errors import CourseError
from autograder.export.filling import Filling, plan
from autograder.export.results import LessonResults
from autograder.lms.roster import Roster


def plan_lessons(
    roster: Roster,
    lessons: list[LessonResults],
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
    for graded, named in zip(lessons, columns or [None] * len(lessons), strict=True):
        lesson = graded.lesson
        try:
            column = roster.column_for(lesson, named, asked_for=asked_for or bool(named))
            fillings.append(plan(roster, graded, column, out_of))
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

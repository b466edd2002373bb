"""The facts that an export brings with it: its roster, any groups, and whether drafts count."""

from pathlib import Path

from autograder.class_folder import ClassFolder
from autograder.classroom.given_files import GivenTable
from autograder.classroom.table_facts import facts_in
from autograder.errors import CourseError
from autograder.grading.gradebook.connect import load_config, open_gradebook
from autograder.grading.gradebook.stored import graded_lessons
from autograder.grading.standing.facts import DraftRule, Fact, RosterRows
from autograder.lms.canvas import read_groups
from autograder.lms.roster import Roster


def export_facts(
    folder: ClassFolder,
    roster: Roster,
    path: Path,
    lessons: list[str],
    groups: Path | None,
    drafts: bool | None,
) -> tuple[list[Fact], list[str]]:
    """Also return the lessons to export, which for a worksheet is the one that it is of."""
    table = GivenTable(path, RosterRows(roster.lms, roster.listings()))
    if groups and roster.lms != "canvas":
        raise CourseError("--groups is for a Canvas gradebook, which doesn't name the groups.")
    if not roster.is_for_one_assignment:
        return [*facts_in(folder, table, ""), *_groups(groups, lessons)], lessons
    if lessons[1:]:
        raise CourseError("This worksheet is one assignment's, so it takes only one --lesson.")
    (fact,) = facts_in(folder, table, "".join(lessons))
    if not fact.lesson:  # none of the work came in its download
        (fact,) = facts_in(folder, table, _only_lesson(folder))
    return [fact, *([] if drafts is None else [DraftRule(fact.lesson, drafts)])], [fact.lesson]


def _groups(path: Path | None, lessons: list[str]) -> list[RosterRows]:
    if path is None:
        return []
    if (members := read_groups(path)) is None:
        raise CourseError(
            f"{path} isn't a Canvas group set (headings canvas_user_id and group_name)."
        )
    return [RosterRows("canvas", members, lesson, is_groups=True) for lesson in lessons or [""]]


def _only_lesson(folder: ClassFolder) -> str:
    with open_gradebook(load_config(folder)) as gradebook:
        lessons = sorted(graded_lessons(gradebook) & set(folder.lessons()))
    if not lessons:
        raise CourseError("Nothing has been graded. Run `course grade` first.")
    if lessons[1:]:
        raise CourseError(
            f"A worksheet is of one lesson. Name it with --lesson, among: {', '.join(lessons)}."
        )
    return lessons[0]

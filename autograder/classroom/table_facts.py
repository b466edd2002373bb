"""Turn the tables that an instructor gives into facts, by finding the lesson of each."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path

from autograder.class_folder import ClassFolder
from autograder.classroom.given_files import GivenTable
from autograder.errors import CourseError
from autograder.grading.gradebook.connect import open_gradebook
from autograder.grading.intake.intake_records import class_records
from autograder.grading.standing.facts import Fact, GivenTime, RosterRows, now
from autograder.grading.standing.lesson_rosters import Uploads, is_worksheet, worksheet_lessons
from autograder.grading.standing.log import read_log
from autograder.grading.standing.standings import Standings
from autograder.lms.canvas import read_groups
from autograder.lms.roster import Roster
from autograder.lms.spelling import words


def facts_in(
    folder: ClassFolder, table: GivenTable, lesson: str, beside: Collection[str] = ()
) -> list[Fact]:
    """`lesson` is the one that was named, if any. `beside` are those of the work given with it."""
    given = now()
    if not table.roster:
        lesson = lesson or _guess_lesson(folder, table.path, beside)
        return [GivenTime(lesson, who, time, given) for who, time in table.times]
    roster = replace(table.roster, lesson=lesson, given=given)
    if is_worksheet(roster):
        known = [fact for fact in read_log(folder) if isinstance(fact, RosterRows)]
        # The same file given again is no newer than it was. A fresh download of it is.
        saved = table.path.stat().st_mtime_ns
        dates = (old.given for old in known if (old.rows, old.saved) == (roster.rows, saved))
        roster = replace(roster, saved=saved, given=min(dates, default=given))
        lesson = _lesson_of_worksheet(folder, table.path, roster, known, beside)
        return [replace(roster, lesson=lesson)]
    return [roster if roster.is_groups else replace(roster, lesson="")]


def export_facts(
    folder: ClassFolder, path: Path, roster: Roster, lessons: list[str], groups: Path | None
) -> list[Fact]:
    """The roster first, and then the groups for each lesson."""
    if groups and roster.lms != "canvas":
        raise CourseError("--groups is for a Canvas gradebook, which doesn't name the groups.")
    if roster.is_for_one_assignment and lessons[1:]:
        raise CourseError("This worksheet is one assignment's, so it takes only one --lesson.")
    table = GivenTable(path, RosterRows(roster.lms, roster.listings()))
    (fact,) = facts_in(folder, table, "".join(lessons[:1]))
    if roster.is_for_one_assignment:
        return [replace(fact, lesson=fact.lesson or _guess_lesson(folder, path))]
    if not groups:
        return [fact]
    if (members := read_groups(groups)) is None:
        raise CourseError(f"{groups} isn't a Canvas group set (canvas_user_id and group_name).")
    return [fact, *(RosterRows("canvas", members, own, is_groups=True) for own in lessons or [""])]


def describe(facts: Sequence[Fact]) -> str:
    """Say what kind of table these facts came from, and for which lesson."""
    if not facts or not isinstance(roster := facts[0], RosterRows):
        times = f"{len(facts)} time{'s' * (len(facts) != 1)}"
        return times + "".join(f" for {fact.lesson}" for fact in facts[:1])
    kind = "groups" if roster.is_groups else "worksheet" if is_worksheet(roster) else "gradebook"
    lesson = roster.lesson and f" for {roster.lesson}"
    return f"{roster.lms.title()}'s {kind}{lesson}, with {len(roster.rows)} students"


def unused_times(facts: Sequence[Fact], standings: Standings) -> list[str]:
    """List the times that fit no one student. Each is kept, and applies as soon as it does."""
    lines = []
    for fact in (fact for fact in facts if isinstance(fact, GivenTime)):
        if len(meant := standings.meant_by(fact)) > 1:
            lines.append(f"{', '.join(fact.who)}: may be {' or '.join(meant)}. Write the id")
        elif not meant and standings.uploads.get(fact.lesson):
            lines.append(f"{', '.join(fact.who)}: fits no student")
    return lines


def _lesson_of_worksheet(
    folder: ClassFolder,
    path: Path,
    roster: RosterRows,
    known: list[RosterRows],
    beside: Collection[str],
) -> str:
    """Empty if the worksheet fits no work yet. Its participants will show the lesson later."""
    uploads: Uploads = defaultdict(dict)
    for (lesson, student), record in class_records(folder).items():
        uploads[lesson][student] = record.origin
    lessons = worksheet_lessons(roster, known, uploads)
    if roster.lesson and lessons != [roster.lesson]:
        raise CourseError(
            f"Nobody in {path} has work in {roster.lesson}. Is it of another assignment?"
        )
    if len(lessons := [name for name in lessons if name in beside] or lessons) > 1:
        raise CourseError(
            f"A worksheet is of one lesson, and {path} fits several. "
            f"Name it with --lesson, among: {', '.join(lessons)}."
        )
    return "".join(lessons)


def _guess_lesson(folder: ClassFolder, path: Path, beside: Collection[str] = ()) -> str:
    with open_gradebook(folder) as book:
        due = [assignment.name for assignment in book.assignments if assignment.duedate]
    lessons = folder.lessons()
    named = [lesson for lesson in lessons if words(lesson) in words(path.stem)]
    with_work = {path.name for path in folder.submitted.glob("*/*")} & set(lessons)
    for fitting in named, beside, with_work.union(due), lessons:
        if len(fitting) == 1:
            return min(fitting)
    raise CourseError(f"{path} doesn't say which lesson it is for. Name it with --lesson.")

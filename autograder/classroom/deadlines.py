"""`course due`, `course extend` and `course times`: all that decides whether work is late."""

import re
from datetime import UTC, datetime, timedelta, tzinfo
from math import isnan
from pathlib import Path

import click

from autograder.class_folder import ClassFolder
from autograder.classroom.options import class_dir_option, dates_option
from autograder.errors import CourseError
from autograder.lessons import find_lesson

PLUGIN = "AssignLatePenalties.plugin_class"
METHOD, SHARE = "LateSubmissionPlugin.penalty_method", "SharePerDay.share"


@click.command()
@click.argument("when", metavar="[TIME]", required=False)
@click.option("--lesson", help="The lesson that is due at TIME, such as 02_gradient, or 2.")
@click.option(
    "--penalty",
    metavar="none|zero|10%",
    help="For late work in every lesson: nothing, all of its points, or that share of its score "
    "for each day or part of a day.",
)
@click.option(
    "--zone",
    help="The class's time zone, such as Europe/Berlin. Every time that names none is read in it.",
)
@dates_option
@class_dir_option
def due(
    when: str | None,
    lesson: str | None,
    penalty: str | None,
    zone: str | None,
    day_first: bool | None,
    class_dir: Path,
) -> None:
    """Set a lesson's due date, or the class's late penalty or time zone, and show them all.

    TIME is such as "2027-02-05 18:00", or none to remove the due date. Grades follow at once.
    """
    from autograder.classroom.settings import change_settings
    from autograder.classroom.summary import describe_late_settings
    from autograder.classroom.updating import updating
    from autograder.grading.gradebook.connect import load_config, open_gradebook
    from autograder.grading.gradebook.late_policy import class_zone, find_zone

    if when and not lesson:
        raise click.UsageError("Say which lesson is due then, with --lesson.")
    folder = ClassFolder(class_dir.resolve())
    config, lesson = load_config(folder), lesson and find_lesson(lesson, folder.lessons())
    settings = _penalty_settings(penalty) if penalty else {}
    settings |= {"LateWork.time_zone": zone} if zone else {}
    own_zone = find_zone(zone) if zone else class_zone(config)
    date = _due_date(when, day_first, own_zone) if when else None
    with updating(folder) as update:
        if settings:
            change_settings(folder.config_file, settings)
        if when:
            with open_gradebook(folder) as gradebook:
                gradebook.update_or_create_assignment(lesson, duedate=date)
    for name in folder.lessons():
        if date := update.standings.due.get(name):
            click.echo(f"{name} is due on {_local(date, update.standings.zone)}.")
    click.echo(describe_late_settings(folder))


@click.command()
@click.argument("student")
@click.option("--lesson", required=True, help="Such as 02_gradient, or 2.")
@click.option(
    "--days",
    required=True,
    type=click.FloatRange(0, 3650),
    help="Such as 2 or 0.5. 0 takes it back.",
)
@class_dir_option
def extend(student: str, lesson: str, days: float, class_dir: Path) -> None:
    """Give a student or a group more time, before or after their work arrives.

    STUDENT is a name, an id, a login or an e-mail address. A second extension replaces the first.
    A group has the longest of its members' extensions, until you extend the group itself.
    """
    from autograder.classroom.updating import updating
    from autograder.grading.gradebook.class_facts import read_standings
    from autograder.grading.gradebook.connect import open_gradebook
    from autograder.grading.standing.facts import Extension
    from autograder.lms.spelling import printable
    from autograder.lms.times import describe_duration

    if isnan(days):
        raise click.BadParameter("nan isn't a number of days.", param_hint="--days")
    folder = ClassFolder(class_dir.resolve())
    folder.require_class()
    fact = Extension(find_lesson(lesson, folder.lessons()), printable(student.strip()), days)
    with updating(folder) as update, open_gradebook(folder) as book:
        if len(meant := read_standings(book, update.work).meant_by(fact)) > 1:
            raise CourseError(
                f"{student!r} could be any of {', '.join(meant)}. Give an id or an e-mail address."
            )
        update.facts.append(fact)
    standings, lesson, granted = update.standings, fact.lesson, timedelta(days)
    who, work = next(iter(meant.items()), (fact.who, []))
    counts = max((standings[lesson, id].lateness.extension for id in work), default=granted)
    if date := standings.due.get(lesson):
        click.echo(f"{lesson} is now due from {who} on {_local(date + counts, standings.zone)}.")
    else:
        click.echo(
            f"{who} has {describe_duration(counts)} more for {lesson}, which has no due date."
        )
    if counts > granted:
        click.echo(f"A longer extension of the group counts. To end it, extend {who}.")
    if not meant:
        click.echo(f"Nobody in {lesson} goes by {who!r} yet. This applies once somebody does.")
    elif days and not work:
        click.echo(
            "No work of theirs is known in this lesson yet. This applies once there is some."
        )


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@click.option(
    "--lesson", default="", help="Such as 02_gradient, or 2, if the file doesn't show it."
)
@dates_option
@class_dir_option
def times(file: Path, lesson: str, day_first: bool | None, class_dir: Path) -> None:
    """Take in when work was handed in, and apply the penalties.

    FILE is Moodle's grading worksheet, or a CSV file with the headings Student and Time. A time
    that you give overrules the LMS's. `course grade` takes the same files.
    """
    from autograder.classroom.given_files import NOT_A_TABLE, read_table
    from autograder.classroom.summary import describe_late_settings, held_by_standing
    from autograder.classroom.table_facts import describe, facts_in, unused_times
    from autograder.classroom.updating import listed, updating

    folder = ClassFolder(class_dir.resolve())
    folder.require_class()
    if not (table := read_table(file, day_first)):
        raise CourseError(NOT_A_TABLE.format(file))
    with updating(folder) as update:
        update.facts += facts_in(folder, table, lesson and find_lesson(lesson, folder.lessons()))
    click.echo(f"Read {describe(update.facts)}.")
    for title, whose in held_by_standing(update.records).items():
        click.echo(listed(title, whose, most=10, rest="grades.csv"))
    click.echo(describe_late_settings(folder))
    if unused := unused_times(update.facts, update.standings):
        raise CourseError(listed("Some times fit no one student's work", unused))


def _penalty_settings(text: str) -> dict[str, str | float | None]:
    settings: dict[str, str | float | None] = dict.fromkeys([PLUGIN, METHOD, SHARE])
    if (word := text.strip().lower()) in ("none", "zero"):
        return settings | {METHOD: word}
    percent = re.fullmatch(r"(\d+(?:[.,]\d+)?) ?%", word)
    if not percent or (share := float(percent[1].replace(",", ".")) / 100) > 1:
        raise CourseError(
            f"The penalty is none, zero or a share for each day such as 10%, not {text!r}."
        )
    return settings | {PLUGIN: "autograder.classroom.penalties.SharePerDay", SHARE: share}


def _due_date(text: str, day_first: bool | None, zone: tzinfo | None) -> datetime | None:
    from autograder.lms.time_table import why_unclear
    from autograder.lms.times import TIME_OF_DAY, read_time

    if text.strip().lower() == "none":
        return None
    if not (TIME_OF_DAY.search(text) and (time := read_time(text, day_first))):
        raise CourseError(why_unclear(text))
    if not (in_utc := time.in_utc(zone)):
        raise CourseError(
            f"In which time zone is {text}? Add the class's, as in --zone Europe/Berlin."
        )
    return in_utc


def _local(time: datetime, zone: tzinfo | None) -> str:
    from autograder.lms.times import computer_zone

    local = time.replace(tzinfo=UTC).astimezone(zone or computer_zone() or UTC)
    return f"{local:%Y-%m-%d at %H:%M %Z}"

"""`course export` and `course return`."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING
from zipfile import BadZipFile, ZipFile

import click

from autograder.class_folder import ClassFolder
from autograder.classroom.options import class_dir_option
from autograder.errors import CourseError
from autograder.lessons import find_lesson

if TYPE_CHECKING:
    from autograder.export.filling import Filling
    from autograder.lms.roster import Roster

FILE = click.Path(dir_okay=False, path_type=Path)
BY_HAND = "Each file is named for its student: send each their own."


@click.command()
@click.argument("roster_file", metavar="ROSTER", type=FILE)
@click.option(
    "--lesson",
    "lessons",
    multiple=True,
    help="Such as 02_gradient, or 2. Repeat it for more.  [default: every graded lesson]",
)
@class_dir_option
@click.option("-o", "--output", type=FILE, required=True, help="The file to upload.")
@click.option(
    "--column", "columns", multiple=True, help="The heading to fill or add; one for each --lesson."
)
@click.option(
    "--out-of",
    type=click.FloatRange(0.01, 1e6),
    help="The maximum of a column that has none yet.  [default: the lesson's points]",
)
@click.option("--groups", type=FILE, help="A Canvas group set's CSV, to grade every member.")
@click.option(
    "--drafts/--no-drafts",
    default=None,
    help="Whether work that Moodle shows as a draft counts in this lesson, from now on.",
)
def export(
    roster_file: Path,
    lessons: tuple[str, ...],
    class_dir: Path,
    output: Path,
    columns: tuple[str, ...],
    out_of: float | None,
    groups: Path | None,
    drafts: bool | None,
) -> None:
    """Fill final grades into a roster from Canvas, Moodle, Blackboard or Brightspace.

    ROSTER is the gradebook or the grading worksheet, as it was downloaded. The class learns from
    it, as from `course grade`, before any grade is filled in.
    """
    from autograder.classroom.table_facts import export_facts
    from autograder.classroom.updating import updating
    from autograder.export.filling import filled
    from autograder.export.outputs import write_outputs
    from autograder.export.planning import by_lesson, plan_lessons
    from autograder.grading.standing.facts import DraftRule
    from autograder.lms.systems import read_roster

    roster, folder = read_roster(roster_file), ClassFolder(class_dir.resolve())
    asked = _lessons(folder, lessons)
    with updating(folder) as update:
        update.facts = export_facts(folder, roster_file, roster, asked, groups)
        if roster.is_for_one_assignment:
            asked = [update.facts[0].lesson]
            update.facts += [] if drafts is None else [DraftRule(asked[0], drafts)]
    graded = by_lesson(update.records, asked)
    fillings, refused = plan_lessons(
        roster, graded, update.standings, columns, out_of, asked_for=bool(lessons)
    )
    for filling in fillings:
        _show(filling.lists, f"{filling.lesson}: " if len(graded) > 1 else "")
        if not filling.grades:
            refused[filling.lesson] = "None of its grades can be filled in, as listed above."
    for lesson, reason in refused.items():
        click.echo(f"All of {lesson} was left out. {reason}")
    if not (fillings := [filling for filling in fillings if filling.grades]):
        raise CourseError(f"There is no grade to upload, so {output} wasn't written.")
    paths = {"": output} | {name: output.with_stem(f"{output.stem}-{name}") for name in graded}
    files = {paths[name]: content for name, content in filled(roster, fillings).items()}
    write_outputs(folder, files, (roster_file, groups), obsolete=paths.values())
    _describe_upload(list(files), roster, fillings)


def _describe_upload(files: list[Path], roster: "Roster", fillings: list["Filling"]) -> None:
    for filling in fillings:
        kind = "new column" if filling.column.index is None else "column"
        click.echo(
            f"{'The upload' if files[1:] else files[0]} has {filling.lesson} grades for "
            f"{len(filling.grades)} of {len(roster.students)} students in the {kind} "
            f"{filling.column.heading!r}, out of {filling.maximum:g}."
        )
        if not filling.column.is_certain:
            click.echo("  If that isn't this lesson's column, name the right one with --column.")
    if files[1:]:
        why = "Some students lack a grade in some lessons, and an empty cell would clear one"
        _show({f"{why}. So import each of these files": list(map(str, files))})
    if roster.upload_advice:
        click.echo(roster.upload_advice)
    if left_out := sum(filling.left_out for filling in fillings):
        click.echo(f"Not every grade is in it: {left_out} left out, for the reasons above.")


@click.command("return")
@click.option(
    "--lesson", "lessons", multiple=True, required=True, help="Such as 02_gradient, or 2."
)
@class_dir_option
@click.option("-o", "--output", type=FILE, required=True, help="The ZIP to write.")
@click.option(
    "--since",
    type=FILE,
    multiple=True,
    help="A ZIP that you have sent already. Feedback that is unchanged since is left out.",
)
def return_feedback(
    lessons: tuple[str, ...], class_dir: Path, output: Path, since: tuple[Path, ...]
) -> None:
    """Pack a lesson's final feedback for one upload to the LMS that the work came from."""
    from autograder.archive import zipped
    from autograder.export.outputs import write_outputs
    from autograder.export.planning import by_lesson
    from autograder.export.returning import pack_feedback
    from autograder.grading.gradebook.records import read_class
    from autograder.lms.systems import SYSTEMS

    if lessons[1:]:
        raise CourseError("An LMS takes one assignment's feedback at a time: give one --lesson.")
    folder = ClassFolder(class_dir)
    (lesson,) = _lessons(folder, lessons)
    records, standings = read_class(folder, lesson)
    feedback = pack_feedback(folder, by_lesson(records, [lesson])[lesson], standings)
    sent = _last_sent(since).items()
    upload, by_hand = (dict(own.items() - sent) for own in (feedback.upload, feedback.by_hand))
    _show(feedback.lists)
    if not upload and not by_hand:
        why = "new" if feedback.upload or feedback.by_hand else "final"
        raise CourseError(f"No feedback in {lesson} is {why}, so {output} wasn't written.")
    # What isn't addressed for the LMS stays out of its ZIP, where it could be misread.
    others = output.with_stem(f"{output.stem}-others") if upload else output
    packs = [p for p in ((output, upload, feedback.lms), (others, by_hand, "")) if p[1]]
    archives = {path: zipped(dict(sorted(files.items()))) for path, files, _ in packs}
    write_outputs(folder, archives, since)
    for path, files, lms in packs:
        click.echo(f"{path} has the feedback of {len(files)} of {len(records)} submissions.")
        click.echo(f"  {SYSTEMS[lms].feedback_advice if lms else BY_HAND}")
    if feedback.held_back:
        click.echo(f"Not everyone has feedback: {feedback.held_back} held back, as listed above.")


def _lessons(folder: ClassFolder, asked: tuple[str, ...]) -> list[str]:
    folder.require_class()
    return list(dict.fromkeys(find_lesson(text, folder.lessons()) for text in asked))


def _last_sent(archives: tuple[Path, ...]) -> dict[str, bytes]:
    """Each file as it is in the newest ZIP that has it, since feedback can change back."""
    contents: dict[str, bytes] = {}
    for path in sorted(archives, key=lambda path: path.stat().st_mtime_ns):
        try:
            with ZipFile(path) as archive:
                contents |= {name: archive.read(name) for name in archive.namelist()}
        except BadZipFile:
            raise CourseError(f"{path} isn't a ZIP that `course return` wrote.") from None
    return contents


def _show(lists: Mapping[str, list[str]], prefix: str = "") -> None:
    from autograder.classroom.updating import listed
    from autograder.lms.spelling import printable

    for title, students in lists.items():
        click.echo(listed(printable(f"{prefix}{title} ({len(students)})"), students))


COMMANDS = [export, return_feedback]

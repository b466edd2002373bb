"""`course export`, `course return` and `course times`."""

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
    from autograder.export.results import Result
    from autograder.export.roster import Roster

FILE = click.Path(dir_okay=False, path_type=Path)
WHERE_TO_UPLOAD = {
    "canvas": "In Canvas, give it to the assignment's Re-Upload Submissions.",
    "moodle": "In Moodle, upload the grades first, and then give this to "
    "'Upload multiple feedback files in a zip'.",
    "brightspace": "In Brightspace, give it to the assignment's Add Feedback Files.",
    "": "Each file is named for its student: send each their own.",
}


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
@click.option("--drafts", is_flag=True, help="Also fill in work that Moodle shows as a draft.")
def export(
    roster_file: Path,
    lessons: tuple[str, ...],
    class_dir: Path,
    output: Path,
    columns: tuple[str, ...],
    out_of: float | None,
    groups: Path | None,
    drafts: bool,
) -> None:
    """Fill final grades into a roster from Canvas, Moodle, Blackboard or Brightspace."""
    from autograder.export.canvas import Canvas, read_groups
    from autograder.export.filling import filled
    from autograder.export.groups import has_groups, take_groups
    from autograder.export.moodle import Moodle
    from autograder.export.outputs import write_outputs
    from autograder.export.reading import read_roster
    from autograder.export.term import plan_lessons
    from autograder.grading.intake.worksheets import add_facts

    roster = read_roster(roster_file)
    if isinstance(roster, Canvas):
        roster.groups = read_groups(groups) if groups else {}
    elif groups:
        raise CourseError("--groups is for a Canvas gradebook, which doesn't name the groups.")
    if isinstance(roster, Moodle):
        roster.takes_drafts = drafts
    folder = ClassFolder(class_dir)
    results = _graded(folder, lessons)
    if isinstance(roster, Canvas) and has_groups(roster, results):
        if applied := take_groups(folder, roster, results):
            _show({"Extensions that now count for the student's group": applied})
        results = _graded(folder, lessons)
    fillings, refused = plan_lessons(roster, results, columns, out_of, asked_for=bool(lessons))
    for filling in fillings:
        _show(filling.lists, f"{filling.lesson}: " if len(results) > 1 else "")
        if isinstance(roster, Moodle):
            add_facts(folder, filling.lesson, roster.facts(filling.pairing))
        if not filling.grades:
            refused[filling.lesson] = "None of its grades can be filled in, as listed above."
    for lesson, reason in refused.items():
        click.echo(f"All of {lesson} was left out. {reason}")
    if not (fillings := [filling for filling in fillings if filling.grades]):
        raise CourseError(f"There is no grade to upload, so {output} wasn't written.")
    paths = {"": output} | {name: output.with_stem(f"{output.stem}-{name}") for name in results}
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
    from autograder.export.returning import gather_feedback

    if lessons[1:]:
        raise CourseError("An LMS takes one assignment's feedback at a time: give one --lesson.")
    folder = ClassFolder(class_dir)
    ((lesson, results),) = _graded(folder, lessons).items()
    feedback, sent = gather_feedback(folder, results), _last_sent(since).items()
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
        click.echo(f"{path} has the feedback of {len(files)} of {len(results)} submissions.")
        click.echo(f"  {WHERE_TO_UPLOAD[lms]}")
    if feedback.held_back:
        click.echo(f"Not everyone has feedback: {feedback.held_back} held back, as listed above.")


@click.command()
@click.argument("file", type=FILE)
@click.option("--lesson", required=True, help="Such as 02_gradient, or 2.")
@class_dir_option
def times(file: Path, lesson: str, class_dir: Path) -> None:
    """Take in the times of late work, from Moodle's worksheet or a table of students and times."""
    from autograder.classroom.lock import only_grader
    from autograder.classroom.publishing import publish_class
    from autograder.export.times import take_times

    folder = ClassFolder(class_dir)
    (results,) = _graded(folder, (lesson,)).values()
    with only_grader(folder):
        done = take_times(folder, file, results)
        publish_class(folder)
    _show(done.remarks | done.refused)
    click.echo(f"Times taken in: {done.stored}. Run `course grade` to apply any penalties.")
    if done.refused:
        raise CourseError("Some rows weren't used, as listed above.")


def _graded(folder: ClassFolder, asked: tuple[str, ...]) -> dict[str, list["Result"]]:
    """The results of the lessons that were asked for, or else of each lesson that has any."""
    from autograder.export.results import read_results

    if not (names := folder.lessons()):
        raise CourseError(f"{folder.root} isn't a class folder. Name yours with --class-dir.")
    lessons = [find_lesson(text, names) for text in asked]
    results = read_results(folder, lessons or names)
    if not results or results.keys() < set(lessons):
        where = "".join(f" in {name}" for name in lessons if name not in results)
        raise CourseError(f"Nothing has been graded{where}. Run `course grade` first.")
    return results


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
    from autograder.grading.intake.uploads import printable

    for title, students in lists.items():
        lines = [f"{prefix}{title} ({len(students)}):", *students]
        click.echo("\n  ".join(map(printable, lines)))


COMMANDS = [export, return_feedback, times]

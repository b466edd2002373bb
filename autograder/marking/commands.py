"""`course mark`, `course sheets` and `course marks`."""

import os
from collections import Counter
from pathlib import Path

import click

from autograder.class_folder import ClassFolder
from autograder.classroom.options import class_dir_option
from autograder.lessons import find_lesson


@click.command(context_settings={"ignore_unknown_options": True})
@class_dir_option
@click.argument("lab_options", nargs=-1, type=click.UNPROCESSED)
def mark(class_dir: Path, lab_options: tuple[str, ...]) -> None:
    """Open nbgrader's Formgrader, to mark written answers. Other options go to JupyterLab."""
    from jupyterlab.labapp import LabApp

    from autograder.grading.gradebook.connect import load_config

    load_config(ClassFolder(class_dir))  # so that a bad setting is told here, not in a server's log
    os.chdir(class_dir)  # Formgrader reads nbgrader_config.py from here
    options = "--LabApp.default_url=/formgrader", "--allow-root"
    extension = "--ServerApp.jpserver_extensions=autograder.marking.formgrader=True"
    LabApp.launch_instance([*options, extension, *lab_options])


@click.command()
@click.option("--lesson", required=True, help="Such as 04_customer_model, or 4.")
@click.option("--markers", default="", help="Names, such as ana,bo. Each gets an equal share.")
@click.option("--all", "marked_too", is_flag=True, help="Include every answer, even a marked one.")
@click.option("--again", is_flag=True, help="Include answers that are out in an earlier sheet.")
@class_dir_option
@click.option(
    "-o",
    "--output",
    default="marking-sheets",
    show_default=True,
    type=click.Path(path_type=Path, file_okay=False),
    help="The folder to write them in.",
)
def sheets(
    lesson: str, markers: str, marked_too: bool, again: bool, class_dir: Path, output: Path
) -> None:
    """Write spreadsheets of the answers that wait for a marker, without students' names."""
    from autograder.marking.sheets.handing_out import hand_out

    folder = ClassFolder(class_dir)
    folder.require_class()
    lesson = find_lesson(lesson, folder.lessons())
    names = [name for name in markers.split(",") if name.strip()]
    done = hand_out(folder, lesson, names, output, marked_too, again)
    for warning in done.warnings:
        click.echo(warning)
    for reason, count in done.left_out.items():
        click.echo(f"Left out {_counted(count, 'answer')} ({reason}).")
    for path, count in done.sheets.items():
        click.echo(f"{path} has {_counted(count, 'answer')}.")
    if done.sheets:
        click.echo(f"Keep them from students. Once they are filled in, run: course marks {output}")
    else:
        click.echo(f"No answer in {lesson} is ready to be marked, so no sheet was written.")


@click.command()
@click.argument(
    "paths", metavar="SHEET...", nargs=-1, required=True, type=click.Path(True, path_type=Path)
)
@click.option("--replace", is_flag=True, help="Overwrite marks given since the sheet was made.")
@class_dir_option
def marks(paths: tuple[Path, ...], replace: bool, class_dir: Path) -> None:
    """Record the marks in filled-in sheets, or in a folder of them, and update the feedback."""
    from autograder.classroom.updating import updating
    from autograder.marking.sheets.taking_back import take_back

    folder = ClassFolder(class_dir.resolve())
    folder.require_class()
    with updating(folder) as update:
        done = take_back(folder, paths, replace)
    for refusal in done.refused:
        click.echo(f"Refused {refusal}")
    counts = {
        "recorded before": done.unchanged,
        "left empty": done.skipped,
        "for an answer that was later changed": done.superseded,
    }
    others = "".join(f", {count} {what}" for what, count in counts.items() if count)
    click.echo(f"Rows: {done.recorded} recorded{others}, {len(done.refused)} refused.")
    for lesson, count in Counter(r.lesson for r in update.records if r.unmarked).items():
        click.echo(f"{lesson} has {_counted(count, 'submission')} still to mark.")
    if done.refused:
        raise SystemExit(1)


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


COMMANDS = [mark, sheets, marks]

"""The learner's commands: `course start`, `progress`, `update`, `solution` and `fresh`."""

import re
import sys
from pathlib import Path

import click

from autograder.errors import CourseError
from autograder.lessons import find_lesson, lesson_names
from autograder.study import workspace
from autograder.study.resuming import last_worked_on
from autograder.study.updating import changed_files, update_file

FOLDER = click.Path(file_okay=False, path_type=Path)
folder_argument = click.argument(
    "folder", metavar="[DIR]", default=workspace.usual_folder, type=FOLDER
)
lesson_and_folder = click.argument("words", nargs=-1, metavar="[LESSON] [DIR]")


@click.command(context_settings={"ignore_unknown_options": True})
@click.argument("words", nargs=-1, metavar="[LESSON] [DIR] [JUPYTERLAB OPTIONS]")
@click.option("--no-lab", is_flag=True, help="Only copy the lessons.")
def start(words: tuple[str, ...], no_lab: bool) -> None:
    """Open the lessons in JupyterLab, where you left off.

    They are first copied to DIR (default: my-work). A file that is already there is never touched.
    LESSON, a number or a name, opens that lesson. Options at the end, such as --port 8890 or
    --no-browser, go to JupyterLab.
    """
    options_at = next((n for n, word in enumerate(words) if word.startswith("-")), len(words))
    for_lab = list(words[options_at:])
    if no_lab and for_lab:
        raise click.UsageError(f"With --no-lab, there is no use for: {' '.join(for_lab)}")
    lesson, folder = _lesson_and_folder(words[:options_at])
    usual, is_new = workspace.usual_folder(), not folder.exists()
    if is_new and workspace.saved_lessons(usual):  # as after `course start lesson 2`
        click.echo(f"{folder} is a new folder. Your earlier work is still in {usual.resolve()}.")
    added = workspace.copy_lessons(folder)
    click.echo(f"Your lessons are in {folder} (new files: {len(added)}).")
    changed = changed_files(folder)
    _tell_of_changes(folder, changed)
    if no_lab:
        return
    if changed and sys.stdin.isatty() and click.confirm("Do that now?", default=True):
        _update(folder, changed)
    from autograder.study.lab import open_lab

    lesson = lesson or last_worked_on(folder)
    click.echo(f"Opening {lesson}. Keep this window open. To stop, save and press Ctrl+C twice.")
    click.echo("If you are coming back to it, choose Run → Run All Cells. You keep your place.")
    open_lab(folder / f"{lesson}.ipynb", for_lab)


@click.command()
@lesson_and_folder
def progress(words: tuple[str, ...]) -> None:
    """Mark your own notebooks and say what to do next.

    It reads the notebooks in DIR (default: my-work) as you last saved them: all, or just LESSON.
    """
    lesson, folder = _lesson_and_folder(words)
    workspace.require_lessons(folder)
    from autograder.study.progress import show_progress

    originals = workspace.originals(folder)
    if lesson:
        originals = {lesson: _original(lesson, folder)}
    elif earlier := [name for name in workspace.saved_lessons(folder) if name not in originals]:
        click.echo(f"Not in the installed handout, and so not marked: {', '.join(earlier)}.\n")
    _tell_of_changes(folder, changed_files(folder))
    show_progress(folder, list(originals.values()))


@click.command()
@lesson_and_folder
def update(words: tuple[str, ...]) -> None:
    """Take the new version of changed lessons, keeping your work.

    Your answers and your own cells are carried over. The old files are kept in earlier, inside DIR
    (default: my-work). LESSON, a number or a name, updates that lesson alone.
    """
    lesson, folder = _lesson_and_folder(words)
    workspace.require_lessons(folder)
    for name in workspace.copy_lessons(folder):
        click.echo(f"{folder / name} is new.")
    wanted = [Path(f"{lesson}.ipynb")] if lesson else workspace.course_files()
    if changed := [name for name in changed_files(folder) if name in wanted]:
        _update(folder, changed)
    else:
        click.echo(f"{lesson or 'Every lesson'} is up to date.")


@click.command()
@click.argument("lesson")
@folder_argument
def solution(lesson: str, folder: Path) -> None:
    """Get a lesson's worked solution.

    It goes in worked-solutions, inside DIR (default: my-work). LESSON is a number or a name.
    """
    from autograder.study.worked_solutions import copy_solution

    copy, kept = copy_solution(folder, _original(lesson, folder).stem)
    if kept:
        click.echo(f"Your earlier copy had been changed or damaged, and is now in {kept}.")
    click.echo(f"The worked solution is in {copy}.")


@click.command()
@click.argument("lesson")
@folder_argument
def fresh(lesson: str, folder: Path) -> None:
    """Start a lesson again, keeping your earlier work.

    That is moved to earlier, inside DIR (default: my-work). LESSON is a number or a name.
    """
    original = _original(lesson, folder)
    name = Path(original.name)
    from autograder.study.open_notebooks import closed

    with closed(folder / name):
        if kept := workspace.replace(folder, name, workspace.new_copy(original)):
            click.echo(f"Your earlier work is now in {kept}.")
    click.echo(f"{folder / name} is fresh.")


def _lesson_and_folder(words: tuple[str, ...]) -> tuple[str | None, Path]:
    """A word such as 2 or 02_gradient is a lesson, unless a folder has that name."""
    lessons = [word for word in words if _is_lesson(word) and not Path(word).is_dir()][:1]
    folders = [word for word in words if word not in lessons]
    if len(folders) > 1:
        raise click.UsageError(f"There is no use for: {' '.join(folders[1:])}")
    folder = FOLDER(folders[0]) if folders else workspace.usual_folder()
    return find_lesson(lessons[0], _known_lessons(folder)) if lessons else None, folder


def _is_lesson(word: str) -> bool:
    return bool(re.fullmatch(r"\d\d?|[^/\\]+\.ipynb", word)) or word.lower() in lesson_names()


def _known_lessons(folder: Path) -> list[str]:
    return sorted({*workspace.originals(folder), *workspace.saved_lessons(folder)})


def _original(lesson: str, folder: Path) -> Path:
    workspace.require_lessons(folder)
    originals = workspace.originals(folder)
    name = find_lesson(lesson, _known_lessons(folder))
    if name not in originals:
        raise CourseError(f"{name} isn't in the installed handout. Install one that holds it.")
    return originals[name]


def _tell_of_changes(folder: Path, changed: list[Path]) -> None:
    if changed:
        where = "" if folder == workspace.usual_folder() else f' "{folder}"'
        click.echo(
            f"Changed since you got your copy: {', '.join(map(str, changed))}.\n"
            f"`course update{where}` gives you the new version, and keeps your answers.\n"
        )


def _update(folder: Path, changed: list[Path]) -> None:
    from autograder.study.open_notebooks import closed

    for name in changed:
        with closed(folder / name):
            kept = update_file(folder, name)
        click.echo(f"Updated {folder / name}. The old version is in {kept}.")


COMMANDS = [start, progress, update, solution, fresh]

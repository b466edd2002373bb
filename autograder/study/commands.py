"""The learner's commands: `course start`, `progress`, `solution` and `fresh`."""

from pathlib import Path

import click

from autograder.lessons import find_lesson, lesson_names
from autograder.study import workspace

DEFAULT_FOLDER = "my-work"
FOLDER = click.Path(file_okay=False, path_type=Path)
folder_argument = click.argument("folder", metavar="[DIR]", default=DEFAULT_FOLDER, type=FOLDER)


@click.command(context_settings={"ignore_unknown_options": True})
@click.argument("words", nargs=-1, metavar="[DIR] [JUPYTERLAB OPTIONS]")
@click.option("--no-lab", is_flag=True, help="Only copy the lessons.")
def start(words: tuple[str, ...], no_lab: bool) -> None:
    """Open the lessons in JupyterLab.

    They are first copied to DIR (default: my-work). A file that is already there is never touched.
    Options after DIR, such as --port 8890 or --no-browser, go to JupyterLab.
    """
    for_lab = list(words)
    named = for_lab.pop(0) if for_lab and not for_lab[0].startswith("-") else DEFAULT_FOLDER
    if no_lab and for_lab:
        raise click.UsageError(f"With --no-lab, there is no use for: {' '.join(for_lab)}")
    folder = FOLDER(named)
    added = workspace.copy_lessons(folder)
    click.echo(f"Your lessons are in {folder} (new files: {len(added)}).")
    if not no_lab:
        from autograder.study.lab import open_lab

        click.echo("Starting JupyterLab. Keep this window open; press Ctrl+C here to stop.")
        open_lab(folder / f"{lesson_names()[0]}.ipynb", for_lab)


@click.command()
@folder_argument
def progress(folder: Path) -> None:
    """Mark your own notebooks and say what to do next.

    It reads the notebooks in DIR (default: my-work) as you last saved them.
    """
    paths = workspace.own_notebooks(folder)
    from autograder.study.progress import show_progress

    show_progress(paths)


@click.command()
@click.argument("lesson")
@folder_argument
def solution(lesson: str, folder: Path) -> None:
    """Get a lesson's worked solution.

    It goes in worked-solutions, inside DIR (default: my-work). LESSON is a number or a name.
    """
    click.echo(f"The worked solution is in {workspace.copy_solution(_notebook(lesson, folder))}.")


@click.command()
@click.argument("lesson")
@folder_argument
def fresh(lesson: str, folder: Path) -> None:
    """Start a lesson again, keeping your earlier work.

    That is moved to earlier, inside DIR (default: my-work). LESSON is a number or a name.
    """
    notebook = _notebook(lesson, folder)
    if kept := workspace.start_again(notebook):
        click.echo(f"Your earlier work is now in {kept}.")
    click.echo(f"{notebook} is fresh. If it is open in JupyterLab, close it and open it again.")


def _notebook(lesson: str, folder: Path) -> Path:
    return workspace.own_notebooks(folder)[find_lesson(lesson, lesson_names())]


COMMANDS = [start, progress, solution, fresh]

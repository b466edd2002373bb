"""`course init` and `course grade`."""

import os
from contextlib import closing
from pathlib import Path

import click

from autograder.classroom.folder import ClassFolder

no_sandbox_option = click.option(
    "--no-sandbox", is_flag=True, help="Run students' code unconfined, with your own rights."
)


@click.command()
@click.argument("directory", metavar="DIR", type=click.Path(path_type=Path, file_okay=False))
def init(directory: Path) -> None:
    """Make an nbgrader course folder with one assignment per lesson."""
    from autograder.classroom.create import create_class
    from autograder.classroom.lock import only_grader
    from autograder.lessons import solutions_folder

    solutions_folder()
    folder = ClassFolder(directory.resolve())
    with only_grader(folder):
        create_class(folder)
    click.echo(f"{directory} is ready, with {len(folder.lessons())} assignments.")
    click.echo("Keep it from students: source/ holds the solutions and the tests' secrets.")


@click.command()
@click.argument("submissions", required=False, type=click.Path(path_type=Path))
@click.option(
    "--class-dir",
    default="my-class",
    show_default=True,
    type=click.Path(path_type=Path, file_okay=False),
    help="The class folder. It is made if need be.",
)
@no_sandbox_option
def grade(submissions: Path | None, class_dir: Path, no_sandbox: bool) -> None:
    """Grade a folder of students' folders or an LMS's ZIP, else the class's submitted/."""
    from autograder.grading.intake.download import check_source
    from autograder.grading.run.launchers import Confined, Unconfined

    folder = ClassFolder(class_dir.resolve())
    check_source(submissions or folder.submitted, folder)
    os.environ["OMP_NUM_THREADS"] = "1"  # there is already a worker on every core
    private = [folder.root, *filter(None, [submissions])]
    # The launcher comes first, so that it warms up while nbgrader is being imported.
    with closing(Unconfined() if no_sandbox else Confined(private)) as launcher:
        from autograder.classroom.grade import grade_class
        from autograder.classroom.summary import summarise

        click.echo(summarise(grade_class(folder, submissions, launcher), folder))


COMMANDS = [init, grade]

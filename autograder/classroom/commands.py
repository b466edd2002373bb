"""The instructor's commands."""

import os
from contextlib import closing
from pathlib import Path

import click

from autograder.class_folder import ClassFolder
from autograder.classroom.deadlines import due, extend, times
from autograder.classroom.options import class_dir_option, dates_option, no_sandbox_option
from autograder.classroom.settling import settle
from autograder.errors import CourseError
from autograder.lessons import find_lesson, lesson_names, solutions_folder


@click.command()
@click.argument("directory", metavar="DIR", type=click.Path(path_type=Path, file_okay=False))
@click.option("--lesson", "wanted", multiple=True, help="Add only this lesson. May be repeated.")
@click.option("--no-lessons", is_flag=True, help="Add none, for a class of your own assignments.")
@click.option(
    "--from",
    "earlier",
    type=click.Path(path_type=Path, file_okay=False, exists=True),
    help="Start from this class's lessons, checks and settings, with new secrets and no students.",
)
def init(directory: Path, wanted: tuple[str, ...], no_lessons: bool, earlier: Path | None) -> None:
    """Make a class folder, or add the lessons that one has never had."""
    from autograder.classroom.create import add_lessons, create_class, new_lessons
    from autograder.classroom.next_term import copy_class
    from autograder.classroom.regrading import model_answer_problems
    from autograder.classroom.releasing import changed_lessons, release_lessons
    from autograder.classroom.updating import updating
    from autograder.grading.gradebook.connect import open_gradebook

    if wanted and no_lessons:
        raise click.UsageError("Give --lesson or --no-lessons, not both.")
    solutions_folder()  # refuses an installation that has none
    folder = ClassFolder(directory.resolve())
    chosen = [find_lesson(text, lesson_names()) for text in wanted]
    copied = copy_class(ClassFolder(earlier.resolve()), folder) if earlier else set()
    with updating(folder):  # an edited lesson puts its grades out of date
        create_class(folder)
        had_lessons = bool(folder.lessons())
        added = [] if no_lessons else add_lessons(folder, chosen or new_lessons(folder))
        with open_gradebook(folder) as book:
            refused = release_lessons(book, changed := changed_lessons(book))
            tried = {*added, *copied.intersection(lesson_names())}  # by us, or in the earlier class
            for problem in model_answer_problems(book, changed - tried - refused.keys()):
                click.echo(problem)
    if added and had_lessons:
        click.echo(f"Added {', '.join(added)}.")
    if refused:
        raise CourseError("\n".join([*refused.values(), "The other assignments are ready."]))
    click.echo(f"{directory} is ready. Assignments: {len(folder.lessons())}.")
    click.echo("Keep it from students: source/ holds the solutions and the tests' secrets.")


@click.command()
@click.argument("files", nargs=-1, type=click.Path(path_type=Path))
@click.option(
    "--lesson",
    default="",
    help="The lesson that a table of times, a worksheet or groups are for, if nothing shows it.",
)
@dates_option
@class_dir_option
@no_sandbox_option
def grade(
    files: tuple[Path, ...], lesson: str, day_first: bool | None, class_dir: Path, no_sandbox: bool
) -> None:
    """Take in any mix of FILES, and grade all the work in the class that has changed.

    FILES may be an LMS's ZIPs, folders of students' folders, corrections that are named after
    their students, gradebooks, Moodle's worksheets, Canvas's groups and tables of times.
    """
    from autograder.classroom.given_files import sort_files
    from autograder.grading.intake.opening import check_source
    from autograder.grading.intake.own_files import is_own_file
    from autograder.grading.repair.imports import needed_by_class
    from autograder.grading.run.launchers import Confined, Unconfined

    folder = ClassFolder(class_dir.resolve())
    folder.refuse_another_course()
    own = [path for path in files if is_own_file(folder, path)]
    for path in own:
        click.echo(f"{path} was passed over, since the course wrote it for your LMS.")
    sources, tables = sort_files([path for path in files if path not in own], day_first)
    for source in sources if files or folder.is_class() else [folder.submitted]:
        check_source(source, folder)
    os.environ["OMP_NUM_THREADS"] = "1"  # there is already a worker on every core
    # The launcher comes first, so that it warms up while nbgrader is being imported.
    private = [folder.root, *files]
    launcher = Unconfined() if no_sandbox else Confined(private, needed_by_class(folder))
    with closing(launcher):
        from autograder.classroom.grade import grade_class

        try:
            done = grade_class(folder, sources, launcher, tables, lesson, day_first)
        except KeyboardInterrupt:
            click.echo("\nWhat was graded is kept. Run the same command to carry on.", err=True)
            raise
    if not (files or done.records or done.released):
        raise CourseError(f"There is nothing to grade in {folder.submitted}: it is empty.")
    click.echo(done.summary)
    if done.held_up:
        raise CourseError(f"No grade is final in {', '.join(sorted(done.held_up))}: see above.")


COMMANDS = [init, grade, due, extend, times, settle]

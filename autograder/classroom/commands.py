"""The instructor's commands."""

import gc
import os
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import click

from autograder.class_folder import ClassFolder
from autograder.classroom.options import class_dir_option, no_sandbox_option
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
    from autograder.classroom.lock import only_grader
    from autograder.classroom.next_term import copy_class
    from autograder.classroom.publishing import publish_class
    from autograder.classroom.releasing import changed_lessons, release_changed_lessons
    from autograder.classroom.trial import model_answer_problems
    from autograder.grading.gradebook.connect import load_config

    if wanted and no_lessons:
        raise click.UsageError("Give --lesson or --no-lessons, not both.")
    solutions_folder()  # refuses an installation that has none
    folder = ClassFolder(directory.resolve())
    chosen = [find_lesson(text, lesson_names()) for text in wanted]
    if earlier:
        copy_class(ClassFolder(earlier.resolve()), folder)
    with only_grader(folder):
        create_class(folder)
        had_lessons = bool(folder.lessons())
        added = [] if no_lessons else add_lessons(folder, chosen or new_lessons(folder))
        config = load_config(folder)
        edited = changed_lessons(folder, config) - set(added)
        refused = release_changed_lessons(folder, config)
        for problem in model_answer_problems(folder, config, edited - refused.keys()):
            click.echo(problem)
        publish_class(folder)  # an edited lesson puts its grades out of date
    if added and had_lessons:
        click.echo(f"Added {', '.join(added)}.")
    if refused:
        raise CourseError("\n".join([*refused.values(), "The other assignments are ready."]))
    click.echo(f"{directory} is ready. Assignments: {len(folder.lessons())}.")
    click.echo("Keep it from students: source/ holds the solutions and the tests' secrets.")


@click.command()
@click.argument("submissions", required=False, type=click.Path(path_type=Path))
@class_dir_option
@no_sandbox_option
def grade(submissions: Path | None, class_dir: Path, no_sandbox: bool) -> None:
    """Grade a folder of students' folders or an LMS's ZIP, else the class's submitted/."""
    from autograder.grading.intake.source import check_source
    from autograder.grading.run.launchers import Confined, Unconfined

    folder = ClassFolder(class_dir.resolve())
    folder.refuse_another_course()
    source = submissions or folder.submitted
    if submissions or not (folder.root / "grades.csv").exists():  # grades outlive their work
        check_source(source, folder)
    os.environ["OMP_NUM_THREADS"] = "1"  # there is already a worker on every core
    # The launcher comes first, so that it warms up while nbgrader is being imported.
    with closing(Unconfined() if no_sandbox else Confined([folder.root, source])) as launcher:
        with _quick_imports():
            from autograder.classroom.grade import grade_class
            from autograder.classroom.summary import short_summary

        try:
            done = grade_class(folder, source, launcher)
        except KeyboardInterrupt:
            click.echo("\nWhat was graded is kept. Run the same command to carry on.", err=True)
            raise
    click.echo(short_summary(done, folder))
    if done.held_up:
        raise CourseError(f"No grade is final in {', '.join(sorted(done.held_up))}: see above.")


@click.command()
@click.argument("student")
@click.option("--lesson", required=True, help="Such as 02_gradient, or 2.")
@click.option("--days", required=True, type=click.FloatRange(0, 3650), help="0 takes it back.")
@class_dir_option
def extend(student: str, lesson: str, days: float, class_dir: Path) -> None:
    """Give a student more time, before or after their work arrives. STUDENT is an id or a name."""
    from autograder.classroom.lock import only_grader
    from autograder.classroom.publishing import publish_class
    from autograder.grading.gradebook.changes import forget_told_score
    from autograder.grading.gradebook.connect import load_config, open_gradebook
    from autograder.grading.gradebook.extensions import grant_extension
    from autograder.grading.gradebook.records import read_records

    folder = ClassFolder(class_dir.resolve())
    config, lesson = load_config(folder), find_lesson(lesson, folder.lessons())
    with only_grader(folder):
        before = {record.student.id: record.total for record in read_records(folder, lesson)}
        with open_gradebook(config) as gradebook:
            granted = grant_extension(folder, gradebook, lesson, student, days)
        after = {r.student.id: r.total for r in publish_class(folder) if r.lesson == lesson}
        who = granted.student or student
        with open_gradebook(config) as gradebook:
            forget_told_score(gradebook, lesson, who, before.get(who))
    if granted.due:
        click.echo(f"{lesson} is now due from {who} on {granted.due:%Y-%m-%d at %H:%M} UTC.")
    else:
        more = f"{days:g} more day{'' if days == 1 else 's'}"
        click.echo(f"{who} has {more} for {lesson}, which has no due date here yet.")
    if granted.longer:
        click.echo(f"The longer extension for {granted.longer} counts. To end it, extend {who}.")
    if not granted.student:
        click.echo(f"Nobody in {lesson} goes by {who!r} yet. This applies once somebody does.")
    elif granted.is_waiting and days:
        click.echo(
            "No work of theirs is known in this lesson yet. This applies once there is some."
        )
    elif before.get(who) != after.get(who):
        click.echo(f"Their total changes from {before[who]:g} to {after[who]:g}.")


@contextmanager
def _quick_imports() -> Iterator[None]:
    """Modules are never garbage, and searching nbgrader's for some takes a fifth of the start."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()


COMMANDS = [init, grade, extend, settle]

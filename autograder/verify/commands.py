"""`course verify`."""

from pathlib import Path

import click

from autograder.class_folder import ClassFolder
from autograder.classroom.options import class_dir_option
from autograder.errors import CourseError
from autograder.lessons import find_lesson


@click.command()
@click.option("--lesson", "wanted", multiple=True, help="[default: those with your own checks]")
@class_dir_option
def verify(wanted: tuple[str, ...], class_dir: Path) -> None:
    """Try your model answers against your checks, and list mistakes that can't be reached."""
    from autograder.checks.catalogue import class_checks, use_class_checks
    from autograder.verify.model_answers import checked_in, failures
    from autograder.verify.unreachable import unreachable_mistakes

    folder = ClassFolder(class_dir.resolve())
    folder.require_class()
    use_class_checks(folder.checks)
    own = class_checks()
    problems = [problem for _, problem in own.broken]
    lessons = [find_lesson(text, folder.lessons()) for text in wanted]
    tried: set[str] = set()
    for lesson in lessons or folder.lessons():
        for path in (folder.source(lesson, name) for name in folder.notebooks(lesson)):
            checked = checked_in(path)
            if lessons or checked & own.exercises.keys():
                tried |= checked
                found = failures(path, folder.checks)
                problems += [f"{path.name}: {failure}" for failure in found]
                if not found:
                    click.echo(f"✓ {path.name}: the model answers pass.")
    for name, exercise in own.exercises.items():
        if not lessons and name not in tried:
            problems.append(f"{name}: no notebook in source/ has a test cell with check({name}).")
        if not lessons or name in tried:
            problems += [f"{name}: {problem}" for problem in unreachable_mistakes(exercise)]
    for problem in problems:
        click.echo(f"✗ {problem}")
    if problems:
        raise CourseError(f"Problems to put right: {len(problems)}.")
    if not lessons and not tried:
        raise CourseError(f"{folder.checks} has no exercises. To try a lesson, add --lesson.")


COMMANDS = [verify]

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
    """Try your checks on your model answers, and on wrong answers made from them."""
    from autograder.checks.catalogue import class_checks, use_class_checks
    from autograder.verify.real_kernel import checked_in, failures
    from autograder.verify.review import review

    folder = ClassFolder(class_dir.resolve())
    folder.require_class()
    use_class_checks(folder.checks)
    own = class_checks()
    lessons = [find_lesson(text, folder.lessons()) for text in wanted]
    paths = [folder.source(a, b) for a in lessons or folder.lessons() for b in folder.notebooks(a)]
    checked = {path: checked_in(path) for path in paths}
    used = sorted(set().union(*checked.values()))
    names = used if lessons else list(own.exercises)
    if not names and not own.broken:
        raise CourseError(f"{folder.checks} has no exercises. To try a lesson, add --lesson.")

    problems = [problem for _, problem in own.broken]
    unusable = set()
    for name in names:
        if name not in used:
            problems.append(f"{name}: no notebook in source/ has a test cell with check({name}).")
            continue
        found = review(name)
        problems += found.problems
        unusable |= {name} if found.is_broken else set()
        for remark in found.remarks:
            click.echo(remark)
    for path, inside in checked.items():
        if inside.intersection(names) and not inside & unusable:
            failed = failures(path, folder.checks)
            problems += [f"{path.name}: {failure}" for failure in failed]
            if not failed:
                click.echo(f"✓ {path.name}: the model answers pass.")
    for problem in problems:
        click.echo(f"✗ {problem}")
    if problems:
        raise CourseError(f"Problems to put right: {len(problems)}.")


COMMANDS = [verify]

"""`course build` and `course handout`."""

from pathlib import Path

import click

from autograder.classroom.folder import ClassFolder
from autograder.classroom.options import usual_class_dir


@click.command()
@click.argument("lessons", nargs=-1)
@click.option("--check", is_flag=True, help="Write nothing; fail if a notebook is out of date.")
def build(lessons: tuple[str, ...], check: bool) -> None:
    """Make the solution and student notebooks from solutions/*.py."""
    from autograder.authoring.build import build_lesson, check_lessons, lesson_sources

    sources = lesson_sources(lessons)
    if check:
        check_lessons(sources)
        click.echo(f"{len(sources)} lessons are up to date.")
        return
    for source in sources:
        build_lesson(source)
        click.echo(f"Built {source.stem}")


@click.command()
@click.argument("file", metavar="FILE.zip", type=click.Path(dir_okay=False, path_type=Path))
@click.option(
    "--class-dir",
    type=click.Path(path_type=Path),
    help="Hand out this class's notebooks, with your edits.  [default: as for grade, if it exists]",
)
def handout(file: Path, class_dir: Path | None) -> None:
    """Make a ZIP for students, with no solutions or hidden tests."""
    from autograder.authoring.handout import write_handout

    if class_dir is None and ClassFolder(usual_class_dir()).config_file.exists():
        class_dir = usual_class_dir()
    lessons, origin = (
        write_handout(file, class_dir),
        class_dir.resolve() if class_dir else "the course",
    )
    click.echo(
        f"Wrote {file}, with {len(lessons)} lessons from {origin}, and a README for students."
    )


COMMANDS = [build, handout]

"""`course build` and `course handout`."""

from pathlib import Path

import click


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
    help="Hand out this class's released notebooks, with your edits.",
)
def handout(file: Path, class_dir: Path | None) -> None:
    """Make a ZIP for students, with no solutions or hidden tests."""
    from autograder.authoring.handout import write_handout

    lessons = write_handout(file, class_dir)
    click.echo(f"Wrote {file}, with {', '.join(lessons)}. Its README tells students what to do.")


COMMANDS = [build, handout]

"""`course build`."""

import click


@click.command()
@click.argument("lessons", nargs=-1)
@click.option("--check", is_flag=True, help="Write nothing; fail if a notebook is out of date.")
def build(lessons: tuple[str, ...], check: bool) -> None:
    """Make the solution and student notebooks from the sources in solutions/."""
    from autograder.authoring.build import build_lesson, check_lessons, lesson_sources

    sources = lesson_sources(lessons)
    if check:
        check_lessons(sources)
        click.echo(f"{len(sources)} lessons are up to date.")
        return
    for source in sources:
        build_lesson(source)
        click.echo(f"Built {source.stem}")


COMMANDS = [build]

"""The options that the instructor's commands share."""

from pathlib import Path

import click

from autograder.class_folder import ClassFolder


def usual_class_dir() -> Path:
    return Path() if ClassFolder(Path()).config_file.exists() else Path("my-class")


class_dir_option = click.option(
    "--class-dir",
    default=usual_class_dir,
    type=click.Path(path_type=Path, file_okay=False),
    help="The class folder.  [default: this folder if it is one, else my-class]",
)
no_sandbox_option = click.option(
    "--no-sandbox", is_flag=True, help="Run students' code unconfined, with your own rights."
)
dates_option = click.option(
    "--dates",
    "day_first",
    type=click.Choice(["day-first", "month-first"]),
    callback=lambda _, __, order: order and order == "day-first",
    help="How to read a date such as 05/02/2027, where nothing else shows it.",
)

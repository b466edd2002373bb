"""The `course` command. Each subcommand imports its work late, so that --help is quick."""

import gc
import io
import os
import sys
import sysconfig
from importlib import import_module
from importlib.util import find_spec
from typing import Any

import click

from autograder.errors import CourseError

# The folders that have commands. A student's handout holds only the first.
FOLDERS = "study", "classroom", "verify", "handout", "marking", "export", "authoring", "demo"


class Course(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except (CourseError, OSError) as error:
            raise click.ClickException(str(error)) from error


def _commands() -> list[click.Command]:
    present = [name for folder in FOLDERS if find_spec(name := f"autograder.{folder}")]
    return [command for name in present for command in import_module(f"{name}.commands").COMMANDS]


@click.group(cls=Course, commands=_commands())
@click.version_option(package_name="multiclass-course")
def main() -> None:
    """Lessons on multiclass classification, and their grader."""
    for stream in sys.stdout, sys.stderr:  # on Windows, a pipe's own encoding lacks ✓ and Ł
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    # nbgrader and Jupyter look for their programs on PATH, which lacks an unactivated venv.
    os.environ["PATH"] = os.pathsep.join([sysconfig.get_path("scripts"), *os.get_exec_path()])
    # Modules and records are never garbage, and searching them for it takes a fifth of the time.
    gc.set_threshold(100_000)
    # jsonschema would spend a second building this optional parser, which notebooks never need.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]

"""Change settings in a class's nbgrader_config.py, and leave the rest of the file as it is."""

import ast
import re
from collections.abc import Mapping
from pathlib import Path

from autograder.files import write_whole


def change_settings(config_file: Path, settings: Mapping[str, str | float | None]) -> None:
    """Settings are named as in `LateWork.time_zone`. A value of None removes one."""
    lines = config_file.read_bytes().splitlines(keepends=True)
    for statement in reversed(ast.parse(b"".join(lines)).body):
        if re.match(rf"c\.({'|'.join(map(re.escape, settings))})\b", ast.unparse(statement)):
            del lines[statement.lineno - 1 : statement.end_lineno]
    new = (f"c.{name} = {value!a}\n" for name, value in settings.items() if value is not None)
    write_whole(config_file, b"".join(lines).rstrip() + b"\n" + "".join(new).encode())

"""Keep what a class has been told in intake/.facts.jsonl, a fact to a line."""

import json
from functools import lru_cache
from pathlib import Path
from typing import Any, get_args

from autograder.class_folder import ClassFolder
from autograder.errors import CourseError
from autograder.files import write_whole
from autograder.grading.standing.facts import Fact, with_facts
from autograder.lms.model import RosterEntry
from autograder.lms.times import Time

_KINDS = {kind.__name__: kind for kind in get_args(Fact)}
_BLANK_ROW = vars(RosterEntry("")) | {"key": None}


def read_log(folder: ClassFolder) -> list[Fact]:
    if not (path := _path(folder)).exists():
        return []
    try:
        return [_fact(line) for line in path.read_bytes().splitlines() if line.strip()]
    except (ValueError, TypeError, KeyError, AttributeError) as error:
        raise CourseError(
            f"{path} is damaged, or was written by a newer version of the course ({error!r})."
        ) from error


def add_to_log(folder: ClassFolder, new: list[Fact]) -> None:
    """Hold the class's lock."""
    if new:
        facts = with_facts(read_log(folder), new)
        write_whole(_path(folder), "".join(f"{_line(fact)}\n" for fact in facts))


def _path(folder: ClassFolder) -> Path:
    return folder.root / "intake" / ".facts.jsonl"


def _line(fact: Fact) -> str:
    def filled(row: RosterEntry) -> dict[str, Any]:
        return {name: value for name, value in vars(row).items() if value != _BLANK_ROW[name]}

    return json.dumps({"kind": type(fact).__name__} | vars(fact), default=filled)


@lru_cache(maxsize=2**15)
def _fact(line: bytes) -> Fact:
    fields = _restored(json.loads(line))
    if "rows" in fields:
        fields["rows"] = tuple(RosterEntry(**_restored(row)) for row in fields["rows"])
    return _KINDS[fields.pop("kind")](**fields)


def _restored(fields: dict[str, Any]) -> dict[str, Any]:
    """JSON has turned tuples into lists."""
    lists = {name: value for name, value in fields.items() if isinstance(value, list)}
    times = "time", "extended_until"
    return fields | {n: Time(*own) if n in times else tuple(own) for n, own in lists.items()}

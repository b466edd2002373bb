"""Tell the work among an instructor's files from rosters, groups and tables of times."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from autograder.errors import CourseError
from autograder.grading.standing.facts import RosterRows
from autograder.lms.canvas import read_groups
from autograder.lms.systems import ROSTERS, SYSTEMS, find_roster
from autograder.lms.time_table import read_times
from autograder.lms.times import Time

SUFFIXES = ".csv", ".tsv", ".txt", ".xls", ".xlsx"
NOT_A_TABLE = (
    "{} is neither a table of times (headings Student and Time), Canvas's file of groups, "
    f"{ROSTERS}."
)


@dataclass(frozen=True)
class GivenTable:
    path: Path
    roster: RosterRows | None = None
    times: Sequence[tuple[tuple[str, ...], Time]] = ()


def read_table(path: Path, day_first: bool | None = None) -> GivenTable | None:
    if (members := read_groups(path)) is not None:
        return GivenTable(path, RosterRows("canvas", members, is_groups=True))
    if (times := read_times(path, day_first)) is not None:
        return GivenTable(path, times=times)
    roster = find_roster(path)
    return GivenTable(path, RosterRows(roster.lms, roster.listings())) if roster else None


def sort_files(
    paths: Sequence[Path], day_first: bool | None
) -> tuple[list[Path], list[GivenTable]]:
    """The work, and the tables. A file that a student handed in is never taken for a table."""
    notebooks = [path for path in paths if ".ipynb" in path.name.lower()]
    folders = {path.parent for path in notebooks}
    downloads = {path.parent for path in notebooks if _is_named_by_an_lms(path)}
    work, tables = [], []
    for path in paths:
        may_be_table = path.suffix.lower() in SUFFIXES and path.is_file() and path not in notebooks
        if not may_be_table or (path.parent in downloads and _is_named_by_an_lms(path)):
            work.append(path)
        elif table := read_table(path, day_first):
            tables.append(table)
        elif path.parent in folders or path.suffix.lower() == ".txt":
            work.append(path)
        else:
            raise CourseError(NOT_A_TABLE.format(path))
    return work, tables


def _is_named_by_an_lms(path: Path) -> bool:
    return any(
        pattern.fullmatch(path.name) for lms in SYSTEMS.values() for pattern in lms.file_names
    )

"""Find the rows of answers in a sheet that a marker has saved, as .xlsx or as CSV."""

import csv
import io
import warnings
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path
from typing import Any
from zipfile import ZipFile, is_zipfile

from openpyxl import load_workbook

from autograder.errors import CourseError
from autograder.marking.sheets.codes import parse_code
from autograder.marking.sheets.columns import ANSWER, CODE, is_headed

MAX_BYTES = 100_000_000  # of a file, once unpacked
MAX_COLUMNS = 100
# All are looked at, so that marks in a form that can't be read are not passed over in silence.
SPREADSHEETS = (".xlsx", ".xlsm", ".csv", ".tsv", ".xls", ".ods", ".numbers")
Table = Iterable[list[str]]


@dataclass(frozen=True, eq=False)
class SheetRow:
    place: str  # its file, tab and row
    headings: list[str]
    cells: list[str]

    def by_heading(self) -> Iterator[tuple[str, str]]:
        return zip_longest(self.headings, map(str.strip, self.cells), fillvalue="")

    def under(self, heading: str) -> str | None:
        """The cell in the first column with this heading. None if there is no such column."""
        return next((cell for found, cell in self.by_heading() if is_headed(found, heading)), None)


def sheet_files(paths: Iterable[Path]) -> Iterator[Path]:
    """A folder stands for its spreadsheets, without the lock files of those that are open."""
    for path in paths:
        if not path.is_dir():
            yield path
        elif found := [p for p in path.glob("[!.~]*") if p.suffix.lower() in SPREADSHEETS]:
            yield from sorted(found)
        else:
            raise CourseError(f"There is no spreadsheet in {path}.")


def read_sheet(path: Path) -> list[SheetRow]:
    if path.stat().st_size > MAX_BYTES:
        raise _too_big(path)
    tables = _workbook_tables(path) if is_zipfile(path) else _csv_tables(path)
    if rows := [row for name, table in tables for row in _rows(name, table)]:
        return rows
    raise CourseError(
        f"{path} isn't a marking sheet: it has no rows below the headings {CODE} and {ANSWER}."
    )


def _rows(name: str, table: Table) -> Iterator[SheetRow]:
    headings: list[str] = []
    for number, cells in enumerate(table, 1):
        place, has_code = f"{name}, row {number}", any(map(parse_code, cells))
        if not has_code and CODE.casefold() in (cell.strip().casefold() for cell in cells):
            headings = cells
        elif has_code and not headings:
            raise CourseError(f"{place} has no row of headings above it. Put that row back.")
        elif headings and any(map(str.strip, cells)):
            yield SheetRow(place, headings, cells)


def _workbook_tables(path: Path) -> list[tuple[str, Table]]:
    try:
        with ZipFile(path) as archive, warnings.catch_warnings(action="ignore"):
            if sum(member.file_size for member in archive.infolist()) > MAX_BYTES:
                raise _too_big(path)
            book = load_workbook(io.BytesIO(path.read_bytes()), read_only=True, data_only=True)
            return [(f"{path.name}, {tab.title}", _cells(tab)) for tab in book.worksheets]
    except CourseError:
        raise
    except Exception as error:  # openpyxl lets out whatever its parsers raise
        raise _unreadable(path) from error


def _cells(tab: Any) -> Table:
    tab.reset_dimensions()  # some programs state them wrongly
    return [[_as_shown(cell) for cell in row[:MAX_COLUMNS]] for row in tab.iter_rows()]


def _as_shown(cell: Any) -> str:
    if cell.value is None:
        return ""
    if cell.data_type == "n" and "%" in cell.number_format:
        return f"{cell.value:.0%}"
    return str(cell.value).replace("_x000D_", "")


def _csv_tables(path: Path) -> list[tuple[str, Table]]:
    """The file as read with each separator. Only the right one gives a row of headings."""
    try:
        text = path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        raise _unreadable(path) from error
    csv.field_size_limit(MAX_BYTES)
    return [(path.name, csv.reader(io.StringIO(text), delimiter=each)) for each in ",;\t"]


def _too_big(path: Path) -> CourseError:
    return CourseError(f"{path} holds over {MAX_BYTES // 10**6} MB, too much for a marking sheet.")


def _unreadable(path: Path) -> CourseError:
    return CourseError(
        f"{path} can't be read. Save it as an Excel workbook (.xlsx) with no password, or as "
        "CSV in UTF-8."
    )

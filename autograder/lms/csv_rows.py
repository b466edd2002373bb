"""Read a CSV file's rows so that their cells can go back to the LMS just as it wrote them.

The csv module can't do that: it forgets which cells were quoted and how each line ended.
"""

import json
import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from autograder.errors import CourseError
from autograder.lms.spelling import words

SEPARATORS = ",;\t|"
MAX_BYTES = 20_000_000
MAX_TITLE_ROWS = 50


@dataclass(eq=False)
class Row:
    line: int
    separator: str
    raw: list[str]  # the cells as written, quotes and all
    end: str

    def __getitem__(self, column: int) -> str:
        cell = self.raw[column].strip() if column < len(self.raw) else ""
        if cell.startswith('"') and cell.endswith('"'):
            cell = cell[1:-1].replace('""', '"')
        return cell.strip().strip("\ufeff")

    def __setitem__(self, column: int, value: str) -> None:
        neighbours = self.raw[column : column + 1] or self.raw
        quoted = all(cell.lstrip().startswith('"') for cell in neighbours)
        if quoted or re.search(f'["\r\n{self.separator}]', value):
            value = '"' + value.replace('"', '""') + '"'
        self.raw += [""] * (column + 1 - len(self.raw))
        self.raw[column] = value

    @property
    def cells(self) -> list[str]:
        return [self[column] for column in range(len(self.raw))]

    def find(self, *headings: str) -> list[int]:
        """The columns with these headings, however they are spaced or capitalised."""
        own = [words(cell) for cell in self.cells]
        return [own.index(words(heading)) for heading in headings if words(heading) in own]

    def only(self, columns: list[int], separator: str) -> "Row":
        """A copy with just these columns."""
        raw = [self.raw[column] if column < len(self.raw) else "" for column in columns]
        copy = Row(self.line, separator, raw, self.end)
        if separator != self.separator:
            for place, column in enumerate(columns):
                copy[place] = self[column]
        return copy


def read_text(path: Path) -> tuple[str, str]:
    """The text of a CSV file, and its encoding."""
    if path.stat().st_size > MAX_BYTES:
        raise CourseError(f"{path} is too big for a roster (over {MAX_BYTES // 1_000_000} MB).")
    data = path.read_bytes()
    if data.startswith((b"PK\3\4", b"\xd0\xcf\x11\xe0")):
        raise CourseError(f"{path} is a workbook or a ZIP, not a CSV file. Save it as CSV UTF-8.")
    encoding = json.detect_encoding(data)
    try:
        # Bytes of an older encoding pass through untouched; rows are matched by number.
        text = data.decode(encoding, "surrogateescape")
    except UnicodeError:
        raise CourseError(f"{path} isn't text. Save it as CSV UTF-8.") from None
    if not text.strip():
        raise CourseError(f"{path} is empty.")
    return text, encoding


def find_table(path: Path, is_header: Callable[[Row], object]) -> list[Row]:
    """The rows from the headings down, with whichever separator shows them; else none."""
    text, _ = read_text(path)
    for rows in (split_rows(text, separator) for separator in SEPARATORS):
        for place, header in enumerate(rows[:MAX_TITLE_ROWS]):
            if is_header(header):
                for row in rows[place:]:
                    check_row(row, header)
                return rows[place:]
    return []


def split_rows(text: str, separator: str) -> list[Row]:
    cell = re.compile(rf'((?: *"(?:[^"]|"")*+")?[^{separator}\r\n]*)([{separator}]|\r*\n|\r|\Z)')
    rows, raw, line = [], [], 1
    for content, end in cell.findall(text):
        raw.append(content)
        if end != separator:
            rows.append(Row(line, separator, raw, end))
            line += 1 + sum(content.count("\n") for content in raw)
            raw = []
    return rows


def join_rows(rows: list[Row]) -> str:
    return "".join(row.separator.join(row.raw) + row.end for row in rows)


def check_row(row: Row, header: Row) -> None:
    """Refuse a row whose cells may not be under their own headings."""
    if any(cell.lstrip().startswith('"') and not cell.rstrip().endswith('"') for cell in row.raw):
        raise CourseError(f"Line {row.line} has a quotation mark that isn't closed. Is it cut off?")
    if any(row[column] for column in range(len(header.raw), len(row.raw))):
        raise CourseError(
            f"Line {row.line} has more cells than there are headings. "
            f"Put quotes around any cell that holds {row.separator!r}."
        )

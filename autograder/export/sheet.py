"""A CSV file in which single cells can change while every other byte stays.

The csv module can't do that: it forgets which cells were quoted and how each line ended.
"""

import re
from dataclasses import dataclass

from autograder.errors import CourseError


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


def split_rows(text: str, separator: str) -> list[Row]:
    cell = re.compile(rf'((?: *"(?:[^"]|"")*+")?[^{separator}\r\n]*)({separator}|\r*\n|\r|\Z)')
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

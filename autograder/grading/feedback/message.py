"""Split a check's plain-text message into prose and blocks that need a fixed-width font."""

import re
from dataclasses import dataclass
from itertools import groupby
from textwrap import dedent

GUTTER = 4  # blank columns between two tables that are printed side by side
_CARETS = re.compile(r" *(\^+)")
_COLUMN_GAP = re.compile(r"[^\s:]  +[^\s#]")


@dataclass(frozen=True)
class Paragraph:
    kind = "paragraph"
    text: str

    @property
    def pieces(self) -> list[str]:
        """Plain text and `code`, in turn."""
        return re.split(r"`([^`]+)`", self.text)


@dataclass(frozen=True)
class Listing:
    """Code, whose lines may wrap."""

    kind = "listing"
    text: str

    @property
    def pieces(self) -> list[str]:
        """Plain text and text that carets point to, in turn. The carets' lines are left out."""
        pieces, lines = [""], self.text.splitlines()
        for line, below in zip(lines, [*lines[1:], ""], strict=True):
            if carets := _CARETS.fullmatch(below):
                start, end = carets.span(1)
                pieces[-1] += line[:start]
                pieces += [line[start:end], f"{line[end:]}\n"]
            elif not _CARETS.fullmatch(line):
                pieces[-1] += f"{line}\n"
        return [*pieces[:-1], pieces[-1].removesuffix("\n")]


@dataclass(frozen=True)
class Table:
    """Columns, which must stay aligned."""

    kind = "table"
    text: str

    @property
    def panels(self) -> list[str]:
        """Tables that stand side by side, each on its own, so a narrow screen can stack them."""
        lines = self.text.splitlines()
        width = max(map(len, lines))
        columns = zip(*(line.ljust(width) for line in lines), strict=True)
        ink = "".join("#" if "".join(column).strip() else " " for column in columns)
        spans = [found.span() for found in re.finditer(rf"#( {{0,{GUTTER - 1}}}#)*", ink)]
        # Each table has a heading. Without one, the gap is only a matter of alignment.
        if len(lines) == 1 or not all(lines[0][start:end].strip() for start, end in spans):
            return [self.text]
        panels = ("\n".join(line[start:end].rstrip() for line in lines) for start, end in spans)
        return [panel.rstrip() for panel in panels]


Part = Paragraph | Listing | Table


def split_message(message: str) -> list[Part]:
    """Indented lines are code or tables. The rest is prose, wrapped for a terminal."""
    parts: list[Part] = []
    for block in re.split(r"\n\s*\n", message.expandtabs().strip("\n")):
        written = (line for line in block.splitlines() if line.strip())
        for indented, lines in groupby(written, lambda line: line.startswith(" ")):
            if indented:
                text = dedent("\n".join(lines))
                is_table = _COLUMN_GAP.search(text) and "^" not in text
                parts.append(Table(text) if is_table else Listing(text))
            else:
                parts.append(Paragraph(" ".join(lines)))
    return parts

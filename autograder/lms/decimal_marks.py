"""Read and write numbers with the roster's own decimal mark."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from decimal import ROUND_HALF_UP, Decimal

# Three digits after a mark may be thousands, so they don't show which mark it is.
WITH_DECIMALS = re.compile(r"-?[\d.,' \xa0\u202f]*([.,])(\d{1,2}|\d{4,})")


def decimal_mark(cells: Iterable[str]) -> str | None:
    marks = Counter(match[1] for cell in cells if (match := WITH_DECIMALS.fullmatch(cell)))
    return max(marks, key=marks.__getitem__, default=None)


def read_number(cell: str, mark: str | None = None) -> float | None:
    """None for text, and for `1,000` unless the file's decimal mark is given."""
    digits = re.sub(r"[' ]", "", unicodedata.normalize("NFKC", cell))
    if re.fullmatch(r"\d([.,]\d+)?[eE][+-]?\d\d?", digits):
        return float(digits.replace(",", "."))
    mark = decimal_mark([digits]) or mark or ""
    if not re.fullmatch(r"[+-]?\d+" + (rf"([.,]\d{{3}})*(\{mark}\d+)?" if mark else ""), digits):
        return None
    whole, _, fraction = digits.rpartition(mark) if mark and mark in digits else (digits, "", "")
    return float(f"{re.sub('[.,]', '', whole)}.{fraction}")


def is_number(cell: str) -> bool:
    return read_number(cell, ".") is not None


def write_number(value: float, mark: str) -> str:
    rounded = Decimal(f"{value:.8f}").quantize(Decimal("0.01"), ROUND_HALF_UP)
    return str(rounded).replace(".", mark)

"""Find each graded student's rows in the roster. A doubtful student is left unmatched."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable

from autograder.export.roster import Roster
from autograder.export.sheet import Row
from autograder.grading.model import Record

LOGIN_HEADINGS = ("SIS Login ID", "SIS User ID", "Integration ID", "Username", "ID number")


def pair(roster: Roster, records: list[Record]) -> dict[Row, Record]:
    """By the LMS's number; for work that came another way, by login or e-mail, then by name."""
    by_number = _index(roster, lambda row: [f"{roster.lms}:{roster.students[row]}"])
    by_name = _index(roster, lambda row: [_name_key(roster.name(row))])
    pairs, others = {}, []
    for record in records:
        if not record.lms_id.startswith(f"{roster.lms}:"):
            others.append(record)
            continue
        for row in by_number[record.lms_id]:
            # Another assignment's worksheet may give the same number to someone else.
            namesakes = by_name[_name_key(record.student.name)]
            if roster.lms == "canvas" or row in namesakes or not (namesakes or row in pairs):
                pairs[row] = record
    columns = [column for h in LOGIN_HEADINGS if (column := roster.column(h)) is not None]
    by_login = _index(roster, lambda row: _logins(roster, row, columns))
    fits = [
        (record, by_login[_login_key(record.student.id)] or by_name[_name_key(_name(record))])
        for record in others
    ]
    claims = Counter(row for _, rows in fits for row in rows)
    sure = {rows[0]: record for record, rows in fits if len(rows) == 1 and claims[rows[0]] == 1}
    return sure | pairs


def _index(roster: Roster, keys: Callable[[Row], Iterable[str]]) -> defaultdict[str, list[Row]]:
    rows = defaultdict(list)
    for row in roster.students:
        for key in set(keys(row)) - {""}:
            rows[key].append(row)
    return rows


def _logins(roster: Roster, row: Row, columns: list[int]) -> list[str]:
    logins = [row[column] for column in columns] + [
        row[i] for i, c in enumerate(row.raw) if "@" in c
    ]
    logins += [login.partition("@")[0] for login in logins]
    return [_login_key(login) for login in [*logins, roster.students[row]]]


def _login_key(login: str) -> str:
    return login.casefold().lstrip("0")  # spreadsheets drop a number's leading zeros


def _name(record: Record) -> str:
    return record.student.name or record.student.id


def _name_key(name: str) -> str:
    """The same for `Doe, Jane` and `jane_doe`."""
    plain = unicodedata.normalize("NFKC", name).casefold().replace("'", "")
    return " ".join(sorted(re.findall(r"[^\W_]+", plain)))

"""Which answers are out in marking sheets, and which rows have been taken back."""

from collections.abc import Iterable

from sqlalchemy import Table, bindparam, delete, insert, select

from autograder.class_folder import ClassFolder
from autograder.grading.gradebook.connect import load_config, open_gradebook
from autograder.grading.gradebook.tables import SHEET_ROWS, SHEETS_OUT

TakenRows = dict[tuple[str, str], str]  # by a row's code and place: a digest of its cells


def taken_rows(folder: ClassFolder) -> TakenRows:
    with open_gradebook(load_config(folder)) as gradebook:
        return {(r.code, r.place): r.digest for r in gradebook.db.execute(select(SHEET_ROWS))}


def answers_out(folder: ClassFolder) -> dict[str, str]:
    """By answer: what it could earn when it went out."""
    with open_gradebook(load_config(folder)) as gradebook:
        return {row.answer: row.worth for row in gradebook.db.execute(select(SHEETS_OUT))}


def note_handed_out(folder: ClassFolder, worths: dict[str, str], codes: Iterable[str]) -> None:
    """A code that goes out again is no longer one that was taken back."""
    out = [{"answer": answer, "worth": worth} for answer, worth in worths.items()]
    _replace(folder, SHEETS_OUT, [{"answer": answer} for answer in worths], out)
    _replace(folder, SHEET_ROWS, [{"code": code} for code in codes], [])


def note_taken_back(folder: ClassFolder, rows: TakenRows, answers: Iterable[str]) -> None:
    keys = [{"code": code, "place": place} for code, place in rows]
    taken = [key | {"digest": digest} for key, digest in zip(keys, rows.values(), strict=True)]
    _replace(folder, SHEET_ROWS, keys, taken)
    _replace(folder, SHEETS_OUT, [{"answer": answer} for answer in answers], [])


def _replace(
    folder: ClassFolder, table: Table, old: list[dict[str, str]], new: list[dict[str, str]]
) -> None:
    if old:
        with open_gradebook(load_config(folder)) as gradebook:
            execute = gradebook.db.connection().execute
            execute(delete(table).filter_by(**{name: bindparam(name) for name in old[0]}), old)
            if new:
                execute(insert(table), new)
            gradebook.db.commit()

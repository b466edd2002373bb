"""Which answers are out in marking sheets, and which rows have been taken back."""

from collections.abc import Iterable

from autograder.class_folder import ClassFolder
from autograder.grading.gradebook.connect import open_gradebook
from autograder.grading.gradebook.tables import SHEET_ROWS, SHEETS_OUT

TakenRows = dict[tuple[str, str], str]  # by a row's code and place: a digest of its cells


def taken_rows(folder: ClassFolder) -> TakenRows:
    with open_gradebook(folder) as book:
        return {(r.code, r.place): r.digest for r in book.rows(SHEET_ROWS)}


def answers_out(folder: ClassFolder) -> dict[str, str]:
    """By answer: what it could earn when it went out."""
    with open_gradebook(folder) as book:
        return {row.answer: row.worth for row in book.rows(SHEETS_OUT)}


def note_handed_out(folder: ClassFolder, worths: dict[str, str], codes: Iterable[str]) -> None:
    """A code that goes out again is no longer one that was taken back."""
    with open_gradebook(folder) as book:
        book.put_rows(SHEETS_OUT, [{"answer": a, "worth": worth} for a, worth in worths.items()])
        book.delete_rows(SHEET_ROWS, [{"code": code} for code in codes])
        book.db.commit()


def note_taken_back(folder: ClassFolder, rows: TakenRows, answers: Iterable[str]) -> None:
    taken = [{"code": code, "place": place, "digest": rows[code, place]} for code, place in rows]
    with open_gradebook(folder) as book:
        book.put_rows(SHEET_ROWS, taken)
        book.delete_rows(SHEETS_OUT, [{"answer": answer} for answer in answers])
        book.db.commit()

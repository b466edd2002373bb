"""nbgrader's list of students, which Formgrader's Manage Students edits."""

from typing import Any

from autograder.grading.gradebook.connect import ClassBook
from autograder.grading.gradebook.tables import STUDENTS
from autograder.grading.model import Student

# Formgrader writes names into its pages raw.
_TO_FORMGRADER, _FROM_FORMGRADER = str.maketrans("<>", "‹›"), str.maketrans("‹›", "<>")


def enrolled(book: ClassBook) -> dict[str, Student]:
    return {row.id: Student(row.id, _name(row), row.email or "") for row in book.rows(STUDENTS)}


def as_listed(name: str) -> str:
    """The name as it is read back from the list."""
    return name.translate(_FROM_FORMGRADER).strip()


def name_columns(name: str) -> dict[str, str | None]:
    first, _, last = name.translate(_TO_FORMGRADER).rpartition(" ")
    return {"first_name": first if last else None, "last_name": last or None}


def _name(row: Any) -> str:
    return as_listed(" ".join(filter(None, [row.first_name, row.last_name])))

"""Students' names, which come with their work and can be corrected in Manage Students."""

from collections import Counter, defaultdict
from dataclasses import replace
from typing import Any

from nbgrader.api import Assignment, Gradebook
from sqlalchemy import insert, select, update

from autograder.grading.gradebook.tables import NOTEBOOKS, OUTCOMES, STUDENTS, SUBMISSIONS
from autograder.grading.intake.spelling import canvas_spellings, name_key
from autograder.grading.model import Student

# Formgrader writes names into its pages raw.
_TO_FORMGRADER, _FROM_FORMGRADER = str.maketrans("<>", "‹›"), str.maketrans("‹›", "<>")


def enrolled(gradebook: Gradebook, only: str | None = None) -> dict[str, Student]:
    rows = gradebook.db.execute(select(STUDENTS).filter_by(**{"id": only} if only else {}))
    return {row.id: Student(row.id, _name(row), row.email or "") for row in rows}


def named_in(gradebook: Gradebook, lesson: str, only: str | None = None) -> dict[str, Student]:
    """Canvas puts a group's name on one member's work, so its names hold for one lesson.

    A name that someone has corrected holds for all.
    """
    students = enrolled(gradebook, only)
    rows = [row for row in _lms_names(gradebook, only) if _is_canvas_name(row)]
    uncorrected = {row.student_id for row in rows if row.name == students[row.student_id].name}
    return students | {
        row.student_id: replace(students[row.student_id], name=row.name)
        for row in rows
        if row.lesson == lesson and row.student_id in uncorrected
    }


def enrol(gradebook: Gradebook, students: list[Student]) -> None:
    """Add those who are new. A name follows the LMS's until someone has corrected it.

    Of Canvas's names the commonest is kept, since another may be a group's.
    """
    known = enrolled(gradebook)
    for student in students:
        old = known.get(student.id)
        first, _, last = student.name.translate(_TO_FORMGRADER).rpartition(" ")
        name = {"first_name": first if last else None, "last_name": last or None}
        if old is None:
            gradebook.db.execute(insert(STUDENTS), {"id": student.id} | name)
            known[student.id] = student
        elif student.name not in ("", old.name):
            from_lms = _lms_names(gradebook, student.id)
            uses = Counter(row.name for row in from_lms if _is_canvas_name(row))
            is_commoner = not uses[old.name] or uses[student.name] > uses[old.name]
            if not old.name or (is_commoner and any(row.name == old.name for row in from_lms)):
                gradebook.db.execute(update(STUDENTS).where(STUDENTS.c.id == student.id), name)


class StudentFinder:
    """Finds students by whatever an instructor may call them."""

    def __init__(self, gradebook: Gradebook) -> None:
        self._students = enrolled(gradebook)
        names = {s.id: [s.id, s.name, s.email, f"{s.name} {s.id}"] for s in self._students.values()}
        for row in _lms_names(gradebook):
            names[row.student_id] += row.name, row.lms_id, row.lms_id.partition(":")[2]
        self._ids: defaultdict[str, set[str]] = defaultdict(set)
        for student, own in names.items():
            for key in filter(None, map(_key, own)):
                self._ids[key].add(student)

    def called(self, text: str) -> list[Student]:
        """Those with this id, else those with this name, e-mail address or id in the LMS."""
        if text in self._students:
            return [self._students[text]]
        return self.named(text)

    def named(self, text: str) -> list[Student]:
        keys = _key(text), *canvas_spellings(text)
        ids = {student for key in keys for student in self._ids.get(key, ())}
        return [self._students[student] for student in sorted(ids)]


def _lms_names(gradebook: Gradebook, student: str | None = None) -> list[Any]:
    query = (
        select(SUBMISSIONS.c.student_id, OUTCOMES.c.name, OUTCOMES.c.lms_id)
        .add_columns(Assignment.name.label("lesson"))
        .select_from(NOTEBOOKS.join(SUBMISSIONS).join(Assignment))
        .join(OUTCOMES, OUTCOMES.c.notebook_id == NOTEBOOKS.c.id)
    )
    query = query.where(SUBMISSIONS.c.student_id == student) if student else query
    return list(gradebook.db.execute(query))


def _is_canvas_name(row: Any) -> bool:
    return bool(row.name and row.lms_id.startswith("canvas:"))


def _name(row: Any) -> str:
    return " ".join(filter(None, [row.first_name, row.last_name])).translate(_FROM_FORMGRADER)


def _key(text: str) -> str:
    """The order of the words matters in an address, but not in a name."""
    return text.strip().casefold() if "@" in text else name_key(text)

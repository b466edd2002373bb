"""More time for one student. nbgrader can only grant it once the work has arrived."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from nbgrader.api import Assignment, Gradebook, SubmittedAssignment
from sqlalchemy import delete, insert, select, update

from autograder.class_folder import ClassFolder
from autograder.errors import CourseError
from autograder.grading.gradebook.students import StudentFinder
from autograder.grading.gradebook.tables import EXTENSIONS
from autograder.grading.intake.folder_names import without_labels
from autograder.grading.intake.records import student_records
from autograder.grading.intake.spelling import name_key
from autograder.grading.intake.worksheets import read_facts
from autograder.grading.model import Student


@dataclass(frozen=True)
class Extension:
    student: str | None  # the id that has it, perhaps a group's; None if the name fits nobody yet
    due: datetime | None  # None if the lesson has no due date
    is_waiting: bool  # for work to apply to
    longer: str | None = None  # another member of the group, whose longer extension counts


def grant_extension(
    folder: ClassFolder, gradebook: Gradebook, lesson: str, who: str, days: float
) -> Extension:
    finder = StudentFinder(gradebook)
    found, facts = finder.called(who), read_facts(folder, lesson)
    if len(found) > 1:  # a group's name fits each member whose ID has been on one of its files
        found = [s for s in found if not facts.superseded.get(s.id)] or found
    if len(found) > 1:
        ids = ", ".join(student.id for student in found)
        raise CourseError(f"{who!r} could be any of {ids}. Give an id or an e-mail address.")
    is_without_work = found and days and found[0].id not in _with_work(gradebook, lesson)
    if is_without_work and _is_known_by_id_alone(folder, finder, found[0]):
        raise CourseError(
            f"{who} has a namesake, so their work in {lesson} will have another id. "
            "Give their e-mail address in Moodle instead."
        )
    key = found[0].id if found else who
    due, extension = gradebook.update_or_create_assignment(lesson).duedate, timedelta(days=days)
    for row in gradebook.db.execute(select(EXTENSIONS).filter_by(lesson=lesson)).all():
        if row.student == key or (found and finder.called(row.student) == found):
            gradebook.db.execute(delete(EXTENSIONS).filter_by(lesson=lesson, student=row.student))
    apply_waiting_extensions(folder, gradebook)
    owner, longer = _owner_of_work(folder, gradebook, finder, lesson, key), None
    members = list(facts.participants.values())
    if owner and (owner == key or members.count(owner) < 2):  # not one member speaking for a group
        gradebook.db.execute(delete(EXTENSIONS).filter_by(lesson=lesson, owner=owner))
    if extension:
        _record(gradebook, lesson, key, extension, owner)
    if owner:
        for row in gradebook.db.execute(select(EXTENSIONS).filter_by(lesson=lesson, owner=owner)):
            if row.extension > extension:
                extension, longer = row.extension, row.student
        gradebook.find_submission(lesson, owner).extension = extension or None
    gradebook.db.commit()
    return Extension(owner or (key if found else None), due and due + extension, not owner, longer)


def apply_waiting_extensions(folder: ClassFolder, gradebook: Gradebook) -> list[str]:
    """Move each to its submission, if that has arrived, and list those. The caller commits.

    Of several for one submission, as a group's members may have, the longest counts.
    """
    if not (rows := gradebook.db.execute(select(EXTENSIONS).filter_by(owner=None)).all()):
        return []
    finder, applied = StudentFinder(gradebook), []
    for row in rows:
        if owner := _owner_of_work(folder, gradebook, finder, row.lesson, row.student):
            submission = gradebook.find_submission(row.lesson, owner)
            submission.extension = max(row.extension, submission.extension or timedelta())
            _record(gradebook, row.lesson, row.student, row.extension, owner)
            applied.append(f"{row.student}, {row.lesson}")
    return applied


def current_extensions(
    folder: ClassFolder, gradebook: Gradebook, lesson: str
) -> dict[str, timedelta]:
    """By the id that has the work, once those that waited for it have been applied."""
    apply_waiting_extensions(folder, gradebook)
    gradebook.db.commit()
    submissions = gradebook.assignment_submissions(lesson)
    return {own.student_id: own.extension for own in submissions if own.extension}


def pass_on_extension(gradebook: Gradebook, lesson: str, student: str, successor: str) -> None:
    """Move it from work that no longer counts to the work that does. The caller commits."""
    if not {student, successor} <= _with_work(gradebook, lesson):
        return
    old, new = (gradebook.find_submission(lesson, who) for who in (student, successor))
    if old.extension:
        own = update(EXTENSIONS).filter_by(lesson=lesson, owner=student)
        if not gradebook.db.execute(own.values(owner=successor)).rowcount:  # nbgrader granted it
            _record(gradebook, lesson, student, old.extension, successor)
        old.extension, new.extension = None, max(old.extension, new.extension or timedelta())


def _record(
    gradebook: Gradebook, lesson: str, who: str, extension: timedelta, owner: str | None
) -> None:
    gradebook.db.execute(delete(EXTENSIONS).filter_by(lesson=lesson, student=who))
    gradebook.db.execute(
        insert(EXTENSIONS).values(lesson=lesson, student=who, extension=extension, owner=owner)
    )


def unmatched_extensions(gradebook: Gradebook) -> list[tuple[str, str]]:
    """The lesson and name of each that fits no one student, or that others' work came without."""
    if not (rows := gradebook.db.execute(select(EXTENSIONS).filter_by(owner=None)).all()):
        return []
    finder = StudentFinder(gradebook)
    return [
        (row.lesson, row.student)
        for row in rows
        if _with_work(gradebook, row.lesson) or len(finder.called(row.student)) != 1
    ]


def _with_work(gradebook: Gradebook, lesson: str) -> set[str]:
    ids = select(SubmittedAssignment.student_id).join(Assignment).where(Assignment.name == lesson)
    return set(gradebook.db.scalars(ids))


def _addresses(folder: ClassFolder, student: Student) -> set[str]:
    tables = (read_facts(folder, lesson).people.get(student.id, []) for lesson in folder.lessons())
    own = {rows[0][1] for rows in tables if len(rows) == 1}  # not a group's
    return {student.email, *own} - {""}


def _is_known_by_id_alone(folder: ClassFolder, finder: StudentFinder, student: Student) -> bool:
    """A namesake in Moodle has a new id in each lesson, so only an address leads to their work."""
    records = student_records(folder, student.id).values()
    is_namesake = len(finder.called(student.name)) > 1
    in_moodle = any(record.origin.lms == "moodle" for record in records)
    return is_namesake and in_moodle and not _addresses(folder, student)


def _owner_of_work(
    folder: ClassFolder, gradebook: Gradebook, finder: StudentFinder, lesson: str, who: str
) -> str | None:
    """The id under which this person's work in the lesson is graded, if it has arrived.

    That isn't their usual id if they worked in a group, or have a namesake in Moodle. The
    roster says whose work it is: by Canvas's ID, by e-mail address, or by a name that only one
    person has.
    """
    found, with_work = finder.called(who), _with_work(gradebook, lesson)
    if len(found) > 1:
        return None
    name, addresses, facts = who, {who}, read_facts(folder, lesson)
    for student in found:
        for record in student_records(folder, student.id).values():
            owner = facts.participants.get(record.origin.key)
            if record.origin.lms == "canvas" and owner in with_work:
                return owner
        if student.id in with_work:
            later = facts.superseded.get(student.id)
            return later[1] if later and later[1] in with_work else student.id
        name = student.name
        if not name:  # the id came from a mailed file's name, and the LMS has since given another
            name = without_labels(student.id)
            others = [other.id for other in finder.named(name) if other.id != student.id]
            if len(others) == 1 and others[0] in with_work:
                return _owner_of_work(folder, gradebook, finder, lesson, others[0])
        addresses |= _addresses(folder, student)
    addresses = {address.casefold() for address in addresses if address}
    people = [(id, *row) for id, rows in facts.people.items() for row in rows]
    fits = [id for id, _, address in people if address.casefold() in addresses]
    if not fits and name and len(finder.called(name)) < 2:
        fits = [id for id, own, _ in people if name_key(own) == name_key(name)]
    return fits[0] if len(fits) == 1 and fits[0] in with_work else None

"""A lesson's records, each with what the LMS said about the work when it was taken in."""

from dataclasses import dataclass, field

from autograder.class_folder import ClassFolder
from autograder.grading.gradebook.connect import load_config
from autograder.grading.gradebook.lateness import Lateness, LatePolicy
from autograder.grading.gradebook.records import CANNOT_REGRADE, WORK_GONE, read_records
from autograder.grading.intake.records import Origin, read_record
from autograder.grading.intake.worksheets import read_facts
from autograder.grading.model import Record


@dataclass(frozen=True, eq=False)
class Result:
    record: Record
    origin: Origin
    needs_time_if_late: bool = False  # it has no time, and lateness would cost points
    upload: str = ""  # tells this attempt from the student's others
    moodle_upload: str = ""  # the last one, even if a correction has replaced it since
    attempts: dict[str, str] = field(default_factory=dict)  # as in `WorksheetFacts`
    worksheet_time: str = ""  # its time as written there, if a worksheet gave it

    @property
    def student(self) -> str:
        return self.record.student.id

    @property
    def is_deleted(self) -> bool:
        """The grade is still in the gradebook, but its work has been taken out of submitted/."""
        return any(note.text in self.record.note for note in (WORK_GONE, CANNOT_REGRADE))


def read_results(folder: ClassFolder, lessons: list[str]) -> dict[str, list[Result]]:
    """By lesson, leaving out those in which nothing was handed in."""
    results: dict[str, list[Result]] = {lesson: [] for lesson in lessons}
    policy = LatePolicy(load_config(folder))
    facts = {lesson: read_facts(folder, lesson) for lesson in lessons}
    for record in read_records(folder, None if lessons[1:] else lessons[0]):
        if record.lesson in results:
            student = record.student.id
            intake = read_record(folder, student, record.lesson)
            # Someone who sent this lesson by e-mail may be known to the LMS from another.
            origin = intake.origin if intake and intake.origin.lms else Origin(lms_id=record.lms_id)
            upload = intake.stored if intake else ""
            penalty = policy.penalty(student, record.total or 0.0, Lateness(late=True))
            needs_time = record.timestamp is None and penalty != 0
            in_moodle = intake.seen.get("moodle", "") if intake else ""
            attempts = facts[record.lesson].attempts.get(student, {})
            written = facts[record.lesson].written_time(student, record.timestamp)
            results[record.lesson].append(
                Result(record, origin, needs_time, upload, in_moodle, attempts, written)
            )
    return {lesson: own for lesson, own in results.items() if own}

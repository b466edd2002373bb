"""A lesson's records, each with its standing, as the export and the feedback need them."""

from dataclasses import dataclass

from autograder.errors import CourseError
from autograder.grading.model import Record
from autograder.grading.standing.rosters import numbering
from autograder.grading.standing.standings import Standing, Standings
from autograder.lms.model import RosterEntry


@dataclass(frozen=True, eq=False)
class Result:
    record: Record
    standing: Standing

    @property
    def student(self) -> str:
        return self.record.student.id

    def keys(self, lms: str) -> set[str]:
        """Of the rows that it counts for, in this LMS's roster."""
        numbers = numbering(lms, self.record.lesson)
        return {key for own, key in self.standing.rows if own == numbers}


@dataclass(frozen=True)
class LessonResults:
    lesson: str
    results: list[Result]
    standings: Standings

    def rows(self, lms: str) -> list[RosterEntry]:
        return self.standings.rosters.rows(lms, self.lesson)


def by_lesson(records: list[Record], standings: Standings, asked: list[str]) -> list[LessonResults]:
    """The lessons that were asked for, or else each that has any work."""
    results: dict[str, list[Result]] = {lesson: [] for lesson in asked}
    for record in (record for record in records if not asked or record.lesson in results):
        standing = standings[record.lesson, record.student.id]
        results.setdefault(record.lesson, []).append(Result(record, standing))
    if not results or not all(results.values()):
        where = "".join(f" in {lesson}" for lesson in asked if not results[lesson])
        raise CourseError(f"Nothing has been graded{where}. Run `course grade` first.")
    return [LessonResults(lesson, own, standings) for lesson, own in results.items()]

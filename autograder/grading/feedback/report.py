"""report.html: how the class did, what needs the instructor, and what to teach again."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from statistics import median
from urllib.parse import quote

from autograder.grading.feedback.exercises import ExerciseOutcome, ExerciseResult, by_exercise
from autograder.grading.feedback.identical_work import IdenticalWork
from autograder.grading.feedback.templating import TEMPLATES
from autograder.grading.model import NOT_ATTEMPTED, NOT_GIVEN, Hold, Record

BANDS = 10


@dataclass
class LostPoints:
    """Something that cost students points: a mistake in code, or a point of a rubric."""

    exercise: str
    label: str
    named: bool
    records: list[Record] = field(default_factory=list)  # of those who made it
    among: int = 0  # the answers that it could have been found in

    @property
    def share(self) -> float:
        return len(self.records) / self.among


@dataclass
class ExerciseSummary:
    title: str
    optional: bool
    outcomes: Counter[ExerciseOutcome] = field(default_factory=Counter)

    @property
    def scored(self) -> int:
        return self.outcomes.total() - self.outcomes["waiting"]


class LessonSummary:
    def __init__(
        self, name: str, records: list[Record], identical: Sequence[IdenticalWork]
    ) -> None:
        self.name, self.records = name, records
        self.identical = [each for each in identical if each.records[0].lesson == name]
        self.graded = [record for record in records if record.status != "not_graded"]
        self.percents = [p for p in map(_code_percent, self.graded) if p is not None]
        self.exercises: dict[str, ExerciseSummary] = {}
        self._mistakes: dict[tuple[str, str], LostPoints] = {}
        self._missed_points: dict[tuple[str, str], LostPoints] = {}
        for record in self.graded:
            for exercise in by_exercise(record.marks):
                self._add(record, exercise)
        for mistake in self._mistakes.values():
            mistake.among = self.exercises[mistake.exercise].scored

    def _add(self, record: Record, exercise: ExerciseResult) -> None:
        title = exercise.title
        summary = self.exercises.setdefault(title, ExerciseSummary(title, exercise.optional))
        summary.outcomes[exercise.outcome] += 1
        if exercise.optional or exercise.outcome == "waiting":
            return
        for name, label in _mistakes_in(exercise).items():
            first = LostPoints(title, label, named=bool(name))
            self._mistakes.setdefault((title, name or label), first).records.append(record)
        for point in (point for mark in exercise.marks for point in mark.rubric):
            label = point.title or point.text
            missed = self._missed_points.setdefault((title, label), LostPoints(title, label, True))
            missed.among += 1
            if point.earned < point.points:
                missed.records.append(record)

    @property
    def mistakes(self) -> list[LostPoints]:
        """Named mistakes first: only they say what to teach."""
        return sorted(self._mistakes.values(), key=lambda m: (not m.named, -m.share))

    @property
    def missed_points(self) -> list[LostPoints]:
        missed = (point for point in self._missed_points.values() if point.records)
        return sorted(missed, key=lambda point: -point.share)

    @property
    def held(self) -> dict[Hold, list[Record]]:
        held = {hold: [r for r in self.records if hold in r.holds] for hold in Hold}
        return {hold: records for hold, records in held.items() if records}

    def noted(self, attention: bool) -> list[Record]:
        """Ungraded work is left out, since it is listed with its notes already."""
        return [
            record
            for record in self.graded
            if record.notes and any(n.kind == "attention" for n in record.notes) == attention
        ]

    @property
    def median_percent(self) -> float:
        return median(self.percents)

    @property
    def histogram(self) -> list[int]:
        """Students in each tenth of the points for code, then those who have them all."""
        counts = Counter(int(percent * BANDS / 100) for percent in self.percents)
        return [counts[band] for band in range(BANDS + 1)]


def render_report(records: Iterable[Record], identical: Sequence[IdenticalWork] = ()) -> str:
    by_lesson, ids_by_name = defaultdict(list), defaultdict(set)
    for record in records:
        by_lesson[record.lesson].append(record)
        ids_by_name[_comparable(record)].add(record.student.id)

    def name(record: Record) -> str:
        student = record.student
        has_namesake = student.name and len(ids_by_name[_comparable(record)]) > 1
        return f"{student.name} ({student.id})" if has_namesake else student.name or student.id

    return TEMPLATES.get_template("report.html").render(
        lessons=[
            LessonSummary(lesson, by_lesson[lesson], identical) for lesson in sorted(by_lesson)
        ],
        name=name,
        address=_feedback_address,
    )


def _comparable(record: Record) -> str:
    return " ".join((record.student.name or record.student.id).casefold().split())


def _mistakes_in(exercise: ExerciseResult) -> dict[str, str]:
    """The label of each mistake by its id, which is "" if it has no name. Each counts once."""
    faults = [m for m in exercise.faults if m.mistake not in (NOT_ATTEMPTED, NOT_GIVEN)]
    if not faults or exercise.outcome == "untouched":
        return {}
    if named := {m.mistake: m.label or m.mistake.replace("_", " ") for m in faults if m.mistake}:
        return named
    if exercise.written or all(m.auto_score in (None, m.max_score) for m in faults):
        return {"": "got less than full marks from a marker"}
    return {"": "went wrong in a way that has no name"}


def _code_percent(record: Record) -> float | None:
    """Points for code compare fairly while written answers wait for a marker."""
    marks = [mark for mark in record.marks if not mark.written and mark.score is not None]
    if not (most := sum(mark.max_score for mark in marks)):
        return None
    earned = sum(mark.score or 0.0 for mark in marks)
    return min(100.0, max(0.0, round(100 * earned / most, 6)))


def _feedback_address(record: Record) -> str:
    path = f"feedback/{record.student.id}/{record.lesson}/{record.lesson}.html"
    return quote(path, errors="replace")

"""report.html: how the class did, and what to teach again."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from statistics import median
from urllib.parse import quote

from autograder.grading.feedback.exercises import ExerciseResult, by_exercise
from autograder.grading.feedback.templating import TEMPLATES
from autograder.grading.model import NOT_ATTEMPTED, Record

BANDS = 10


@dataclass
class Mistake:
    exercise: str
    label: str  # "" when the cause isn't known
    records: list[Record] = field(default_factory=list)


@dataclass
class LessonSummary:
    name: str
    graded: list[Record] = field(default_factory=list)
    not_graded: list[Record] = field(default_factory=list)
    outcomes: dict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    mistakes: dict[tuple[str, str], Mistake] = field(default_factory=dict)

    def add(self, record: Record) -> None:
        if record.status == "not_graded":
            self.not_graded.append(record)
            return
        self.graded.append(record)
        for result in by_exercise(record.marks):
            self.outcomes[result.name][result.outcome] += 1
            for mistake, label in _mistakes_in(result).items():
                first = Mistake(result.name, label)
                self.mistakes.setdefault((result.name, mistake), first).records.append(record)

    @property
    def commonest(self) -> list[Mistake]:
        """Named mistakes first: only they say what to teach."""
        return sorted(self.mistakes.values(), key=lambda m: (not m.label, -len(m.records)))

    @property
    def median_percent(self) -> float:
        return median(map(_percent, self.graded))

    @property
    def histogram(self) -> list[int]:
        """Students in each tenth of the automatic points, then those who have them all."""
        counts = Counter(int(_percent(record) * BANDS / 100) for record in self.graded)
        return [counts[band] for band in range(BANDS + 1)]


def render_report(records: Iterable[Record]) -> str:
    lessons: dict[str, LessonSummary] = {}
    for record in records:
        if record.lesson not in lessons:
            lessons[record.lesson] = LessonSummary(record.lesson)
        lessons[record.lesson].add(record)
    return TEMPLATES.get_template("report.html").render(
        lessons=[lessons[name] for name in sorted(lessons)], address=_feedback_address
    )


def _mistakes_in(result: ExerciseResult) -> dict[str, str]:
    """Labels by id, so that a mistake which fails two tests counts once."""
    faults = [m for m in result.faults if not m.written and m.mistake != NOT_ATTEMPTED]
    named = {m.mistake: m.label or m.mistake.replace("_", " ") for m in faults if m.mistake}
    return named or ({"": ""} if faults else {})


def _percent(record: Record) -> float:
    """Of the automatic points, which compare fairly while written answers wait for a marker."""
    earned = sum(mark.score or 0.0 for mark in record.marks if not mark.written)
    share = earned / record.auto_max if record.auto_max else 1.0
    return min(100.0, max(0.0, round(100 * share, 6)))


def _feedback_address(record: Record) -> str:
    path = f"feedback/{record.student.id}/{record.lesson}/{record.lesson}.html"
    return quote(path, errors="replace")

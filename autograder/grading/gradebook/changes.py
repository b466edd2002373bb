"""Tell whose scores a regrade changed, from what to what, and why.

Scores are put aside before anything that may change them, and stay there until the change has been
reported. So an interrupted run, or a lesson released by another command, hides nothing.
"""

from collections.abc import Iterable
from dataclasses import asdict, dataclass

from autograder.grading.gradebook.connect import ClassBook
from autograder.grading.gradebook.records import LessonGrades
from autograder.grading.gradebook.tables import EARLIER_SCORES
from autograder.grading.gradebook.versions import GRADER_FAILED
from autograder.grading.model import PENALTY_UNKNOWN, Hold, Record

_CAUSES = "work", "tests", "grader"


@dataclass(frozen=True)
class Scores:
    total: float | None
    max_score: float
    late_penalty: float
    exercises: dict[str, float | None]
    by_markers: list[float]
    versions: dict[str, list[str]]  # by field of Versions: its value for each notebook
    lacks_work: bool  # it was deleted, so it can't be graded again

    @classmethod
    def of(cls, record: Record) -> "Scores":
        exercises: dict[str, float | None] = dict.fromkeys(m.exercise for m in record.marks)
        for mark in record.marks:
            if mark.score is not None:
                exercises[mark.exercise] = (exercises[mark.exercise] or 0.0) + mark.score
        return cls(
            record.total,
            record.max_score,
            record.late_penalty,
            exercises,
            [m.manual_score + m.extra_credit for m in record.marks if m.manual_score is not None],
            {name: [getattr(v, name) for v in record.versions] for name in _CAUSES},
            _lacks_work(record),
        )

    def __str__(self) -> str:
        return "no score" if self.total is None else f"{self.total:g}/{self.max_score:g}"


@dataclass(frozen=True)
class Change:
    record: Record
    before: Scores
    after: Scores

    @property
    def exercises(self) -> list[str]:
        """How each exercise's score changed, if there was a total before and after."""
        old, new = self.before.exercises, self.after.exercises
        return [
            f"{name} {_points(old.get(name))} to {_points(new[name])}"
            if name in new
            else f"{name} was removed"
            for name in old | new
            if (old.get(name) or 0) != (new.get(name) or 0)
            and None not in (self.before.total, self.after.total)
        ]

    def __str__(self) -> str:
        old, new, parts = self.before, self.after, self.exercises
        if old.late_penalty != new.late_penalty:
            parts.append(f"late penalty {old.late_penalty:g} to {new.late_penalty:g}")
        detail = f" ({', '.join(parts)})" if parts and None not in (old.total, new.total) else ""
        return f"from {old} to {new}, because {self._reason()}{detail}"

    def _reason(self) -> str:
        old, new = self.before.versions, self.after.versions
        if not any(old["work"]) and any(new["work"]):
            return "this grader took over from nbgrader's"
        if self.before.lacks_work and not self.after.lacks_work:
            return "the work is back in submitted/"
        reasons = ["new work was handed in"] if set(new["work"]) - set(old["work"]) else []
        if self._points_changed():
            reasons += self._reasons_for_points()
        reasons.append(self._reason_for_penalty())
        return " and ".join(filter(None, reasons)) or "it was graded again"

    def _reason_for_penalty(self) -> str:
        old, new = self.before.late_penalty, self.after.late_penalty
        if old == new or None in (self.before.total, self.after.total):
            return ""
        if any(hold in PENALTY_UNKNOWN for hold in self.record.holds):
            return "its late penalty isn't known yet"
        if not (old and new):
            return f"a late penalty {'now' if new else 'no longer'} applies"
        return (
            "" if self._points_changed() else "the due date, the time or the late penalty changed"
        )

    def _points_changed(self) -> bool:
        """Whether the points changed, leaving any penalty aside."""
        old, new = self.before, self.after
        has_totals = None not in (old.total, new.total)
        return bool(self.exercises) or old.max_score != new.max_score or not has_totals

    def _reasons_for_points(self) -> list[str]:
        old, new, reasons = self.before.versions, self.after.versions, []
        if old["tests"] != new["tests"] or self.before.max_score != self.after.max_score:
            reasons.append("the lesson's tests or points changed")
        if GRADER_FAILED in new["grader"]:
            reasons.append("the grader failed on it")
        elif GRADER_FAILED in old["grader"]:
            reasons.append("the grader had failed on it before")
        elif old["grader"] != new["grader"]:
            reasons.append("the grader was upgraded or its settings changed")
        if self.before.by_markers != self.after.by_markers:
            reasons.append("a marker's score changed")
        return reasons


def put_scores_aside(book: ClassBook, grades: LessonGrades, students: Iterable[str]) -> None:
    waiting = _put_aside(book, grades.lesson)
    earlier = map(grades.as_stored, set(students) & grades.stored.keys() - waiting.keys())
    _keep(book, [r for r in earlier if r.total is not None or any(v.work for v in r.versions)])


def changes_since(book: ClassBook, lesson: str, records: list[Record]) -> list[Change]:
    earlier = _put_aside(book, lesson)
    changes = (
        Change(record, earlier[record.student.id], Scores.of(record))
        for record in records
        if record.student.id in earlier and record.counts and not _awaits_grading(record)
    )
    return [c for c in changes if str(c.before) != str(c.after) or c.exercises]


def forget_earlier_scores(book: ClassBook, records: list[Record]) -> None:
    """Drop the earlier scores whose changes have been reported.

    nbgrader's tables still hold a score that was lost with its work, so what was told is kept.
    """
    told = [record for record in records if not _awaits_grading(record)]
    book.delete_rows(EARLIER_SCORES, [{"lesson": r.lesson, "student": r.student.id} for r in told])
    _keep(book, [record for record in told if _lacks_work(record)])


def _awaits_grading(record: Record) -> bool:
    return Hold.NEW_WORK in record.other_holds or Hold.LESSON_CHANGED in record.other_holds


def _keep(book: ClassBook, records: list[Record]) -> None:
    rows = [
        {"lesson": r.lesson, "student": r.student.id, "scores": asdict(Scores.of(r))}
        for r in records
    ]
    book.put_rows(EARLIER_SCORES, rows)
    book.db.commit()


def _put_aside(book: ClassBook, lesson: str) -> dict[str, Scores]:
    return {row.student: Scores(**row.scores) for row in book.rows(EARLIER_SCORES, lesson=lesson)}


def _lacks_work(record: Record) -> bool:
    return record.is_deleted and record.status == "not_graded"


def _points(score: float | None) -> str:
    return "no score" if score is None else f"{score:g}"

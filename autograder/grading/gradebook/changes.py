"""Tell whose scores a regrade changed, from what to what, and why.

Scores are put aside before anything that may change them, and stay there until the change has been
reported. So an interrupted run, or a lesson released by another command, hides nothing.
"""

from collections.abc import Iterable
from dataclasses import dataclass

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


def _describe(old: Scores, record: Record) -> str:
    """Say how the record's scores differ from the old ones and why, or "" if they don't."""
    new = Scores.of(record)
    has_totals = None not in (old.total, new.total)
    details = [
        f"{name} {_points(old.exercises.get(name))} to {_points(new.exercises[name])}"
        if name in new.exercises
        else f"{name} was removed"
        for name in old.exercises | new.exercises
        if has_totals and (old.exercises.get(name) or 0) != (new.exercises.get(name) or 0)
    ]
    if str(old) == str(new) and not details:
        return ""
    new_points = bool(details) or old.max_score != new.max_score or not has_totals
    reasons = _reasons(old, new, new_points)
    if has_totals and old.late_penalty != new.late_penalty:
        details.append(f"late penalty {old.late_penalty:g} to {new.late_penalty:g}")
        if any(hold in PENALTY_UNKNOWN for hold in record.holds):
            reasons.append("its late penalty isn't known yet")
        elif not (old.late_penalty and new.late_penalty):
            reasons.append(f"a late penalty {'now' if new.late_penalty else 'no longer'} applies")
        elif not new_points:
            reasons.append("the due date, the time or the late penalty changed")
    text = f"from {old} to {new}, because {' and '.join(reasons) or 'it was graded again'}"
    return f"{text} ({', '.join(details)})" if details else text


def _reasons(old: Scores, new: Scores, new_points: bool) -> list[str]:
    """`new_points` says whether the points changed, leaving any penalty aside."""
    before, after = old.versions, new.versions
    if not any(before["work"]) and any(after["work"]):
        return ["this grader took over from nbgrader's"]
    if old.lacks_work and not new.lacks_work:
        return ["the work is back in submitted/"]
    reasons = ["new work was handed in"] if set(after["work"]) - set(before["work"]) else []
    if not new_points:
        return reasons
    if before["tests"] != after["tests"] or old.max_score != new.max_score:
        reasons.append("the lesson's tests or points changed")
    if GRADER_FAILED in after["grader"]:
        reasons.append("the grader failed on it")
    elif GRADER_FAILED in before["grader"]:
        reasons.append("the grader had failed on it before")
    elif before["grader"] != after["grader"]:
        reasons.append("the grader was upgraded or its settings changed")
    if old.by_markers != new.by_markers:
        reasons.append("a marker's score changed")
    return reasons


def put_scores_aside(book: ClassBook, grades: LessonGrades, students: Iterable[str]) -> None:
    waiting = _put_aside(book, grades.lesson)
    earlier = map(grades.as_stored, set(students) & grades.stored.keys() - waiting.keys())
    _keep(book, [r for r in earlier if r.total is not None or any(v.work for v in r.versions)])


def changes_since(book: ClassBook, lesson: str, records: list[Record]) -> dict[str, str]:
    """By student: how their score has changed since it was put aside."""
    earlier = _put_aside(book, lesson)
    current = (
        r for r in records if r.student.id in earlier and r.counts and not _awaits_grading(r)
    )
    return {r.student.id: text for r in current if (text := _describe(earlier[r.student.id], r))}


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
        {"lesson": r.lesson, "student": r.student.id, "scores": vars(Scores.of(r))} for r in records
    ]
    book.put_rows(EARLIER_SCORES, rows)
    book.db.commit()


def _put_aside(book: ClassBook, lesson: str) -> dict[str, Scores]:
    return {row.student: Scores(**row.scores) for row in book.rows(EARLIER_SCORES, lesson=lesson)}


def _lacks_work(record: Record) -> bool:
    return record.is_deleted and record.status == "not_graded"


def _points(score: float | None) -> str:
    return "no score" if score is None else f"{score:g}"

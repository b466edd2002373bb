"""Formgrader's lists, with the totals that are exported in place of nbgrader's plain sums."""

from collections import defaultdict
from collections.abc import Iterable
from statistics import fmean
from typing import Any

from nbgrader.apps.api import NbGraderAPI

from autograder.class_folder import ClassFolder
from autograder.grading.gradebook.records import read_records
from autograder.grading.model import Record
from autograder.marking.formgrader.base import Uncached, open_folder, render

Rows = list[dict[str, Any]]


class WithTrueTotals(Uncached):
    @property
    def api(self) -> "TrueTotals":
        return TrueTotals(super().api, open_folder(self.settings))

    def render(self, name: str, **values: Any) -> str:
        return super().render(name, **values) + render("lists.html")


class TrueTotals:
    """Stands in for nbgrader's API. Ungraded work has no score, and is left out of averages."""

    def __init__(self, api: NbGraderAPI, folder: ClassFolder) -> None:
        self._api, self._folder = api, folder

    def __getattr__(self, name: str) -> Any:
        return getattr(self._api, name)

    def get_assignments(self) -> Rows:
        rows, by_lesson = self._api.get_assignments(), defaultdict(list)
        for record in read_records(self._folder):
            by_lesson[record.lesson].append(record.total)
        return [row | {"average_score": _average(by_lesson[row["name"]])} for row in rows]

    def get_notebooks(self, lesson: str) -> Rows:
        rows, records = self._api.get_notebooks(lesson), read_records(self._folder, lesson)
        for row in rows:
            row["average_score"] = _average(_score(record, row["name"]) for record in records)
        return rows

    def get_students(self) -> Rows:
        totals: dict[str, float] = defaultdict(float)
        for record in read_records(self._folder):
            totals[record.student.id] += record.total or 0.0
        return [row | {"score": totals[row["id"]]} for row in self._api.get_students()]

    def get_submissions(self, lesson: str) -> Rows:
        return self._corrected(self._api.get_submissions(lesson), lesson=lesson)

    def get_submission(self, lesson: str, student: str) -> dict[str, Any] | None:
        row = self._api.get_submission(lesson, student)
        return row and self._corrected([row], lesson, student)[0]

    def get_student_submissions(self, student: str) -> Rows:
        return self._corrected(self._api.get_student_submissions(student), student=student)

    def get_notebook_submissions(self, lesson: str, notebook: str) -> Rows:
        rows = self._api.get_notebook_submissions(lesson, notebook)
        return self._corrected(rows, lesson=lesson, of_notebooks=True)

    def get_student_notebook_submissions(self, student: str, lesson: str) -> Rows:
        rows = self._api.get_student_notebook_submissions(student, lesson)
        return self._corrected(rows, lesson, student, of_notebooks=True)

    def _corrected(
        self,
        rows: Rows,
        lesson: str | None = None,
        student: str | None = None,
        of_notebooks: bool = False,
    ) -> Rows:
        """A row is one student's, and is named after a lesson or else after a notebook."""
        records = {(r.student.id, r.lesson): r for r in read_records(self._folder, lesson, student)}
        for row in rows:
            if record := records.get((row["student"], lesson or row["name"])):
                notebook = row["name"] if of_notebooks else None
                marks = [mark for mark in record.marks if notebook in (None, mark.notebook)]
                row["score"] = _score(record, notebook)
                row["max_score"] = sum(mark.max_score for mark in marks)
                row["needs_manual_grade"] = any(mark.needs_marker for mark in marks)
        return rows


def _score(record: Record, notebook: str | None) -> float | None:
    """A late penalty is the whole lesson's, so it isn't taken from one notebook of several."""
    if record.total is None or notebook is None or len(record.notebooks) < 2:
        return record.total
    return sum(mark.score or 0.0 for mark in record.marks if mark.notebook == notebook)


def _average(scores: Iterable[float | None]) -> float | None:
    known = [score for score in scores if score is not None]
    return fmean(known) if known else None

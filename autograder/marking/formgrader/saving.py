"""Save a score or a comment only if its marker has seen the one that it replaces.

Each score and comment goes to the browser with a `seen` field, which Formgrader's own script sends
back unchanged. A save that would overwrite something newer is refused with status 409.
"""

import json
import math
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeAlias

from nbgrader import api
from nbgrader.server_extensions.formgrader import apihandlers
from nbgrader.server_extensions.formgrader.base import BaseApiHandler, check_xsrf
from tornado import web

from autograder.grading.feedback.exercises import points
from autograder.grading.feedback.saved_cells import read_autograded
from autograder.grading.gradebook.manual_marks import record_marks
from autograder.grading.gradebook.rubric_marks import Rubric, carried_over, scored, total_of
from autograder.grading.gradebook.versions import digest
from autograder.grading.model import ManualMark, Mark
from autograder.grading.sanitize.notebook import is_own
from autograder.marking.formgrader.base import Uncached, open_folder, questions_in, record_of, whose
from autograder.marking.formgrader.submission import standing
from autograder.marking.versions import mark_version, only_marker

Row: TypeAlias = api.Grade | api.Comment
OUT_OF_DATE = {
    "work": "This is not saved, since the student's work has been replaced. Reload the page.",
    "rubric": "This is not saved, since the rubric has changed. Reload the page.",
}


class _Marking:
    """How one submitted notebook's marks stand now."""

    def __init__(self, settings: dict[str, Any], notebook: api.SubmittedNotebook) -> None:
        folder = open_folder(settings)
        cells = read_autograded(folder, *whose(notebook))
        record = record_of(folder, notebook)
        self._standing, marks = standing(record, notebook), record.marks if record else ()
        self._marks = {mark.cell: mark for mark in marks if mark.notebook == notebook.name}
        self._rubrics = {q.cell: q.rubric for q in questions_in(folder, notebook)}
        self._work = digest(ascii([cell["source"] for cell in cells if is_own(cell)]))

    def rubric(self, row: Row) -> Rubric:
        return self._rubrics.get(row.name, ()) if isinstance(row, api.Grade) else ()

    def described(self, row: Row) -> dict[str, Any]:
        rubric, fields = self.rubric(row), row.to_dict()
        if isinstance(row, api.Grade):
            mark = self._mark(row)
            version = _grade_version(mark.manual_score, mark.rubric, row.extra_credit)
            fields |= {"manual_score": mark.manual_score, "needs_manual_grade": mark.needs_marker}
            fields["earned"] = carried_over(mark.rubric, rubric) if mark.rubric else None
        else:
            version = _comment_version(row.manual_comment)
        seen = {"work": self._work, "rubric": digest(ascii(rubric)), "version": version}
        return fields | {"seen": seen, "standing": self._standing}

    def conflict(self, row: Row) -> str:
        if isinstance(row, api.Grade):
            mark = self._mark(row)
            theirs = f"set this score to {points(mark.manual_score) or 'nothing'}"
            if earned := [point.title or point.text for point in mark.rubric if point.earned]:
                theirs += f", for “{'” and “'.join(earned)}”"
            if row.extra_credit:
                theirs += f", with {points(row.extra_credit)} of extra credit"
        else:
            theirs = f"changed this comment to “{row.manual_comment or ''}”"
        return f"Since you opened this page, someone else has {theirs}. Yours is not saved."

    def _mark(self, grade: api.Grade) -> Mark:
        """A lesson that was removed from source/ has only nbgrader's rows."""
        plain = Mark(grade.name, "", grade.max_score, False, grade.auto_score, grade.manual_score)
        return self._marks.get(grade.name, plain)


class _MarkingHandler(Uncached, BaseApiHandler):
    def found(self, find: Callable[[str], Any], row_id: str) -> Any:
        self.gradebook.db.expire_all()  # `course grade` or `course marks` may have run since
        try:
            return find(row_id)
        except api.MissingEntry:
            raise web.HTTPError(404) from None

    def write_rows(self, kind: str) -> None:
        find = self.gradebook.find_submission_notebook_by_id
        notebook = self.found(find, self.get_argument("submission_id"))
        marking = _Marking(self.settings, notebook)
        self.write(json.dumps(list(map(marking.described, getattr(notebook, kind)))))

    def refuse(self, status: int, message: str, **more: Any) -> web.Finish:
        self.set_status(status)
        return web.Finish({"message": message, **more})

    def require_seen(self, marking: _Marking, row: Row, wanted: str, blank: str) -> None:
        """`wanted` and `blank` are versions. A program with no `seen` may only fill in a blank."""
        theirs = marking.described(row)
        now = theirs["seen"]
        seen = self.get_json_body().get("seen") or now | {"version": blank}
        for part, message in OUT_OF_DATE.items():
            if seen.get(part) != now[part]:
                raise self.refuse(409, message)
        if now["version"] not in (seen.get("version"), wanted):
            raise self.refuse(409, marking.conflict(row), theirs=theirs)

    def write_saved(self, row: Row) -> None:
        self.gradebook.db.expire_all()
        self.clear()  # of nbgrader's reply, which lacks `seen`
        self.write(_Marking(self.settings, row.notebook).described(row))


class Grades(_MarkingHandler):
    @web.authenticated
    @check_xsrf
    def get(self) -> None:
        self.write_rows("grades")


class Comments(_MarkingHandler):
    @web.authenticated
    @check_xsrf
    def get(self) -> None:
        self.write_rows("comments")


class Grade(_MarkingHandler, apihandlers.GradeHandler):
    @web.authenticated
    def put(self, grade_id: str) -> None:
        folder, earned = open_folder(self.settings), self.get_json_body().get("earned")
        with only_marker(folder):
            grade = self.found(self.gradebook.find_grade_by_id, grade_id)
            marking = _Marking(self.settings, grade.notebook)
            score, extra = self._number("manual_score"), self._number("extra_credit")
            ticked = _ticked(marking.rubric(grade), earned, score)
            wanted, blank = _grade_version(score, ticked, extra), _grade_version(None, (), None)
            self.require_seen(marking, grade, wanted, blank)
            if score is not None and score > grade.max_score:
                advice = " After changing the points, run course grade." if ticked else ""
                most = points(grade.max_score)
                raise self.refuse(400, f"This is not saved, since the most is {most}.{advice}")
            super().put(grade_id)
            mark = ManualMark(*whose(grade.notebook), grade.name, score, rubric=ticked)
            record_marks(folder, [mark])
            self.write_saved(grade)

    def _number(self, field: str) -> float | None:
        if (sent := self.get_json_body().get(field)) is None:
            return None
        with suppress(TypeError, ValueError):
            if 0 <= float(sent) < math.inf:
                return float(sent)
        raise self.refuse(400, f"This is not saved, since “{sent}” isn't a number of 0 or more.")


class Comment(_MarkingHandler, apihandlers.CommentHandler):
    @web.authenticated
    def put(self, comment_id: str) -> None:
        with only_marker(open_folder(self.settings)):
            comment = self.found(self.gradebook.find_comment_by_id, comment_id)
            wanted = _comment_version(self.get_json_body().get("manual_comment"))
            marking = _Marking(self.settings, comment.notebook)
            self.require_seen(marking, comment, wanted, blank=_comment_version(None))
            super().put(comment_id)
            self.write_saved(comment)


def _grade_version(score: float | None, ticked: Rubric, extra_credit: float | None) -> str:
    return digest(ascii((mark_version(score, ticked), extra_credit or 0.0)))


def _comment_version(comment: str | None) -> str:
    return digest(ascii(comment or ""))


def _ticked(rubric: Rubric, earned: list[float | None] | None, score: float | None) -> Rubric:
    """The points behind a score. Full marks and no marks say which, even if none was ticked."""
    for each in earned or [], [point.points for point in rubric], [0.0] * len(rubric):
        if score is not None and len(each) == len(rubric):
            ticked = scored(rubric, each)
            in_range = all(0 <= point.earned <= point.points for point in ticked)
            if in_range and total_of(ticked) == round(score, 6):
                return ticked
    return ()

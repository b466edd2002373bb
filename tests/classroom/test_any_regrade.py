"""As work, marks and points change and runs are interrupted, every output agrees with a model."""

import os
import random
import re
import shutil
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import timedelta
from itertools import count, islice
from unittest.mock import patch

import pytest

from autograder.grading.gradebook.records import read_records
from tests.classroom.making import DUE, LESSON, POINT_A_DAY, RIGHT, WRONG
from tests.grading.making import add, gradebook, rows, save

STUDENTS, STEPS = ("ada", "bo", "cy"), 25
SEEDS = range(int(os.environ.get("REGRADES", "1")))  # set it higher for a longer search


@dataclass(frozen=True)
class Attempt:
    number: int
    code: str | None  # None for a broken file
    why: str
    days_late: int


@dataclass
class Pupil:
    handed_in: Attempt | None = None
    graded: Attempt | None = None
    graded_for: float = 0  # the test's points at the time
    marks: dict = field(default_factory=dict)  # by cell: a score, and the work and points it is for
    extension: int = 0

    def mark_holds(self, cell):
        (_, old, points), new = self.marks[cell], self.graded
        if cell == "why":
            return old == new or bool(old.code and new.code and old.why == new.why)
        return old == new and self.graded_for <= points


class Week:
    """Does each step to the class and to the model."""

    def __init__(self, instructor, seed):
        self.instructor, self.chance, self.numbers = instructor, random.Random(seed), count()
        self.pupils = {student: Pupil() for student in STUDENTS}
        self.points = self.released_points = 3
        self.edited = self.published = False
        instructor.configure(POINT_A_DAY)
        instructor.set_due_date()

    def expected(self, pupil):
        """The final total, or None."""
        work, most = pupil.graded, {"test_double": self.released_points, "why": 2}
        stale = pupil.graded_for != self.released_points
        if not work or self.edited or pupil.handed_in not in (None, work):
            return None
        if (stale and pupil.handed_in) or not all(map(pupil.mark_holds, pupil.marks)):
            return None
        scores = {"test_double": None, "why": None}
        if work.code and not stale:
            scores["test_double"] = most["test_double"] * (work.code == RIGHT)
            scores["why"] = None if work.why else 0
        scores |= {cell: min(score, most[cell]) for cell, (score, *_) in pupil.marks.items()}
        if None in scores.values():
            return None
        return max(0, sum(scores.values()) - max(0, work.days_late - pupil.extension))

    def someone(self, condition=lambda pupil: True):
        students = [student for student, pupil in self.pupils.items() if condition(pupil)]
        student = self.chance.choice(students) if students else None
        return student, self.pupils.get(student)

    def hand_in(self):
        student, pupil = self.someone()
        code = self.chance.choice([RIGHT, RIGHT, WRONG, None])
        why, late = self.chance.choice(["", "", "It doubles."]), self.chance.choice([0, 0, 2])
        work = pupil.handed_in = Attempt(next(self.numbers), code, why, late)
        notebook = self.instructor.answered(f"{code}  # {work.number}", why)
        content = notebook if code else b"{%d" % work.number
        self.instructor.hand_in(student, content, DUE + timedelta(days=late))

    def delete_folder(self):
        student, pupil = self.someone(lambda pupil: pupil.handed_in and pupil.graded)
        if student:
            shutil.rmtree(self.instructor.folder.submitted / student)
            pupil.handed_in = None

    def mark(self):
        student, pupil = self.someone(lambda pupil: pupil.graded)
        for cell in self.chance.choice([["why"], ["test_double", "why"]]) if student else ():
            score = self.chance.choice([0, 1, 2])
            if score != pupil.marks.get(cell, [None])[0] or not pupil.mark_holds(cell):
                pupil.marks[cell] = score, pupil.graded, pupil.graded_for
            self.instructor.mark(student, cell, score)

    def change_points(self):
        self.points = self.chance.choice([1, 3, 6])
        self.instructor.set_points(self.points)
        self.change_words()

    def change_words(self):
        words = f"Hint number {next(self.numbers)}."
        self.instructor.edit(lambda source: add(source, words, cell_type="markdown"))
        self.edited = True

    def hand_out(self):
        self.instructor.run("handout", self.instructor.root.with_name("handout.zip"))
        self.released_points, self.edited = self.points, False

    def extend(self):
        student, pupil = self.someone()
        pupil.extension = self.chance.choice([0, 1, 5])
        self.instructor.run("extend", student, "--lesson", LESSON, "--days", pupil.extension)
        self.published = True

    def grade(self, most=None):
        def until_interrupted(outcomes, *_, **__):
            for outcome in islice(outcomes, most):
                pupil = self.pupils[outcome.submission.student.id]
                pupil.graded, pupil.graded_for = pupil.handed_in, self.points
                yield outcome
            if most is not None:
                raise KeyboardInterrupt

        progress = patch("autograder.classroom.grade.track", until_interrupted)
        with progress, suppress(KeyboardInterrupt):
            self.instructor.grade()
        self.released_points, self.edited, self.published = self.points, False, True
        if most is None:
            for pupil in self.pupils.values():
                assert not pupil.handed_in or (pupil.graded, pupil.graded_for) == (
                    pupil.handed_in,
                    self.points,
                )

    def interrupt(self):
        self.grade(most=self.chance.choice([0, 1]))


def exported(instructor):
    """By student, out of 100."""
    roster = "Student,ID,SIS Login ID,Section,sums (7)\nPoints Possible,,,,100\n"
    roster += "".join(f"{student},{n},{student},A,\n" for n, student in enumerate(STUDENTS, 1))
    source = save(roster.encode(), instructor.root.with_name("roster.csv"))
    upload = source.with_name("upload.csv")
    upload.unlink(missing_ok=True)
    instructor.run("export", source, "--lesson", LESSON, "-o", upload, succeeds=None)
    filled = rows(upload)[1:] if upload.exists() else []
    return {row["SIS Login ID"]: float(row["sums (7)"]) for row in filled if row["sums (7)"]}


def check_published(root, final, most):
    table = {row["student"]: row for row in rows(root / "grades.csv")}
    assert {s: float(row["total"]) for s, row in table.items() if row["final"] == "yes"} == final
    for student, total in final.items():
        page = (root / "feedback" / student / LESSON / f"{LESSON}.html").read_text("utf-8")
        shown = re.search(r'class="total[^>]*>([^<]*)', page)[1]
        assert re.findall(r"[\d.]+|[a-z]+", shown) == [f"{total:g}", f"{most:g}"]
        earned = [float(r["score"]) for r in rows(root / "scores.csv") if r["student"] == student]
        assert sum(earned) - float(table[student]["late_penalty"] or 0) == total
        with gradebook(root) as book:
            stored = book.find_submission(LESSON, student)
            assert not stored.needs_manual_grade
            assert stored.late_submission_penalty == float(table[student]["late_penalty"] or 0)


@pytest.mark.parametrize("seed", SEEDS)
def test_every_output_tells_the_models_story(instructor, seed):
    week = Week(instructor, seed)
    weights = {"hand_in": 4, "grade": 5, "mark": 4, "interrupt": 1.5, "extend": 1}
    weights |= {"change_points": 1, "change_words": 0.5, "hand_out": 1, "delete_folder": 0.7}
    steps = ["hand_in", "hand_in", "grade"]
    steps += week.chance.choices(list(weights), list(weights.values()), k=STEPS)
    last_exported = None
    for number, step in enumerate(steps, start=1):
        week.published = False
        getattr(week, step)()
        totals = {student: week.expected(pupil) for student, pupil in week.pupils.items()}
        final, most = {s: t for s, t in totals.items() if t is not None}, week.released_points + 2
        records = read_records(instructor.folder)
        assert {r.student.id: r.total for r in records if r.final} == final, steps[:number]
        shares = {student: 100 * total / most for student, total in final.items()}
        if shares != last_exported:
            assert exported(instructor) == pytest.approx(shares, abs=0.01), steps[:number]
            last_exported = shares
        if week.published:
            check_published(instructor.root, final, most)

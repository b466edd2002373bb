"""What one student is told about one lesson, apart from how it is laid out.

Of the notebook it reads only the sources of the student's own cells. Tests and outputs could give
away the hidden inputs.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from datetime import UTC

from autograder.class_folder import ClassFolder
from autograder.grading.feedback.exercises import (
    ExerciseOutcome,
    ExerciseResult,
    by_exercise,
    out_of,
    points,
)
from autograder.grading.feedback.message import Paragraph, Part, split_message
from autograder.grading.feedback.saved_cells import nbgrader_role, read_autograded
from autograder.grading.model import PENALTY_UNKNOWN, Cell, Hold, Record
from autograder.grading.sanitize.html import clean_html, markers_html
from autograder.grading.sanitize.notebook import is_own

GENERATED_ID = re.compile(r"cell-[0-9a-f]{16}")  # as nbgrader's toolbar makes them
HOLDS = {
    Hold.SUPERSEDED: "Your group has handed in a later file, which counts in place of this one.",
    Hold.REPLACED: "Other work of yours counts in place of this.",
    Hold.DUPLICATE: "Your instructor has still to choose between this and other work of yours.",
    Hold.NEW_WORK: "Your latest work hasn't been graded yet.",
    Hold.LESSON_CHANGED: "The lesson has changed, so your work will be graded again.",
    Hold.NOT_GRADED: "This is not a zero. Ask your instructor how to hand in the work again.",
    Hold.QUESTION_ADDED: "Your instructor has still to score a question that your copy lacks.",
    Hold.SURROUNDINGS: "A test may have failed through no fault of yours, so a person scores it.",
    Hold.UNMARKED: "A marker has still to read some of your work, so your total may change.",
    Hold.OUTDATED_MARK: "An answer or its points have changed, so a marker will look again.",
    Hold.STUDENT_UNCLEAR: "Your instructor has still to check whose work this is.",
    Hold.DRAFT: "This is a draft, which was never submitted.",
    Hold.NEWER_ATTEMPT: "You handed in again, and that attempt hasn't been graded yet.",
    **dict.fromkeys(PENALTY_UNKNOWN, "Your instructor has still to check whether this was late."),
}


@dataclass(frozen=True)
class OwnCell:
    """A cell of the student's."""

    is_code: bool
    source: str  # Python, or else HTML that is safe to show


@dataclass(frozen=True)
class Notice:
    heading: str
    body: list[Part]
    tone: str = ""  # one of OUTCOMES, for its colour


@dataclass(frozen=True)
class RubricLine:
    outcome: ExerciseOutcome
    sign: str
    name: str
    points: str


@dataclass
class Section:
    exercise: ExerciseResult
    work: list[OwnCell] = field(default_factory=list)
    comments: list[str] = field(default_factory=list)  # HTML that is safe to show

    @property
    def parts(self) -> Iterator[str]:
        """How the points came about, where the heading doesn't say it all."""
        marks = self.exercise.marks
        for number, mark in enumerate(marks, 1):
            by_marker = mark.manual_score is not None
            if len(marks) > 1 or mark.extra_credit or (by_marker and not mark.written):
                name = mark.cell.removeprefix(f"test_{mark.exercise}").strip("_") or "tests"
                if len(marks) == 1:
                    name = "Score"
                elif GENERATED_ID.fullmatch(name):
                    name = f"Test {number}"
                line = f"{name}: {out_of(mark.score, mark.max_score)}"
                if by_marker:
                    line += ", set by your marker"
                if mark.extra_credit:
                    line += f", with {points(mark.extra_credit)} of extra credit"
                yield line

    @property
    def rubric(self) -> Iterator[RubricLine]:
        """A point's wording would give the answer away, so it shows only once it is earned."""
        rubric = (point for mark in self.exercise.marks for point in mark.rubric)
        for number, point in enumerate(rubric, 1):
            earned, worth = point.earned >= point.points, out_of(point.earned, point.points)
            name = point.title or (point.text if earned else f"Point {number}")
            name = name[:1].upper() + name[1:]
            if earned:
                yield RubricLine("right", "✓", name, worth)
            elif point.earned:
                yield RubricLine("partly", "◐", name, worth)
            else:
                yield RubricLine("wrong", "✗", name, worth)

    @property
    def findings(self) -> Iterator[Notice]:
        untouched = self.exercise.outcome == "untouched"
        held = [mark for mark in self.exercise.marks if mark.held_for]
        labels = {m.message: m.label for m in [*self.exercise.faults, *held] if m.message}
        for message, label in labels.items():
            body = split_message(message)
            if label and body and body[0].text.endswith(f": {label}."):
                del body[0]  # the heading says the same
            heading = label or ("Not attempted" if untouched else "What the checks found")
            yield Notice(heading[0].upper() + heading[1:], body, self.exercise.outcome)


@dataclass(frozen=True)
class StudentFeedback:
    record: Record
    sections: list[Section]
    comments: list[str]  # those that belong to no exercise
    other_work: list[OwnCell]

    @property
    def total(self) -> str:
        record = self.record
        return "Not graded" if record.total is None else out_of(record.total, record.max_score)

    @property
    def addressee(self) -> str:
        student = self.record.student
        return (student.name or student.id) if self.record.has_full_name else "you"

    @property
    def handed_in(self) -> str:
        if not (time := self.record.timestamp):
            return ""
        local = time.replace(tzinfo=UTC).astimezone(self.record.zone or UTC)
        return f"handed in {local:%d %b %Y, %H:%M %Z}"

    @property
    def notices(self) -> Iterator[Notice]:
        record = self.record
        holds = [HOLDS[hold] for hold in record.holds]
        names = {name for mark in record.marks for name in (mark.exercise, mark.cell)}
        notes = [_sentence(note.text, names) for note in record.notes if note.for_student]
        if Hold.NOT_GRADED in record.holds:
            yield _notice("Why this couldn't be graded", *notes, *holds, tone="wrong")
            return
        if holds:
            yield _notice("Not final yet", *holds, tone="waiting")
        if notes:
            yield _notice("About your file", *notes)
        if record.late and not record.late_penalty and record.final:
            yield _notice("Handed in late", "No penalty has been applied.")


def read_feedback(folder: ClassFolder, record: Record) -> StudentFeedback:
    names = record.notebooks or (record.lesson,)
    whose = record.student.id, record.lesson
    return gather_feedback(record, {name: read_autograded(folder, *whose, name) for name in names})


def gather_feedback(record: Record, notebooks: Mapping[str, list[Cell]]) -> StudentFeedback:
    exercises = [] if record.status == "not_graded" else by_exercise(record.marks)
    feedback = StudentFeedback(record, [Section(exercise) for exercise in exercises], [], [])
    section_of = {
        (section.exercise.notebook, name): section
        for section in feedback.sections
        for name in (section.exercise.name, *(mark.cell for mark in section.exercise.marks))
    }
    for notebook, cells in notebooks.items() if exercises else ():
        for cell in cells:
            section = section_of.get((notebook, nbgrader_role(cell).get("grade_id", "")))
            if section and (title := cell["metadata"].get("course", {}).get("title")):
                section.exercise = section.exercise.titled(title)
            if _is_work(cell):
                is_code, source = cell["cell_type"] == "code", "".join(cell["source"])
                work = OwnCell(is_code, source if is_code else clean_html(source))
                (section.work if section else feedback.other_work).append(work)
    for number, section in enumerate(feedback.sections, 1):
        if GENERATED_ID.search(section.exercise.title):
            section.exercise = section.exercise.titled(f"Question {number}")
    for place, comment in record.comments.items():
        (section_of.get(place) or feedback).comments.append(markers_html(comment))
    return feedback


def _is_work(cell: Cell) -> bool:
    role = nbgrader_role(cell)
    is_test = role.get("grade") and not role.get("solution")
    return is_own(cell) and not is_test and bool("".join(cell["source"]).strip())


def _sentence(note: str, names: set[str]) -> str:
    """A file's name or an exercise's keeps its small letter."""
    if (word := re.match(r"([a-z]+) ", note)) and word[1] not in names:
        note = note[0].upper() + note[1:]
    return note if note.endswith((".", "?", "!")) else f"{note}."


def _notice(heading: str, *texts: str, tone: str = "") -> Notice:
    return Notice(heading, [Paragraph(text) for text in texts], tone)

"""Record the marks in returned sheets, and refuse each row that can't be trusted."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from autograder.class_folder import ClassFolder
from autograder.grading.feedback.exercises import points
from autograder.grading.gradebook.manual_marks import record_marks
from autograder.grading.gradebook.questions import read_questions
from autograder.grading.gradebook.records import read_records
from autograder.grading.gradebook.sheet_rows import note_taken_back, taken_rows
from autograder.grading.gradebook.versions import digest
from autograder.grading.model import ManualMark
from autograder.marking.answers import WrittenAnswer, answers_to
from autograder.marking.sheets.codes import Coder, RowCode, parse_code, read_coders
from autograder.marking.sheets.columns import ANSWER, CODE
from autograder.marking.sheets.entries import Refused, comment_in, holds_numbers, score_in
from autograder.marking.sheets.reading import SheetRow, read_sheet, sheet_files
from autograder.marking.sheets.workbook import shown_text
from autograder.marking.versions import mark_version, only_marker

USE_REPLACE = "To use this row anyway, add --replace."
LONGEST_LABEL = 20  # letters


@dataclass
class TakenBack:
    recorded: int = 0
    unchanged: int = 0  # the gradebook had them already
    skipped: int = 0  # left empty by the marker
    superseded: int = 0  # the student changed the answer, and the new one has its own mark or row
    refused: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class _Entry:
    """A row that was filled in."""

    row: SheetRow
    answer: WrittenAnswer
    mark: ManualMark

    @property
    def changes_score(self) -> bool:
        new, old = self.mark, self.answer.mark
        before = mark_version(old.manual_score, old.rubric or new.rubric)
        return new.score is not None and mark_version(new.score, new.rubric) != before

    @property
    def changes_comment(self) -> bool:
        comment = self.mark.comment
        return comment is not None and comment.split() != self.answer.comment.split()

    @property
    def is_new(self) -> bool:
        new, old = self.mark, self.answer.mark
        confirms = new.score is not None and (old.outdated or new.rubric != old.rubric)
        return self.changes_score or self.changes_comment or confirms


def take_back(folder: ClassFolder, paths: Sequence[Path], replace: bool) -> TakenBack:
    """With `replace`, a row wins over a mark that was given after its sheet went out.

    A folder gathers a term's sheets, so a row that was recorded before is passed over, unless its
    own file is named with `replace`.
    """
    sheets = {path: read_sheet(path) for path in sheet_files(paths)}
    rows, done, earlier = [], TakenBack(), taken_rows(folder).items()
    for path, own in sheets.items():
        for row in own:
            if _as_taken(row) in earlier and not (replace and path in paths):
                done.unchanged += 1
            else:
                rows.append(row)
    with only_marker(folder):
        taken, empty = _record(folder, rows, replace, done)
    # A sheet with nothing new may be a copy of one that is still with its marker.
    back = [own for own in sheets.values() if taken.intersection(own)]
    settled = (_code(row) for own in back for row in (taken | empty).intersection(own))
    note_taken_back(folder, dict(map(_as_taken, taken)), {code.answer for code in settled if code})
    return done


def _record(
    folder: ClassFolder, rows: list[SheetRow], replace: bool, done: TakenBack
) -> tuple[set[SheetRow], set[SheetRow]]:
    """Return the rows that were taken, and those that were left empty."""
    answers, empty = _Answers(folder, rows), set()
    by_answer: dict[tuple[str, str], list[_Entry]] = defaultdict(list)
    for row in rows:
        try:
            if code := _code(row):
                if answers.is_superseded(code):
                    done.superseded += 1
                elif entry := _entry(row, code, answers, replace):
                    by_answer[code.question, code.student].append(entry)
                else:
                    empty.add(row)
            elif holds_numbers(row) and _holds_an_answer(row, answers):
                raise Refused("its code is missing or damaged. Copy it from the original sheet.")
        except Refused as reason:
            done.refused.append(f"{row.place}: {reason}")
    accepted, taken, done.skipped = [], set(), len(empty)
    for entries in by_answer.values():
        if _disagree([entry.mark for entry in entries]):
            places = " and ".join(entry.row.place for entry in entries)
            done.refused.append(f"{places}: they mark one answer differently. Clear all but one.")
            continue
        taken |= {entry.row for entry in entries}
        if new := [entry.mark for entry in entries if entry.is_new]:
            accepted += new
            done.recorded += 1
        else:
            done.unchanged += 1
    record_marks(folder, accepted)
    return taken, empty


def _code(row: SheetRow) -> RowCode | None:
    return parse_code(row.under(CODE) or "")


def _as_taken(row: SheetRow) -> tuple[tuple[str, str], str]:
    return (str(_code(row)), row.place), digest(*row.cells)


class _Answers:
    """The class's answers to the questions that these rows name."""

    def __init__(self, folder: ClassFolder, rows: list[SheetRow]) -> None:
        codes = list(filter(None, map(_code, rows)))
        named, self._shown = {code.question for code in codes}, {code[:3] for code in codes}
        self._found: dict[tuple[str, str], tuple[Coder, WrittenAnswer]] = {}
        coders = read_coders(folder)
        for lesson in filter(coders.__contains__, folder.lessons()):
            coder = coders[lesson]
            questions = [q for q in read_questions(folder, lesson) if coder.question(q) in named]
            records = read_records(folder, lesson) if questions else []
            for question in questions:
                for answer in answers_to(folder, question, records):
                    self._found[coder.question(question), coder.student(answer)] = coder, answer

    def find(self, code: RowCode) -> tuple[Coder, WrittenAnswer]:
        if found := self._found.get((code.question, code.student)):
            return found
        raise Refused("this class has no answer with that code. Is it another class's sheet?")

    def is_superseded(self, code: RowCode) -> bool:
        """Whether the row shows an earlier text, and today's is marked or has a row of its own."""
        coder, answer = self.find(code)
        now = coder.code(answer)
        is_covered = now[:3] in self._shown or not answer.mark.needs_marker
        return now.text != code.text and is_covered and not answer.awaits_grading

    @cached_property
    def texts(self) -> set[str]:
        return {_letters(shown_text(answer)) for _, answer in self._found.values()}


def _entry(row: SheetRow, code: RowCode, answers: _Answers, replace: bool) -> _Entry | None:
    coder, answer = answers.find(code)
    question, typed = answer.question, comment_in(row)
    score, ticked = score_in(row, question)
    comment = None if coder.comment(typed) == code.comment else typed  # None: as it went out
    if score is None and comment is None:
        return None
    now = coder.code(answer)
    if answer.awaits_grading:
        raise Refused(f"{answer.awaits_grading}, and then take this sheet back again.")
    if now.text != code.text:
        raise Refused("the answer has changed since this sheet was made. It needs a new sheet.")
    shown = _letters(row.under(ANSWER) or "")
    if shown and shown != _letters(shown_text(answer)) and shown in answers.texts:
        raise Refused("its answer belongs to another code. Were only some columns sorted?")
    whose = answer.record.student.id, question.lesson, question.notebook, question.cell
    mark = ManualMark(*whose, score, comment, ticked)
    entry = _Entry(row, answer, mark)
    if entry.changes_score and now.score != code.score and not replace:
        raise Refused(
            f"it gives {points(mark.score)}, but another mark, of "
            f"{points(answer.mark.manual_score) or 'nothing'}, came after this sheet was made. "
            + USE_REPLACE
        )
    if entry.changes_comment and now.comment != code.comment and not replace:
        raise Refused(f"another comment came after this sheet was made. {USE_REPLACE}")
    return entry


def _holds_an_answer(row: SheetRow, answers: _Answers) -> bool:
    """Whether the row shows an answer, and isn't one that a marker added, such as a total."""
    shown = _letters(row.under(ANSWER) or "")
    return len(shown) > LONGEST_LABEL or (bool(shown) and shown in answers.texts)


def _disagree(marks: list[ManualMark]) -> bool:
    scores = {(mark.score, mark.rubric) for mark in marks if mark.score is not None}
    comments = {mark.comment for mark in marks if mark.comment is not None}
    return len(scores) > 1 or len(comments) > 1


def _letters(text: str) -> str:
    """What is left of a text whichever program has saved it."""
    return re.sub(r"\W+", "", text)

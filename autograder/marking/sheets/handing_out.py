"""Choose the answers that wait for a marker, and share them among the markers' sheets."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from itertools import count, cycle
from pathlib import Path

from autograder.class_folder import ClassFolder
from autograder.errors import CourseError
from autograder.files import write_whole
from autograder.grading.gradebook.questions import Question, read_questions
from autograder.grading.gradebook.records import read_records
from autograder.grading.gradebook.sheet_rows import answers_out, note_handed_out
from autograder.grading.gradebook.versions import digest
from autograder.grading.model import NOT_GIVEN, Hold
from autograder.marking.answers import WrittenAnswer, answers_to
from autograder.marking.sheets.codes import RowCode, read_coders
from autograder.marking.sheets.workbook import workbook_bytes

ALREADY_OUT = "out in an earlier sheet: add --again if that one won't come back"


@dataclass
class HandedOut:
    sheets: dict[Path, int] = field(default_factory=dict)  # with their numbers of answers
    left_out: Counter[str] = field(default_factory=Counter)  # by reason
    warnings: list[str] = field(default_factory=list)


def hand_out(
    folder: ClassFolder,
    lesson: str,
    markers: list[str],
    directory: Path,
    marked_too: bool,
    again: bool,
) -> HandedOut:
    paths = _paths(directory, lesson, markers)
    if not (questions := read_questions(folder, lesson)):
        raise CourseError(f"{lesson} has no answer that is marked by hand.")
    if not (records := read_records(folder, lesson)):
        raise CourseError(f"Nothing has been graded in {lesson}. Run `course grade` first.")
    records = [record for record in records if record.counts]
    coders, done, turns = read_coders(folder), HandedOut(), cycle(paths)
    out = {} if marked_too or again else answers_out(folder)
    books: dict[Path, dict[Question, list[tuple[RowCode, WrittenAnswer]]]] = defaultdict(dict)
    for question in questions:
        if question.problem:
            done.warnings.append(f"{question.cell} has one score column, since {question.problem}.")
        rows = []
        for answer in answers_to(folder, question, records):
            if not answer.mark.needs_marker and not marked_too:
                continue
            if reason := _why_left_out(answer):
                done.left_out[reason] += 1
                continue
            code = coders[lesson].code(answer)
            if out.get(code.answer) == _worth(question):
                done.left_out[ALREADY_OUT] += 1
            else:
                rows.append((code, answer))
        # By code, since the order of the students would hint at who is who.
        for row in sorted(rows, key=lambda row: row[0]):
            books[next(turns)].setdefault(question, []).append(row)
    graded = (mark for record in records if record.total is not None for mark in record.marks)
    done.left_out.update(
        "it is code: give it a score in Formgrader"
        for mark in graded
        if mark.needs_marker and not mark.written and mark.mistake != NOT_GIVEN
    )
    for path, tabs in books.items():
        write_whole(path, workbook_bytes(tabs))
        done.sheets[path] = sum(map(len, tabs.values()))
    sent = {code: q for tabs in books.values() for q, rows in tabs.items() for code, _ in rows}
    worths = {code.answer: _worth(question) for code, question in sent.items()}
    note_handed_out(folder, worths, map(str, sent))
    return done


def _worth(question: Question) -> str:
    """A digest of what an answer can earn. When that changes, the answer goes out afresh."""
    worth = sorted((point.text or point.title, point.points) for point in question.rubric)
    return digest(ascii((question.points, worth)))


def _paths(directory: Path, lesson: str, markers: list[str]) -> list[Path]:
    endings = ["-" + re.sub(r"\W+", "_", marker.strip()) for marker in markers] or [""]
    if len({ending.casefold() for ending in endings}) < len(endings):
        raise CourseError("Two markers have the same name, so their sheets would too.")
    # A sheet that is there may hold marks, so a later round has a number.
    rounds = (
        [directory / f"{lesson}{ending}{f'-{n}' if n > 1 else ''}.xlsx" for ending in endings]
        for n in count(1)
    )
    return next(paths for paths in rounds if not any(map(Path.exists, paths)))


def _why_left_out(answer: WrittenAnswer) -> str:
    if answer.awaits_grading:
        return answer.awaits_grading
    if answer.record.status == "not_graded":
        return Hold.NOT_GRADED
    if answer.mark.mistake == NOT_GIVEN:
        return Hold.QUESTION_ADDED
    if not answer.text and answer.mark.needs_marker:
        return "there is no text to show: mark it in Formgrader"
    return "" if answer.text else "blank"

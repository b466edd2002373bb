"""Choose the answers that wait for a marker, and share them among the markers' sheets."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from itertools import cycle
from pathlib import Path

from autograder.class_folder import ClassFolder
from autograder.errors import CourseError
from autograder.files import write_whole
from autograder.grading.gradebook.questions import Question, read_questions
from autograder.grading.gradebook.records import read_records
from autograder.grading.gradebook.sheet_rows import forget_rows
from autograder.grading.model import NOT_GIVEN, Hold
from autograder.marking.answers import Answer, answers_to
from autograder.marking.sheets.codes import Code, read_coders
from autograder.marking.sheets.workbook import workbook_bytes


@dataclass
class HandedOut:
    sheets: dict[Path, int] = field(default_factory=dict)  # with their numbers of answers
    left_out: Counter[str] = field(default_factory=Counter)  # by reason
    warnings: list[str] = field(default_factory=list)


def hand_out(
    folder: ClassFolder, lesson: str, markers: list[str], directory: Path, marked_too: bool
) -> HandedOut:
    paths = _paths(directory, lesson, markers)
    if not (questions := read_questions(folder, lesson)):
        raise CourseError(f"{lesson} has no answer that is marked by hand.")
    if not (records := read_records(folder, lesson)):
        raise CourseError(f"Nothing has been graded in {lesson}. Run `course grade` first.")
    records = [record for record in records if Hold.SUPERSEDED not in record.holds]
    coders, done, turns = read_coders(folder), HandedOut(), cycle(paths)
    books: dict[Path, dict[Question, list[tuple[Code, Answer]]]] = defaultdict(dict)
    for question in questions:
        if question.problem:
            done.warnings.append(f"{question.cell} has one score column, since {question.problem}.")
        rows = []
        for answer in answers_to(folder, question, records):
            if not answer.mark.needs_marker and not marked_too:
                continue
            if reason := _why_left_out(answer):
                done.left_out[reason] += 1
            else:
                rows.append((coders[lesson].code(answer), answer))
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
    sent = (row for tabs in books.values() for rows in tabs.values() for row in rows)
    forget_rows(folder, (str(code) for code, _ in sent))
    return done


def _paths(directory: Path, lesson: str, markers: list[str]) -> list[Path]:
    endings = ["-" + re.sub(r"\W+", "_", marker.strip()) for marker in markers] or [""]
    if len({ending.casefold() for ending in endings}) < len(endings):
        raise CourseError("Two markers have the same name, so their sheets would too.")
    paths = [directory / f"{lesson}{ending}.xlsx" for ending in endings]
    if path := next(filter(Path.exists, paths), None):
        raise CourseError(
            f"{path} is there already, and may hold marks. Move it, or name another folder with -o."
        )
    return paths


def _why_left_out(answer: Answer) -> str:
    if answer.awaits_grading:
        return answer.awaits_grading
    if answer.record.status == "not_graded":
        return Hold.NOT_GRADED
    if answer.mark.mistake == NOT_GIVEN:
        return Hold.QUESTION_ADDED
    if not answer.text and answer.mark.needs_marker:
        return "there is no text to show: mark it in Formgrader"
    return "" if answer.text else "blank"

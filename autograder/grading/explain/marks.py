"""Add to the mark of each failed plain test what the student may be told about it."""

import logging
from contextlib import suppress
from dataclasses import replace

from autograder.grading.explain.faulty_lines import LineFinder
from autograder.grading.explain.questions import Question, failed_questions
from autograder.grading.explain.remembering import remembered
from autograder.grading.explain.replaying import replaying
from autograder.grading.explain.visible_tests import failure_messages
from autograder.grading.judge.scores import Judged
from autograder.grading.model import NOT_ATTEMPTED, Mark
from autograder.grading.repair.assignment import Assignment
from autograder.grading.repair.recognise import SubmittedCell
from autograder.grading.run.notebook_run import Surroundings
from autograder.grading.run.process import Stopped


def explained(
    marks: list[Mark], judged: Judged, assignment: Assignment, surroundings: Surroundings
) -> list[Mark]:
    lost = {m.cell: m.message for m in marks if m.message and not (m.mistake or m.label)}
    questions = failed_questions(judged.code, assignment, set(lost))
    blank = {_grade_id(test) for q in questions if q.is_unattempted for test in q.failed}
    messages = {}
    if attempted := [question for question in questions if not question.is_unattempted]:
        cells = tuple((_grade_id(cell), source) for cell, source in judged.code.source.items())
        key = cells, tuple(lost.items()), hash(frozenset(surroundings.files.items()))
        messages = remembered(
            assignment, key, lambda: _messages(attempted, judged, assignment, surroundings)
        )
    return [
        replace(mark, mistake=NOT_ATTEMPTED, label="not attempted", message="")
        if mark.cell in blank
        else replace(mark, message=messages.get(mark.cell, mark.message))
        for mark in marks
    ]


def _messages(
    questions: list[Question], judged: Judged, assignment: Assignment, surroundings: Surroundings
) -> dict[str, str]:
    """By grade_id. If this is cut short, the messages so far are kept."""
    messages = {}
    try:
        with suppress(Stopped), replaying(surroundings, assignment.limits) as replayer:
            for test, message in failure_messages(questions, judged, replayer):
                messages[_grade_id(test)] = message
            finder = LineFinder(judged, assignment, surroundings, replayer)
            for question in questions:
                if advice := finder.advice(question):
                    messages[_grade_id(question.failed[-1])] += f"\n\n{advice}"
    except Exception as error:  # or else a fault here would leave the work without a grade
        logging.getLogger(__name__).warning("A failed test couldn't be explained: %r", error)
    return messages


def _grade_id(cell: SubmittedCell) -> str:
    return cell.origin.grade_id if cell.origin else ""

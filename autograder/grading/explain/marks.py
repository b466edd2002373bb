"""Add to the mark of each failed plain test what the student may be told about it."""

import logging
from contextlib import closing, suppress
from dataclasses import replace

from autograder.grading.explain.faulty_lines import LineFinder
from autograder.grading.explain.questions import PlainQuestion, failed_questions
from autograder.grading.explain.replaying import Replayer
from autograder.grading.explain.visible_tests import failure_messages
from autograder.grading.judge.scores import Judged
from autograder.grading.model import NOT_ATTEMPTED, Mark
from autograder.grading.repair.assignment import Assignment
from autograder.grading.run.launchers import Confined
from autograder.grading.run.notebook_run import Surroundings
from autograder.grading.run.process import Stopped


def explained(
    marks: list[Mark], judged: Judged, assignment: Assignment, surroundings: Surroundings
) -> list[Mark]:
    """The marks with fuller messages. Held tests get them too, unless the model answer fails.

    No line is blamed for a held test, whose answer may be right.
    """
    lost = {m.cell for m in marks if m.message and (m.held_for or not m.mistake)}
    questions = failed_questions(judged.code, assignment, lost - (assignment.shortfalls or set()))
    blank = {name for question in questions if question.is_unattempted for name in question.failed}
    attempted = [question for question in questions if not question.is_unattempted]
    held = {m.cell for m in marks if m.held_for}
    messages = _messages(attempted, held, judged, assignment, surroundings) if attempted else {}
    briefly = {test.grade_id: score.plain_message for test, score in judged.scores.items()}
    return [
        replace(m, message=m.message.removesuffix(briefly[m.cell]) + messages[m.cell])
        if m.cell in messages
        else replace(m, mistake=NOT_ATTEMPTED, label="not attempted", message="")
        if m.cell in blank and not m.held_for
        else m
        for m in marks
    ]


def _messages(
    questions: list[PlainQuestion],
    held: set[str],
    judged: Judged,
    assignment: Assignment,
    surroundings: Surroundings,
) -> dict[str, str]:
    """Each failed test's message, by grade_id. If this is cut short, those so far are kept."""
    messages: dict[str, str] = {}
    wrong = [question for question in questions if held.isdisjoint(question.failed)]
    try:
        with suppress(Stopped), closing(surroundings.start(assignment.limits)) as process:
            replayer = Replayer(process, assignment.limits)
            messages.update(failure_messages(questions, judged, replayer))
            # An edit is code that nobody wrote, so it never runs with the instructor's own rights.
            if wrong and isinstance(surroundings.launcher, Confined) and assignment.model_answers:
                finder = LineFinder(judged, assignment, surroundings)
                for grade_id, advice in finder.advice(wrong, replayer):
                    messages[grade_id] += f"\n\n{advice}"
    except Exception as error:  # or else a fault here would leave the work without a grade
        logging.getLogger(__name__).warning("A failed test couldn't be explained: %r", error)
    return messages

"""Add to the mark of each failed plain test what the student may be told about it."""

from dataclasses import replace

from autograder.grading.judge.scores import Judged
from autograder.grading.model import NOT_ATTEMPTED, Mark
from autograder.grading.repair.assignment import Assignment
from autograder.grading.run.notebook_run import Surroundings


def explained(
    marks: list[Mark], judged: Judged, assignment: Assignment, surroundings: Surroundings
) -> list[Mark]:
    unwritten = {
        test.grade_id
        for test, score in judged.scores.items()
        if score.plain_result
        and any(e[0] == "NotImplementedError" for e in score.plain_result.errors)
    }
    return [
        replace(mark, mistake=NOT_ATTEMPTED, label="not attempted")
        if mark.cell in unwritten and mark.auto_score == 0
        else mark
        for mark in marks
    ]

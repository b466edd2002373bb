"""Grade a notebook's model answer in the real grader, to find the tests that can't be trusted."""

from collections import defaultdict
from dataclasses import dataclass, replace
from pathlib import Path

from autograder.checks.catalogue import class_checks, draw_cases, find_exercise
from autograder.checks.model import BrokenCheck
from autograder.grading.causes import Cause
from autograder.grading.mark_notebook import Marked, mark_notebook
from autograder.grading.model import NOT_ATTEMPTED, Cell, Mark
from autograder.grading.repair.assignment import Assignment, LessonCell, model_answers_in
from autograder.grading.repair.parsing import read_code
from autograder.grading.run.allowance import OutOfTime
from autograder.grading.run.launchers import Launcher


@dataclass(frozen=True)
class Trial:
    assignment: Assignment  # which now knows the tests that can't be trusted
    problems: list[str]  # for the instructor alone, since they may quote a hidden test


def try_model_answer(source: Path, assignment: Assignment, launcher: Launcher) -> Trial:
    broken = {c.grade_id: found for c in assignment.cells if (found := _broken_check(c))}
    assignment = replace(assignment, broken={name: cause for name, (cause, _) in broken.items()})
    failed = _failures(model_answers_in(source), assignment, launcher)
    problems = [
        *_grouped("every score for {} is held. {}", {n: why for n, (_, why) in broken.items()}),
        *_grouped("the model answer fails {} in the grader, so any failure is held: {}", failed),
    ]
    return Trial(replace(assignment, shortfalls=frozenset(failed)), problems)


def _failures(
    answers: dict[str, str], assignment: Assignment, launcher: Launcher
) -> dict[str, str]:
    """Why each test fails, by grade_id."""
    tests = [cell.grade_id for cell in assignment.cells if cell.is_test and cell.points]
    tests = [name for name in tests if name not in assignment.broken]
    notebook = {"cells": [_with_answer(cell, answers) for cell in assignment.cells], "metadata": {}}
    try:
        marked = mark_notebook(notebook, replace(assignment, model_answers={}), {}, launcher)
    except OutOfTime as cause:
        return dict.fromkeys(tests, str(cause))
    return {
        mark.cell: _why(mark, marked)
        for mark in marked.marks
        if mark.cell in tests
        and mark.auto_score != mark.max_score
        and (mark.held_for or _was_written(mark, assignment, answers))
    }


def _grouped(sentence: str, reasons: dict[str, str]) -> list[str]:
    """A sentence for each reason, with the tests that share it."""
    tests: defaultdict[str, list[str]] = defaultdict(list)
    for name, reason in reasons.items():
        tests[reason].append(name)
    return [sentence.format(", ".join(names), reason) for reason, names in tests.items()]


def _broken_check(test: LessonCell) -> tuple[Cause, str] | None:
    try:
        for call in test.checks:
            draw_cases(find_exercise(call.exercise, call.quality), call.secret)
    except BrokenCheck as error:
        file = class_checks().files.get(call.exercise)
        return Cause("check", f"checks/{file.name}" if file else ""), str(error)
    return None


def _with_answer(cell: LessonCell, answers: dict[str, str]) -> Cell:
    source = answers.get(cell.grade_id, cell.source) if cell.is_answer else cell.source
    metadata = {"nbgrader": cell.nbgrader}
    return {"id": cell.id, "cell_type": cell.cell_type, "source": source, "metadata": metadata}


def _was_written(mark: Mark, assignment: Assignment, answers: dict[str, str]) -> bool:
    """Some instructors keep only the blank in source/, which says nothing of its test."""
    above = assignment.answer_above[mark.cell]
    code = read_code(answers.get(above.grade_id, "")) if above else None
    is_blank = code and code.python is not None and not code.tree.body
    return mark.mistake != NOT_ATTEMPTED and not is_blank


def _why(mark: Mark, marked: Marked) -> str:
    if mark.held_for:
        return f"it {marked.held[mark.cell]}"
    (test,) = (
        c for c in marked.cells if c["metadata"].get("nbgrader", {}).get("grade_id") == mark.cell
    )
    errors = [f"{o['ename']}: {o['evalue']}" for o in test["outputs"] if "ename" in o]
    return (errors[0] if errors else mark.message).strip().partition("\n")[0].rstrip(": ")[:200]

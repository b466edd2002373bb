"""`course settle`: give a score to all the tests that are held for one cause."""

from collections import defaultdict
from pathlib import Path

import click

from autograder.class_folder import ClassFolder
from autograder.classroom.options import class_dir_option
from autograder.errors import CourseError
from autograder.grading.model import Hold, ManualMark, Mark, Record
from autograder.lessons import find_lesson

HeldTests = dict[str, list[tuple[Record, Mark]]]  # by the id of their cause
# A score for work that is about to be graded again, or that doesn't count, would go astray.
NOT_CURRENT = {Hold.NEW_WORK, Hold.LESSON_CHANGED}


@click.command()
@click.argument("cause", required=False)
@click.option(
    "--credit",
    type=click.FloatRange(0, 1),
    help="The share of its points that each held test gets, from 0 to 1.",
)
@click.option("--lesson", help="[default: every lesson]")
@class_dir_option
def settle(cause: str | None, credit: float | None, lesson: str | None, class_dir: Path) -> None:
    """List the tests that the grader's surroundings may have failed, or score those of one CAUSE.

    If you can remove the cause, as by installing a module, do that and run `course grade`.
    """
    from autograder.classroom.updating import updating
    from autograder.grading.gradebook.manual_marks import record_marks
    from autograder.grading.gradebook.records import read_records

    if credit is not None and cause is None:
        raise click.UsageError("Name the CAUSE to settle. `course settle` alone lists them.")
    folder = ClassFolder(class_dir.resolve())
    folder.require_class()
    with updating(folder):
        held = held_tests(read_records(folder, lesson and find_lesson(lesson, folder.lessons())))
        meant = {own: held[own] for own in held if cause in (None, own, own.partition(":")[0])}
        if cause is not None and not meant:
            raise CourseError(f"No test is held for {cause!r}.\n{_listing(held)}")
        if cause is None or credit is None:
            click.echo(_listing(meant))
            return
        marks = [_scored(*test, credit) for tests in meant.values() for test in tests]
        record_marks(folder, marks)
    click.echo(f"Held tests that now have a score: {len(marks)}.")


def held_tests(records: list[Record]) -> HeldTests:
    held: HeldTests = defaultdict(list)
    for record in records:
        if Hold.SURROUNDINGS in record.holds and NOT_CURRENT.isdisjoint(record.holds):
            for mark in (mark for mark in record.marks if mark.held_for):
                held[mark.held_for].append((record, mark))
    return dict(held)


def _scored(record: Record, mark: Mark, credit: float) -> ManualMark:
    score = max(credit * mark.max_score, mark.auto_score or 0.0)
    return ManualMark(record.student.id, record.lesson, mark.notebook, mark.cell, score)


def _listing(held: HeldTests) -> str:
    lines = []
    for cause, tests in held.items():
        exercises: defaultdict[str, dict[str, None]] = defaultdict(dict)
        for record, mark in tests:
            exercises[f"{record.student.id}, {record.lesson}"][mark.exercise] = None
        lines.append(f"{cause} (an exercise {tests[0][1].label})")
        lines += [f"  {whose}: {', '.join(names)}" for whose, names in exercises.items()]
    advice = "Remove a cause and run `course grade`, or run `course settle CAUSE --credit SHARE`."
    return "\n".join([*lines, advice]) if lines else "No test is held."

"""Scores beside stock nbgrader's, on any source notebooks: python -m benchmarks.other_courses

Stock nbgrader runs them with your own rights, so read them first.
"""

import random
import shutil
from collections import Counter
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import click
from nbgrader.api import Gradebook

from autograder.class_folder import ClassFolder
from autograder.grading.gradebook.records import read_records
from benchmarks.classes import timed
from benchmarks.plain import add_assignment, answered_copy, blank_copy, hand_in, make_classes


@click.command()
@click.argument("notebooks", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@click.option("--slips", default=3, help="Copies of each notebook that get a planted slip.")
@click.option("--seed", default=0)
@click.option("--keep", type=click.Path(path_type=Path), help="Make the two classes here.")
def main(notebooks: tuple[Path, ...], slips: int, seed: int, keep: Path | None) -> None:
    with TemporaryDirectory() as scratch:
        stock, ours = ((keep or Path(scratch)).resolve() / name for name in ("stock", "ours"))
        if not stock.exists():
            _grade_with_stock(stock, ours, notebooks, slips, random.Random(seed))
        timed(["course", "grade"], cwd=ours)
        _compare(stock, ours, notebooks)


def _grade_with_stock(
    stock: Path, ours: Path, notebooks: tuple[Path, ...], slips: int, chance: random.Random
) -> None:
    lessons = [f"ps{number}" for number in range(len(notebooks))]
    for lesson, path in zip(lessons, notebooks, strict=True):
        add_assignment(stock, path, lesson)
    make_classes(stock, ours)
    for lesson in lessons:
        copies = {"model": answered_copy(stock, lesson), "blank": blank_copy(stock, lesson)}
        copies |= {f"slip{n}": answered_copy(stock, lesson, chance) for n in range(slips)}
        for student, notebook in copies.items():
            hand_in(stock / "submitted", student, lesson, notebook)
    shutil.copytree(stock / "submitted", ours / "submitted", dirs_exist_ok=True)
    with suppress(RuntimeError):  # it grades the rest when one notebook makes it fail
        timed(["nbgrader", "autograde", "*", "--Execute.shutdown_kernel=immediate"], cwd=stock)


def _compare(stock: Path, ours: Path, notebooks: tuple[Path, ...]) -> None:
    """Print each test whose scores aren't equal, and then the counts."""
    counts: Counter[tuple[str, str]] = Counter()
    with Gradebook(f"sqlite:///{stock}/gradebook.db") as gradebook:
        for record in read_records(ClassFolder(ours)):
            lesson, student = record.lesson, record.student.id
            for mark in (mark for mark in record.marks if not mark.written):
                theirs = gradebook.find_grade(mark.cell, lesson, lesson, student).auto_score
                if theirs is None:
                    result = "stock gave no grade"
                elif mark.score is None:
                    result = "held, and stock gave " + ("points" if theirs else "0")
                elif mark.score == theirs:
                    result = "equal"
                else:
                    result = "higher" if mark.score > theirs else "lower"
                counts[student.rstrip("0123456789"), result] += 1
                if result != "equal":
                    name = notebooks[int(lesson.removeprefix("ps"))].name
                    print(lesson, name, student, mark.cell, result, mark.held_for, sep=" | ")
    for (kind, result), count in sorted(counts.items()):
        print(f"{kind} copies, {result}: {count}")


if __name__ == "__main__":
    main()

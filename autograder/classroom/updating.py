"""The one step by which a command changes a class: lock it, take in facts, refresh every output."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from functools import cached_property
from itertools import groupby

import click
from filelock import AcquireReturnProxy, FileLock, Timeout

from autograder.class_folder import ClassFolder
from autograder.errors import CourseError
from autograder.grading.feedback.publish import publish
from autograder.grading.gradebook.changes import (
    changes_since,
    forget_earlier_scores,
    put_scores_aside,
)
from autograder.grading.gradebook.class_facts import take_facts
from autograder.grading.gradebook.connect import open_gradebook
from autograder.grading.gradebook.records import LessonGrades, lessons_with_work
from autograder.grading.gradebook.releases import load_release
from autograder.grading.gradebook.saving import save_lateness, save_rubric_scores
from autograder.grading.gradebook.stored import graded_lessons
from autograder.grading.gradebook.versions import ClassWork, find_work
from autograder.grading.model import Record
from autograder.grading.receipts import complete_receipts
from autograder.grading.standing.facts import Fact
from autograder.grading.standing.standings import Standings
from autograder.lms.spelling import printable

CHANGED = "Scores that changed"


class Update:
    """A command adds to `facts`, and afterwards reads the records, standings and changes."""

    standings: Standings

    def __init__(self, folder: ClassFolder) -> None:
        self.folder = folder
        self.facts: list[Fact] = []
        self.records: list[Record] = []
        self.changes: list[str] = []  # a line for each score

    @cached_property
    def work(self) -> ClassWork:
        """What is in submitted/. It is read only once, so store any new work first."""
        return find_work(self.folder) if self.folder.lessons() else {}

    def refresh(self, even_if_ungraded: bool = False) -> None:
        """Keep the new facts, and write every output again."""
        folder, work = self.folder, self.work
        with open_gradebook(folder) as book:
            self.standings = take_facts(book, work, self.facts)
            if not (even_if_ungraded or graded_lessons(book)):
                return
            for lesson in lessons_with_work(book, work):
                grades = LessonGrades(book, load_release(book, lesson), self.standings)
                save_rubric_scores(book, grades)
                own = grades.records(work)
                put_scores_aside(book, grades, filter(grades.penalty_has_changed, grades.stored))
                save_lateness(book, grades, own)
                changes = changes_since(book, lesson, own)
                self.changes += [f"{who}, {lesson}: {text}" for who, text in changes.items()]
                self.records += own
        publish(folder, self.records)
        for lesson, group in groupby(self.records, key=lambda record: record.lesson):
            complete_receipts([folder.feedback(r.student.id, lesson).parent for r in group])

    def log_changes(self) -> None:
        """changes.txt keeps every change of score, and the next is counted from here."""
        if self.changes:
            with (self.folder.root / "changes.txt").open("a", encoding="utf-8") as log:
                log.write(listed(f"{datetime.now(UTC):%Y-%m-%d %H:%M} UTC", self.changes) + "\n\n")
        with open_gradebook(self.folder) as book:
            forget_earlier_scores(book, self.records)


def only_grader(folder: ClassFolder) -> AcquireReturnProxy:
    """Lock the class for a `with` block. The system drops the lock if its holder dies."""
    try:  # wait long enough for a killed grader's workers to follow it
        return FileLock(folder.root / ".grading.lock").acquire(timeout=0.5)
    except Timeout:
        raise CourseError(f"Another grader is already working in {folder.root}.") from None


@contextmanager
def updating(folder: ClassFolder, is_grading: bool = False) -> Iterator[Update]:
    """Says which scores changed, except while grading, which has its own summary for that."""
    with only_grader(folder):
        try:
            yield (update := Update(folder))
        except (KeyboardInterrupt, CourseError):
            if is_grading:  # the tables mustn't go on calling old work final
                with suppress(CourseError):
                    update.refresh()
            raise
        update.refresh(even_if_ungraded=is_grading)
        update.log_changes()
    if update.changes and not is_grading:
        click.echo(listed(CHANGED, update.changes, most=40, rest="changes.txt"))


def listed(title: str, entries: list[str], most: int | None = None, rest: str = "") -> str:
    """`rest` is the file that has those past the `most` that are shown."""
    lines = [f"{title}:", *map(printable, entries[:most])]
    if left_out := len(entries) + 1 - len(lines):
        lines.append(f"and {left_out} more{rest and f' in {rest}'}")
    return "\n  ".join(lines)

"""The one step by which a command changes a class: lock it, take in facts, refresh every output."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from itertools import groupby

import click

from autograder.class_folder import ClassFolder
from autograder.classroom.lock import only_grader
from autograder.grading.feedback.publish import publish
from autograder.grading.gradebook.changes import (
    Change,
    changes_since,
    forget_earlier_scores,
    put_scores_aside,
)
from autograder.grading.gradebook.class_facts import take_facts
from autograder.grading.gradebook.connect import load_config, open_gradebook
from autograder.grading.gradebook.manual_marks import save_rubric_scores
from autograder.grading.gradebook.records import LessonGrades, lessons_with_work
from autograder.grading.gradebook.releases import load_release
from autograder.grading.gradebook.saving import save_lateness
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
        self.work: ClassWork | None = None  # if the command has read submitted/ already
        self.records: list[Record] = []
        self.changes: list[Change] = []

    def refresh(self, even_if_ungraded: bool = False) -> None:
        folder, config = self.folder, load_config(self.folder)
        work = find_work(folder) if self.work is None and folder.lessons() else self.work or {}
        with open_gradebook(config) as gradebook:
            self.standings = take_facts(folder, gradebook, config, work, self.facts)
            if not (even_if_ungraded or graded_lessons(gradebook)):
                return
            for lesson in lessons_with_work(folder, gradebook, work):
                release = load_release(folder, gradebook, lesson)
                save_rubric_scores(gradebook, release)
                grades = LessonGrades(gradebook, config, release, standings=self.standings)
                own = grades.records(work)
                put_scores_aside(
                    gradebook, grades, filter(grades.penalty_has_changed, grades.stored)
                )
                save_lateness(folder, gradebook, grades, own)
                self.changes += changes_since(gradebook, lesson, own)
                self.records += own
        publish(folder, self.records)
        for lesson, group in groupby(self.records, key=lambda record: record.lesson):
            complete_receipts([folder.feedback(r.student.id, lesson).parent for r in group])

    @property
    def changed(self) -> list[str]:
        return [f"{c.record.student.id}, {c.record.lesson}: {c}" for c in self.changes]

    def log_changes(self) -> None:
        """changes.txt keeps every change of score, and the next is counted from here."""
        if self.changes:
            with (self.folder.root / "changes.txt").open("a", encoding="utf-8") as log:
                log.write(listed(f"{datetime.now(UTC):%Y-%m-%d %H:%M} UTC", self.changed) + "\n\n")
        with open_gradebook(load_config(self.folder)) as gradebook:
            forget_earlier_scores(gradebook, self.records)


@contextmanager
def updating(folder: ClassFolder, is_grading: bool = False) -> Iterator[Update]:
    """Says which scores changed, except while grading, which has its own summary for that."""
    with only_grader(folder):
        yield (update := Update(folder))
        update.refresh(even_if_ungraded=is_grading)
        update.log_changes()
    if update.changes and not is_grading:
        click.echo(listed(CHANGED, update.changed, most=40, rest="changes.txt"))


def listed(title: str, entries: list[str], most: int | None = None, rest: str = "") -> str:
    """`rest` is the file that has those past the `most` that are shown."""
    lines = [f"{title}:", *map(printable, entries[:most])]
    if left_out := len(entries) + 1 - len(lines):
        lines.append(f"and {left_out} more{rest and f' in {rest}'}")
    return "\n  ".join(lines)

"""Bring everything that is made from the gradebook up to date, without grading."""

from itertools import groupby

from nbgrader.api import Gradebook
from traitlets.config import Config

from autograder.class_folder import ClassFolder
from autograder.grading.feedback.publish import publish
from autograder.grading.gradebook.changes import Change, changes_since, put_scores_aside
from autograder.grading.gradebook.connect import load_config, open_gradebook
from autograder.grading.gradebook.extensions import apply_waiting_extensions
from autograder.grading.gradebook.manual_marks import save_rubric_scores
from autograder.grading.gradebook.records import LessonGrades, lessons_with_work
from autograder.grading.gradebook.releases import load_release
from autograder.grading.gradebook.saving import save_late_penalties
from autograder.grading.gradebook.stored import graded_lessons
from autograder.grading.gradebook.versions import ClassWork, find_work
from autograder.grading.model import Record
from autograder.grading.receipts import complete_receipts


def publish_class(folder: ClassFolder) -> list[Record]:
    """Write the feedback, the report and the tables, if there are grades. Hold the class's lock."""
    config = load_config(folder)
    with open_gradebook(config) as gradebook:
        if not graded_lessons(gradebook):
            return []
        return publish_grades(folder, gradebook, config, find_work(folder))[0]


def publish_grades(
    folder: ClassFolder, gradebook: Gradebook, config: Config, work: ClassWork
) -> tuple[list[Record], list[Change]]:
    """Also return the changes of score that the instructor hasn't been told of."""
    apply_waiting_extensions(folder, gradebook)  # a worksheet may have shown whose work is whose
    gradebook.db.commit()
    records, changes = [], []
    for lesson in lessons_with_work(folder, gradebook, work):
        release = load_release(folder, gradebook, lesson)
        save_rubric_scores(gradebook, release)
        grades = LessonGrades(gradebook, config, release)
        own = grades.records(work)
        put_scores_aside(gradebook, grades, filter(grades.penalty_has_changed, grades.stored))
        save_late_penalties(gradebook, grades, own)
        changes += changes_since(gradebook, lesson, own)
        records += own
    publish(folder, records)
    for lesson, group in groupby(records, key=lambda record: record.lesson):
        complete_receipts([folder.feedback(record.student.id, lesson).parent for record in group])
    return records, changes

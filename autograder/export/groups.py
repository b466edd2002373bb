"""Take in which Canvas files are groups', which of those count, and whose extensions they get."""

from autograder.class_folder import ClassFolder
from autograder.classroom.lock import only_grader
from autograder.classroom.publishing import publish_class
from autograder.export.canvas import Canvas
from autograder.export.pairing import pair
from autograder.export.results import Result
from autograder.grading.gradebook.connect import load_config, open_gradebook
from autograder.grading.gradebook.extensions import apply_waiting_extensions, pass_on_extension
from autograder.grading.intake.worksheets import add_facts
from autograder.grading.model import Hold


def has_groups(roster: Canvas, results: dict[str, list[Result]]) -> bool:
    """Whether the roster may say anything of groups that isn't known, or no longer holds."""
    return bool(roster.groups) or any(
        pair(roster, own).successors or any(Hold.SUPERSEDED in r.record.holds for r in own)
        for own in results.values()
    )


def take_groups(folder: ClassFolder, roster: Canvas, results: dict[str, list[Result]]) -> list[str]:
    """List the extensions that have found their work. The results are out of date afterwards."""
    with only_grader(folder):
        with open_gradebook(load_config(folder)) as gradebook:
            for lesson, own in results.items():
                if any(result.origin.lms == roster.lms for result in own):
                    pairing = pair(roster, own)
                    add_facts(folder, lesson, roster.facts(own, pairing))
                    for result, later in pairing.successors.items():
                        pass_on_extension(gradebook, lesson, result.student, later.student)
            applied = apply_waiting_extensions(folder, gradebook)
            gradebook.db.commit()
        publish_class(folder)
    return applied

"""Take in who is in which Canvas group, so that a member's extension reaches the group's work."""

from autograder.class_folder import ClassFolder
from autograder.classroom.lock import only_grader
from autograder.classroom.publishing import publish_class
from autograder.export.canvas import SUPERSEDED, Canvas
from autograder.export.pairing import pair
from autograder.export.results import Result
from autograder.grading.gradebook.connect import load_config, open_gradebook
from autograder.grading.gradebook.extensions import apply_waiting_extensions, detach_extension
from autograder.grading.intake.worksheets import add_facts


def take_groups(folder: ClassFolder, roster: Canvas, results: dict[str, list[Result]]) -> list[str]:
    """List the extensions that have found their work. If any has, the results are out of date."""
    with only_grader(folder):
        with open_gradebook(load_config(folder)) as gradebook:
            for lesson, own in results.items():
                if any(result.origin.lms == roster.lms for result in own):
                    pairing = pair(roster, own)
                    add_facts(folder, lesson, roster.facts(own, pairing))
                    for result in (r for r in own if pairing.unpaired.get(r) == SUPERSEDED):
                        detach_extension(gradebook, lesson, result.student)
            applied = apply_waiting_extensions(folder, gradebook)
            gradebook.db.commit()
        if applied:
            publish_class(folder)
    return applied

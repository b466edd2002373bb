"""Try the model answers of lessons that have just been released, before any work comes in."""

from collections.abc import Collection
from contextlib import closing, suppress

from traitlets.config import Config

from autograder.class_folder import ClassFolder
from autograder.classroom.regrading import Regrading
from autograder.errors import CourseError
from autograder.grading.gradebook.connect import open_gradebook
from autograder.grading.gradebook.releases import load_release
from autograder.grading.run import launchers


def model_answer_problems(
    folder: ClassFolder, config: Config, lessons: Collection[str]
) -> list[str]:
    """Where code can't be confined there are none, since the work is graded on another machine."""
    if not lessons:
        return []
    problems = []
    with open_gradebook(config) as gradebook:
        regrading = Regrading(folder, gradebook, config)
        for lesson in lessons:
            try:
                regrading.prepare(load_release(folder, gradebook, lesson))
            except CourseError as error:
                problems.append(f"{lesson} can't be graded: {error}")
    with suppress(CourseError), closing(launchers.Confined([folder.root], False)) as launcher:
        launcher.require()
        problems += regrading.try_model_answers(lessons, launcher)
    return problems

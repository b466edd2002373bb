"""Gather a class's own lessons, releasing first any lesson that has been edited."""

from autograder.class_folder import ClassFolder
from autograder.classroom.releasing import release_changed_lessons
from autograder.classroom.updating import updating
from autograder.errors import CourseError
from autograder.grading.gradebook.connect import load_config
from autograder.handout.material import Material, chosen_lessons, files_in


def class_material(folder: ClassFolder, wanted: tuple[str, ...]) -> Material:
    config = load_config(folder)
    lessons = chosen_lessons(wanted, folder.lessons())
    with updating(folder):  # an edited lesson puts its grades out of date
        refused = release_changed_lessons(folder, config, lessons)
    if refused:
        raise CourseError("\n".join(refused.values()))
    return Material({lesson: files_in(folder.release(lesson).parent) for lesson in lessons})

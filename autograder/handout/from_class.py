"""Gather a class's own lessons, releasing first any lesson that has been edited."""

from autograder.class_folder import ClassFolder
from autograder.classroom.releasing import changed_lessons, release_lessons
from autograder.classroom.updating import updating
from autograder.errors import CourseError
from autograder.grading.gradebook.connect import open_gradebook
from autograder.handout.material import Material, chosen_lessons, files_in


def class_material(folder: ClassFolder, wanted: tuple[str, ...]) -> Material:
    folder.require_class()
    lessons = chosen_lessons(wanted, folder.lessons())
    # An edited lesson puts its grades out of date.
    with updating(folder), open_gradebook(folder) as book:
        refused = release_lessons(book, changed_lessons(book).intersection(lessons))
    if refused:
        raise CourseError("\n".join(refused.values()))
    return Material({lesson: files_in(folder.release(lesson).parent) for lesson in lessons})

"""The class's setting for questions that were added after some students got their copy."""

from autograder.errors import CourseError
from autograder.grading.gradebook.connect import ClassBook
from autograder.lessons import find_lesson


def added_question_credit(book: ClassBook, lesson: str) -> float | None:
    """The share of its points that such a question gives them. None until it has been set."""
    lessons = [assignment.name for assignment in book.assignments]
    try:
        shares = dict(book.config.AddedQuestions.get("credit", {}))
        if not all(0 <= share <= 1 for share in shares.values()):
            raise ValueError("a share is out of range")
        by_lesson = {find_lesson(str(name), lessons): share for name, share in shares.items()}
    except (TypeError, ValueError, CourseError) as error:
        raise CourseError(
            "AddedQuestions.credit in nbgrader_config.py must give lessons a share from 0 to 1, "
            f'as in {{"{lesson}": 1}} ({error})'
        ) from error
    return by_lesson.get(lesson)

"""Open a class folder's nbgrader configuration and gradebook."""

from collections.abc import Iterator
from contextlib import contextmanager

from nbgrader.api import Gradebook
from nbgrader.coursedir import CourseDirectory
from sqlalchemy.exc import DatabaseError
from traitlets.config import Config
from traitlets.config.loader import PyFileConfigLoader

from autograder.classroom.folder import ClassFolder
from autograder.errors import CourseError
from autograder.grading.gradebook.tables import METADATA


def load_config(folder: ClassFolder) -> Config:
    if not folder.config_file.is_file():
        raise CourseError(f"{folder.root} isn't a class folder: it has no nbgrader_config.py.")
    try:
        config = PyFileConfigLoader(str(folder.config_file.resolve())).load_config()
    except Exception as error:
        raise CourseError(f"{folder.config_file} can't be loaded: {error!r}") from error
    config.CourseDirectory.root = str(folder.root.resolve())
    return config


@contextmanager
def open_gradebook(config: Config) -> Iterator[Gradebook]:
    course = CourseDirectory(config=config)
    try:
        with Gradebook(course.db_url, course.course_id) as gradebook:
            METADATA.create_all(gradebook.engine)
            yield gradebook
    except DatabaseError as error:
        raise CourseError(f"The gradebook of {course.root} can't be used: {error.orig}") from error

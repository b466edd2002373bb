"""Open a class folder's nbgrader configuration and gradebook."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from nbgrader.api import Base, Gradebook
from nbgrader.coursedir import CourseDirectory
from nbgrader.dbutil import ALEMBIC_DIR
from sqlalchemy import NullPool, create_engine, make_url
from sqlalchemy.exc import DatabaseError
from traitlets.config import Config
from traitlets.config.loader import PyFileConfigLoader
from traitlets.utils.importstring import import_item

from autograder.class_folder import ClassFolder
from autograder.errors import CourseError
from autograder.grading.gradebook.tables import METADATA
from autograder.grading.gradebook.upgrade import upgrade

LAYOUT = (
    "directory_structure",
    *(f"{step}_directory" for step in ("source", "release", "submitted", "autograded", "feedback")),
)


def load_config(folder: ClassFolder) -> Config:
    """Refuses any folder but a class folder, so that no command changes another course."""
    folder.require_class()
    return read_config(folder)


def read_config(folder: ClassFolder) -> Config:
    root = str(folder.root.resolve())
    sys.path.append(root)  # nbgrader's manual puts a plug-in beside the configuration
    try:
        config = PyFileConfigLoader(str(folder.config_file.resolve())).load_config()
        if isinstance(plugin := config.AssignLatePenalties.get("plugin_class"), str):
            config.AssignLatePenalties.plugin_class = import_item(plugin)
    except Exception as error:
        raise CourseError(f"{folder.config_file} can't be loaded: {error!r}") from error
    finally:
        sys.path.remove(root)
    config.CourseDirectory.root = root
    ours, usual = CourseDirectory(config=config), CourseDirectory()
    for setting in LAYOUT:
        if getattr(ours, setting) != getattr(usual, setting):
            raise CourseError(
                f"{folder.config_file} sets CourseDirectory.{setting}, but the course works only "
                "with nbgrader's usual folders."
            )
    return config


def create_gradebook(config: Config) -> None:
    """As nbgrader would, but whole or not at all, and without seconds in an alembic subprocess."""
    url = make_url(CourseDirectory(config=config).db_url)
    if url.drivername != "sqlite" or (path := Path(url.database or "")).exists():
        return
    from alembic.migration import MigrationContext
    from alembic.script import ScriptDirectory

    partial = path.with_name(f".{path.name}.partial")
    partial.unlink(missing_ok=True)
    with create_engine(f"sqlite:///{partial}", poolclass=NullPool).begin() as connection:
        Base.metadata.create_all(connection)
        MigrationContext.configure(connection).stamp(ScriptDirectory(ALEMBIC_DIR), "head")
    partial.replace(path)


@contextmanager
def open_gradebook(config: Config) -> Iterator[Gradebook]:
    course = CourseDirectory(config=config)
    try:
        with Gradebook(course.db_url, course.course_id) as gradebook:
            METADATA.create_all(gradebook.engine)
            upgrade(ClassFolder(Path(course.root)), gradebook)
            yield gradebook
    except DatabaseError as error:
        raise CourseError(f"The gradebook of {course.root} can't be used: {error.orig}") from error

"""Open a class folder's nbgrader configuration and gradebook."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from nbgrader.api import Base, Gradebook
from nbgrader.coursedir import CourseDirectory
from nbgrader.dbutil import ALEMBIC_DIR
from sqlalchemy import NullPool, Table, bindparam, create_engine, inspect, make_url
from sqlalchemy.exc import DatabaseError
from traitlets.config import Config
from traitlets.config.loader import PyFileConfigLoader
from traitlets.utils.importstring import import_item

from autograder.class_folder import ClassFolder
from autograder.errors import CourseError
from autograder.grading.gradebook.tables import EARLIER_TABLES, METADATA

LAYOUT = (
    "directory_structure",
    *(f"{step}_directory" for step in ("source", "release", "submitted", "autograded", "feedback")),
)


class ClassBook(Gradebook):
    """nbgrader's gradebook, with the folder and the configuration of its class.

    The methods for rows take many at a time, and leave it to their caller to commit.
    """

    def __init__(self, folder: ClassFolder) -> None:
        self.folder, self.config = folder, load_config(folder)
        course = CourseDirectory(config=self.config)
        super().__init__(course.db_url, course.course_id)

    def rows(self, table: Table, **wanted: str) -> list[Any]:
        return self.db.execute(table.select().filter_by(**wanted)).all()

    def update_rows(self, table: Table, rows: list[dict[str, Any]]) -> None:
        """Each has its key under "row", beside the columns to set."""
        if rows:
            (key,) = table.primary_key
            self.db.connection().execute(table.update().where(key == bindparam("row")), rows)

    def delete_rows(self, table: Table, keys: list[dict[str, Any]]) -> None:
        if keys:
            same: dict[str, Any] = {column: bindparam(column) for column in keys[0]}
            self.db.connection().execute(table.delete().filter_by(**same), keys)

    def put_rows(self, table: Table, rows: list[dict[str, Any]]) -> None:
        """Insert the rows, in place of any that have their primary keys."""
        if rows:
            key = [column.name for column in table.primary_key]
            self.delete_rows(table, [{name: row[name] for name in key} for row in rows])
            self.db.connection().execute(table.insert(), rows)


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
def open_gradebook(folder: ClassFolder) -> Iterator[ClassBook]:
    try:
        with ClassBook(folder) as book:
            METADATA.create_all(book.engine)
            if earlier := EARLIER_TABLES.intersection(inspect(book.engine).get_table_names()):
                from autograder.grading.gradebook.upgrade import upgrade

                upgrade(book, earlier)
            yield book
    except DatabaseError as error:
        raise CourseError(f"The gradebook of {folder.root} can't be used: {error.orig}") from error

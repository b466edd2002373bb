"""Carry over what an earlier release stored, the first time that its gradebook is opened."""

from typing import Any

from nbgrader import api
from sqlalchemy import Column, Interval, MetaData, Table, delete, insert, inspect, select

from autograder.class_folder import ClassFolder
from autograder.grading.gradebook.tables import OUTCOMES

FORMAT_1, FORMAT_2 = "course_outcome_v1", "course_outcome_v2"
EXTENSIONS_2 = "course_extension_v2"


def upgrade(folder: ClassFolder, gradebook: api.Gradebook) -> None:
    names = {FORMAT_1, FORMAT_2, EXTENSIONS_2} & set(inspect(gradebook.engine).get_table_names())
    if not names:
        return
    from autograder.grading.gradebook.format1 import outcomes_of_format_1
    from autograder.grading.gradebook.format2 import keep_facts_of_format_2

    types = {EXTENSIONS_2: [Column("extension", Interval)]}  # which SQLite stores as a date
    tables = {
        name: Table(name, MetaData(), *types.get(name, ()), autoload_with=gradebook.engine)
        for name in names
    }
    old: dict[str, list[Any]] = {name: [] for name in (FORMAT_1, FORMAT_2, EXTENSIONS_2)}
    old |= {name: gradebook.db.execute(select(table)).all() for name, table in tables.items()}
    outcomes = {
        row.notebook_id: {column.name: getattr(row, column.name) for column in OUTCOMES.columns}
        for row in old[FORMAT_2]
    }
    outcomes |= outcomes_of_format_1(folder, gradebook, old[FORMAT_1])
    gradebook.db.execute(delete(OUTCOMES).where(OUTCOMES.c.notebook_id.in_(outcomes)))
    if outcomes:
        gradebook.db.execute(insert(OUTCOMES), list(outcomes.values()))
    from_the_lms = {row.name for row in old[FORMAT_1] + old[FORMAT_2]}
    keep_facts_of_format_2(folder, gradebook, old[EXTENSIONS_2], from_the_lms)
    for table in tables.values():
        table.drop(gradebook.db.connection())
    gradebook.db.commit()

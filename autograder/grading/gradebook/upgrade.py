"""Carry over what an earlier release stored, the first time that its gradebook is opened."""

from collections import defaultdict

from sqlalchemy import Column, Interval, MetaData, Table

from autograder.grading.gradebook.connect import ClassBook
from autograder.grading.gradebook.format1 import outcomes_of_format_1
from autograder.grading.gradebook.format2 import keep_facts_of_format_2
from autograder.grading.gradebook.tables import EXTENSIONS_2, OUTCOMES, OUTCOMES_1, OUTCOMES_2


def upgrade(book: ClassBook, names: set[str]) -> None:
    """`names` are those of the earlier tables that the gradebook has."""
    types = {EXTENSIONS_2: [Column("extension", Interval)]}  # which SQLite stores as a date
    tables = [Table(n, MetaData(), *types.get(n, ()), autoload_with=book.engine) for n in names]
    old = defaultdict(list, {table.name: book.rows(table) for table in tables})
    columns = OUTCOMES.columns.keys()
    book.put_rows(OUTCOMES, [{c: getattr(row, c) for c in columns} for row in old[OUTCOMES_2]])
    book.put_rows(OUTCOMES, outcomes_of_format_1(book, old[OUTCOMES_1]))
    from_the_lms = {row.name for row in old[OUTCOMES_1] + old[OUTCOMES_2]}
    keep_facts_of_format_2(book, old[EXTENSIONS_2], from_the_lms)
    for table in tables:
        table.drop(book.db.connection())
    book.db.commit()

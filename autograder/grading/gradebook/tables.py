"""Our two tables in gradebook.db. nbgrader ignores them, and they change with its grades."""

from sqlalchemy import JSON, Boolean, Column, MetaData, String, Table, Text

METADATA = MetaData()

# What nbgrader has no column for, by the id of its `submitted_notebook` row.
OUTCOMES = Table(
    "course_outcome_v1",
    METADATA,
    Column("notebook_id", String(32), primary_key=True),
    Column("status", String(16), nullable=False),
    Column("note", Text, nullable=False),
    Column("name", Text, nullable=False),
    Column("lms_id", Text, nullable=False),
    Column("flagged_late", Boolean, nullable=False),
    Column("work", String(64), nullable=False),
    Column("fingerprint", String(64), nullable=False),
    Column("details", JSON, nullable=False),  # by grade_id: exercise, mistake, label, message
)

# A digest of each lesson's source folder when nbgrader last released it.
RELEASES = Table(
    "course_release_v1",
    METADATA,
    Column("lesson", String(128), primary_key=True),
    Column("digest", String(64), nullable=False),
)

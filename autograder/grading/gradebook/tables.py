"""The tables of gradebook.db: nbgrader's, and ours, which it ignores.

We read and write nbgrader's directly where its methods would make a query or a commit for each
row. tests/classroom/test_other_courses.py holds the result to what nbgrader itself writes.
"""

from nbgrader import api
from sqlalchemy import JSON, Column, Float, MetaData, String, Table, Text

GRADES, COMMENTS = api.Grade.__table__, api.Comment.__table__
STUDENTS = api.Student.__table__
SUBMISSIONS, NOTEBOOKS = api.SubmittedAssignment.__table__, api.SubmittedNotebook.__table__

METADATA = MetaData()

# What nbgrader has no column for, by the id of its `submitted_notebook` row.
OUTCOMES = Table(
    "course_outcome_v3",
    METADATA,
    Column("notebook_id", String(32), primary_key=True),
    Column("status", String(16), nullable=False),
    Column("notes", JSON, nullable=False),  # the fields of each Note
    Column("versions", JSON, nullable=False),  # the fields of Versions
    Column("details", JSON, nullable=False),  # by grade_id: exercise, mistake, label, message
    Column("answers", JSON, nullable=False),  # by grade_id: a digest of its answer, and its points
    Column("marked", JSON, nullable=False),  # by grade_id: the fields of MarkedWork
    # What lateness would have cost full marks, when grades were last published.
    Column("full_penalty", Float),
)

# A digest of each lesson's source folder when it was last released. A row outlives its folder,
# which is how a dropped lesson is told from a new one.
RELEASES = Table(
    "course_release_v1",
    METADATA,
    Column("lesson", String(128), primary_key=True),
    Column("digest", String(64), nullable=False),
)

# The rubric points behind a marker's score, by the id of nbgrader's `grade` row.
RUBRICS = Table(
    "course_rubric_v2",
    METADATA,
    Column("grade_id", String(32), primary_key=True),
    Column("manual_score", Float, nullable=False),  # the points hold only while the score is this
    Column("points", JSON, nullable=False),  # the fields of each SeenPoint
)

# The answers that are out in marking sheets.
SHEETS_OUT = Table(
    "course_sheet_out_v3",
    METADATA,
    Column("answer", String(32), primary_key=True),  # the start of its code
    Column("worth", String(64), nullable=False),  # a digest of its points and its rubric
)

# The rows of marking sheets whose marks have been recorded.
SHEET_ROWS = Table(
    "course_sheet_row_v2",
    METADATA,
    Column("code", String(32), primary_key=True),
    Column("place", Text, primary_key=True),  # its file, tab and row
    Column("digest", String(64), nullable=False),
)

# What was last written to nbgrader's columns: a submission's days of extension, or with no lesson,
# a student's name.
SHOWN = Table(
    "course_shown_v3",
    METADATA,
    Column("lesson", String(128), primary_key=True),
    Column("student", String(128), primary_key=True),
    Column("value", JSON, nullable=False),
)

# Scores from before a regrade, kept until the instructor has been told what changed.
EARLIER_SCORES = Table(
    "course_earlier_score_v2",
    METADATA,
    Column("lesson", String(128), primary_key=True),
    Column("student", String(128), primary_key=True),
    Column("scores", JSON, nullable=False),
)

# Those that only earlier releases wrote.
OUTCOMES_1, OUTCOMES_2 = "course_outcome_v1", "course_outcome_v2"
EXTENSIONS_2 = "course_extension_v2"
EARLIER_TABLES = {OUTCOMES_1, OUTCOMES_2, EXTENSIONS_2}

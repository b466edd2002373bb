"""The gradebook of release 0.1.0, before and after its first regrade."""

import sqlite3
from contextlib import closing

import pytest

from autograder.grading.gradebook.records import read_records
from autograder.grading.model import Hold
from autograder.lessons import lesson_names
from tests.classroom.making import Instructor, course
from tests.grading.making import rows
from tests.stored.releases import unpack


@pytest.fixture
def instructor(tmp_path, launcher):
    return Instructor(unpack(1, "class", tmp_path), launcher)


def set_stored_score(instructor, score, student="emile", cell="test_gradient"):
    """Without opening the gradebook as this version would."""
    with closing(sqlite3.connect(instructor.root / "gradebook.db")) as database, database:
        database.execute(
            """UPDATE grade SET auto_score = ?
            WHERE cell_id IN (SELECT id FROM base_cell WHERE name = ?) AND notebook_id IN (
                SELECT n.id FROM submitted_notebook n
                JOIN submitted_assignment a ON a.id = n.assignment_id WHERE student_id = ?)""",
            (score, cell, student),
        )


def test_its_grades_are_read_whole_without_a_regrade(instructor):
    records = {record.student.id: record for record in read_records(instructor.folder)}
    for row in rows(instructor.root / "grades.csv"):
        record = records[row["student"]]
        assert (record.status, record.student.name) == (row["status"], row["name"])
        assert record.total == (float(row["total"]) if row["total"] else None)
        assert record.note == row["note"] or "earlier version" in record.note
    assert records["ortizchen_4003"].holds[-1] in (Hold.NEW_WORK, Hold.NOT_GRADED)
    del records["ortizchen_4003"]
    assert {student: record.holds for student, record in records.items() if record.holds} == {
        "satodara_4004": (Hold.UNMARKED,),
        "weissgus_4005": (Hold.OUTDATED_MARK,),
    }
    assert records["hana"].marks[0].mistake == "summed"


def test_a_score_from_other_points_is_held_and_its_change_is_told(instructor):
    set_stored_score(instructor, 1)
    assert instructor.record("emile", "02_gradient").holds == (Hold.LESSON_CHANGED,)
    changes = instructor.grade().partition("Scores that changed:\n")[2].partition("\n\n")[0]
    assert changes.startswith("  emile, 02_gradient: from 6/9 to 9/9") and "\n" not in changes
    assert "the grader was upgraded" in changes


def test_it_gains_only_the_lessons_that_came_later(instructor):
    course("init", instructor.root)
    assert instructor.folder.lessons() == [
        "02_gradient",
        "05_confusion_matrix",
        *lesson_names()[8:],
    ]

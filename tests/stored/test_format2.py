"""What users stored with release 0.2.0 opens whole."""

import pytest

from tests.grading.making import grade, hand_in, rows
from tests.stored.releases import unpack

STANDING = "student", "lesson", "auto_score", "total", "late_penalty", "submitted_utc", "final"


def standing(classroom):
    return [[row[column] for column in STANDING] for row in rows(classroom / "grades.csv")]


@pytest.mark.parametrize("source", ["canvas", "moodle", "others"])
def test_a_class_keeps_its_grades(tmp_path, source):
    classroom = unpack(2, "classes", tmp_path) / source / "my-class"
    before = standing(classroom)
    grade(classroom)
    assert standing(classroom) == before


def test_the_notebooks_get_full_marks_in_a_new_class(tmp_path, classroom):
    for path in unpack(2, "notebooks", tmp_path).iterdir():
        hand_in(classroom, path.stem, path.stem, path.read_bytes())
    graded = grade(classroom).values()
    assert len(graded) == 10
    assert [row for row in graded if row["auto_score"] != row["auto_max"]] == []
    assert {row["status"] for row in graded} == {"graded"}

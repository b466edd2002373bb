"""What users stored with release 0.2.0 opens whole."""

import json

import pytest

from tests.classroom.making import Instructor
from tests.grading.making import grade, hand_in, rows, save, solved
from tests.stored.releases import entered_by_people, files, unpack

STANDING = "student", "lesson", "auto_score", "total", "late_penalty", "submitted_utc", "final"
# What each class took in, in another order.
GIVEN = {
    "canvas": ["gradebook.csv", "groups.csv", "lab2-again.zip", "lab2.zip", "lab5.zip"],
    "moodle": ["worksheet.csv", "lab2.zip"],
    "others": ["folder", "brightspace.zip", "blackboard.zip"],
}


def standing(classroom):
    return [[row[column] for column in STANDING] for row in rows(classroom / "grades.csv")]


@pytest.mark.parametrize("source", GIVEN)
def test_a_class_loses_nothing_even_if_it_is_given_its_files_again(
    tmp_path, launcher, monkeypatch, source
):
    monkeypatch.setenv("TZ", "Europe/Berlin")
    classroom = unpack(2, "classes", tmp_path) / source / "my-class"
    before = standing(classroom), entered_by_people(classroom), files(classroom)
    for given in [], [classroom.with_name(name) for name in GIVEN[source]]:
        Instructor(classroom, launcher).run("grade", *given)
        assert (standing(classroom), entered_by_people(classroom), files(classroom)) == before


def test_groups_rubric_marks_and_a_waiting_extension_are_kept(tmp_path, launcher):
    place = unpack(2, "classes", tmp_path) / "canvas"
    instructor, lesson = Instructor(place / "my-class", launcher), "05_confusion_matrix"
    instructor.run("export", place / "gradebook.csv", "--lesson=02", "-o", tmp_path / "upload.csv")
    assert rows(tmp_path / "upload.csv") == rows(place / "upload2.csv")
    assert any(mark.rubric for mark in instructor.record("royada_41", lesson).marks)
    instructor.run("grade", save(solved(lesson), tmp_path / "pazflo_LATE_46_9999_lab.ipynb"))
    assert instructor.record("teamgreen_46", lesson).extension


def test_late_work_that_a_later_worksheet_excused_stays_excused(tmp_path, launcher):
    """That release deleted the work's time, but left it among the worksheets' times."""
    classroom = unpack(2, "classes", tmp_path) / "moodle" / "my-class"
    (classroom / "submitted/Bo_Li_2/02_gradient/timestamp.txt").unlink()
    facts = json.loads((path := classroom / "intake/.rosters/02_gradient.json").read_bytes())
    (facts["on_time"]["Bo_Li_2"],) = facts["attempts"]["Bo_Li_2"]
    save(facts, path)
    instructor = Instructor(classroom, launcher)
    instructor.run("grade")
    record = instructor.record("Bo_Li_2", "02_gradient")
    assert (record.total, record.holds) == (9, ())


def test_the_notebooks_get_full_marks_in_a_new_class(tmp_path, classroom):
    for path in unpack(2, "notebooks", tmp_path).iterdir():
        hand_in(classroom, path.stem, path.stem, path.read_bytes())
    graded = grade(classroom).values()
    assert len(graded) == 10
    assert [row for row in graded if row["auto_score"] != row["auto_max"]] == []
    assert {row["status"] for row in graded} == {"graded"}

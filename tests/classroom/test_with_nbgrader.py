"""A class folder is an ordinary nbgrader course."""

import getpass
import json
import shutil
import sys

import pytest
from nbgrader.validator import Validator

from autograder.grading.gradebook.records import UNTOUCHED
from autograder.lessons import lesson_names
from tests.classroom.making import LESSON, Instructor, nbgrader
from tests.grading.making import (
    SUMMED_GRADIENT,
    add,
    auto_scores,
    grade,
    hand_in,
    lost,
    rows,
    run,
    save,
    solved,
    untouched,
)


@pytest.mark.filterwarnings("ignore::sqlalchemy.exc.SAWarning")  # from stock nbgrader
def test_right_and_wrong_answers_scores_equal_stock_nbgraders(new_classroom):
    lesson = "02_gradient"
    ours, stock = new_classroom(), new_classroom()
    for classroom in ours, stock:
        hand_in(classroom, "ada", lesson, solved(lesson, gradient=SUMMED_GRADIENT))
    row = grade(ours)["ada"]
    assert 0 < float(row["auto_score"]) < float(row["auto_max"])
    (stock / "nbgrader_config.py").unlink()
    nbgrader("autograde", lesson, cwd=stock)
    assert auto_scores(ours) == auto_scores(stock)


def test_every_lesson_gives_full_marks_when_solved_and_none_when_untouched(classroom):
    for lesson in lesson_names():
        hand_in(classroom, "right", lesson, solved(lesson))
        hand_in(classroom, "untouched", lesson, untouched(lesson))
    grade(classroom)
    grades = rows(classroom / "grades.csv")
    assert len(grades) == 2 * len(lesson_names())
    for row in grades:
        expected = row["auto_max"] if row["student"] == "right" else "0"
        assert (row["status"], row["auto_score"]) == ("graded", expected)
        assert row["note"] == ("" if row["student"] == "right" else UNTOUCHED.text)


@pytest.mark.confined
def test_nbgrader_autograde_repairs_confines_and_judges(classroom, launcher):
    lesson = "02_gradient"
    renamed = classroom / "submitted" / "renamed" / lesson / "mine (1).ipynb"
    save(b"\xef\xbb\xbf" + json.dumps(solved(lesson)).encode(), renamed)
    runs_source = f"%run {classroom}/source/{lesson}/{lesson}.ipynb"
    copier = add(solved(lesson, gradient=SUMMED_GRADIENT), runs_source, after="gradient")
    hand_in(classroom, "copier", lesson, copier)
    hand_in(classroom, "empty", lesson, b"")
    instructor = Instructor(classroom, launcher)
    printed = run("nbgrader", "autograde", lesson, cwd=classroom)
    assert "renamed, 02_gradient: repaired" in printed and len(rows(classroom / "grades.csv")) == 3
    scores = auto_scores(classroom)
    assert scores["renamed", lesson, "test_gradient"] > 0
    assert scores["copier", lesson, "test_gradient"] == 0
    assert scores["empty", lesson, "test_gradient"] is None
    assert "(3 unchanged)" in instructor.grade()


def test_nbgrader_autograde_takes_its_usual_options(instructor):
    def autograde(*options, lesson=LESSON, **more):
        return nbgrader("autograde", lesson, *options, cwd=instructor.root, **more)

    for student in "ada", "bo", "cy":
        instructor.hand_in(student)
    instructor.configure(
        "c.Autograde.post_convert_hook = lambda notebooks, **_: open('told', 'w').close()"
    )
    assert "Graded 1 of 1" in autograde("--student", "ada") and (instructor.root / "told").exists()
    assert "Graded 1 of 2" in autograde("--CourseDirectory.student_id_exclude=cy")
    assert instructor.record("bo").final and not instructor.record("cy").final
    assert "Graded 3 of 3" in autograde("--force")
    instructor.hand_in("ada", instructor.answered(), lesson="other")
    assert "source/" in autograde(lesson="other", succeeds=False)


@pytest.mark.skipif(sys.platform == "win32", reason="nbgrader has no exchange on Windows")
def test_the_exchange_carries_a_lesson_out_and_its_feedback_back(classroom, tmp_path):
    lesson, me = "02_gradient", getpass.getuser()
    (tmp_path / "exchange").mkdir()
    (tmp_path / "exchange").chmod(0o777)
    exchange = [f"--Exchange.root={tmp_path}/exchange", f"--Exchange.cache={tmp_path}/cache"]

    def instructor(*command):
        return nbgrader(*command, lesson, *exchange, cwd=classroom)

    def student(*command):
        return nbgrader(*command, lesson, "--course=multiclass", *exchange, cwd=tmp_path)

    instructor("release_assignment")
    student("fetch_assignment")
    fetched = tmp_path / lesson / f"{lesson}.ipynb"
    assert "secret=" not in fetched.read_text(encoding="utf-8")
    save(solved(lesson, gradient=SUMMED_GRADIENT), fetched)
    assert len(Validator().validate(str(fetched))["failed"]) == 1
    student("submit")
    instructor("collect")
    hand_in(classroom, "by-email", lesson, solved(lesson))
    grade(classroom)
    assert set(lost(classroom, me)) == {"gradient"}
    ours = (classroom / "feedback" / me / lesson / f"{lesson}.html").read_bytes()
    shutil.rmtree(classroom / "feedback" / me)
    instructor("generate_feedback")
    instructor("release_feedback")
    student("fetch_feedback")
    (received,) = tmp_path.glob(f"{lesson}/feedback/*/{lesson}.html")
    assert received.read_bytes() == ours

"""A grade is final only when it is of the latest work and of the lesson as it is now."""

import json
import shutil
import zipfile
from datetime import timedelta
from unittest.mock import patch

import pytest

from autograder.grading.gradebook.records import read_records
from autograder.grading.model import Hold
from tests.classroom.making import (
    DUE,
    LESSON,
    POINT_A_DAY,
    RIGHT,
    WRONG,
    ZERO_FOR_LATE,
    labelled,
    snapshot,
)
from tests.grading.making import add, find, gradebook, rows, save


def canvas_download(instructor, path, name="roysam_LATE_41_901_sums.ipynb"):
    with zipfile.ZipFile(path / "submissions.zip", "w") as archive:
        archive.writestr(name, json.dumps(instructor.answered()))
    return path / "submissions.zip"


def test_reading_records_writes_nothing(instructor):
    instructor.hand_in("ada", time=DUE + timedelta(hours=1))
    instructor.grade()
    instructor.set_due_date()
    instructor.configure(ZERO_FOR_LATE)
    instructor.hand_in("bo")
    before = snapshot(instructor.root)
    ada, bo = read_records(instructor.folder)
    assert (ada.total, ada.late_penalty, bo.total, bo.holds) == (0, 3, None, (Hold.NEW_WORK,))
    assert snapshot(instructor.root) == before


def test_raised_points_hold_the_grade_until_it_is_graded_again(instructor, tmp_path):
    instructor.hand_in("ada")
    instructor.grade()
    instructor.set_points(7)
    assert instructor.standing("ada") == (3, 5, Hold.LESSON_CHANGED)
    instructor.run("handout", tmp_path / "handout.zip")
    assert instructor.standing("ada") == (3, 9, Hold.LESSON_CHANGED)
    change = (
        "ada, sums: from 3/5 to 7/9, because the lesson's tests or points changed (double 3 to 7)"
    )
    assert change in instructor.grade()
    assert instructor.standing("ada") == (7, 9)
    assert "Scores that changed" not in instructor.grade()
    assert change in (instructor.root / "changes.txt").read_text("utf-8")


def test_a_mark_for_replaced_work_is_kept_but_not_final_until_it_is_confirmed(instructor):
    instructor.hand_in("ada", instructor.answered(WRONG))
    instructor.grade()
    instructor.mark("ada", "test_double", 1)
    assert instructor.standing("ada") == (1, 5)
    instructor.hand_in("ada")
    assert instructor.standing("ada") == (1, 5, Hold.NEW_WORK)
    assert "to mark again:\n  ada, sums: test_double" in instructor.grade()
    shutil.rmtree(instructor.root / "autograded")  # so that the same work is graded again
    instructor.grade()
    assert instructor.standing("ada") == (1, 5, Hold.OUTDATED_MARK)
    instructor.mark("ada", "test_double", 1)
    assert instructor.standing("ada") == (1, 5) and instructor.record("ada").notes == ()


def test_new_work_sends_back_only_the_marks_whose_answers_changed(instructor):
    why = "It adds x to itself."
    more = instructor.answered(WRONG, why)
    add(more, "And so it is twice x.", cell_type="markdown")
    resubmitted = {
        "code": (instructor.answered(RIGHT, why), ["test_double"]),
        "words": (instructor.answered(WRONG, "It triples."), ["why"]),
        "more": (more, ["test_double", "why"]),
        "saved": (json.dumps(instructor.answered(WRONG, why), indent=3).encode(), []),
    }
    for student in resubmitted:
        instructor.hand_in(student, instructor.answered(WRONG, why))
    instructor.grade()
    for student, (notebook, _) in resubmitted.items():
        instructor.mark(student, "test_double", 1)
        instructor.mark(student, "why", 2)
        instructor.hand_in(student, notebook)
    instructor.grade()
    for student, (_, changed) in resubmitted.items():
        assert [m.cell for m in instructor.record(student).marks if m.outdated] == changed


def test_a_mark_out_of_fewer_points_is_not_final(instructor):
    instructor.hand_in("ada", instructor.answered(RIGHT, "It adds x to itself."))
    instructor.grade()
    instructor.mark("ada", "why", 2)
    instructor.set_points(6, "why")
    instructor.grade()
    assert instructor.standing("ada") == (5, 9, Hold.OUTDATED_MARK)
    instructor.mark("ada", "why", 6)
    instructor.set_points(4)
    instructor.grade()
    assert instructor.standing("ada") == (10, 10)


def test_a_mark_holds_again_when_the_points_or_the_answer_go_back(instructor):
    first = instructor.answered(RIGHT, "It adds x to itself.")
    instructor.hand_in("ada", first)
    instructor.grade()
    instructor.mark("ada", "why", 2)
    for points, standing in (0, (3, 3)), (6, (5, 9, Hold.OUTDATED_MARK)), (2, (5, 5)):
        instructor.set_points(points, "why")
        instructor.grade()
        assert instructor.standing("ada") == standing
    for notebook, holds in (instructor.answered(RIGHT, "No."), [Hold.OUTDATED_MARK]), (first, []):
        instructor.hand_in("ada", notebook)
        instructor.grade()
        assert instructor.standing("ada") == (5, 5, *holds)


def test_a_failure_of_the_grader_is_named_as_the_cause(instructor):
    instructor.hand_in("ada")
    with patch("autograder.grading.pipeline.mark_notebook", side_effect=RuntimeError):
        instructor.grade()
    assert "from no score to 3/5, because the grader had failed on it" in instructor.grade()


def test_a_removed_question_is_not_said_to_score_zero(instructor):
    instructor.hand_in("ada")
    instructor.grade()
    instructor.edit(lambda source: source["cells"].remove(find(source, "test_double")))
    assert "(double was removed)" in instructor.grade()


def test_an_extension_finds_the_name_that_canvas_runs_together(instructor, tmp_path):
    instructor.configure(ZERO_FOR_LATE)
    instructor.run("extend", "Mary-Jo O'Néil", "--lesson", LESSON, "--days", 365)
    instructor.grade(canvas_download(instructor, tmp_path, "oneilmaryjo_LATE_41_901_sums.ipynb"))
    assert instructor.standing("oneilmaryjo_41") == (3, 5)


def test_a_grade_outlives_its_folder_but_not_its_tests(instructor):
    for student in "ada", "bo":
        instructor.hand_in(student)
    instructor.grade()
    shutil.move(instructor.folder.submitted / "ada", instructor.root / "aside")
    instructor.edit(lambda source: source["cells"][0].update(source="# Other words"))
    instructor.grade()
    assert instructor.standing("ada") == (3, 5)
    instructor.set_points(7)
    assert "ada, sums: from 3/5 to no score" in instructor.grade()
    assert instructor.standing("ada") == (None, 9, Hold.NOT_GRADED)
    instructor.edit(lambda source: source["cells"][0].update(source="# Yet other words"))
    assert "Scores that changed" not in instructor.grade()
    shutil.move(instructor.root / "aside", instructor.folder.submitted / "ada")
    assert "ada, sums: from no score to 7/9, because the work is back" in instructor.grade()
    assert instructor.standing("ada") == (7, 9)


def test_a_marker_can_score_a_broken_file_until_another_replaces_it(instructor):
    instructor.hand_in("ada", b"{")
    assert instructor.grade().count("ada") == 1
    assert [row["exercise"] for row in rows(instructor.root / "scores.csv")] == ["double", "why"]
    instructor.mark("ada", "test_double", 2)
    assert instructor.standing("ada") == (None, 5, Hold.NOT_GRADED)
    instructor.mark("ada", "why", 1)
    instructor.grade()
    assert instructor.standing("ada") == (3, 5)
    instructor.hand_in("ada", b"{{")
    instructor.grade()
    assert instructor.standing("ada") == (3, 5, Hold.OUTDATED_MARK)
    instructor.hand_in("ada")
    assert "test_double (clear its score to take the test's 3)" in instructor.grade()


def test_a_changed_word_is_not_the_students_and_an_unseen_question_is_not_wrong(instructor):
    old_copy = instructor.answered()
    instructor.edit(lambda source: source["cells"][3].update(source="Say why it works, briefly."))
    instructor.hand_in("ada", old_copy)
    instructor.grade()
    assert instructor.standing("ada") == (3, 5) and instructor.record("ada").notes == ()
    answer = labelled("### BEGIN SOLUTION\nhalf = 0.5\n### END SOLUTION", "half", solution=True)
    test = labelled("assert half == 0.5", "test_half", points=4)
    instructor.edit(lambda source: source["cells"].extend([answer, test]))
    assert "set AddedQuestions.credit in nbgrader_config.py:\n  sums: 1" in instructor.grade()
    assert instructor.standing("ada") == (3, 9, Hold.QUESTION_ADDED)
    assert instructor.record("ada").status == "graded"
    for share, total in (1, 7), (0, 3):
        instructor.configure(f"c.AddedQuestions.credit = {{'sums': {share}}}")
        assert instructor.record("ada").holds[0] == Hold.LESSON_CHANGED
        instructor.grade()
        assert instructor.standing("ada") == (total, 9)
    instructor.configure("c.AddedQuestions.credit = 100")
    assert "must give lessons a share from 0 to 1" in instructor.grade()


def test_an_added_answer_cell_with_no_other_change_was_not_deleted_by_the_student(instructor):
    instructor.hand_in("ada")
    added = labelled("Like so.", "how", "markdown", points=4, solution=True)
    instructor.edit(lambda source: source["cells"].append(added))
    instructor.grade()
    assert instructor.standing("ada") == (3, 9, Hold.QUESTION_ADDED)


@pytest.mark.parametrize(
    "policy, standing",
    [("", (3, 5)), (ZERO_FOR_LATE, (0, 5)), (POINT_A_DAY, (3, 5, Hold.LATE_WITHOUT_TIME))],
    ids=["no penalty", "zero", "by the day"],
)
def test_work_that_only_the_lms_calls_late(instructor, tmp_path, policy, standing):
    instructor.configure(policy)
    summary = instructor.grade(canvas_download(instructor, tmp_path))
    assert "roysam_41" in summary and "Scores that changed" not in summary
    assert instructor.standing("roysam_41") == standing
    instructor.run("extend", "41", "--lesson", LESSON, "--days", 0.04)
    record = instructor.record("roysam_41")
    assert (record.total, record.final) == (3, not policy) and "extension" in record.note


def test_a_time_put_beside_late_work_settles_its_penalty(instructor, tmp_path):
    instructor.configure(POINT_A_DAY)
    instructor.set_due_date()
    instructor.grade(canvas_download(instructor, tmp_path))
    save(b"2027-02-07 09:00:00 UTC", instructor.root / "submitted/roysam_41/sums/timestamp.txt")
    assert "from 3/5 to 1/5" in instructor.grade()
    assert instructor.standing("roysam_41") == (1, 5)
    with gradebook(instructor.root) as book:
        assert book.find_submission(LESSON, "roysam_41").late_submission_penalty == 2


def test_a_late_plugin_may_be_a_file_in_the_class_folder(instructor):
    save(POINT_A_DAY.rpartition("c.Assign")[0].encode(), instructor.root / "by_the_day.py")
    instructor.configure("c.AssignLatePenalties.plugin_class = 'by_the_day.PointADay'")
    instructor.set_due_date()
    instructor.hand_in("ada", time=DUE + timedelta(days=1))
    instructor.grade()
    assert instructor.standing("ada") == (2, 5)
    instructor.configure(POINT_A_DAY.replace("86400", "0"))
    assert "late penalty in nbgrader_config.py fails" in instructor.run("grade", succeeds=False)
    instructor.configure("c.AssignLatePenalties.plugin_class = 'mistyped.PointADay'")
    assert "No module named 'mistyped'" in instructor.run("grade", succeeds=False)


def test_a_replacement_without_a_time_does_not_inherit_one(instructor):
    instructor.configure(ZERO_FOR_LATE)
    instructor.set_due_date()
    instructor.hand_in("ada", time=DUE + timedelta(days=1))
    instructor.grade()
    (instructor.folder.submitted / "ada" / LESSON / "timestamp.txt").unlink()
    instructor.grade()
    assert instructor.standing("ada") == (3, 5)


def test_an_extension_can_come_first_and_go_by_any_name(instructor):
    instructor.configure(ZERO_FOR_LATE)
    instructor.set_due_date()
    with gradebook(instructor.root) as book:
        book.add_student("s1", first_name="Émile", last_name="Roy", email="er@example.org")
        for student in "s2", "s3":
            book.add_student(student, first_name="Sam", last_name="Lee")

    def extend(who, days=2, **options):
        return instructor.run("extend", who, "--lesson", LESSON, "--days", days, **options)

    assert "from s1 on 2027-02-07 at 12:00" in extend("roy, emile")
    assert "any of s2, s3" in extend("Sam Lee", succeeds=False)
    extend("Sam Lee (s2)")
    extend("s3")
    extend("S3", days=0)
    assert "Nobody" in extend("newcomer") and "Nobody" in extend("mistyped")
    students = "s1", "s2", "s3", "newcomer"
    for student in students:
        instructor.hand_in(student, time=DUE + timedelta(days=1))
    assert "the id that it has here:\n  mistyped, sums\n\n" in instructor.grade()
    assert [instructor.record(student).total for student in students] == [3, 3, 0, 3]
    assert "from 3/5 to 0/5" in extend("er@example.org", days=0)
    assert {r["student"]: r["total"] for r in rows(instructor.root / "grades.csv")}["s1"] == "0"


def test_a_name_corrected_in_manage_students_stays(instructor, tmp_path):
    instructor.grade(canvas_download(instructor, tmp_path))
    with gradebook(instructor.root) as book:
        book.update_or_create_student("roysam_41", first_name="Sam", last_name="Roy")
    instructor.set_points(4)
    instructor.grade()
    assert rows(instructor.root / "grades.csv")[0]["name"] == "Sam Roy"


def test_a_mark_above_lowered_points_counts_as_the_maximum(instructor):
    instructor.hand_in("ada", instructor.answered(WRONG))
    instructor.grade()
    instructor.mark("ada", "test_double", 2.5)
    instructor.set_points(1)
    assert "from 2.5/5 to 1/3" in instructor.grade()
    assert "above its maximum" in instructor.record("ada").note


def test_the_classs_time_limit_reaches_the_grader(instructor):
    instructor.configure("c.GradingLimits.assignments = {'sums': {'seconds': 0.3}}")
    slow = "import time\ndef double(x):\n    time.sleep(0.8)\n    return 2 * x"
    instructor.hand_in("ada", instructor.answered(slow))
    instructor.grade()
    instructor.configure("c.GradingLimits.assignments = {}")
    assert "from 0/5 to 3/5, because the grader was upgraded or its settings" in instructor.grade()


def test_a_fixed_test_says_whose_scores_it_changed(instructor):
    instructor.hand_in("ada")
    instructor.hand_in("bo", instructor.answered("def double(x):\n    return x * x"))
    instructor.grade()
    instructor.edit(
        lambda source: find(source, "test_double").update(source="assert double(3) == 6")
    )
    assert "Scores that changed:\n  bo, sums: from 3/5 to 0/5" in instructor.grade()
    assert "ada" not in (instructor.root / "changes.txt").read_text("utf-8")


def test_a_new_due_date_says_whose_scores_it_changed(instructor):
    instructor.configure(ZERO_FOR_LATE)
    instructor.hand_in("ada", time=DUE + timedelta(hours=1))
    instructor.grade()
    instructor.set_due_date()
    assert "ada, sums: from 3/5 to 0/5, because a late penalty now applies" in instructor.grade()
    instructor.mark("ada", "why", 2)
    assert "Scores that changed" not in instructor.grade()


def test_a_smaller_penalty_is_a_change_and_a_mark_on_late_work_is_not(instructor):
    instructor.configure(POINT_A_DAY)
    instructor.set_due_date()
    instructor.hand_in("ada", instructor.answered(WRONG, "Why not?"), DUE + timedelta(hours=25))
    instructor.grade()
    instructor.mark("ada", "why", 2)
    assert "Scores that changed" not in instructor.grade()
    with gradebook(instructor.root) as book:
        book.update_or_create_assignment(LESSON, duedate=DUE + timedelta(days=1))
    assert "ada, sums: from 0/5 to 1/5, because the due date" in instructor.grade()

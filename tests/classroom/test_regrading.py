"""Grading again: after an interruption, a new file, a marker's work or a changed lesson."""

import json
import subprocess
import time

import psutil
import pytest

from tests.classroom.making import course
from tests.grading.making import (
    SUMMED_GRADIENT,
    add,
    auto_scores,
    find,
    grade,
    gradebook,
    hand_in,
    lost,
    rows,
    save,
    solved,
    untouched,
)

LESSON = "02_gradient"


def override(classroom, student, score):
    with gradebook(classroom) as book:
        book.find_grade("test_gradient", LESSON, LESSON, student).manual_score = score
        book.find_comment("gradient", LESSON, LESSON, student).manual_comment = "So close."
        book.db.commit()


def feedback(classroom, student):
    return (classroom / "feedback" / student / LESSON / f"{LESSON}.html").read_text("utf-8")


def test_only_what_changed_is_graded_and_a_failed_regrade_shows(classroom):
    for student in "ada", "bo", "cy":
        hand_in(classroom, student, LESSON, solved(LESSON, gradient=SUMMED_GRADIENT))
    before = grade(classroom)
    override(classroom, "ada", 1.5)
    hand_in(classroom, "bo", LESSON, solved(LESSON))
    hand_in(classroom, "cy", LESSON, b"{")
    untouched = classroom / "autograded" / "ada" / LESSON / f"{LESSON}.ipynb"
    written_at = untouched.stat().st_mtime_ns
    after = grade(classroom)
    assert untouched.stat().st_mtime_ns == written_at
    assert float(after["ada"]["total"]) == float(before["ada"]["total"]) + 1.5
    assert "So close." in feedback(classroom, "ada")
    assert lost(classroom, "bo") == {}
    assert (after["cy"]["status"], after["cy"]["total"]) == ("not_graded", "")
    assert auto_scores(classroom)["cy", LESSON, "test_descend"] is None


@pytest.mark.confined
def test_a_killed_grader_loses_nothing_and_a_second_one_is_refused(new_classroom):
    calm, killed = new_classroom(), new_classroom()
    for classroom in calm, killed:
        for number in range(6):
            answers = {"gradient": SUMMED_GRADIENT} if number % 2 else {}
            hand_in(classroom, f"s{number:02}", LESSON, solved(LESSON, **answers))
        # So that the first grader is surely still at work when it is stopped.
        hand_in(classroom, "slow", LESSON, add(solved(LESSON), "import time; time.sleep(2)"))
    expected = grade(calm)
    first = subprocess.Popen(["course", "grade", "--class-dir", killed])
    while not list(killed.glob("autograded/s02/*/*.ipynb")):
        assert first.poll() is None
        time.sleep(0.01)
    grader = psutil.Process(first.pid)
    grader.suspend()
    family = grader.children(recursive=True)
    refusal = course("grade", "--class-dir", killed, succeeds=False)
    first.kill()
    first.wait()
    assert refusal.count("\n") == 1 and "Another grader" in refusal
    alive = psutil.wait_procs(family, timeout=5)[1]
    assert [p for p in alive if p.status() != psutil.STATUS_ZOMBIE] == []
    assert grade(killed) == expected
    assert auto_scores(killed) == auto_scores(calm)


def plain_test(notebook, grade_id, points, source):
    add(notebook, source)
    label = {"grade": True, "locked": True, "solution": False, "task": False, "schema_version": 3}
    notebook["cells"][-1]["metadata"]["nbgrader"] = label | {"grade_id": grade_id, "points": points}


def test_an_instructor_changes_points_and_tests_without_losing_marks(classroom):
    transformer = "get_ipython().input_transformers_post.append(lambda lines: [])"
    hand_in(classroom, "ada", LESSON, add(solved(LESSON, gradient=SUMMED_GRADIENT), transformer))
    hand_in(classroom, "bo", LESSON, solved(LESSON))
    grade(classroom)
    override(classroom, "ada", 1.5)
    path = classroom / "source" / LESSON / f"{LESSON}.ipynb"
    source = json.loads(path.read_bytes())
    find(source, "test_descend")["metadata"]["nbgrader"]["points"] = 10
    find(source, "test_gradient")["source"] += ["\nassert gradient.__name__"]
    two_rows = "gradient(np.ones((2, 1)), np.ones((2, 1)), np.zeros((2, 1)))"
    hidden = f"### BEGIN HIDDEN TESTS\nassert {two_rows} == 1, 'KEEP OUT'\n### END HIDDEN TESTS"
    plain_test(source, "averages", 2, f"import warnings; warnings.warn('x')\n{hidden}")
    plain_test(source, "half", 1, "0.5")
    save(source, path)
    grade(classroom)
    scores = auto_scores(classroom)
    cells = "test_descend", "test_gradient", "averages", "half"
    assert [scores["ada", LESSON, cell] for cell in cells] == [10, 0, 0, 0.5]
    assert [scores["bo", LESSON, cell] for cell in ("averages", "half")] == [2, 0.5]
    with gradebook(classroom) as book:
        assert book.find_grade("test_gradient", LESSON, LESSON, "ada").score == 1.5
    assert "So close." in feedback(classroom, "ada")
    assert "KEEP OUT" not in feedback(classroom, "ada")

    find(source, "test_gradient")["metadata"]["nbgrader"]["points"] = 1
    save(source, path)
    ada = grade(classroom)["ada"]
    earned = {(r["student"], r["exercise"]): r["score"] for r in rows(classroom / "scores.csv")}
    assert earned["ada", "gradient"] == "1" and "maximum" in ada["note"]
    scores = auto_scores(classroom)

    source["cells"].remove(find(source, "test_gradient"))
    save(source, path)
    refusal = course("grade", "--class-dir", classroom, succeeds=False)
    assert "'test_gradient' is gone from the source, but it has marks" in refusal
    assert auto_scores(classroom) == scores


def test_a_blank_written_answer_is_zero_only_if_nothing_else_was_written(classroom):
    lesson, opinion = "05_confusion_matrix", "Recall matters more, since an email is cheap."
    hand_in(
        classroom, "blank", lesson, add(untouched(lesson), "print(1 + 1)", after="confusion_counts")
    )
    hand_in(classroom, "at-end", lesson, add(untouched(lesson), opinion, cell_type="markdown"))
    hand_in(classroom, "printed", lesson, add(untouched(lesson), f"print({opinion!r})"))
    waiting = {student: row["unmarked"] for student, row in grade(classroom).items()}
    assert waiting == {"blank": "", "at-end": "yes", "printed": "yes"}

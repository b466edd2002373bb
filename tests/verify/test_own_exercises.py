"""docs/exercises.md, followed as it is written."""

import json
import re
from pathlib import Path
from zipfile import ZipFile

import pytest

from autograder.checks.catalogue import exercises, use_class_checks
from autograder.class_folder import ClassFolder
from autograder.verify.unreachable import unreachable_mistakes
from tests.classroom.making import course
from tests.grading.making import find, grade, hand_in, lost, new_cell, save, solved
from tests.handout.test_project import install
from tests.handout.test_standalone import outputs_of

LESSON = "05_confusion_matrix"
DOC = Path(__file__).parents[2] / "docs" / "exercises.md"
CHECKS, ANSWER, TEST = re.findall(r"```python\n(.*?)```", DOC.read_text("utf-8"), re.DOTALL)
ERROR_RATE = "def accuracy(a, b):\n    return sum(x != y for x, y in zip(a, b)) / len(a)"
PROBED = CHECKS.replace("shapes=", 'probe="accuracy_probe:run", shapes=')


def cell(source, grade_id, **role):
    label = {"grade": False, "solution": False, "locked": False, "schema_version": 3, "task": False}
    metadata = {"nbgrader": label | role | {"grade_id": grade_id}}
    return new_cell(source) | {"id": grade_id, "metadata": metadata}


@pytest.fixture
def classroom(classroom, monkeypatch):
    """Commands run in it, and its checks are forgotten afterwards."""
    monkeypatch.chdir(classroom)
    yield classroom
    use_class_checks(classroom / "nowhere")


def write_exercise(classroom, checks=CHECKS, answer=ANSWER):
    """In a short lesson, so that it runs quickly."""
    source = classroom / "source" / LESSON / f"{LESSON}.ipynb"
    notebook = json.loads(source.read_bytes())
    notebook["cells"] = [
        new_cell("import numpy as np\nfrom autograder import check") | {"id": "set-up"},
        cell(answer, "accuracy", solution=True),
        cell(TEST, "test_accuracy", grade=True, locked=True, points=2),
    ]
    save(notebook, source)
    save(checks.encode(), classroom / "checks" / "accuracy.py")
    save(b"def run(answer, *a):\n    return answer(*a)", classroom / "checks" / "accuracy_probe.py")


def answer_and_grade(classroom, notebook):
    """The notebook is left with the wrong answer."""
    for student, answer in ("ada", ANSWER.replace("#", "")), ("bo", ERROR_RATE):
        find(notebook, "accuracy")["source"] = re.sub(r".*SOLUTION\n", "", answer)
        hand_in(classroom, student, LESSON, notebook)
    grade(classroom)
    assert (lost(classroom, "ada"), lost(classroom, "bo")) == ({}, {"accuracy": "error_rate"})


def test_it_is_verified_handed_out_and_graded(classroom, tmp_path):
    write_exercise(classroom)
    assert course("verify") == f"✓ {LESSON}.ipynb: the model answers pass.\n"
    course("handout", tmp_path / "handout.zip", "--lesson", 5)
    python = install(tmp_path / "handout.zip", tmp_path / "site")
    said = python(f"from autograder import check\n{ERROR_RATE}\ncheck(accuracy)", succeeds=False)
    assert "Count those that agree" in said
    answer_and_grade(classroom, json.loads(ClassFolder(classroom).release(LESSON).read_bytes()))


def test_one_with_a_probe_works_in_a_standalone_notebook_and_in_the_grader(classroom, tmp_path):
    write_exercise(classroom, PROBED)
    course("handout", tmp_path / "s.zip", "--standalone", "--lesson", 5)
    with ZipFile(tmp_path / "s.zip") as zipped:
        notebook = json.loads(zipped.read(f"{LESSON}.ipynb"))
    answer_and_grade(classroom, notebook)
    assert "Count those that agree" in outputs_of(notebook)


def test_a_wrong_model_answer_and_unreachable_mistakes_are_listed(classroom):
    more = """mistakes=[
        Mistake("harmless", "", "", gives=lambda case: case.expected),
        Mistake("first", "", "", gives=lambda case: 1 - case.expected),
        Mistake("typo", "", "", gives=lambda case: case.expcted),
        Mistake("nowhere", "", "", raises="KeyError", on=["empty"]),
        Mistake("bare", "", ""),"""
    write_exercise(classroom, CHECKS.replace("mistakes=[", more), ANSWER.replace("mean", "sum"))
    said = course("verify", succeeds=False)
    assert "Cell 3: CheckFailed" in said
    reasons = dict(re.findall(r"the mistake '(\w+)' can never be reached: (.*)", said))
    assert reasons.keys() == {"harmless", "error_rate", "typo", "nowhere", "bare"}
    assert "told 'first'" in reasons["error_rate"] and "expcted" in reasons["typo"]


@pytest.mark.parametrize(
    ("checks", "cause"), [("", "no exercise called 'accuracy'"), ("\n1 / 0", "accuracy.py, line 2")]
)
def test_a_missing_or_broken_check_stops_only_its_own_lesson(classroom, tmp_path, checks, cause):
    write_exercise(classroom, checks)
    assert cause in course("handout", tmp_path / "h.zip", succeeds=False)
    assert not (tmp_path / "h.zip").exists()
    course("handout", tmp_path / "h.zip", "--lesson", "2")
    hand_in(classroom, "ada", "02_gradient", solved("02_gradient"))
    assert grade(classroom)["ada"]["auto_score"] == "9"


def test_each_of_the_courses_own_mistakes_can_be_reached():
    found = {name: list(unreachable_mistakes(exercise)) for name, exercise in exercises().items()}
    assert {name: problems for name, problems in found.items() if problems} == {}

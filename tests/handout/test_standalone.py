"""Notebooks that run with nothing of ours installed. In CI they also run on Colab's versions."""

import json
import re
import shutil
from pathlib import Path

import nbformat
import pytest

from autograder.grading.sanitize.notebook import is_own
from autograder.lessons import SOLUTIONS, lesson_names
from tests.grading.making import SUMMED_GRADIENT, add, find, grade, hand_in, rows, save, solved
from tests.handout.unpacking import assert_no_answer_in, carried, outputs_of, standalone, tools_cell

LESSON = "02_gradient"


@pytest.fixture(scope="module")
def notebooks(tmp_path_factory):
    return standalone(tmp_path_factory.mktemp("handout"))


def test_there_is_one_small_valid_notebook_for_each_lesson(notebooks):
    assert list(notebooks) == lesson_names()
    for lesson, content in notebooks.items():
        assert len(content) < {"09": 330_000, "12": 430_000}.get(lesson[:2], 300_000)
        nbformat.validate(nbformat.reads(content.decode(), as_version=4))
        assert b"course solution" not in content
        assert b".ipynb)" not in content  # a link to another lesson


def test_each_carries_its_own_checks_and_data_and_no_answer(notebooks):
    for lesson, content in notebooks.items():
        files = carried(content)
        checked = re.findall(
            r"^check\((\w+)", (SOLUTIONS / f"{lesson}.py").read_text("utf-8"), re.M
        )
        assert {Path(name).stem for name in files if "bundled/" in name and ".json" in name} == {
            *checked
        }
        assert ("lib/data/vowel.csv" in files) == lesson.startswith(("06", "12"))
        assert_no_answer_in(files)


def test_checks_hints_and_a_class_file_work_from_the_notebook_alone(classroom, tmp_path):
    save(b"carried,along", classroom / "source" / LESSON / "data" / "extra.csv")
    (content,) = standalone(tmp_path, "--lesson", "2", "--class-dir", classroom).values()
    notebook = json.loads(content)
    find(notebook, "gradient")["source"] = SUMMED_GRADIENT
    del notebook["cells"][notebook["cells"].index(find(notebook, "test_descend")) + 1 :]
    add(notebook, "hint('descend'); print(lib.__file__, open('data/extra.csv').read())")
    shown = outputs_of(notebook)
    for text in "course-tools-", "Hint 1", "times too big", "carried,along":
        assert text in shown
    assert set(re.findall(r'"ename": "(\w+)"', shown)) == {"CheckFailed", "NotAttempted"}


@pytest.fixture(scope="module")
def graded(notebooks, new_classroom):
    """A class that has handed in standalone notebooks, and its rows of grades.csv."""
    classroom = new_classroom()
    answers = {
        cell["id"]: cell for cell in solved(LESSON)["cells"] if "nbgrader" in cell["metadata"]
    }
    for student in "ada", "bo":
        notebook = json.loads(notebooks[LESSON])
        notebook["cells"] = [answers.get(cell["id"], cell) for cell in notebook["cells"]]
        if student == "bo":
            tools_cell(notebook)["metadata"] = {}
        hand_in(classroom, student, LESSON, notebook)
    return classroom, grade(classroom).values()


def test_it_is_graded_like_any_other_and_its_tools_are_not_shown(notebooks, graded):
    classroom, grades = graded
    assert b"import lib  # Not found?" in notebooks[LESSON]
    for row in grades:
        assert (row["status"], row["note"], row["auto_score"]) == ("graded", "", row["auto_max"])
    for folder in "autograded", "feedback":
        for path in classroom.glob(f"{folder}/*/*/{LESSON}.*"):
            assert b"_unpack_course_tools" not in path.read_bytes()
            assert b"Not found?" not in path.read_bytes()
    marked = json.loads(next(classroom.glob(f"autograded/ada/*/{LESSON}.ipynb")).read_bytes())
    assert [c["source"] for c in marked["cells"] if is_own(c) and c["cell_type"] != "code"] == []


def test_without_ipywidgets_a_slider_is_a_picture_and_nobody_is_blamed(notebooks):
    notebook = json.loads(notebooks["11_ranking"])
    slider = next(cell for cell in notebook["cells"] if "play_with_threshold" in str(cell))
    del notebook["cells"][notebook["cells"].index(slider) + 1 :]
    first = tools_cell(notebook)
    first["source"] = f"import sys; sys.modules['ipywidgets'] = None\n{first['source']}"
    shown = outputs_of(notebook)
    for text in "save the notebook", "ipywidgets isn't installed", "Nine households":
        assert text in shown
    assert "stopped with" not in shown
    assert set(re.findall(r'"ename": "(\w+)"', shown)) == {"NotAttempted"}


def test_handing_out_an_edited_lesson_shows_that_its_grades_are_out_of_date(graded, tmp_path):
    classroom = shutil.copytree(graded[0], tmp_path / "class")
    source = classroom / "source" / LESSON / f"{LESSON}.ipynb"
    notebook = json.loads(source.read_bytes())
    find(notebook, "test_gradient")["metadata"]["nbgrader"]["points"] += 1
    save(notebook, source)
    assert {row["final"] for row in rows(classroom / "grades.csv")} == {"yes"}
    standalone(tmp_path, "--lesson", "2", "--class-dir", classroom)
    assert {row["final"] for row in rows(classroom / "grades.csv")} == {"no"}

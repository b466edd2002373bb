import json
import tarfile
from pathlib import Path

import pytest

from autograder.grading.intake.matching import Lessons
from autograder.lessons import lesson_names
from tests.grading.making import new_cell, solved, untouched
from tests.intake.making import (
    GRADIENT,
    NOTEBOOK,
    ONE_HOT,
    TRAINING,
    blank,
    fresh,
    handed_out,
    work,
)


@pytest.fixture(scope="module")
def lessons(tmp_path_factory):
    return Lessons(handed_out(tmp_path_factory.mktemp("class"), lesson_names()))


def match(lessons, notebook, name="Untitled.ipynb"):
    content = notebook if isinstance(notebook, bytes) else json.dumps(notebook).encode()
    return lessons.match(content, (name,))


@pytest.mark.parametrize("lesson", lesson_names())
def test_content_outweighs_name_and_metadata(lessons, lesson):
    other = GRADIENT if lesson == ONE_HOT else ONE_HOT
    notebook = solved(lesson) | {"metadata": {"course": {"lesson": other}}}
    answers = [c for c in notebook["cells"] if c["metadata"].get("nbgrader", {}).get("solution")]
    for cell in notebook["cells"]:
        cell.update(id="x", metadata={"nbgrader": ["junk"]})
    code = [cell for cell in notebook["cells"] if cell["cell_type"] == "code"]
    for cells in (notebook["cells"], code, answers):
        assert match(lessons, notebook | {"cells": cells}, f"{other}.ipynb").lesson == lesson


def test_work_differs_from_an_untouched_copy(lessons):
    assert (match(lessons, blank()).worked, match(lessons, blank()).answers) == (False, 0)
    assert (match(lessons, work()).worked, match(lessons, work()).answers) == (True, 3)


@pytest.mark.parametrize(
    "source",
    [
        "def gradient(X, P, Y): ...",
        "def gradient(\n    x: Array[int, int],\n    p,\n    y,\n): ...",
        "half = lambda x: x / 2\ngradient = lambda X, P, Y: 0",
        "def gradient(a, b, c): ...\ncheck(gradient)",
        "def gradient(a, b, c): ...\ndef descend(a, b, c): ...",
    ],
)
def test_a_fresh_notebook_with_just_functions(lessons, source):
    assert match(lessons, fresh(source)).lesson == GRADIENT


def test_earlier_answers_pasted_in_as_helpers(lessons):
    helpers = ["def softmax(scores): ...", "def gradient(X, P, Y): ..."]
    assert (
        match(lessons, fresh(*helpers, "def train(X, Y, learning_rate, steps): ...")).lesson
        == TRAINING
    )


def test_another_courses_notebook(lessons):
    graded_elsewhere = fresh("def gradient(X, y, w): ...")
    graded_elsewhere["cells"][1]["metadata"] = {"nbgrader": {"grade_id": "problem_1"}}
    for notebook in (
        fresh("import numpy as np\nimport matplotlib.pyplot as plt", "def mean(x): ..."),
        fresh("def gradient(f, x): ...", "def train(model): ...", "def softmax(x): ..."),
        fresh("def softmax(scores): ...", prose="Attention in transformers. " * 50),
        fresh("print(1)") | {"metadata": {"course": {"lesson": GRADIENT}}},
        graded_elsewhere,
    ):
        assert "another course" in match(lessons, notebook, NOTEBOOK)


@pytest.mark.parametrize(
    ("name", "lesson"),
    [("02_gradient (1).pdf", GRADIENT), ("Lesson3.pdf", TRAINING), ("One-Hot.html", ONE_HOT)]
    + [("figure_2.png", None), ("lesson 21.pdf", None)],
)
def test_the_lesson_in_a_name(lessons, name, lesson):
    assert lessons.named_in([name]) == lesson


@pytest.mark.parametrize("lesson", lesson_names())
def test_a_standalone_notebook_saved_by_colab(lessons, lesson):
    tools = "#@title Course tools\n" + "def softmax(scores): 'a long line of packed code'\n" * 4000
    for notebook, worked in (untouched(lesson), False), (solved(lesson), True):
        cells = [new_cell(tools), *notebook["cells"]]
        cells = [cell | {"id": str(n), "metadata": {"id": str(n)}} for n, cell in enumerate(cells)]
        found = match(lessons, {"cells": cells, "metadata": {"colab": {}}})
        assert (found.lesson, found.worked) == (lesson, worked)


def test_the_notebooks_of_the_first_release(lessons):
    with tarfile.open(Path(__file__).parents[1] / "stored/format1/notebooks.tar.xz") as archive:
        members = [member for member in archive if member.name.endswith(".ipynb")]
        notebooks = {Path(m.name).stem: archive.extractfile(m).read() for m in members}
    assert len(notebooks) == 8
    for lesson, content in notebooks.items():
        assert match(lessons, content).lesson == lesson

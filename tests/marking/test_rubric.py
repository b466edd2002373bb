import json

import pytest

from autograder.authoring.source import read_source
from autograder.class_folder import ClassFolder
from autograder.files import write_whole
from autograder.grading.gradebook.questions import read_questions
from autograder.grading.sanitize.notebook import sanitize_notebook
from autograder.lessons import NOTEBOOKS, SOLUTIONS
from autograder.marking.answers import ELSEWHERE, answer_text
from tests.feedback.making import cell, notebook


def questions(tmp_path, cells):
    folder = ClassFolder(tmp_path)
    content = {"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 4}
    write_whole(folder.source("lab"), json.dumps(content))
    return read_questions(folder, "lab")


def question(tmp_path, source, points=3, kind="markdown", task=False):
    role = {"grade_id": "why", "points": points, "task": task, "grade": not task}
    above = cell("Read on.\n\n## Why?\n\nExplain.", "markdown")
    graded = cell(source, kind) | {"metadata": {"nbgrader": role | {"solution": not task}}}
    (found,) = questions(tmp_path, [above, graded])
    return found


def listed(found):
    return [(point.title, point.text, point.points) for point in found.rubric]


@pytest.mark.parametrize("path", sorted(SOLUTIONS.glob("*.py")), ids=lambda path: path.stem)
def test_each_lessons_rubric_is_read_and_stays_out_of_the_students_copy(tmp_path, path):
    given = (NOTEBOOKS / f"{path.stem}.ipynb").read_text(encoding="utf-8")
    found = questions(tmp_path, read_source(path).cells)
    assert len(found) == path.read_text(encoding="utf-8").count(" written=")
    for each in found:
        assert each.prompt and each.model_answer and "Rubric" not in each.model_answer
        assert each.rubric and all(point.text not in given for point in each.rubric)


@pytest.mark.parametrize(
    "rubric",
    [
        "**Rubric**\n\n- **Cause** (2 points): blames the\n  data\n- **Cure** (1 point): more data",
        "# Marking scheme:\n1. **Cause:** blames the data [2 pts]\n2. **Cure** more data (1 mark)",
        "Rubric\n* 2,0 points: **Cause** - blames the data\n* **Cure**: more data (1.0 point)",
    ],
)
def test_a_rubric_is_a_list_with_points(tmp_path, rubric):
    source = f"Hi.\n### BEGIN SOLUTION\nIt is the data.\n\n{rubric}\n\nBe kind.\n### END SOLUTION"
    found = question(tmp_path, source)
    assert listed(found) == [("Cause", "blames the data", 2), ("Cure", "more data", 1)]
    assert found.model_answer == "It is the data.\n\nBe kind."
    assert found.prompt == "## Why?\n\nExplain."


@pytest.mark.parametrize("opening", ["A point each for", "For the marker, a point each"])
def test_the_first_releases_rubrics_still_count(tmp_path, opening):
    source = f"<!-- BEGIN SOLUTION -->\nYes.\n\n*{opening}: a, b; c.*\n<!-- END SOLUTION -->"
    found = question(tmp_path, source, points=2)
    assert (found.model_answer, listed(found)) == ("Yes.", [("", "a, b", 1), ("", "c", 1)])


def test_a_tasks_mark_scheme_is_its_rubric(tmp_path):
    source = "Plot it.\n=== BEGIN MARK SCHEME ===\n- axes (1 point)\n- a title (2 points)\n"
    found = question(tmp_path, source + "=== END MARK SCHEME ===", task=True)
    assert (found.prompt, listed(found)) == ("Plot it.", [("", "axes", 1), ("", "a title", 2)])


@pytest.mark.parametrize(
    "source",
    ["Anything sensible.", "", "Yes.\n\nRubric\n- clear (3 points)\n- kind", "- a list (3 points)"],
)
def test_anything_else_is_shown_whole(tmp_path, source):
    found = question(tmp_path, source)
    assert (found.model_answer, found.rubric, found.problem) == (source, (), "")


def test_a_rubric_that_no_longer_adds_up_is_not_used(tmp_path):
    found = question(tmp_path, "Yes.\n\n*A point each for: a; b.*", points=5)
    assert not found.rubric and "a; b" in found.model_answer
    assert found.problem == "its rubric adds up to 2 points, but the cell is worth 5"


def test_code_that_is_marked_by_hand_shows_its_model(tmp_path):
    assert "python\nplot(x)\n" in question(tmp_path, "plot(x)", kind="code").model_answer


def text_of(*cells):
    return answer_text(sanitize_notebook(notebook(*cells))["cells"], "why")


def test_an_answer_is_read_as_typed_with_the_cells_added_beside_it():
    given, far = cell("Explain.", "markdown", own=False), cell("x = 1")
    answer = cell("=1*2*3 <b>\n\n- so", "markdown", answers="why")
    assert (
        text_of(far, given, answer, cell("# more"), given, far) == f"{answer['source']}\n\n# more"
    )
    blank = cell("YOUR ANSWER HERE", "markdown", own=False, answers="why")
    assert text_of(given, blank, given) == ""
    assert text_of(cell("Here.", "markdown"), given, blank) == f"{ELSEWHERE}\n\nHere."

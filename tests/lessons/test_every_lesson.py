"""What holds for each lesson, whoever writes it."""

import re

import nbformat
import pytest

from autograder.authoring.source import read_source
from autograder.lessons import NOTEBOOKS, SOLUTIONS, lesson_names

pytestmark = pytest.mark.parametrize("lesson", lesson_names())
ANSWER = re.compile(r"### BEGIN SOLUTION\n(.*?)### END SOLUTION", re.DOTALL)


def stored(folder, lesson):
    return nbformat.read(folder / f"{lesson}.ipynb", as_version=4)


def outputs(notebook):
    return [output for cell in notebook.cells for output in cell.get("outputs", [])]


def words(text):
    return " ".join(text.split())


@pytest.fixture(scope="module")
def spoilers():
    cells = [cell for source in SOLUTIONS.glob("*.py") for cell in read_source(source).cells]
    answers = [answer for cell in cells for answer in ANSWER.findall(cell.source)]
    remarks = [cell.source for cell in cells if "solution-only" in cell.metadata.get("tags", [])]
    return [words(text).removeprefix("return ") for text in answers + remarks]


def test_the_student_notebook_gives_nothing_away(lesson, spoilers):
    notebook = stored(NOTEBOOKS, lesson)
    text = words(" ".join(cell.source for cell in notebook.cells))
    assert outputs(notebook) == []
    assert re.findall(r"BEGIN SOLUTION|HIDDEN TESTS|secret=", text) == []
    assert [spoiler for spoiler in spoilers if spoiler in text] == []


def test_every_exercise_has_a_heading_and_points_to_its_hint(lesson):
    cells = stored(NOTEBOOKS, lesson).cells
    prose = "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
    graded = [cell.metadata.get("nbgrader", {}) for cell in cells if cell.cell_type == "code"]
    names = [about["grade_id"] for about in graded if about.get("solution")]
    assert names
    for name in names:
        assert re.search(rf"^### Exercise: `?{name}\b", prose, re.MULTILINE)
        assert f'hint("{name}")' in prose


def test_no_output_shows_a_numpy_type(lesson):
    shown = [
        out.get("text") or out.data["text/plain"] for out in outputs(stored(SOLUTIONS, lesson))
    ]
    assert [text for text in shown if re.search(r"np\.\w+\(", text)] == []


def test_the_solution_shows_every_figure_with_alt_text(lesson):
    notebook = stored(SOLUTIONS, lesson)
    pictures = [out for out in outputs(notebook) if "image/png" in out.get("data", {})]
    assert pictures
    assert all(len(out.metadata["image/png"]["alt"].split()) >= 5 for out in pictures)

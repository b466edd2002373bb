"""Plain nbgrader tests get the scores that a real kernel and nbgrader's own rules give."""

import nbformat
import pytest
from nbclient import NotebookClient
from nbgrader.utils import determine_grade

from autograder.errors import CourseError
from autograder.grading.repair.assignment import load_assignment
from tests.grading.making import save
from tests.grading.plain_assignments import notebook_of

# An answer, and its test.
PAIRS = [
    ("a = 1", "assert a == 1"),
    ("b = 1", "assert b == 2"),
    ("raise NotImplementedError()\nc = 1", "assert c == 1"),
    ("d = [][0]\ne = 1", "assert e == 1"),
    ("f = 1\nnot Python at all", "assert f == 1"),
    ("g = later", "assert g == 1"),
    ("later = 1", "print('fine')"),
    ("h = 1", "del h\ntry:\n    h\nexcept NameError:\n    pass"),
    ("", "assert 'h' not in globals()"),
    ("", "score = 1.5\nscore"),
    ("", "0"),
    ("", "-1"),
    ("", "1;"),
    ("", "'words'"),
    ("", "True"),
    ("", "float('nan')"),
    ("", "import numpy\nnumpy.float64(1)"),
    ("", "print('some')\n1"),
    ("import asyncio\nawait asyncio.sleep(0)\ni = 1", "assert i == 1"),
    ("%%writefile mine.py\nj = 1", "import mine\nassert mine.j == 1"),
    ("import sys\nsys.exit()\nk = 1", "assert k == 1"),
]


def release(tmp_path, notebook):
    return load_assignment(save(notebook, tmp_path / "problem 1.ipynb"), {}, {})


def test_each_score_is_nbgraders(mark, tmp_path):
    work = notebook_of(PAIRS)
    assignment = release(tmp_path, notebook_of([("# YOUR CODE HERE", test) for _, test in PAIRS]))
    ours = [mark.auto_score for mark in mark(work, assignment).marks]
    client = NotebookClient(nbformat.from_dict(work), allow_errors=True)
    stock = [determine_grade(cell)[0] for cell in client.execute(cwd=tmp_path).cells[1::2]]
    assert list(zip(PAIRS, ours, strict=True)) == list(zip(PAIRS, stock, strict=True))


def test_another_language_is_refused_by_name(tmp_path):
    notebook = notebook_of(PAIRS[:1])
    notebook.metadata.kernelspec = {"name": "ir", "language": "R", "display_name": "R"}
    with pytest.raises(CourseError, match="is in R"):
        release(tmp_path, notebook)


@pytest.mark.parametrize("is_marked_by_hand", [False, True])
def test_a_saved_figure_is_shown_unless_a_person_marks_it(mark, tmp_path, is_marked_by_hand):
    answer = "import matplotlib.pyplot as plt\nplt.plot([1])\nplt.savefig('a.png')"
    work = notebook_of([(answer, "assert plt.imread('a.png').size")])
    work.cells[0].metadata.nbgrader.grade = is_marked_by_hand
    saved = {"text/plain": "<Figure size 640x480 with 1 Axes>", "image/png": "saved"}
    work.cells[0].outputs = [nbformat.v4.new_output("display_data", saved)]
    marked = mark(work, release(tmp_path, work))
    (shown,) = marked.cells[0]["outputs"]
    assert marked.marks[-1].score == 2
    assert (shown["data"]["image/png"] == "saved") != is_marked_by_hand

"""What the student and the instructor are told, beside the marks."""

import pytest

from autograder.lessons import NOTEBOOKS
from autograder.study.practice import mark_own_work
from tests.grading.making import (
    SUMMED_GRADIENT,
    add,
    assignment_of,
    faults,
    find,
    new_cell,
    save,
    solved,
    untouched,
)

LESSON = "02_gradient"
RIGHT = "def gradient(X, P, Y):\n    return X.T @ (P - Y) / len(X)"
TICK = {"output_type": "stream", "name": "stdout", "text": "✓ gradient is right.\n"}


def notes(marked):
    return [(note.text, note.kind, note.for_student) for note in marked.notes]


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (f"from not_here import one\n{RIGHT} * one", "module:not_here"),
        (f"import not_here\n{RIGHT} * not_here.one", "module:not_here"),
        (f"import not_here\n@not_here.jit\n{RIGHT}", "module:not_here"),
        (RIGHT.replace("\n", "\n    import not_here\n"), "module:not_here"),
        (f"one = int(open('one.txt').read())\n{RIGHT} * one", "file:one.txt"),
        ("!mkdir out\n" + RIGHT.replace("\n", "\n    np.save('out/x', X)\n"), "shell:mkdir"),
        (f"!touch a\nimport os\none = os.path.exists('a')\n{RIGHT} * one", "shell:touch"),
        pytest.param(
            f"import os\none = os.fork() * 0 + 1\n{RIGHT} * one",
            "process",
            marks=pytest.mark.confined,
        ),
    ],
)
def test_when_the_surroundings_fail_a_check_it_is_held_and_everyone_is_told(mark, source, cause):
    marked = mark(solved(LESSON, gradient=source), assignment_of(LESSON))
    assert faults(marked) == {"gradient": f"held:{cause}"}
    assert (f"gradient {marked.marks[0].label}", "attention", False) in notes(marked)
    assert "✗" not in marked.marks[0].message


@pytest.mark.parametrize("source", [SUMMED_GRADIENT, f"{RIGHT} * len(W)"])
def test_a_missing_module_is_not_blamed_for_a_wrong_answer_that_does_not_use_it(mark, source):
    notebook = add(solved(LESSON, gradient=source), "import not_here", before="gradient")
    assert notes(mark(notebook, assignment_of(LESSON))) == []


@pytest.mark.parametrize(("source", "listed"), [(SUMMED_GRADIENT, True), (RIGHT, False)])
def test_a_saved_tick_earns_nothing_and_is_listed_for_the_instructor(mark, source, listed):
    notebook = solved(LESSON, gradient=source)
    find(notebook, "test_gradient")["outputs"] = [TICK]
    marked = mark(notebook, assignment_of(LESSON))
    text = "the saved notebook shows ✓ for gradient, but the grader fails it"
    assert notes(marked) == [(text, "attention", False)] * listed
    assert bool(faults(marked)) == listed


def test_only_the_instructor_hears_of_a_worked_solutions_markers(mark):
    marked = mark(solved(LESSON, gradient=f"### BEGIN SOLUTION\n{RIGHT}"), assignment_of(LESSON))
    assert notes(marked) == [("it holds the markers of a worked solution", "attention", False)]


@pytest.mark.parametrize(
    ("cell", "place", "goes_to_a_marker"),
    [
        (new_cell("print(round(0.1234, 2))"), "beside", True),
        (new_cell("Jane Doe", "markdown"), "top", True),
        (new_cell("# 它从不预测配件"), "top", True),
        (new_cell("print(round(0.1234, 2))"), "top", False),
        (new_cell(""), "beside", False),
    ],
)
def test_a_blank_answer_is_a_final_zero_only_if_it_can_be_nowhere_else(
    mark, cell, place, goes_to_a_marker
):
    lesson = "05_confusion_matrix"
    assignment, notebook = assignment_of(lesson), untouched(lesson)
    name = next(cell.grade_id for cell in assignment.cells if cell.is_marked_by_hand)
    cells = notebook["cells"]
    cells.insert(cells.index(find(notebook, name)) if place == "beside" else 0, cell)
    marked = mark(notebook, assignment)
    (written,) = (mark for mark in marked.marks if mark.cell == name)
    assert written.auto_score == (None if goes_to_a_marker else 0)
    assert name in marked.blank


def test_progress_calls_a_blank_answer_unwritten_whatever_is_noted_elsewhere(tmp_path):
    lesson = "05_confusion_matrix"
    notebook = untouched(lesson)
    notebook["cells"].insert(0, new_cell("Ask about this on Monday.", "markdown"))
    save(notebook, tmp_path / f"{lesson}.ipynb")
    marks = mark_own_work(tmp_path, [NOTEBOOKS / f"{lesson}.ipynb"])[lesson]
    assert {mark.auto_score for mark in marks if mark.written} == {0}


def test_an_answer_typed_into_its_question_is_shown_without_it(mark):
    lesson = "05_confusion_matrix"
    notebook = untouched(lesson)
    question = notebook["cells"][notebook["cells"].index(find(notebook, "recall_or_precision")) - 1]
    text = "".join(question["source"])
    question["source"] = f"{text} Recall, as e-mail is cheap."
    cells = mark(notebook, assignment_of(lesson)).cells
    assert find({"cells": cells}, "recall_or_precision")["source"] == "Recall, as e-mail is cheap."
    assert [cell["source"] for cell in cells].count(text) == 1

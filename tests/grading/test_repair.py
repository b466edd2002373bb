"""Repair and planning, without running anything."""

import copy

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from autograder.grading.intake.reading import read_notebook
from autograder.grading.repair.assignment import LessonCell, load_assignment
from autograder.grading.repair.recognise import Step
from autograder.grading.repair.restore import repair
from autograder.grading.run.plan import Plan
from autograder.lessons import NOTEBOOKS
from tests.grading.making import add, find, new_cell, save, solved, untouched

LESSON = "05_confusion_matrix"
ASSIGNMENT = load_assignment(NOTEBOOKS / f"{LESSON}.ipynb", {}, {})
WRITTEN = next(cell.grade_id for cell in ASSIGNMENT.cells if cell.is_marked_by_hand)
OPINION = "It never says accessories, so I would not use it."


def repaired(notebook, tmp_path):
    return repair(read_notebook(save(notebook, tmp_path / "work.ipynb")), ASSIGNMENT)


def written(steps):
    (step,) = (s for s in steps if s.origin and s.origin.grade_id == WRITTEN)
    return step


@pytest.mark.parametrize("cell_type", ["markdown", "code", "raw"])
@pytest.mark.parametrize("side", ["before", "after"])
@pytest.mark.parametrize("placeholder_kept", [True, False])
def test_a_written_answer_in_a_new_cell_is_found(tmp_path, cell_type, side, placeholder_kept):
    notebook = add(untouched(LESSON), OPINION, cell_type=cell_type, **{side: WRITTEN})
    if not placeholder_kept:
        notebook["cells"].remove(find(notebook, WRITTEN))
    steps, repairs = repaired(notebook, tmp_path)
    assert (written(steps).source, written(steps).cell_type) == (OPINION, "markdown")
    assert repairs == [f"found a written answer in another cell ({WRITTEN})"]


def test_a_note_elsewhere_is_not_a_written_answer(tmp_path):
    notebook = untouched(LESSON)
    notebook["cells"].insert(0, new_cell("Jane Doe, group 4", "markdown"))
    steps, repairs = repaired(notebook, tmp_path)
    assert not written(steps).is_own and repairs == []


@settings(max_examples=60, deadline=None, derandomize=True)
@given(st.randoms(use_true_random=True))
def test_any_mix_of_accidents_keeps_each_tracked_cell_once_and_every_answer(random):
    notebook = solved(LESSON)
    cells = [cell | {"source": "".join(cell["source"])} for cell in notebook["cells"]]
    answers = {c["source"] for c in cells if c["metadata"].get("nbgrader", {}).get("solution")}
    for _ in range(random.randrange(30)):
        cell, accident = random.choice(cells), random.randrange(4)
        if accident == 0:
            cells.insert(random.randrange(len(cells)), copy.deepcopy(cell))
        elif accident == 1 and cell["source"] not in answers:
            cells.remove(cell)
        elif accident == 2:
            cell.update(metadata={}, id=None)
        else:
            cells.insert(random.randrange(len(cells)), cells.pop(cells.index(cell)))
    steps, _ = repair({"cells": cells}, ASSIGNMENT)
    tracked = sorted(s.origin.grade_id for s in steps if s.origin and s.origin.nbgrader)
    assert tracked == sorted(cell.grade_id for cell in ASSIGNMENT.cells if cell.nbgrader)
    assert all(any(answer in step.source for step in steps) for answer in answers)


@pytest.mark.parametrize(
    ("own", "needed"),
    [
        ("print(1)", []),
        ("X = [2]\nprint(X)", []),
        ("def f(X):\n    return X", []),
        ("print(X)", ["X = [1]", "X.append(2)"]),
        ("X += [3]", ["X = [1]", "X.append(2)"]),
        ("def f(a=X): pass", ["X = [1]", "X.append(2)"]),
        ("%time X", ["X = [1]", "X.append(2)", "X[0] = 5"]),
        ("eval('X')", ["X = [1]", "X.append(2)", "X[0] = 5"]),
        ("len?\ndef f():\n    return X", ["X = [1]", "X.append(2)", "X[0] = 5"]),
        ("here = !pwd\ndef f():\n    return X", ["X = [1]", "X.append(2)", "X[0] = 5"]),
        ("I think that X is small.", []),
        ("def f():\n    return Y", ["X = [1]", "X.append(2)", "Y = X"]),
    ],
)
def test_a_demonstration_runs_only_when_the_students_code_needs_it(own, needed):
    def ours(*sources):
        return [Step("code", s, LessonCell("", "code", s, s, {}, shipped=True)) for s in sources]

    above = ours("import lib", "X = [1]", "X.append(2)", "draw(X)")
    plan = Plan([*above, Step("code", own), *ours("Y = X", "X[0] = 5", "draw(Y)")])
    assert [step.source for step in plan.steps[1:] if not step.is_own] == needed


def test_thousands_of_cells_and_a_huge_one_are_still_repaired(tmp_path):
    notebook = solved(LESSON)
    notebook["cells"] += [new_cell(f"def f{n}():\n    pass") for n in range(1500)]
    notebook["cells"] += [new_cell(f"def g{n}():\n    return g{n + 1}()") for n in range(1500)]
    add(notebook, "pasted = [" + "1, " * 1_000_000 + "]")
    steps, repairs = repaired(notebook, tmp_path)
    assert repairs == [] and len(Plan(steps).reach(["g0"])) == 1501

"""An answer that is right at its check, or at the end, keeps its points. All are model-written."""

import copy

import pytest

from autograder.grading.run.notebook_run import NotebookRun
from autograder.lessons import lesson_names
from tests.grading.making import add, assignment_of, faults, find, solved

CAPSTONE, GRADIENT = "08_capstone", "02_gradient"
COLUMNS = "cols = ['meat_share', 'produce_share', 'drugstore_share']"
MODEL = "make_pipeline(make_column_transformer(('passthrough', cols)), LogisticRegression())"
FROM_COLUMNS = f"def household_model():\n    return {MODEL}"
SEARCH = f"""\
from sklearn.base import clone
from sklearn.model_selection import GridSearchCV
{COLUMNS}
search = GridSearchCV({MODEL}, dict(logisticregression__C=[0.1, 1]), cv=2)
"""
FROM_SEARCH = "def household_model():\n    return clone(search.best_estimator_)"
RIGHT = "def gradient(X, P, Y):\n    return X.T @ (P - Y) / len(X)"
SCALED = f"{RIGHT} * settings['scale']"
PICTURE = {"output_type": "display_data", "data": {"image/png": "AAAA"}, "metadata": {}}


def capstone(answer, above, below=""):
    notebook = add(solved(CAPSTONE, household_model=answer), above, before="household_model")
    return CAPSTONE, add(notebook, below, after="test_household_model")


def gradient(answer, above="", below=""):
    notebook = add(solved(GRADIENT, gradient=answer), above, before="gradient")
    return GRADIENT, add(notebook, below)


def with_saved_figures(case):
    for cell in case[1]["cells"]:
        if cell["id"].startswith("added"):
            cell["outputs"] = [PICTURE]
    return case


def pasted_below(*grade_ids):
    notebook = solved(GRADIENT)
    pasted = [copy.deepcopy(find(notebook, grade_id)) for grade_id in grade_ids]
    pasted[0]["source"] = f"{RIGHT} * 2"
    notebook["cells"] += pasted
    return GRADIENT, notebook


def typed_into(grade_id, case, above="", below=""):
    cells = [cell for cell in case[1]["cells"] if cell["cell_type"] == "code"]
    cell = find(case[1], grade_id) if grade_id else cells[0]
    cell["source"] = above + "".join(cell["source"]) + below
    return case


def losing(case, *texts, to=None):
    """The cells that hold these texts are deleted, or turned to another type."""
    cells = case[1]["cells"]
    for cell in [cell for cell in cells if any(text in "".join(cell["source"]) for text in texts)]:
        cells[cells.index(cell) : cells.index(cell) + 1] = [cell | {"cell_type": to}] if to else []
    return case


CASES = {
    "the lesson's imports became text": losing(
        capstone(FROM_COLUMNS, COLUMNS), "from sklearn.compose", to="raw"
    ),
    "the lesson's data was deleted, and its source": losing(
        capstone(FROM_COLUMNS, "cols = list(X.columns[-3:])"), "X = households", "load_households()"
    ),
    "a list gains the label below": capstone(FROM_COLUMNS, COLUMNS, "cols += ['top_category']"),
    "a pipeline is tuned below": capstone(
        "from sklearn.base import clone\ndef household_model():\n    return clone(model)",
        f"{COLUMNS}\nmodel = {MODEL}",
        "for C in [1, 1e-9]:\n    model.set_params(logisticregression__C=C)",
    ),
    "a missing import is above a fit": capstone(
        FROM_SEARCH, f"import only_on_my_laptop as sns\nsns.set_theme()\n{SEARCH}search.fit(X, y)"
    ),
    "a setting changes at the end": gradient(
        SCALED, "settings = dict(scale=1)", "settings['scale'] = 2"
    ),
    "a setting is put right at the end": gradient(
        SCALED, "settings = dict(scale=2)", "settings['scale'] = 1"
    ),
    "a setting changes in the check's cell": typed_into(
        "test_gradient", gradient(SCALED, "settings = dict(scale=1)"), below="\nsettings.clear()"
    ),
    "a figure's cell writes a file": with_saved_figures(
        gradient(f"{RIGHT} * np.loadtxt('one.csv')", "np.savetxt('one.csv', [1])")
    ),
    "a figure's cell changes an alias": with_saved_figures(
        gradient(SCALED, "same = settings = dict(scale=2)", "same.update(scale=1)")
    ),
    "a demonstration changes its data in place": gradient(
        f"{RIGHT} * whole[0]", below="assert trial[0] > 1"
    ),
    "a line past an error would spoil it": gradient(
        SCALED, "settings = dict(scale=1)\n1 / 0\nsettings['scale'] = 2"
    ),
    "a library's setting changes below": gradient(
        f"{RIGHT} * (np.get_printoptions()['linewidth'] < 99)",
        below="np.set_printoptions(linewidth=200)",
    ),
    "a broken cell would change a library's setting": gradient(
        f"{RIGHT} * (np.get_printoptions()['linewidth'] < 99)",
        "np.set_printoptions(linewidth=200)\nprint(",
    ),
    "it uses a cell's last value": (
        GRADIENT,
        add(gradient(f"one = _\n{RIGHT} * one", "3 - 2")[1], "one = 0"),
    ),
    "it is pasted below and changed": pasted_below("gradient"),
    "it is pasted with its check and changed": pasted_below("gradient", "test_gradient"),
    "a name heads the set-up": typed_into("", gradient(RIGHT), above="Jane Doe, group 4\n"),
    "a one-word name heads the set-up": typed_into("", gradient(RIGHT), above="Jane\n"),
    "an unfinished line is below it": gradient(f"{RIGHT}\n\nprint(gradient(X, "),
    "an unfinished line is below its return": gradient(f"{RIGHT}\n    slopes = "),
    "its default is further down": gradient(
        RIGHT.replace("Y):", "Y, scale=ONE):") + " * scale", below="ONE = 1"
    ),
    "its decorator is further down": gradient(
        f"@same\n{RIGHT}", below="def same(function):\n    return function"
    ),
    "its default is further down its cell": gradient(
        RIGHT.replace("Y):", "Y, scale=ONE):") + " * scale\nONE = 1"
    ),
    "its import is further down": gradient(
        f"ONE = math.cos(0)\n{RIGHT} * ONE", below="import math"
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_it_keeps_its_points(mark, case):
    lesson, notebook = CASES[case]
    assert faults(mark(notebook, assignment_of(lesson))) == {}


def test_a_module_beside_the_notebook_can_be_imported(mark):
    lesson, notebook = gradient("from helpers import gradient")
    files = {"helpers.py": RIGHT.encode()}
    assert faults(mark(notebook, assignment_of(lesson), files)) == {}


def test_a_syntax_error_inside_an_answer_is_not_forgiven(mark):
    lesson, notebook = gradient(RIGHT.replace("\n", "\n    P = (\n"))
    marked = mark(notebook, assignment_of(lesson))
    assert faults(marked) == {"gradient": "cell_did_not_run"}
    assert "SyntaxError" in marked.marks[0].message


def test_a_wrong_answer_that_reads_the_notebook_is_still_wrong(mark):
    lesson, notebook = gradient(SCALED, "settings = dict(scale=2)", "settings['scale'] = 3")
    marked = mark(notebook, assignment_of(lesson))
    assert faults(marked).keys() == {"gradient"}
    assert "2 times" in marked.marks[0].message or "twice" in marked.marks[0].message


@pytest.mark.parametrize("lesson", lesson_names())
def test_a_plain_wrong_answer_needs_no_run_of_the_demonstrations(mark, lesson, monkeypatch):
    """Most of the speed rests on this, and an edit to a lesson could undo it."""
    assignment, plans = assignment_of(lesson), []
    seal = NotebookRun.seal
    monkeypatch.setattr(NotebookRun, "seal", lambda run: plans.append(run.plan) or seal(run))
    assert faults(mark(solved(lesson), assignment)) == {}
    (plan,) = plans
    assert sum(c.is_demonstration and c not in plan.only_imports for c in plan.cells) <= 4
    assert [name for name in plan.code.exercises if not plan.code.is_self_contained(name)] == []

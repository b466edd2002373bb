"""What `lib.needs` says in a real kernel, when a learner does what learners do."""

from contextlib import suppress

import nbformat
import numpy as np
import pandas as pd
import pytest

import lib
from autograder import check
from autograder.authoring.build import execute

SET_UP = """
import numpy as np, lib
from lib.figures.results import require_shape
counts = np.eye(3)
def recall(counts):
    return np.diag(counts) / counts.sum(axis=1)
"""
DRAW = "with lib.needs('recall'):\n    require_shape(recall(counts), 3)"
DEF = "def recall(counts):\n    "
# The cells that the learner runs, what the note must say, and what it must not.
STORIES = {
    "stub": ([DEF + "raise NotImplementedError()"], ["Finish `recall`"], "stopped"),
    "code under the stub": (
        [DEF + "raise NotImplementedError()\n    return counts"],
        ["replaces its `raise NotImplementedError()`"],
        "stopped",
    ),
    "skipped cell": (["del counts"], ["needs `counts`", "cells above"], "Finish"),
    "answer not run": (["del recall"], ["needs `recall`"], "Finish"),
    "misspelling": (
        [DEF + "return np.diag(cuonts)"],
        ["NameError", "in your `recall`, at `return np.diag(cuonts)`"],
        "doesn't exist yet",
    ),
    "no return": ([DEF + "np.diag(counts)"], ["returned None", "check(recall)"], "changed"),
    "reused name": (
        ["counts = np.array([[3, 1], [2, 2]])\nrecall(counts)"],
        ["uses `counts`", "by `counts = np.array([[3, 1], [2, 2]])`"],
        "Finish",
    ),
    "reused name, and nothing fails": (
        ["recall(counts)", "counts = np.ones((3, 3))"],
        ["may not be the one", "uses `counts`", "by `counts = np.ones((3, 3))`"],
        "stopped",
    ),
    "reused name, then mended": (
        ["counts = 1", "counts = np.eye(3)", DEF + "pass"],
        ["returned None"],
        "changed",
    ),
    "imported again": (
        ["from lib.figures.results import np, require_shape", DEF + "pass"],
        ["returned None"],
        "changed",
    ),
    "function's name reused": (["recall = recall(counts)"], ["uses `recall`"], "Finish"),
    "many warnings": (
        [
            "from sklearn.linear_model import LogisticRegression",
            "fit = lambda: LogisticRegression(max_iter=1).fit(counts, [0, 1, 1]).n_iter_[0]",
            DEF + "return [fit(), fit(), fit()]",
        ],
        ["ran out of steps"],
        "lbfgs",
    ),
    "markup": ([DEF + "raise ValueError('<b>')"], ["ValueError: <b>"], "Finish"),
}


# Ways for a cell to use `X` without naming it in its own top-level code.
INDIRECT_USES = [
    "[X for _ in range(2)]",
    "sum(X for _ in range(2))",
    "(lambda: X)()",
    "helper()",
    "list(map(calls_helper, [0]))",
]


@pytest.fixture(scope="module")
def outputs():
    """Those of the drawing cell: twice after an early experiment, then after each story."""
    sources = ["counts = [1, 2]\nsum(counts)", SET_UP, DRAW, DRAW]
    sources += [source for cells, *_ in STORIES.values() for source in (SET_UP, *cells, DRAW)]
    notebook = execute(nbformat.v4.new_notebook(cells=[*map(nbformat.v4.new_code_cell, sources)]))
    return [cell.outputs for cell in notebook.cells if cell.source == DRAW]


@pytest.fixture
def notes(outputs):
    return {story: note.data for story, [note] in zip(STORIES, outputs[2:], strict=True)}


def test_a_name_tried_out_before_the_lesson_uses_it_is_no_cause_for_a_note(outputs):
    assert outputs[:2] == [[], []]


def notes_after(cells, use, monkeypatch):
    shown = []
    monkeypatch.setattr("lib.style.display", lambda forms, **_: shown.append(forms["text/plain"]))
    variables = {"lib": lib, "In": []}
    for cell in [*cells, f"with lib.needs('answer'): {use}"]:
        variables["In"].append(cell)
        exec(cell, variables)
    return "".join(shown)


@pytest.mark.parametrize("use", INDIRECT_USES)
def test_a_replaced_variable_is_noticed_however_deep_the_cell_uses_it(use, monkeypatch):
    lesson = ["X = 1", "helper = lambda: X", "def calls_helper(_): return helper()"]
    assert notes_after(lesson, use, monkeypatch) == ""
    assert "uses `X`" in notes_after([*lesson, "X = 2"], use, monkeypatch)


@pytest.mark.parametrize(
    "change",
    ["X['b'] = 2", "X.loc[0, 'a'] += 1", "del X['a']", "X.drop(columns='a', inplace=True)"],
)
def test_a_table_changed_in_place_is_noticed_until_it_is_made_again(change, monkeypatch):
    lesson = ["import pandas as pd; X = pd.DataFrame(); X['a'] = [1]", "X.drop(columns='a')"]
    assert f"by `{change}`" in notes_after([*lesson, change], "len(X)", monkeypatch)
    assert notes_after([*lesson, change, *lesson], "len(X)", monkeypatch) == ""


def test_a_cell_that_was_run_again_goes_by_the_number_that_it_now_shows(monkeypatch):
    lesson = ["X = 1", "X + 1"]
    note = notes_after([*lesson, *lesson, "X = 2", "X = 2"], "X", monkeypatch)
    assert "set in cell [2] and then changed in cell [5]" in note


def test_a_learner_may_change_the_variables_that_their_own_answer_uses(monkeypatch):
    cells = ["columns = [1]", "def answer(): return columns", "columns = [1, 2]"]
    assert notes_after(cells, "answer()", monkeypatch) == ""


STEP = "def descend(W, slopes, learning_rate):\n    return W - sign * learning_rate * slopes"
RIGHT = ["sign = 1", STEP]
CHECKED = [*RIGHT, "check(descend)"]
WRONG_STEP = STEP.replace("W -", "W +")


@pytest.mark.parametrize(
    ("cells", "passes"),
    [
        (RIGHT, True),
        ([*CHECKED, STEP], True),
        (["sign = 1", WRONG_STEP, "check(descend)", STEP], True),
        (["sign = 1", WRONG_STEP], False),
        (["sign = 1", WRONG_STEP, "check(descend)", WRONG_STEP], False),
        ([*CHECKED, WRONG_STEP], False),
        ([*CHECKED, "sign = -1"], False),
        ([*CHECKED, "import functools; descend = functools.partial(lambda W, *_: W)"], False),
    ],
)
def test_a_conclusion_is_drawn_only_from_an_answer_that_passes_now(cells, passes, monkeypatch):
    shown = []
    monkeypatch.setattr("lib.style.display", lambda forms, **_: shown.append(forms["text/plain"]))
    variables = {"lib": lib, "check": check, "other": lambda: "a real difference"}
    for cell in [*cells, "with lib.needs('other', 'descend'): conclusion = other()"]:
        with suppress(AssertionError):
            exec(cell, variables)
    assert ("conclusion" in variables) == passes
    assert ["`check(descend)`" in note for note in shown] == ([] if passes else [True])


def test_an_answer_that_changes_its_arguments_spoils_none_of_the_lessons_variables():
    def spoil(array, names, table):
        array -= 1
        names.sort()
        table.drop(columns="id", inplace=True)

    array, names, table = np.ones(2), ["b", "a"], pd.DataFrame({"id": [1]})
    variables = {"lib": lib, "spoil": spoil, "given": (array, names, table)}
    exec("with lib.needs('spoil'): spoil(*given); done = True", variables)
    assert variables["done"] and variables["spoil"] is spoil
    assert (array.tolist(), names, list(table)) == ([1, 1], ["b", "a"], ["id"])


@pytest.mark.parametrize("story", STORIES)
def test_the_note_says_what_happened(notes, story):
    _, said, unsaid = STORIES[story]
    text = notes[story]["text/plain"]
    assert all(words in text for words in said) and unsaid not in text, text
    assert "<b>" not in notes[story]["text/html"]


@pytest.mark.filterwarnings("ignore:the matrix subclass")
@pytest.mark.parametrize("form", [np.matrix, list, pd.DataFrame])
def test_an_answers_table_reaches_the_next_step_as_an_array(form):
    variables = {"lib": lib, "fit": lambda: form([[1, 2]]), "learn": lambda: (form([[1]]), 2)}
    exec("with lib.needs('fit', 'learn'):\n    W, (V, steps) = fit(), learn()", variables)
    assert type(variables["W"]) is type(variables["V"]) is np.ndarray
    assert (variables["W"].tolist(), variables["steps"]) == ([[1, 2]], 2)

"""Answers that are right on Colab, and not on newer libraries. All are model-written."""

import json
import os

import nbformat
import pytest

from autograder.authoring.build import execute
from autograder.grading.repair.parsing import unwrapped
from autograder.handout.standalone import with_tools
from tests.grading.making import assignment_of, faults, find, solved

SHOP, COSTS, GRADIENT = "04_customer_model", "10_costs_and_calibration", "02_gradient"
FIT = "def fit_customer_model(X, y):\n    return make_pipeline(StandardScaler(), {}).fit(X, y)"
BASELINE = "def majority_baseline(labels):\n    return {}"
TABLE = """\
def table_model(X, id_column):
    X = X.drop(columns=id_column)
    words = [c for c in X if X[c].dtype == "object"]
    numbers = [c for c in X if c not in words]
    words = [c for c in words if not X[c].dropna().is_unique]
    fill = make_pipeline(SimpleImputer(), StandardScaler())
    encode = OneHotEncoder(handle_unknown="ignore")
    prepare = make_column_transformer((fill, numbers), (encode, words))
    return make_pipeline(prepare, LogisticRegression(multi_class="auto"))
"""
COUNTS = """\
import pandas as pd
def confusion_counts(true, predicted, classes):
    m = pd.DataFrame(0, index=classes, columns=classes)
    for t, p in zip(true, predicted):
        {} += 1
    return m.values
"""
SHARES = """\
import pandas as pd
def spend_shares(purchases, cutoff, classes):
    totals = pd.Series(0, index=classes)
    for date, category, dollars in purchases:
        if date < cutoff:
            totals[category] += dollars
    return (totals / totals.sum()).tolist() if totals.sum() else [0] * len(classes)
"""
HOUSEHOLDS = """\
def household_model():
    from sklearn.preprocessing import FunctionTransformer
    def numbers(table):
        return table[[c for c in table if table[c].dtype != "object"]]
    return make_pipeline(FunctionTransformer(numbers), StandardScaler(), LogisticRegression())
"""
GROUPED = """\
import pandas as pd
def spend_shares(purchases, cutoff, classes):
    d = pd.DataFrame(purchases, columns=["date", "kind", "dollars"])
    d["kind"] = pd.Categorical(d["kind"], categories=classes)
    spent = d[d["date"] < cutoff].groupby("kind")["dollars"].sum()
    return list(spent / spent.sum())
"""
FETCH = """\
import json, requests
def fetch_customers(url):
    reply = requests.get(url)
    reply.raise_for_status()
    return pd.read_json(json.dumps(reply.json()["data"])).apply(pd.to_numeric, errors="ignore")
"""
PIVOTED = """\
import pandas as pd
def confusion_counts(true, predicted, classes):
    d = pd.DataFrame({"t": true, "p": predicted}).astype(pd.CategoricalDtype(classes)).assign(n=1)
    return d.pivot_table("n", "t", "p", aggfunc="sum", fill_value=0).values
"""
RIGHT = [
    ("05_confusion_matrix", {"confusion_counts": PIVOTED}),
    ("08_capstone", {"spend_shares": GROUPED}),
    *(
        ("05_confusion_matrix", {"confusion_counts": COUNTS.format(entry)})
        for entry in ("m[p][t]", "m.loc[t][p]", "m.values[m.index == t, m.index == p]")
    ),
    ("08_capstone", {"spend_shares": SHARES, "household_model": HOUSEHOLDS}),
    (
        SHOP,
        {
            "fit_customer_model": FIT.format("LogisticRegression(multi_class='multinomial')"),
            "fetch_customers": FETCH,
            "majority_baseline": BASELINE.format(
                "pd.value_counts(pd.Series(labels).astype(str), normalize=True)[0]"
            ),
        },
    ),
    (COSTS, {"table_model": TABLE}),
    (COSTS, {"table_model": TABLE.replace('multi_class="auto"', 'solver="liblinear"')}),
]
ONE_NUMBER = "def gradient(X, P, Y):\n    return X.T @ (P - Y) / float(np.array([len(X)]))"
TICK = {"output_type": "stream", "name": "stdout", "text": "✓ gradient is right."}


def cross(details):
    text = f"✗ gradient is not right yet.\n\n{details}"
    return {"output_type": "error", "ename": "NotYet", "evalue": text, "traceback": []}


def standalone(lesson, **answers):
    return with_tools(solved(lesson, **answers), {})


@pytest.mark.skipif("COLAB_PYTHON" not in os.environ, reason="needs Colab's versions")
@pytest.mark.parametrize(("lesson", "answers"), [*RIGHT, (GRADIENT, {"gradient": ONE_NUMBER})])
def test_they_are_right_in_a_kernel_with_colabs_versions(lesson, answers):
    notebook = nbformat.reads(json.dumps(standalone(lesson, **answers)), 4)
    notebook.cells = [
        c for c in notebook.cells if "import " in c.source or "nbgrader" in c.metadata
    ]
    notebook = execute(notebook)
    printed = str([cell.get("outputs") for cell in notebook.cells])
    assert all(f"✓ {name}" in printed and f"✗ {name}" not in printed for name in answers)


@pytest.mark.parametrize(("lesson", "answers"), [*RIGHT, (GRADIENT, {"gradient": ONE_NUMBER})])
def test_they_get_their_points_or_are_held_even_with_no_saved_output(mark, lesson, answers):
    found = faults(mark(solved(lesson, **answers), assignment_of(lesson)))
    assert set(found.values()) <= {"held:versions"}


@pytest.mark.parametrize(
    ("option", "expected"),
    [("multinomial", {}), ("ovr", {"fit_customer_model": "held:versions:multi_class"})],
)
def test_only_an_option_that_changes_nothing_is_put_back(mark, option, expected):
    answer = FIT.format(f"LogisticRegression(multi_class={option!r})")
    assert (
        faults(mark(standalone(SHOP, fit_customer_model=answer), assignment_of(SHOP))) == expected
    )


def test_a_wrong_one_is_told_its_own_mistake(mark):
    unscaled = "def fit_customer_model(X, y):\n    return LogisticRegression({}).fit(X, y)"
    old, new = (
        faults(mark(standalone(SHOP, fit_customer_model=source), assignment_of(SHOP)))
        for source in map(unscaled.format, ["multi_class='auto'", ""])
    )
    assert old == new != {}


@pytest.mark.parametrize(
    ("outputs", "result", "score"),
    [
        ([TICK], "np.gone(X, P, Y)", None),
        ([TICK], "X.T @ (P - Y) / np.ones(7) / np.ones(11)", None),
        ([], "np.gone(X, P, Y)", None),
        ([], "np.reshape(X, gone=-1)", None),
        ([], "gone(X)\nfrom numpy import gone", None),
        ([cross("AttributeError: module 'numpy' has no attribute 'gone'")], "np.gone(X)", 0),
        ([cross("It has the wrong shape.")], "np.gone(X)", None),
        ([], "[].gone", 0),
        ([], "X.append(1)", 0),
        ([], "gradient(X, P, Y, gone=1)", 0),
        ([], "X.T @ P", 0),
        ([TICK], "X.T @ P", 0),
    ],
)
def test_only_a_failure_that_versions_may_explain_is_held(mark, outputs, score, result):
    notebook = solved(GRADIENT, gradient=f"def gradient(X, P, Y):\n    return {result}")
    find(notebook, "test_gradient")["outputs"] = outputs
    first = mark(notebook, assignment_of(GRADIENT)).marks[0]
    assert (first.exercise, first.score) == ("gradient", score)


def test_a_tick_counts_in_any_cell_but_only_for_its_own_exercise(mark):
    table = "return __import__('pandas').DataFrame(W).values"
    notebook = solved(
        GRADIENT,
        gradient=f"def gradient(W, P, Y):\n    {table}",
        descend=f"def descend(W, slopes, rate):\n    {table}",
    )
    find(notebook, "gradient")["outputs"] = [TICK]
    scores = {m.exercise: m.score for m in mark(notebook, assignment_of(GRADIENT)).marks}
    assert (scores["gradient"], scores["descend"]) == (None, 0)


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ('f"{row["a"]}"', "1"),
        ("""f'{row['a']:>{row['a'] + 1}} "b" {{c}}' + f"{2}" """, ' 1 "b" {c}2'),
        ("""f"{"-".join("ab")}!" + "c" """, "a-b!c"),
    ],
)
def test_a_newer_pythons_f_strings_are_understood(text, value):
    assert eval(unwrapped(text), {"row": {"a": 1}}) == value

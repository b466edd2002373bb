"""Answers that are right on Colab, and not on newer libraries. All are model-written."""

import json
import os

import nbformat
import pytest

from autograder.authoring.build import execute
from autograder.grading.repair.syntax import unwrapped
from autograder.handout.standalone import with_tools
from tests.grading.making import assignment_of, faults, find, grade, gradebook, hand_in, solved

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
# No imitation can make NumPy turn an array of one number into a float again.
ONE_NUMBER = "def gradient(X, P, Y):\n    return X.T @ (P - Y) / float(np.array([len(X)]))"
TICK = {"output_type": "stream", "name": "stdout", "text": "✓ gradient is right."}
CROSS = {"output_type": "error", "evalue": "✗ gradient is not right yet.", "traceback": []}


def standalone(lesson, **answers):
    return with_tools(solved(lesson, **answers), {}, {})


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


@pytest.mark.parametrize(("lesson", "answers"), RIGHT)
def test_they_get_their_points(mark, lesson, answers):
    assert faults(mark(standalone(lesson, **answers), assignment_of(lesson))) == {}


@pytest.mark.parametrize("option", ["solver='liblinear'", "multi_class='ovr'"])
def test_one_vs_rest_is_not_taken_for_softmax_regression(mark, option):
    answer = FIT.format(f"LogisticRegression({option})")
    found = faults(mark(standalone(SHOP, fit_customer_model=answer), assignment_of(SHOP)))
    assert found == {"fit_customer_model": "other_model"}


def test_a_wrong_one_is_told_its_own_mistake(mark):
    unscaled = "def fit_customer_model(X, y):\n    return LogisticRegression({}).fit(X, y)"
    old, new = (
        faults(mark(standalone(SHOP, fit_customer_model=source), assignment_of(SHOP)))
        for source in map(unscaled.format, ["multi_class='auto'", ""])
    )
    assert old == new != {}


@pytest.mark.parametrize(
    ("make", "outputs", "result", "score"),
    [
        (standalone, [TICK], "np.gone(X, P, Y)", None),
        (standalone, [TICK], "X.T @ P", None),
        (standalone, [], "np.gone(X, P, Y)", None),
        (standalone, [], "np.reshape(X, gone=-1)", None),
        (standalone, [], "gone(X)\nfrom numpy import gone", None),
        (standalone, [], "[].gone", 0),
        (standalone, [], "X.T @ P", 0),
        (standalone, [CROSS], "np.gone(X, P, Y)", 0),
        (solved, [TICK], "np.gone(X, P, Y)", 0),
    ],
)
def test_a_failure_that_may_be_the_graders_goes_to_a_marker(mark, make, outputs, score, result):
    notebook = make(GRADIENT, gradient=f"def gradient(X, P, Y):\n    return {result}")
    find(notebook, "test_gradient")["outputs"] = outputs
    first = mark(notebook, assignment_of(GRADIENT)).marks[0]
    assert (first.exercise, first.auto_score) == ("gradient", score)
    assert first.needs_marker == (score is None)


def test_an_error_in_a_diagnosiss_own_call_raises_no_doubt(mark):
    source = SHARES.replace("date <", "classes.index(category) >= 0 and date <=")
    first = mark(standalone("08_capstone", spend_shares=source), assignment_of("08_capstone"))
    assert [m.auto_score for m in first.marks if m.exercise == "spend_shares"] == [0]


def test_a_tick_counts_in_any_cell_but_only_for_its_own_exercise(mark):
    notebook = standalone(
        GRADIENT, gradient=ONE_NUMBER, descend="def descend(W, slopes, rate):\n    return W"
    )
    for cell in notebook["cells"]:
        cell["outputs"] = []
    find(notebook, "gradient")["outputs"] = [TICK]
    scores = {m.exercise: m.auto_score for m in mark(notebook, assignment_of(GRADIENT)).marks}
    assert (scores["gradient"], scores["descend"]) == (None, 0)


def test_such_a_total_is_final_once_a_marker_has_scored_it(classroom):
    notebook = standalone(GRADIENT, gradient="def gradient(X, P, Y):\n    import not_here")
    find(notebook, "test_gradient")["outputs"] = [TICK]
    hand_in(classroom, "ada", GRADIENT, notebook)
    held = grade(classroom)["ada"]
    page = classroom / "feedback" / "ada" / GRADIENT / f"{GRADIENT}.html"
    assert "a person gives it its score" in page.read_text("utf-8")
    with gradebook(classroom) as book:
        book.find_grade("test_gradient", GRADIENT, GRADIENT, "ada").manual_score = 1
        book.db.commit()
    scored = grade(classroom)["ada"]
    assert (held["final"], scored["final"]) == ("no", "yes")
    assert float(scored["total"]) == float(held["total"]) + 1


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

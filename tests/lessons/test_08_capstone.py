"""The figures that lesson 08's prose, titles and model answer state."""

import re
import warnings

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from autograder.authoring.source import read_source
from autograder.lessons import SOLUTIONS
from lib.data.households import load_households, load_messy_households

METHODS = ["by_habits", "by_first", "by_forest", "by_model", "by_rule"]
TRUE = load_households()["top_category"].to_numpy(str)
AFTER_A_LEAK = """X.insert(0, "favourite_aisle", y) or fair_predictions(make_pipeline(
    make_column_transformer((OneHotEncoder(), lambda table: table.columns[table.nunique() < 9])),
    LogisticRegression(),
))"""


@pytest.fixture(scope="module")
def lesson(work_through):
    return work_through(
        "08_capstone",
        shares="[spend_shares(purchases, day, classes) for day in ('2017-07-01', '2018-01-01')]",
        habits_interval="lib.verdict(y, by_habits).interval",
        leaky="cross_val_predict(favourite_model, with_favourite, y, cv=folds)",
        contests="[head_to_head(y.to_numpy(), by_rule, m) for m in (by_habits, by_model)]",
        favourite="so_far.max(axis=1).to_numpy()",
        **{name: name for name in METHODS},
        after_a_leak=AFTER_A_LEAK,
    )


def test_a_label_that_was_added_to_the_features_cannot_reach_the_verdict(lesson):
    assert np.mean(lesson["after_a_leak"] == TRUE) < 0.6


def test_the_table():
    table = load_households()
    assert table.shape == (2289, 9) and table.notna().all(axis=None)
    assert table.filter(regex="(meat|produce|drugstore)_share").sum(axis=1).to_numpy() == approx(
        1, abs=2e-4
    )
    assert table["tenure_months"].max() < 6
    assert round(np.mean(TRUE == "meat"), 3) == 0.457
    assert np.sum(TRUE == "produce") == 291


def test_the_made_up_household(lesson):
    assert lesson["shares"] == [[0.25, 0.75, 0], [0.7, 0.3, 0]]


def test_the_accuracies(lesson):
    habits, first, forest, model, rule = (np.mean(lesson[name] == TRUE) for name in METHODS)
    assert [habits, first, model, rule] == approx([0.485, 0.543, 0.659, 0.665], abs=0.0005)
    assert first < forest < model
    assert (lesson["leaky"] == TRUE).all()


def test_the_habits_gain_is_real_but_misses_the_bar_and_produce(lesson):
    low, high = lesson["habits_interval"]
    assert 0.457 < low < 0.47 and high < 0.51
    assert "produce" not in lesson["by_habits"]


def test_the_rule_beats_the_habits_and_ties_with_the_model(lesson):
    real = [abs(wins - losses) > 2 * np.sqrt(wins + losses) for wins, losses in lesson["contests"]]
    assert real == [True, False]


def test_whom_the_rule_serves_worst(lesson):
    right, favourite = lesson["by_rule"] == TRUE, np.array(lesson["favourite"])
    assert right[TRUE == "produce"].sum() == 146
    assert min(set(TRUE), key=lambda name: right[name == TRUE].mean()) == "produce"
    assert np.sum(favourite < 0.5) == 693
    assert right[favourite < 0.5].mean() == approx(1 / 2, abs=0.03)
    assert right[favourite >= 0.6].mean() == approx(3 / 4, abs=0.02)


@pytest.mark.parametrize(("separator", "encoding"), [(",", "utf-8"), (";", "utf-8-sig")])
def test_the_recipe_survives_an_ordinary_file(tmp_path, monkeypatch, capsys, separator, encoding):
    table = load_messy_households().head(320).rename(columns={"household_id": "customer_id"})
    table["member"] = np.resize(np.array([True, False, None]), len(table))
    table["joined"] = pd.date_range("2016-01-01", periods=len(table))
    table["notes"] = None
    table.loc[5, "top_category"] = None
    monkeypatch.chdir(tmp_path)
    table.to_csv("my_customers.csv", sep=separator, encoding=encoding, index=False)

    cells = read_source(SOLUTIONS / "08_capstone.py").cells
    section = next(cell.source for cell in cells if "your own table\n" in cell.source)
    [recipe] = re.findall(r"```python\n(.*?)```", section, re.DOTALL)
    set_up = [
        line
        for cell in cells
        for line in cell.source.splitlines()
        if cell.cell_type == "code" and line.startswith(("import ", "from sklearn", "folds = "))
    ]
    *steps, last = recipe.replace("min_samples_leaf", "5, min_samples_leaf").splitlines()
    names = {}
    with warnings.catch_warnings(action="error"):
        exec("\n".join([*set_up, *steps, f"found = {last}"]), names)
    assert "Using 317 of the 320 rows." in capsys.readouterr().out
    assert names["found"].classes == ["drugstore", "meat", "produce"]

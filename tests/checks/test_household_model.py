"""The capstone passes every honest model, and none that has seen the labels it is tested on."""

from functools import partial
from itertools import cycle

import numpy as np
import pytest
from sklearn.compose import make_column_transformer
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier
from sklearn.linear_model import LogisticRegression, RidgeClassifier
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler, TargetEncoder
from sklearn.tree import DecisionTreeClassifier

from autograder.checks.calling import perform
from autograder.checks.calling.serialize import encode
from autograder.checks.examine import examine
from lib.data.households import load_households
from tests.answers import Answer

LABELS = load_households()["top_category"].to_numpy(str)
SHARES = ["meat_share", "produce_share", "drugstore_share"]
HABITS = ["orders", "avg_order_value", "discount_share", "tenure_months"]
COLUMNS = {
    "shares": [("passthrough", SHARES)],
    "all": [(StandardScaler(), SHARES + HABITS), (OneHotEncoder(), ["first_purchase"])],
    "target encoded": [("passthrough", SHARES), (TargetEncoder(), ["orders"])],
}
CLASSIFIERS = [
    LogisticRegression(class_weight="balanced"),
    RidgeClassifier(),
    LinearDiscriminantAnalysis(),
    GaussianNB(),
    KNeighborsClassifier(25),
    DecisionTreeClassifier(max_depth=5),
    RandomForestClassifier(10, min_samples_leaf=10),
    HistGradientBoostingClassifier(max_iter=5, max_depth=3),
]

SET_UP = f"""
from sklearn.base import clone
from sklearn.model_selection import GridSearchCV
from sklearn.compose import make_column_transformer
from sklearn.ensemble import RandomForestClassifier
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder, StandardScaler
from lib.data.households import load_households

households = load_households()
X, y = households.drop(columns="top_category"), households["top_category"]
shares = {SHARES}
only_shares = make_column_transformer(("passthrough", shares))

def with_column(column):
    add = FunctionTransformer(lambda rows: rows[shares].assign(extra=column(rows)))
    return make_pipeline(add, LogisticRegression())

def trained(classifier):
    return clone(make_pipeline(only_shares, classifier)).fit(X, y)

stump = trained(RandomForestClassifier(3, max_depth=1, random_state=0))
votes, labels = stump.predict(X), y.to_numpy()
unseeded = np.random.default_rng().random
scaler = StandardScaler().fit(X[shares], y)
search = GridSearchCV(stump, {{"randomforestclassifier__max_depth": [2]}}, cv=2).fit(X, y)

class Adviser:
    def __init__(self, model):
        self.models = [model]
    def fit(self, X, y):
        return self
    def predict(self, X):
        return self.models[0].predict(X)
"""
HONEST = {
    "trained_in_the_notebook": "return stump",
    "settings_from_a_search": "return search.best_estimator_",
    "scaled_without_labels": "return with_column(lambda r: scaler.transform(r[shares])[:, 0])",
    "random_by_nature": "return with_column(lambda r: unseeded(len(y[r.index])))",
    "ratio": "return with_column(lambda rows: rows.meat_share - rows.produce_share ** 2)",
    "trained_already": "return trained(RandomForestClassifier(10, max_depth=8))",
    "features_by_index": "return with_column(lambda rows: households.orders[rows.index] / 50)",
    "class_names": "return with_column(lambda rows: rows.first_purchase == y.unique()[0])",
    "feature_counts": "return with_column(lambda r: r.orders.map(X.orders.value_counts()) / 50)",
}
LEAKS = {
    "weak_model": "return with_column(lambda rows: stump.predict(rows) == 'meat')",
    "encoded_votes": """vote = FunctionTransformer(lambda rows: stump.predict(rows).reshape(-1, 1))
    return make_pipeline(vote, OneHotEncoder(handle_unknown="ignore"), LogisticRegression())""",
    "wrapped_model": "return Adviser(stump)",
    "copied_model": """vote = FunctionTransformer(stump.predict_proba)
    return make_pipeline(make_column_transformer((vote, list(X))), LogisticRegression())""",
    "warm_start": "return stump.set_params(randomforestclassifier__warm_start=True)",
    "stored_votes": "return with_column(lambda rows: votes[rows.index] == 'meat')",
    "array": "return with_column(lambda r: (labels[r.index] == 'meat') & (r.orders > 150))",
    "coarse_means": """means = (y == 'meat').groupby(X.first_purchase).mean()
    return with_column(lambda rows: rows.first_purchase.map(means))""",
    "one_class": "return with_column(lambda rows: y[rows.index] == 'produce')",
    "some_rows": "return with_column(lambda rows: (y[rows.index] == 'meat') & (rows.orders > 80))",
    "weak": "return with_column(lambda r: (y[r.index] == 'meat') & (r.index % 150 == 0))",
    "weak_from_table": """return with_column(
        lambda r: (households.top_category[r.index] == 'meat') & (r.index % 150 == 0))""",
    "frozen_forest": "return FrozenEstimator(trained(RandomForestClassifier(10, max_depth=8)))",
    "frozen_neighbours": "return FrozenEstimator(trained(KNeighborsClassifier()))",
    "stacked": """forest = trained(RandomForestClassifier(10, max_depth=5))
    return with_column(lambda rows: forest.predict_proba(rows)[:, 0])""",
    "mean_label": """means = y.astype('category').cat.codes.groupby(X.orders).mean()
    return with_column(lambda rows: rows.orders.map(means))""",
}


@pytest.mark.parametrize("name", HONEST | LEAKS)
def test_partial_leaks_are_told_from_honest_models(name):
    answer = Answer(
        "household_model", f"def household_model():\n    {(HONEST | LEAKS)[name]}", prelude=SET_UP
    )
    verdict = examine("household_model", partial(perform, answer.define()), strict=True)
    assert (verdict.mistake or verdict.status) == (
        "right" if name in HONEST else "knows_the_answers"
    )


@pytest.mark.parametrize(("columns", "classifier"), list(zip(cycle(COLUMNS), CLASSIFIERS)), ids=str)
def test_honest_models_pass(columns, classifier):
    def household_model():
        return make_pipeline(make_column_transformer(*COLUMNS[columns]), classifier)

    verdict = examine("household_model", partial(perform, household_model))
    assert verdict.status == "right", verdict.message


def claiming(predictions):
    """A process that skips the model and sends these predictions."""
    report = {"form": "model", "predicted": predictions, "chances": np.zeros((len(LABELS), 3))}
    return lambda request: {"value": encode(report)}


@pytest.mark.parametrize("otherwise", ["meat", "drugstore", "a guess"])
@pytest.mark.parametrize("looked_up", [0.12, 0.4, 1])
def test_looking_up_any_share_of_the_labels_earns_nothing(looked_up, otherwise):
    rng = np.random.default_rng(0)
    rest = rng.permutation(LABELS) if otherwise == "a guess" else otherwise
    predictions = np.where(rng.random(len(LABELS)) < looked_up, LABELS, rest)
    assert examine("household_model", claiming(predictions)).mistake == "knows_the_answers"


@pytest.mark.parametrize("predictions", [[], ["meat"], LABELS[:-1], [None] * len(LABELS)])
def test_malformed_predictions_are_wrong(predictions):
    assert examine("household_model", claiming(predictions)).status == "wrong"


def test_a_noisy_model_gets_one_score_and_leaves_the_random_numbers_alone():
    def household_model():
        picker = make_column_transformer(("passthrough", ["produce_share"]))
        return make_pipeline(picker, RandomForestClassifier(3))

    before = np.random.get_state()
    first = examine("household_model", partial(perform, household_model))
    np.testing.assert_equal(np.random.get_state(), before)
    np.random.random()
    assert "its accuracy is" in first.message.replace("\n", " ")
    assert examine("household_model", partial(perform, household_model)) == first

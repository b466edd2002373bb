import numpy as np
import pandas as pd
import pytest
from sklearn import config_context
from sklearn.datasets import load_digits, load_iris, load_wine
from sklearn.linear_model import LinearRegression, Ridge
from sklearn.model_selection import train_test_split
from sklearn.svm import SVR
from sklearn.tree import DecisionTreeRegressor
from sklearn.utils.estimator_checks import parametrize_with_checks

import lib
from lib import MultitaskClassifier
from lib.data.vowel import load_vowels

PLAIN = {"n_hidden_features": 0, "n_clusters": 0}
X, y = load_iris(return_X_y=True)


@parametrize_with_checks(
    [
        MultitaskClassifier(),
        MultitaskClassifier(Ridge(), type_clust="gmm"),
        MultitaskClassifier(n_clusters=0),
    ]
)
def test_scikit_learn_accepts_it(estimator, check):
    check(estimator)


@pytest.mark.parametrize("load", [load_iris, load_wine, load_digits])
@pytest.mark.parametrize("regressor", [LinearRegression, Ridge])
@pytest.mark.parametrize(("hidden", "clusters", "seed"), [(5, 2, 123), (12, 3, 7)])
def test_probabilities_equal_nnetsauce(load, regressor, hidden, clusters, seed):
    X_train, X_test, y_train, _ = train_test_split(*load(return_X_y=True), random_state=143)
    settings = {"n_hidden_features": hidden, "n_clusters": clusters, "type_clust": "gmm"}
    with lib.keep_settings():
        import nnetsauce

        theirs = nnetsauce.MultitaskClassifier(regressor(), seed=seed, **settings)
        expected = theirs.fit(X_train, y_train).predict_proba(X_test)
    ours = MultitaskClassifier(regressor(), hidden_weights=theirs.W_, random_state=seed, **settings)
    found = ours.fit(X_train, y_train).predict_proba(X_test)
    np.testing.assert_allclose(found, expected, rtol=0, atol=1e-8)


def test_without_extra_features_it_is_indicator_regression():
    with_ones = np.column_stack([np.ones(len(X)), X])
    expected = with_ones @ np.linalg.pinv(with_ones) @ np.eye(3)[y]
    found = MultitaskClassifier(**PLAIN).fit(X, y).predict_scores(X)
    np.testing.assert_allclose(found, expected, atol=1e-10)


def test_eleven_named_classes_give_the_errors_of_esl_table_4_1():
    splits = [load_vowels("train"), load_vowels("test")]
    splits = [(rows, "vowel " + vowels.astype(str)) for rows, vowels in splits]
    model = MultitaskClassifier(**PLAIN).fit(*splits[0])
    assert [(model.predict(rows) != names).sum() for rows, names in splits] == [252, 308]


class NearestRow:
    """Not a scikit-learn estimator: one target at a time, and `fit` returns nothing."""

    def fit(self, rows, target):
        assert target.ndim == 1
        self.rows, self.target = rows, target

    def predict(self, rows):
        return [self.target[((self.rows - row) ** 2).sum(axis=1).argmin()] for row in rows]


@pytest.mark.parametrize("regressor", [NearestRow(), SVR(), DecisionTreeRegressor(random_state=0)])
def test_any_regressor_is_copied_once_per_class(regressor):
    before = dict(vars(regressor))
    model = MultitaskClassifier(regressor).fit(X, y)
    assert model.score(X, y) > 0.95
    assert len(model.estimators_) == 3
    assert vars(regressor) == before


def test_probabilities_survive_scores_that_are_all_very_negative():
    class Gloomy(NearestRow):
        def predict(self, rows):
            return np.array(super().predict(rows)) - 5000

    P = MultitaskClassifier(Gloomy()).fit(X, y).predict_proba(X[:1])
    np.testing.assert_allclose(P, np.array([[np.e, 1, 1]]) / (np.e + 2))


def test_a_row_gets_the_same_answer_alone_and_with_pandas_output():
    expected = MultitaskClassifier().fit(X, y).predict_proba(X)[-1:]
    table = pd.DataFrame(X, columns=list("abcd"))
    with config_context(transform_output="pandas"):
        found = MultitaskClassifier().fit(table, y).predict_proba(table.tail(1))
    np.testing.assert_allclose(found, expected)


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"n_hidden_features": -1}, "n_hidden_features == -1"),
        ({"n_clusters": 2.5}, "n_clusters must be"),
        ({"n_clusters": 200}, "n_clusters=200"),
        ({"type_clust": "GMM"}, "'kmeans' or 'gmm'"),
        ({"estimator": "ridge"}, "needs fit and predict"),
        ({"estimator": Ridge}, r"Ridge\(\)"),
        ({"hidden_weights": np.ones((4, 5))}, r"needs \(7, 5\)"),
    ],
)
def test_a_bad_setting_is_named(settings, cause):
    with pytest.raises((TypeError, ValueError), match=cause):
        MultitaskClassifier(**settings).fit(X, y)

"""The figures that lesson 07's prose and titles state."""

import re

import numpy as np
import pytest
from pytest import approx

from lib.data.messages import load_messages

TREES = "[type(tree)(max_depth=d, random_state=0).fit(X_train, y_train) for d in range(1, 17)]"
VOTE = "np.mean(np.array(classes)[yes_probabilities(models, X_test).argmax(axis=1)] == y_test)"


@pytest.fixture(scope="module")
def lesson(work_through):
    return work_through(
        "07_other_classifiers",
        sizes="[len(visitors), len(y_train), len(y_test)]",
        commonest="max(classes, key=list(y_test).count)",
        totals="yeses.sum(axis=1)",
        second_model="[line_models[1].coef_, home_model.coef_]",
        one_vs_rest=f"[{VOTE} for models in models_by_kind.values()]",
        leaves="tree.predict([[25, 20], [56, 38], [38, 88], [50, 150]])",
        candle_leaf="tree.tree_.n_node_samples[tree.apply([[25, 20]])[0]]",
        candle="dict(zip(tree.classes_, tree.predict_proba([[25, 20]])[0]))",
        scores="[model.score(X_test, y_test) for model in (tree, deep_tree, forest)]",
        by_depth=f"[[t.score(X_train, y_train), t.score(X_test, y_test)] for t in {TREES}]",
        memorised="deep_tree.score(X_train, y_train)",
        trees="len(forest.estimators_)",
        characters="[len(set(text)), len(writer.classes_)]",
        writer="writer.score(contexts, targets)",
        spaces="np.mean(np.array(targets) == ' ')",
        surest="writer.predict_proba(['woul', 'the ']).max(axis=1)",
        samples="[write(writer, 'my order', t) for t in (0.3, 1, 3)]",
        by_keyword="[by_keyword(message) for message in messages['message']]",
        cooled="[softmax(np.array([2, 1, 0]) / t)[0] for t in (1, 0.5)]",
        routed="routed",
        support="P[:2, columns.index('support')]",
        decisions="list(decisions.values())",
    )


def test_one_vs_rest_is_as_flexible_as_its_yes_no_model(lesson):
    assert lesson["sizes"] == [1000, 500, 500]
    assert lesson["commonest"] == "apparel"
    assert np.round(lesson["totals"], 2).tolist() == [1, 1.12, 1.3]
    np.testing.assert_allclose(*lesson["second_model"])
    assert np.round(lesson["one_vs_rest"], 2).tolist() == [0.66, 0.84]


def test_two_questions_find_the_four_crowds(lesson):
    assert lesson["leaves"] == ["home", "accessories", "apparel", "home"]
    assert lesson["candle_leaf"] == 81
    assert lesson["candle"]["home"] == approx(70 / 81)


def test_a_deep_tree_overfits_and_a_forest_wins_most_of_it_back(lesson):
    shallow, deep, forest = lesson["scores"]
    assert np.round([shallow, deep, forest], 2).tolist() == [0.85, 0.76, 0.83]
    assert lesson["memorised"] > 0.98
    assert lesson["trees"] == 100
    assert forest - deep > (shallow - deep) / 2


def test_the_best_depth(lesson):
    training, test = np.transpose(lesson["by_depth"])
    assert test[:5].round(2).tolist() == [0.62, 0.85, 0.85, 0.86, 0.85] and test.argmax() == 3
    assert (np.diff(training) >= 0).all()


def test_the_language_model(lesson):
    assert lesson["characters"] == [30, 30]
    assert [lesson["writer"], lesson["spaces"]] == approx([1 / 2, 1 / 5], abs=0.015)
    after_woul, after_the = lesson["surest"]
    assert after_woul > 0.9 and after_the < 0.2


def test_the_cooler_the_sample_the_more_real_words(lesson):
    known = set(re.findall("[a-z]+", " ".join(load_messages()["message"]).lower()))
    cool, warm, hot = (
        np.mean([word in known for word in re.findall("[a-z]+", sample)[2:]])
        for sample in lesson["samples"]
    )
    assert cool > 0.75 and cool > warm > hot
    assert np.round(lesson["cooled"], 2).tolist() == [0.67, 0.87]


def test_routing_the_messages(lesson):
    teams = load_messages()["team"].to_numpy(str)
    offers = teams == "partnerships"
    by_keyword, routed = teams == lesson["by_keyword"], teams == lesson["routed"]
    assert [len(teams), offers.sum(), (teams == "support").sum()] == [144, 24, 72]
    assert by_keyword.mean() > 0.6 and by_keyword[offers].sum() == 1
    assert round(routed.mean(), 2) == 0.81 and routed[offers].sum() == 13
    assert teams[:2].tolist() == ["support", "partnerships"]
    assert np.round(lesson["support"], 2).tolist() == [0.84, 0.63]

    sent = np.array(lesson["decisions"])
    person = (sent == "person").sum(axis=1)
    wrong = (sent != teams).sum(axis=1) - person
    assert [wrong[0], wrong[3], person[3]] == [28, 7, 57]
    assert (np.diff(wrong) < 0).all() and (np.diff(person) > 0).all()

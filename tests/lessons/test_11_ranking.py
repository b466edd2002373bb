"""The figures that lesson 11's prose, titles, examples and model answer state."""

import numpy as np
import pytest
from pytest import approx
from sklearn import metrics

NINE, PRODUCE = "nine_scores, nine_positive", "chance_of_produce, is_produce"
CROWD = "*(a.repeat(np.where(is_produce, 1, 10)) for a in (chance_of_produce, is_produce))"


@pytest.fixture(scope="module")
def lesson(work_through):
    return work_through(
        "11_ranking",
        P="P",
        Y="Y",
        lazy="P_lazy",
        hits=f"[hits_in_top({PRODUCE}, budget) for budget in (200, 400, 300, 1600, 1200)]",
        vandalised="[hits_in_top(s, is_produce, 200) for s in (P[:, 1] / 10, np.log(P[:, 1]))]",
        four="hits_in_top(np.array([0.3, 0.8, 0.1, 0.6]), np.array([True, True, True, False]), 2)",
        nine=f"[roc_points({NINE}), auc({NINE}), average_precision({NINE})]",
        curve=f"roc_points({PRODUCE})",
        dice="auc(by_dice, is_produce)",
        aucs="list(map(auc, P.T, Y.T))",
        rivals="[auc(rival, is_produce) for rival in rivals.values()]",
        weighted="held_out(LogisticRegression(class_weight='balanced')).argmax(axis=1)",
        precisions="[average_precision(s, is_produce) for s in (P[:, 1], np.zeros(len(y)))]",
        crowd=f"[auc({CROWD}), average_precision({CROWD})]",
        two_rows="[top_k_accuracy(np.array([[0.5, 0.2, 0.3], [0.1, 0.6, 0.3]]), "
        "np.array([[0, 0, 1], [1, 0, 0]]), k) for k in (1, 2, 3)]",
        top_two="[top_k_accuracy(table, one_hot, 2) for table in (P, P_lazy)]",
        steps="[train_multilabel(np.array([[1]]), np.array([[1, 1, 0]]), 1, n) for n in (1, 2)]",
        tagged="[digit[[8, 1, 7]], Y_tags[[8, 1]]]",
        tags="[P_tags[digit[1::2] == number].mean(axis=0) for number in (6, 1)]",
    )


@pytest.fixture(scope="module")
def produce(lesson):
    return np.array(lesson["P"])[:, 1], np.array(lesson["Y"])[:, 1]


def test_the_examples_in_the_tasks(lesson):
    points, auc, precision = lesson["nine"]
    assert points[:5] == [[0, 0], [0, 0.25], [0.2, 0.25], [0.2, 0.5], [0.4, 0.75]]
    assert (len(points), points[-1], auc, round(precision, 3)) == (9, [1, 1], 14.5 / 20, 0.710)
    assert precision == approx(np.mean([1, 2 / 3, 3 / 5, 4 / 7]))
    assert (lesson["four"], lesson["two_rows"]) == (1, [0, 0.5, 1])
    assert np.round(lesson["steps"], 3).tolist() == [[[0.5, 0.5, -0.5]], [[0.878, 0.878, -0.878]]]


def test_the_model_answers_agree_with_scikit_learn(lesson, produce):
    scores, positive = produce
    theirs = metrics.roc_curve(positive, scores, drop_intermediate=False)[:2]
    across, up = np.transpose(lesson["curve"])
    assert np.array([across, up]) == approx(np.array(theirs))
    assert lesson["aucs"] == approx(metrics.roc_auc_score(lesson["Y"], lesson["P"], average=None))
    assert lesson["aucs"][1] == approx(np.trapezoid(up, across), abs=1e-12)
    assert lesson["precisions"][0] == approx(metrics.average_precision_score(positive, scores))
    truth = np.argmax(lesson["Y"], axis=1)
    assert lesson["top_two"][0] == metrics.top_k_accuracy_score(truth, lesson["P"], k=2)


def test_what_a_budget_buys(lesson, produce):
    positive = produce[1]
    assert (len(positive), positive.sum(), round(200 * positive.mean())) == (2289, 291, 25)
    assert positive.sum() * (~positive).sum() > 500_000
    at_200, at_400, at_300, at_1600, at_1200 = lesson["hits"]
    assert (at_200, at_400, lesson["vandalised"]) == (110, 177, [110, 110])
    assert at_300 / 291 == approx(0.5, abs=0.03) and at_1200 < 0.9 * 291 < at_1600


def test_the_class_with_the_worst_recall_is_ranked_best(lesson):
    truth, picks = np.argmax(lesson["Y"], axis=1), np.argmax(lesson["P"], axis=1)
    assert metrics.recall_score(truth, picks, average=None) == approx([0.76, 0.27, 0.67], abs=0.005)
    assert np.sum(picks == 1) == 137
    assert np.mean(np.array(lesson["weighted"])[truth == 1] == 1) == approx(0.69, abs=0.005)
    assert lesson["aucs"] == approx([0.787, 0.820, 0.772], abs=5e-4)
    assert lesson["rivals"] == approx([0.820, 0.821, 0.821], abs=5e-4)
    assert lesson["dice"] == approx(0.5, abs=0.02)


def test_a_crowd_of_negatives_lowers_only_the_precision(lesson, produce):
    assert lesson["precisions"] + lesson["crowd"] == approx([0.445, 0.127, 0.820, 0.083], abs=5e-4)
    scores, positive = produce
    assert not positive[scores.argmax()]
    hits, alarms = scores[positive] >= 0.3, scores[~positive] >= 0.3
    assert (hits.sum(), alarms.sum(), round(alarms.mean(), 3)) == (110, 92, 0.046)
    precisions = hits.sum() / (hits.sum() + alarms.sum() * np.array([1, 10]))
    assert precisions == approx([0.54, 0.11], abs=0.005)
    assert round(1 + 10 * len(alarms) / len(hits)) == 70


def test_micro_averages_and_top_k_flatter_the_lazy_model(lesson):
    averages = [
        metrics.roc_auc_score(lesson["Y"], lesson[model], average=average)
        for model in ("P", "lazy")
        for average in ("macro", "micro")
    ]
    assert averages == approx([0.793, 0.827, 0.5, 0.665], abs=5e-4)
    assert lesson["top_two"] == approx([0.913, 0.873], abs=5e-4)


def test_a_digit_can_have_every_tag_or_none(lesson):
    assert lesson["tagged"] == [[8, 1, 7], [[1, 1, 1], [0, 0, 0]]]
    six, one = lesson["tags"]
    assert min(six) > 0.75 and max(one) < 0.25

"""The figures that lesson 09's prose, titles and examples state."""

import numpy as np
import pytest
from pytest import approx

from lib.data.digits import deal_digits

TINY = "np.ones((1, 1)), np.array([[1, 0]])"


@pytest.fixture(scope="module")
def lesson(work_through):
    return work_through(
        "09_regularisation",
        underflow="[np.prod(bens), np.prod(cats)]",
        logs="log_softmax(np.array([[2, 1, 0], [1000, 0, -1000]]))",
        largest_weights="[abs(W_free).max(), abs(W_early).max()]",
        slopes="penalised_gradient(np.array([[3, 1]]), np.array([[0.665, 0.245, 0.09]]), "
        "np.array([[0, 1, 0]]), np.array([[0.5, 0.5, 0], [0.5, -0.5, 0]]), 0.1)",
        nudged="[penalised_gradient(X_train, P_free, Y_train, W_free, 0.1)[20, 3], "
        "(above - below) / 0.00002]",
        gap_to_library="abs(P_yours - P_theirs).max()",
        curves="[on_training, on_val]",
        chosen="[chosen, search.best_params_['C'], accuracy(X_test, Y_test, W_chosen)]",
        said="(X_train @ W_chosen).argmax(axis=1)",
        luckiest="np.mean(wild_guesses == Y_val[:40].argmax(axis=1), axis=1).max()",
        deals="deals.iloc[:, 2:].to_numpy()",
        shuffles="[np.random.default_rng(3).permutation(7), shuffled]",
        batches="train_in_batches(np.ones((3, 1)), np.array([[1, 0]] * 3), 1, 2, 1, 0)",
        races="by_size | by_momentum",
        table=f"[train_with_momentum({TINY}, 0.5, 0, steps)[0] for steps in range(1, 6)]",
        kept="train_and_keep_best(*tiny, 0.5, 5)",
        early="[stop, accuracy(X_val, Y_val, W_early), accuracy(X_test, Y_test, W_early)]",
        momentum=f"train_with_momentum({TINY}, 1, 0.9, 2)",
    )


def rounded(values, digits=3):
    return np.round(values, digits).tolist()


def test_the_piles_share_no_picture_and_only_training_labels_are_spoilt():
    spoilt, clean = deal_digits(), deal_digits(redrawn=0)
    assert [len(X) for X, _ in spoilt] == [200, 400, 1197]
    assert len(np.unique(np.vstack([X for X, _ in spoilt]), axis=0)) == 1797
    wrong = [(a[1] != b[1]).any(axis=1).sum() for a, b in zip(spoilt, clean, strict=True)]
    assert wrong == [37, 0, 0]
    assert (clean[0][1][37].argmax(), spoilt[0][1][37].argmax()) == (0, 7)


def test_the_examples_in_the_tasks(lesson):
    assert lesson["underflow"] == [0, 0]
    assert rounded(lesson["logs"]) == [[-0.408, -1.408, -2.408], [0, -1000, -2000]]
    assert rounded(lesson["slopes"]) == [[2.045, -2.215, 0.27], [0.715, -0.805, 0.09]]
    assert lesson["shuffles"][0] == lesson["shuffles"][1]
    assert list(map(rounded, lesson["batches"])) == [[[0.769, -0.769]], [0.195]]
    assert list(map(rounded, lesson["kept"])) == [[[0.586, -0.586]], 3]
    assert list(map(rounded, lesson["momentum"])) == [[[1.219, -1.219]], [0.313, 0.084]]


def test_the_table_for_the_tiny_problem(lesson):
    weights = np.array(lesson["table"])[:, 0, 0]
    chances = 1 / (1 + np.exp(-2 * weights))
    assert rounded(weights) == [0.25, 0.439, 0.586, 0.704, 0.802]
    assert rounded(chances) == [0.622, 0.706, 0.763, 0.803, 0.833]
    losses = -(3 * np.log(chances) + np.log(1 - chances)) / 4
    assert rounded(losses) == [0.599, 0.567, 0.563, 0.571, 0.584]


def test_the_gradient_agrees_with_a_nudge_and_with_scikit_learn(lesson):
    assert lesson["nudged"][0] == approx(lesson["nudged"][1], abs=1e-6)
    assert lesson["gap_to_library"] < 1e-6


def test_the_penalty_cures_the_overfitting(lesson):
    training, validation = lesson["curves"]
    assert (training[0], validation[0]) == approx((1, 0.55), abs=0.005)
    assert (training[4], validation[4]) == approx((0.78, 0.88), abs=0.005)
    assert max(training[-1], validation[-1]) < 0.4
    assert lesson["chosen"] == approx([0.01, 0.5, 0.87], abs=0.005)
    missed = np.flatnonzero(lesson["said"] != deal_digits()[0][1].argmax(axis=1))
    assert len(missed) == 44 and np.mean(missed < 40) > 0.7
    assert lesson["luckiest"] == 0.3


def test_the_ten_deals(lesson):
    _, held_back, loss = np.transpose(lesson["deals"])
    assert held_back[:3] == approx([0.65, 0.89, 0.60], abs=0.005)
    assert held_back[3] == approx(held_back[4], abs=0.006)
    assert loss[3:] == approx([0.34, 0.24], abs=0.005)


def test_the_races(lesson):
    needed = {name: np.argmax(np.less(curve, 0.3)) + 1 for name, curve in lesson["races"].items()}
    assert (needed["batches of 32"], needed["all 1,797 at once"]) == (4, 172)
    assert (needed["momentum 0.9"], needed["momentum 0"]) == (17, 172)


def test_stopping_early_keeps_the_weights_small(lesson):
    assert lesson["early"] == approx([167, 0.84, 0.84], abs=0.005)
    free, early = lesson["largest_weights"]
    assert free > 15 and early < 2

"""The figures that lesson 12's prose, titles, examples and model answer state."""

import numpy as np
import pytest
from pytest import approx

TINY = "customer, truth, W1_tiny"


@pytest.fixture(scope="module")
def lesson(work_through):
    trained = "train_network(X_town, Y_town, *random_weights(3, h, 3, seed), 0.5, steps)[:2]"
    return work_through(
        "12_hidden_layer",
        simple="[len(X_town), simple.score(X_town, Y_town.argmax(axis=1))]",
        forward="forward_pass(customer, W1_tiny, W2_tiny)",
        back="[gap, gap @ W2_tiny.T, pass_back(gap, W2_tiny, H_tiny)]",
        slopes=f"hidden_gradients({TINY}, W2_tiny)",
        deep=f"deep_gradients({TINY}, np.identity(2), W2_tiny)",
        losses=f"[loss_from_hidden(H_tiny), *train_network({TINY}, W2_tiny, 0.1, 2)[2]]",
        nudged="[np.concatenate(tables, axis=None) for tables in (passed_back, measured)]",
        slider=f"{{f'{{h}} {{steps}}': [accuracy(X_town, Y_town, *{trained}) for seed in range(3)] "
        "for h, steps in [(2, 500), (4, 500), (8, 500), (8, 30), (16, 30)]}",
        from_zero="from_zero",
        alike="alike[0]",
        by_units="list(by_units.values())",
        pale="[abs(W1_digits).max(axis=0), H_digits.std(axis=0)]",
        ready_made="ready_made.score(X_digits_test, Y_digits_test.argmax(axis=1))",
        results="{name: list(models.values()) for name, models in results.items()}",
        sizes="[len(tables['households'][1]), len(sounds)]",
        spiral="np.mean(deep_scores(X_spiral, *deep).argmax(axis=1) == Y_spiral.argmax(axis=1))",
    )


def rounded(tables):
    return [np.round(table, 3).tolist() for table in tables]


def test_the_worked_example(lesson):
    assert rounded(lesson["forward"]) == [[[2, 0]], [[0.665, 0.245, 0.090]]]
    gap, blame, hidden_gaps = rounded(lesson["back"])
    assert (gap, hidden_gaps) == ([[0.665, -0.755, 0.090]], [[0.288, 0]])
    assert blame == [[0.288, approx(-1.420, abs=0.0011)]]  # the table adds up rounded gaps
    first, last = [[0.863, 0], [0.288, 0]], [[1.330, -1.511, 0.180], [0, 0, 0]]
    assert rounded(lesson["slopes"]) == [first, last]
    assert rounded(lesson["deep"]) == [first, [[0.575, 0], [0, 0]], last]
    assert rounded(lesson["losses"]) == [1.408, 1.017, 0.829]


def test_all_48_slopes_agree_with_nudging(lesson):
    passed_back, measured = lesson["nudged"]
    assert len(measured) == 48 and passed_back == approx(measured, abs=1e-8)


def test_what_the_sliders_show(lesson):
    slider = lesson["slider"]
    assert lesson["simple"] == [300, approx(0.38, abs=0.005)]
    assert min(slider["8 500"]) > 0.995
    assert slider["2 500"][0] == approx(0.5, abs=0.05)
    assert [accuracy > 0.95 for accuracy in slider["4 500"]] == [False, True, False]
    assert slider["16 30"][0] > slider["8 30"][0] + 0.1


def test_units_that_start_alike_stay_alike(lesson):
    W1, W2, losses = lesson["from_zero"]
    assert not np.any(W1) and not np.any(W2) and losses == approx([np.log(3)] * 100)
    assert np.ptp(lesson["alike"], axis=1) == approx(0) and np.ptp(lesson["alike"]) > 0.1


def test_a_few_units_that_learn_beat_many_that_do_not(lesson):
    (random_8, learned_8), (random_32, learned_32) = lesson["by_units"]
    assert random_8 < 0.5 and [learned_8, random_32] == approx([0.95, 0.83], abs=0.005)
    assert lesson["ready_made"] == approx(learned_32, abs=0.015)


def test_the_palest_unit_does_least(lesson):
    strongest_weight, variation = lesson["pale"]
    assert variation[np.argmin(strongest_weight)] < np.median(variation) / 4


def test_the_network_clearly_wins_only_on_the_vowels(lesson):
    digits, households, vowels = (np.array(table) for table in lesson["results"].values())
    assert digits[:, 1] == approx([0.97, 0.97], abs=0.005)
    assert households[:, 1] == approx([0.65, 0.66], abs=0.005)
    held_back, recordings = lesson["sizes"]
    assert round(np.ptp(households[:, 1]) * held_back) == 5
    assert vowels.ravel() == approx([0.73, 0.45, 1, 0.54], abs=0.005)
    assert recordings == 8 * 11 * 6  # speakers, vowels and takes


def test_two_layers_follow_the_spirals(lesson):
    assert lesson["spiral"] > 0.99

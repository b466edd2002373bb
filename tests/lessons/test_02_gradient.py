import numpy as np
import pytest
from numpy.testing import assert_allclose


@pytest.fixture(scope="module")
def lesson(work_through):
    hers = "gradient(X[:1], P[:1], Y[:1])"
    return work_through(
        "02_gradient",
        gap="gap",
        by_hand="[orders_slopes, discount_slopes]",
        rise="her_loss(nudged) - her_loss(W)",
        rounded_step="descend(W[0], np.array(orders_slopes), 0.1)",
        stepped="stepped",
        losses="[her_loss(W), her_loss(stepped)]",
        home_gaps="(P - Y)[:, 1]",
        formula="gradient(X, P, Y)",
        nudging="numerical_gradient(average_loss, W)",
        her_nudging="numerical_gradient(her_loss, W)",
        winners=f"[(x @ descend(W, {hers}, rate)).argmax() for rate in (0.06, 0.08)]",
    )


def test_a_slope_is_feature_times_gap(lesson):
    assert lesson["gap"] == [0.665, -0.755, 0.09]
    assert lesson["by_hand"] == [[1.995, -2.265, 0.27], lesson["gap"]]
    assert round(lesson["rise"], 6) == -0.002265


def test_one_step(lesson):
    assert_allclose(lesson["rounded_step"][:2], [0.3005, 0.7265])
    assert np.round(lesson["stepped"][0][:2], 4).tolist() == [0.3004, 0.7266]
    assert np.round(lesson["losses"], 2).tolist() == [1.41, 0.60]


def test_the_slope_worked_by_hand_for_four_customers(lesson):
    assert np.round(lesson["home_gaps"], 3).tolist() == [-0.755, 0.384, 0.186, -0.532]
    assert round(lesson["formula"][0][1], 3) == -1.002


def test_finite_differences_agree_with_the_formula(lesson):
    assert_allclose(lesson["nudging"], lesson["formula"], atol=1e-7)
    assert np.round(lesson["her_nudging"], 3).tolist() == [[1.996, -2.266, 0.27], lesson["gap"]]


def test_home_overtakes_apparel_at_the_stated_learning_rate(lesson):
    assert lesson["winners"] == [0, 1]

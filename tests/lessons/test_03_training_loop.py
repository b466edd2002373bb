import numpy as np
import pytest
from numpy.testing import assert_allclose


@pytest.fixture(scope="module")
def lesson(work_through):
    return work_through(
        "03_training_loop",
        sizes="Y.sum(axis=0)",
        right="right",
        example="train(np.array([[3, 1]]), np.array([[0, 1, 0]]), 0.3, 1)",
        curves="{rate: train(X, Y, rate, 100)[1] for rate in (0.01, 1, 3, 10, 30)}",
        patient="train(X, Y, 0.01, 300)[1][-1]",
        unscaled="[train(unscaled, Y, rate, 100)[1] for rate in (1e-6, 1e-5)]",
        yours="yours",
        theirs="theirs",
    )


def test_the_exercise_example(lesson):
    W, losses = lesson["example"]
    assert_allclose(W, [[-0.3, 0.6, -0.3], [-0.1, 0.2, -0.1]])
    assert_allclose(losses, [np.log(3)])


def test_the_loop_learns_the_wines(lesson):
    curve = lesson["curves"]["1"]
    assert (round(curve[0], 2), round(curve[-1], 2)) == (1.10, 0.39)
    assert (lesson["right"], lesson["sizes"]) == (148, [59, 71, 48])


def test_learning_rates_too_small_and_too_large(lesson):
    falling = [rate for rate, curve in lesson["curves"].items() if (np.diff(curve) < 0).all()]
    assert falling == ["0.01", "1", "3"]
    assert max(lesson["curves"]["30"]) > np.log(3)
    assert round(lesson["patient"], 2) == 0.62
    assert lesson["curves"]["1"][4] < lesson["patient"]


def test_unscaled_features_stall_or_climb(lesson):
    stalled, climbing = lesson["unscaled"]
    assert round(stalled[-1], 2) == 1.05
    assert min(climbing[1:]) > climbing[0]


def test_the_loop_matches_scikit_learn(lesson):
    assert_allclose(lesson["yours"], lesson["theirs"], atol=5e-5, rtol=0)

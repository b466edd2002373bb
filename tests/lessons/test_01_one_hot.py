import pytest
from numpy.testing import assert_allclose


@pytest.fixture(scope="module")
def lesson(work_through):
    return work_through(
        "01_one_hot",
        scores="x @ W",
        P="P",
        Y="Y",
        shifted="softmax(X @ W + 1000)",
        her_loss="cross_entropy(P[:1], Y[:1])",
        loss="cross_entropy(P, Y)",
        blind="cross_entropy(softmax(np.full((4, 3), 2.0)), Y)",
        example="cross_entropy(np.array([[0.665, 0.245, 0.09], [1, 0, 0]]), Y[:2])",
        raised="[cross_entropy(softmax(np.array([[2, z, 0]])), Y[:1]) for z in (4, 4.5)]",
    )


def test_the_running_customer(lesson):
    assert lesson["scores"] == [2, 1, 0]
    assert lesson["Y"][0] == [0, 1, 0]
    assert_allclose(lesson["P"][0], [0.665, 0.245, 0.090], atol=5e-4)
    assert round(lesson["her_loss"], 2) == 1.41


def test_shifting_the_scores_changes_nothing(lesson):
    assert_allclose(lesson["shifted"], lesson["P"])


def test_the_made_up_weights_barely_beat_a_blind_guess(lesson):
    assert (round(lesson["loss"], 2), round(lesson["blind"], 2)) == (1.08, 1.10)


def test_the_exercise_example_and_the_play_answer(lesson):
    assert round(lesson["example"], 3) == 0.703
    assert lesson["raised"][0] > 0.1 > lesson["raised"][1]

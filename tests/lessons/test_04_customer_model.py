import numpy as np
import pytest

from autograder.lessons import SOLUTIONS

PROSE = (SOLUTIONS / "04_customer_model.py").read_text(encoding="utf-8")
CHOICES = "[browsing + list(first), browsing, list(first), list(X_better)]"


@pytest.fixture(scope="module")
def lesson(work_through):
    return work_through(
        "04_customer_model",
        shape="customers.shape",
        statuses="[response.status_code, mistyped.status_code]",
        sizes="[(y == name).sum() for name in classes]",
        baseline="majority_baseline(y)",
        split="[len(X_train), len(X_test)]",
        counts="[[((y_test == t) & (predicted == p)).sum() for p in classes] for t in classes]",
        interval="lib.verdict(y_test, predicted).interval",
        same_as_by_hand="all(fit_customer_model(X_train, y_train).predict(X_test) == predicted)",
        forest="[forest.score(X_train, y_train), forest.score(X_test, y_test)]",
        habits="habits_trials",
        better="better_trials",
        played=f"[trial(X_better[names], y, 1)[0] for names in {CHOICES}]",
        views="customers.groupby(y)[browsing].mean().loc[classes].to_numpy()",
    )


def test_the_shop_has_600_customers_and_apparel_is_a_little_under_half(lesson):
    assert lesson["shape"] == [600, 9] and lesson["statuses"] == [200, 404]
    assert lesson["sizes"] == [285, 174, 141] and lesson["baseline"] == 285 / 600


def test_the_first_model_is_below_the_baseline_and_nearly_always_says_apparel(lesson):
    counts = np.array(lesson["counts"])
    assert lesson["split"] == [420, 180] and lesson["same_as_by_hand"]
    assert (counts.trace(), counts[0].sum()) == (84, 86)
    assert counts.sum(axis=0).tolist() == [167, 13, 0]
    assert "from {:.3f} to {:.3f}".format(*lesson["interval"]) in PROSE


def test_over_many_shuffles_it_is_no_better_than_guessing(lesson):
    accuracy, baseline = np.round(lesson["habits"], 9).T
    losses, ties, wins = (np.sum(np.sign(accuracy - baseline) == k) for k in (-1, 0, 1))
    assert f"loses {losses} times, ties {ties} times and wins {wins} times" in PROSE
    assert f"is {accuracy.mean():.3f}, against the baseline's {baseline.mean():.3f}" in PROSE
    assert f"Shuffle {accuracy.argmax()} reaches {accuracy.max():.3f}" in PROSE


def test_a_bigger_model_only_overfits(lesson):
    training, test = lesson["forest"]
    assert training == 1 and test < 86 / 180


def test_better_features_win_every_shuffle(lesson):
    accuracy, baseline = np.transpose(lesson["better"])
    assert (accuracy > baseline + 0.15).all()
    assert f"All 50, with an average accuracy of {accuracy.mean():.3f}" in PROSE
    assert np.array(lesson["views"]) == pytest.approx(10 + 5 * np.identity(3), abs=0.5)


def test_the_widget_shows_what_the_lesson_promises(lesson):
    both, browsing, first, everything = (f"{accuracy:.3f}" for accuracy in lesson["played"])
    assert f"browsing scores {browsing} and first purchase {first}" in PROSE
    assert f"Together they reach {both}" in PROSE and f"from {everything} to {both}" in PROSE

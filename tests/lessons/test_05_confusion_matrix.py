import numpy as np
import pytest

from autograder.lessons import SOLUTIONS
from lib.figures.confusion import BOOSTS

PROSE = (SOLUTIONS / "05_confusion_matrix.py").read_text(encoding="utf-8")
# The model keeps its classes sorted, so accessories comes first.
BOOSTED = "model.classes_[(model.predict_proba(X_test) * [boost, 1, 1]).argmax(axis=1)]"


@pytest.fixture(scope="module")
def lesson(work_through):
    return work_through(
        "05_confusion_matrix",
        counted="confusion_counts(true, predicted, classes)",
        typed="counts",
        rates="[recall_per_class(counts), precision_per_class(counts)]",
        wine="wine_counts",
        iris="iris_counts",
        digits="bin_counts",
        habits="confusion_counts(true_favourite, from_habits, departments)",
        ignored="lib.verdict(true_favourite, from_habits).ignored",
        everything="confusion_counts(true_favourite, from_everything, departments)",
        boosted=f"[confusion_matrix(y_test, {BOOSTED}) for boost in {BOOSTS}]",
    )


def test_the_ten_messages(lesson):
    assert lesson["counted"] == lesson["typed"] == [[1, 0, 1], [0, 2, 1], [0, 0, 5]]
    assert np.array(lesson["rates"]) == pytest.approx(np.array([[1 / 2, 2 / 3, 1], [1, 1, 5 / 7]]))


def test_each_trouble_shows_in_a_real_model(lesson):
    wine = np.array(lesson["wine"])
    assert not wine[:, 2].any()
    assert f"{wine[2].sum()} of the {wine.sum()} test wines" in PROSE
    assert f"The accuracy, {wine.trace() / wine.sum():.2f}," in PROSE
    assert f"diagonal's {wine.trace()} out of {wine.sum()}" in PROSE
    assert lesson["iris"] == [[15, 0, 0], [0, 8, 7], [0, 5, 10]]
    assert lesson["digits"] == [[0, 0, 52], [0, 0, 54], [0, 0, 434]]


def test_the_customer_model_before_and_after_better_features(lesson):
    assert lesson["habits"] == [[80, 6, 0], [48, 4, 0], [39, 3, 0]]
    assert lesson["ignored"] == ["home", "accessories"]
    assert lesson["everything"] == [[71, 10, 5], [8, 36, 8], [12, 2, 28]]


def test_a_boost_trades_precision_for_recall(lesson):
    counts = np.array(lesson["boosted"])
    found, called = counts[:, 0, 0], counts[:, :, 0].sum(axis=1)
    recall, precision = found / 42, found / called
    assert (np.diff(recall) > 0).all() and (np.diff(precision) <= 0).all()
    low, none, high = (BOOSTS.index(boost) for boost in (0.2, 1, 10))
    assert recall[high - 1] < 0.9 and precision[low + 1] < 0.9
    for claim in [
        f"recall from {recall[none]:.2f} to {recall[high]:.2f}",
        f"precision falls from {precision[none]:.2f} to {precision[high]:.2f}",
        f"precision of {precision[low]:.2f}, but recall falls to {recall[low]:.2f}",
        f"reaches {found[high]} of the 42",
        f"{found[low]} of the {called[low]} boxes",
    ]:
        assert claim in PROSE

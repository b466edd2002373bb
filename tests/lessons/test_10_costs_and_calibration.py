"""The figures that lesson 10's prose, titles, examples and model answer state."""

import numpy as np
import pytest
from pytest import approx

DAYS = "pd.Series(pd.Timestamp('2017') + pd.to_timedelta(X_messy.index % 400, 'D'), X_messy.index)"
SOME_DAYS = f"{DAYS}.where(X_messy['orders'] > 2)"
ONE_MORE_COLUMN = [
    DAYS,
    SOME_DAYS,
    f"{SOME_DAYS}.dt.date",
    f"{SOME_DAYS}.dt.strftime('%Y-%m-%d')",
    f"{DAYS}.dt.tz_localize('UTC')",
    "(X_messy['orders'] > 9).astype('boolean').where(X_messy['orders'] > 2)",
]
AT_WORK = "[X_messy, X_messy.convert_dtypes(), X_messy.astype({'first_purchase': 'category'}), "
AT_WORK += ", ".join(f"X_messy.assign(more={column})" for column in ONE_MORE_COLUMN) + "]"


@pytest.fixture(scope="module")
def lesson(work_through):
    at_cost = "np.array([[0, 3, 2], [miss, 0, miss], [2, 3, 0]])"
    return work_through(
        "10_costs_and_calibration",
        counts="[counts_plain, counts_weighted]",
        cards="cards.to_numpy()",
        forecasts="forecasts",
        bills="[bill(sent) for sent in policies.values()]",
        slider=f"[confusion_matrix(y, cheapest_class(P_plain, {at_cost}, classes), labels=classes) "
        "for miss in (1, 12, 40)]",
        tables="tables",
        noise="[by_noise.sum(), by_noise.min(), by_noise.max(), log_loss(y, P_noise)]",
        mended="[P_mended[:, 1].sum(), report_card(P_mended)['log loss']]",
        at_work=f"[table_model(t, 'household_id').fit(t, y_messy)[0].transform(t).shape[1] "
        f"for t in {AT_WORK}]",
        flat="[P_flat.max(), log_loss(Y_iris, P_flat)]",
        exam="exam",
        messy="[messy.nunique().to_dict(), len(X_messy), X_messy.select_dtypes('number').shape[1]]",
        lowest_ids="messy.nsmallest(900, 'household_id')['top_category'].unique().tolist()",
        accuracies="[np.mean(by_table == y_messy), np.mean(by_id == y_messy)]",
        shortlists="[shortlists, Y_households[1::2]]",
        balanced="balanced_accuracy(np.array([[1, 0, 1], [0, 2, 1], [0, 0, 5]]))",
        cheapest="cheapest_class(np.array([[0.5, 0.4, 0.1], [0.7, 0.1, 0.2]]), dollars, classes)",
        six="calibration_table(np.array([0.1, 0.2, 0.75, 0.8, 0.85, 1]), "
        "np.array([False, True, True, False, True, True]), 4)",
        sets="prediction_sets(np.array([[0.9, 0.1], [0.2, 0.8], [0.6, 0.4]]), "
        "np.array([[1, 0]] * 3), np.array([[0.6, 0.4]]), 2)",
        dial="fit_temperature(np.array([[0.6, 0.4]] * 5), np.array([[1, 0]] * 4 + [[0, 1]]), "
        "[1, 0.3, 0.001])",
    )


def recalls(counts):
    return np.diag(counts) / np.sum(counts, axis=1)


def test_the_examples_in_the_tasks(lesson):
    assert round(lesson["balanced"], 3) == 0.722
    assert lesson["cheapest"] == ["produce", "meat"]
    assert np.round(lesson["six"], 3).tolist() == [[2, 0.15, 0.5], [4, 0.85, 0.75]]
    assert lesson["sets"] == [[True, False]]
    assert lesson["dial"] == [0.3, approx([0.592, 0.500, 81.093], abs=0.0005)]


def test_class_weights_find_produce_and_bend_the_probabilities(lesson):
    plain, weighted = lesson["counts"]
    sizes = np.sum(plain, axis=1)
    assert (sizes[1], plain[1][1], round(sizes[0] / sizes[1], 1)) == (291, 78, 3.6)
    assert [recalls(plain)[1], recalls(weighted)[1]] == approx([0.268, 0.691], abs=0.0005)
    accuracy, balanced, _, loss = lesson["cards"]
    assert accuracy + balanced + loss == approx(
        [0.659, 0.631, 0.565, 0.644, 0.794, 0.875], abs=5e-4
    )
    assert [round(forecast[1]) for forecast in lesson["forecasts"].values()] == [291, 622]


def test_honest_probabilities_and_real_costs_give_the_lowest_bill(lesson):
    plain, weighted, cheapest, both = lesson["bills"]
    assert cheapest < plain < weighted < both
    assert (cheapest, weighted) == (2169, 2295)


def test_what_the_slider_shows(lesson):
    cheap, like_weights, dear = map(np.array, lesson["slider"])
    assert 0 < cheap[:, 1].sum() < 100
    assert recalls(like_weights)[1] == approx(0.69, abs=0.005)
    assert recalls(dear)[1] > 0.9 and dear[[0, 2], 1].sum() > dear[[0, 2]].sum() / 2
    assert recalls(dear).mean() < recalls(like_weights).mean()


def test_the_reliability_diagram(lesson):
    plain, weighted = map(np.array, lesson["tables"].values())
    assert (weighted[:, 2] < weighted[:, 1]).all()
    assert weighted[2, 1:] == approx([0.49, 0.29], abs=0.005)
    assert plain[-1] == approx([27, 0.88, 0.52], abs=0.005)


def test_a_model_of_noise_forecasts_as_well_and_has_a_worse_loss(lesson):
    forecast, lowest, highest, loss = lesson["noise"]
    assert (round(forecast), round(loss, 3)) == (291, 0.986) and 0.08 < lowest < highest < 0.18


def test_ready_made_calibration_undoes_most_of_the_class_weights(lesson):
    assert lesson["mended"] == [approx(320, abs=0.5), approx(0.790, abs=5e-4)]


def test_the_model_answer_takes_any_kind_of_blank_and_makes_one_column_of_a_date(lesson):
    assert lesson["at_work"] == [7 + 5] * 3 + [7 + 5 + 1] * len(ONE_MORE_COLUMN)


def test_a_temperature_mends_the_loss_and_leaves_the_accuracy(lesson):
    assert lesson["flat"][0] < 0.5 and lesson["flat"][1] == approx(0.890, abs=0.0005)
    accuracy, loss = np.transpose(list(lesson["exam"].values()))
    assert accuracy[0] == accuracy[1] > 0.95 and accuracy[2] == accuracy[3]
    assert loss[:3] == approx([0.893, 0.075, 0.157], abs=0.0005)
    assert loss[1] < loss[3] < 0.09


def test_the_messy_table(lesson):
    different, usable, numeric = lesson["messy"]
    assert [name for name, count in different.items() if count == 2289] == ["household_id", "email"]
    assert different["top_category"] == different["first_purchase"] == 4
    assert (usable, numeric) == (2287, 7 + 1)
    assert lesson["lowest_ids"] == ["drugstore"]
    assert lesson["accuracies"] == approx([0.66, 0.98], abs=0.005)


def test_the_shortlists_keep_their_promise_except_for_produce(lesson):
    listed, truth = map(np.array, lesson["shortlists"])
    assert listed[truth].mean() == approx(0.9, abs=0.015)
    assert np.mean(listed.sum(axis=1) == 2) > 0.5
    assert listed[truth[:, 1], 1].mean() < 0.7

"""The figures that lesson 06's prose and titles state."""

import os

import nbformat
import numpy as np
import pytest
from pytest import approx

from autograder.authoring.build import execute
from autograder.handout.standalone import with_tools
from autograder.lessons import NOTEBOOKS


@pytest.fixture(scope="module")
def lesson(work_through):
    return work_through(
        "06_esl_nnetsauce",
        by_hand="W",
        fitted="fit_indicator_regression(np.c_[np.ones(8), discounts], Y.to_numpy())",
        two_discounts="np.array([1, 2]) @ W",
        squashed="expit(np.array([1, 2]) @ W)",
        probabilities="expit_probabilities(np.array([[1.25, -0.5, 0.25], [1, 0, 0]]))",
        above_50="hidden_features(np.c_[np.ones(4), [20, 50, 60, 80]], np.array([[-50], [1]]))",
        straight="straight_scores",
        softmax="LogisticRegression(max_iter=1000).fit(X_spend, truth).score(X_spend, truth)",
        winners="{bend: scores_with_bend(bend).argmax(axis=1) for bend in (12, 28, 30, 50)}",
        vowel_rows="[np.bincount(vowels), np.bincount(new_vowels)]",
        errors="errors.T.to_dict('list')",
        times_predicted="times_predicted",
        with_bends="with_bends",
        sizes="[len(y) for X, y in datasets.values()]",
        lucky="[split_accuracy(fit_multitask, X, y, 0) for X, y in datasets.values()]",
        accuracies="accuracies.to_numpy()",
        results="results.T.to_dict('list')",
        chances="chances",
        real="nnetsauce and [list(real_accuracies.mean()), list(judge(real_forecast).values()),"
        "[split_accuracy(fit_nnetsauce, X, y, 143) for X, y in datasets.values()]]",
        answers="answers",
        forecasts="forecasts",
        settings="[pd.get_option('display.precision'), pd.get_option('display.float_format')]",
    )


def test_the_worked_examples(lesson):
    np.testing.assert_allclose(lesson["fitted"], lesson["by_hand"], atol=1e-12)
    assert lesson["two_discounts"] == [1.25, -0.5, 0.25]
    assert np.round(lesson["squashed"], 3).tolist() == [0.777, 0.378, 0.562]
    assert round(sum(lesson["squashed"]), 3) == 1.717
    assert np.round(lesson["probabilities"], 3).tolist() == [
        [0.453, 0.220, 0.327],
        [0.422, 0.289, 0.289],
    ]
    assert lesson["above_50"] == [[0], [0], [10], [30]]


def test_straight_lines_mask_apparel_but_softmax_does_not(lesson):
    scores = np.array(lesson["straight"])
    assert scores.sum(axis=1) == approx(1)
    assert scores[:, 0] == approx(1 / 3)
    assert 0 not in scores.argmax(axis=1)
    assert lesson["softmax"] == 1


def test_a_bend_cures_masking(lesson):
    winners = lesson["winners"]
    assert winners["50"] == [2] * 30 + [0] * 30 + [1] * 30
    recognised = {bend: classes[30:60].count(0) for bend, classes in winners.items()}
    assert recognised == {"12": 3, "28": 29, "30": 30, "50": 30}
    assert 30 < winners["30"].count(0) < 40


def test_the_three_functions_make_a_classifier_that_masks_nothing(lesson):
    assert np.argmax(lesson["chances"], axis=1).tolist() == [2, 0, 1]


def test_esl_table_4_1(lesson):
    assert lesson["vowel_rows"] == [[48] * 11, [42] * 11]
    assert lesson["errors"] == {
        "linear regression": [252, 308],
        "LDA": [167, 257],
        "QDA": [6, 244],
        "logistic regression": [118, 237],
    }


def test_vowels_are_masked_and_hidden_features_help(lesson):
    assert (min(lesson["times_predicted"]), max(lesson["times_predicted"])) == (10, 78)
    assert lesson["with_bends"]["test"] == 259


def test_the_perfect_split_is_lucky(lesson):
    assert lesson["sizes"] == [150, 178]
    assert lesson["lucky"] == [1, 1]
    accuracies = np.array(lesson["accuracies"])
    assert accuracies.mean(axis=0).round(3).tolist() == [0.970, 0.967]
    assert (accuracies == 1).sum(axis=0).tolist() == [22, 12]


def test_the_most_accurate_method_has_a_poor_log_loss(lesson):
    assert {name: np.round(pair, 3).tolist() for name, pair in lesson["results"].items()} == {
        "ESL's method": [0.832, 0.462],
        "nnetsauce's method": [0.967, 0.890],
        "softmax regression": [0.956, 0.153],
    }


def test_nnetsauce_is_never_sure_and_softmax_mostly_is(lesson):
    forecasts, answers = lesson["forecasts"], lesson["answers"]
    assert np.max(forecasts["nnetsauce's method"]) < 0.5
    assert np.median(np.choose(answers, np.transpose(forecasts["softmax regression"]))) > 0.8


def test_esl_method_loses_the_middle_species_most(lesson):
    predicted = np.argmax(lesson["forecasts"]["ESL's method"], axis=1)
    assert np.bincount(predicted).argmin() == 1


def test_the_real_package(lesson):
    if os.environ.get("COLAB_PYTHON"):
        assert lesson["real"] is None  # and the lesson ran to its end without it
    else:
        assert np.round(lesson["real"], 3).tolist() == [[0.978, 0.965], [0.976, 0.889], [1, 1]]


def test_pandas_prints_as_it_did_before_nnetsauce(lesson):
    assert lesson["settings"] == [6, None]


@pytest.mark.skipif(not os.environ.get("COLAB_PYTHON"), reason="needs a Python without nnetsauce")
def test_the_install_cell_brings_the_real_package(tmp_path):
    notebook = nbformat.read(NOTEBOOKS / "06_esl_nnetsauce.ipynb", as_version=4)
    (install,) = (cell for cell in notebook.cells if cell.source.startswith("# %pip"))
    # Into a folder of its own, since the other tests need this Python as it is.
    install.source = (
        f"%env PIP_PREFIX={tmp_path}\n{install.source.removeprefix('# ')}\n"
        f"import site, sys; sys.path += site.getsitepackages([{str(tmp_path)!r}])"
    )
    cells = execute(nbformat.from_dict(with_tools(notebook, {}))).cells
    assert "'accuracy': 0.976" in "".join(
        o.get("text", "") for c in cells for o in c.get("outputs", [])
    )

"""An answer that is wrong only on one kind of input is refused, in public and under any secret."""

from functools import partial

import pytest

from autograder.checks.calling import perform
from autograder.checks.catalogue import draw_cases, oracles
from autograder.checks.examine import examine
from autograder.checks.trying import Answer, request_for

NUMERIC = "is_numeric_dtype(X[name])"
EVERY_TIE = "np.nonzero({0} == {0}.{1}(axis=1, keepdims=True))[1]"
LOOPS = "train", "train_with_momentum", "train_in_batches", "train_network"
STOPS = "losses[-1] > losses[-2]", "losses[-1] < 1e-6", "abs(losses[-1] - losses[-2]) < 1e-9"
# Each is the model answer with one edit.
EDITS = [
    ("calibration_table", {"if inside.any()": "if happened[inside].any()"}),
    ("table_model", {NUMERIC: "X[name].dtype == float"}),
    ("table_model", {NUMERIC: f"{NUMERIC} and values.is_unique"}),
    ("table_model", {"not values.is_unique": "values.nunique() <= 10"}),
    ("table_model", {"LogisticRegression())": "LogisticRegression()).fit(X, X.index % 2)"}),
    (
        "fit_temperature",
        {"temperatures[np.argmin(losses)]": "min(1, temperatures[np.argmin(losses)])"},
    ),
    ("cheapest_class", {"P @ costs": "P @ costs.astype(int)"}),
    (
        "cheapest_class",
        {"expected_costs.argmin(axis=1)": EVERY_TIE.format("expected_costs", "min")},
    ),
    ("predict", {"scores.argmax(axis=1)": EVERY_TIE.format("scores", "max")}),
    ("choose_strength", {"    return best": "        if score == 1: break\n    return best"}),
    ("train_in_batches", {"default_rng(seed)": "default_rng(seed or None)"}),
    ("train_and_keep_best", {"rel_entr(Y_val, P_val)": "((Y_val - P_val) ** 2)"}),
    ("expit_probabilities", {"-scores": "-scores.clip(-10, 10)"}),
    ("table_model", {NUMERIC: "X[name].dtype in ('int64', 'float64')"}),
    ("fit_customer_model", {"fit(X_train, y_train)": "fit(X_train[:1000], y_train[:1000])"}),
    ("penalised_gradient", {"* W": "* W * (X != 1).any(axis=0)[:, None]"}),
    ("gradient", {"X.T @ (P - Y) / len(X)": "X[:1000].T @ (P - Y)[:1000] / len(X[:1000])"}),
    ("roc_points", {"picked[~positive]": "picked[~positive][:1000]"}),
    ("head_to_head", {"return wins": "return min(wins, 1000)"}),
    ("train_multilabel", {"W = W -": "if abs(X.T @ (P - Y)).max() < 1e-6: break\n        W = W -"}),
    ("fit_indicator_regression", {"X.T @ X,": "X.T @ X + np.eye(len(X.T)) * 1e-6,"}),
    ("forward_pass", {"np.maximum(X @ W1, 0)": "np.clip(X @ W1, 0, 50)"}),
    ("hidden_gradients", {"slopes1, slopes2": "slopes1.clip(-5, 5), slopes2.clip(-5, 5)"}),
    ("train_multilabel", {"X.T @ (P - Y) / len(X)": "(X.T @ (P - Y) / len(X)).clip(-5, 5)"}),
    *(
        (name, {"    return W": f"        if losses[1:] and {stop}: break\n    return W"})
        for name in LOOPS
        for stop in STOPS
    ),
]


@pytest.mark.parametrize(("name", "edit"), EDITS)
def test_a_conditional_wrong_answer_is_refused_whatever_is_drawn(name, edit):
    oracle = oracles()[name]
    answer = Answer(oracle.exercise, partial(perform, oracle.function(edit)))
    for secret in None, "a", "b":
        assert not all(answer.attempt(case).passed for case in draw_cases(oracle.exercise, secret))


def test_a_hidden_check_tries_the_public_cases_unless_they_have_passed():
    oracle = oracles()["gradient"]
    example = request_for(oracle.exercise, draw_cases(oracle.exercise, None)[0])

    def call(request):
        if "all" in request:
            return {"replies": list(map(call, request["all"]))}
        return {"value": 0} if request == example else perform(oracle.function(), request)

    assert examine("gradient", call, secret="a", explain=False).status == "wrong"
    assert examine("gradient", call, secret="a", passed_in_public=True).status == "right"

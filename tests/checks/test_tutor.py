"""`check`, `hint` and `examine`, as a learner and the grader meet them."""

import ast
import io
import subprocess
import sys
from dataclasses import replace
from functools import partial
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from autograder import check, hint, passes
from autograder.checks import calling
from autograder.checks.calling import perform
from autograder.checks.calling.inspecting import describe_error
from autograder.checks.catalogue import draw_cases, exercises
from autograder.checks.display import block
from autograder.checks.examine import examine
from autograder.checks.model import Mistake
from tests.answers import Answer

RIGHT = "return X.T @ (P - Y) / len(X)"
ONE_ROW = "q = [1 / (1 + np.exp(-float(s))) for s in scores]\nreturn [x / sum(q) for x in q]"


def prose(error):
    return " ".join(str(error).split())


def list_only(mistakes, name, monkeypatch):
    exercise = replace(exercises()[name], mistakes=mistakes)
    monkeypatch.setattr("autograder.checks.examine.find_exercise", lambda *_: exercise)


def failure(exercise, source, **options):
    with pytest.raises(AssertionError) as caught:
        check(Answer(exercise, source).define(), **options)
    return caught.value


def test_a_right_answer_is_told_so_under_any_name(capsys):
    gradient = partial(Answer("gradient", RIGHT).define())
    assert check(gradient) is None
    assert capsys.readouterr() == ("✓ gradient is right.\n", "")


def test_a_listed_mistake_comes_with_its_line():
    error = failure("gradient", "return X.T @ (P - Y)")
    assert error.mistake == "summed"
    assert error.lines == [2]


def test_an_unknown_mistake_shows_both_results_with_differences_marked():
    source = "G = X.T @ (P - Y) / len(X)\nG[0, 1] = 7\nG[-1, 0] = 8\nG[-1, -1] = 9\nreturn G"
    error = failure("gradient", source)
    assert error.mistake is None
    assert "7*" in str(error)


def test_a_crash_shows_the_learners_line_and_its_values():
    error = failure("gradient", "gap = P[0] - Y[0]\nreturn np.linalg.inv(gap)")
    assert "line 3, in gradient:  return np.linalg.inv(gap)" in str(error)
    assert "numpy" not in str(error) and "`gap` is an array with shape (" in prose(error)


def test_an_unset_variable_is_not_given_the_value_of_the_notebooks():
    source = "total = 11.5\ndef cross_entropy(P, Y):\n    total += (P * Y).sum()\n    return total"
    error = failure("cross_entropy", source)
    assert error.mistake == "unset_variable" and "11.5" not in str(error)


def test_a_crash_that_an_edit_cures_keeps_its_meaning_and_loses_its_jargon():
    error = failure("gradient", "return X @ (P - Y) / len(X)")
    assert error.lines == [2] and "A matrix product needs" in prose(error)
    assert "gufunc" not in str(error)


def test_a_misspelt_name_is_explained_before_any_other_mistake():
    source = """
        if (P == 0).any():
            return -np.lgo((P * Y).sum(axis=1)).mean()
        return (Y * np.log(P)).sum() / len(P)"""
    error = failure("cross_entropy", source)
    assert error.mistake == "missing_attribute" and "one called `log`" in prose(error)


def test_the_lines_of_a_wrong_part_are_told_from_those_of_a_right_part():
    source = """
        W, losses = np.zeros((X.shape[1], Y.shape[1])), np.zeros(steps)
        for step in range(steps):
            P = np.exp(X @ W) / np.exp(X @ W).sum(axis=1, keepdims=True)
            losses[step] = np.tan(P).std()
            W = W - learning_rate * X.T @ (P - Y) / len(X)
        return W, losses"""
    error = failure("train", source)
    assert 5 in error.lines and 6 not in error.lines


def test_the_input_shown_is_one_where_the_named_mistake_can_be_seen():
    error = failure("cross_entropy", "return -np.mean(Y * np.log(P))")
    assert error.mistake == "averaged_over_classes"
    assert "nan" not in str(error) and "probability 0" not in prose(error)


def test_a_missing_return_is_not_hidden_by_a_crash_on_other_inputs():
    source = "Y = np.zeros((4, 3))\nY[0, len(classes) - 1] = len(labels)\nprint(Y)"
    assert failure("one_hot", source).mistake == "returns_none"


def test_a_slow_answer_is_sent_its_cases_one_at_a_time(monkeypatch):
    def requests_made():
        function, requests = Answer("gradient", RIGHT).define(), []
        verdict = examine("gradient", lambda r: requests.append(r) or perform(function, r))
        assert verdict.status == "right"
        return len(requests)

    monkeypatch.setattr(calling.performing, "BATCH_SECONDS", 60)
    assert requests_made() == 1
    monkeypatch.setattr(calling.performing, "BATCH_SECONDS", -1)
    assert requests_made() == len(draw_cases(exercises()["gradient"], None))


def test_an_error_hidden_by_except_is_shown():
    error = failure("one_hot", "try:\n    return labels.shape\nexcept:\n    return None")
    assert error.mistake == "hidden_error" and "has no attribute 'shape'" in prose(error)


@pytest.mark.parametrize(
    ("name", "source", "mistake"),
    [
        ("gradient", "return X.T @ (P - np.identity(P.shape[1])[Y]) / len(X)", "class_numbers"),
        ("one_hot", "return np.identity(classes)[labels]", "labels_as_positions"),
        ("gradient", "return X @ (P - Y).T / X.shape[1]", "examples_as_columns"),
        ("expit_probabilities", ONE_ROW, "one_example_only"),
        ("gradient", f"def gradient(X, Y, P):\n    {RIGHT}", "parameter_order"),
    ],
)
def test_another_tutorials_convention_is_proved_by_converting_the_arguments(
    name, source, mistake, monkeypatch
):
    list_only([], name, monkeypatch)
    assert failure(name, source).mistake == mistake


def test_a_broken_rule_fails_a_test_but_not_a_learners_check(monkeypatch):
    broken = Mistake("broken", "broken", "Broken.", observed=lambda attempt: attempt.valeu)
    list_only([broken], "gradient", monkeypatch)
    source = "return X.T @ (P - Y)"
    assert failure("gradient", source).mistake == "times_n"
    with pytest.raises(AttributeError, match="valeu"):
        examine("gradient", partial(perform, Answer("gradient", source).define()), strict=True)


def test_an_argument_that_changes_the_result_is_not_called_ignored():
    body = "return max(list(labels).count(x) - 1 for x in labels) // 9"
    assert failure("majority_baseline", body).mistake != "ignores_labels"


@pytest.mark.parametrize("name", ["household_model", "fit_customer_model", "fetch_customers"])
def test_an_input_that_explains_nothing_is_not_shown(name):
    text = str(failure(name, f"def {name}(*arguments): return 1 / 0"))
    assert "ZeroDivisionError" in text and "For example" not in text


def test_numbers_among_text_are_shown_as_numbers():
    assert block("rows", [("meat", 29.0)]) == ["rows", "'meat'  29 "]


def test_an_answer_for_arrays_only_is_wrong_and_told_why():
    error = failure("predict", "return classes[(X @ W).argmax(axis=1)]")
    assert error.mistake == "needs_array" and error.lines == [2]


@pytest.mark.parametrize("secret", [None, "s"])
def test_code_under_the_leftover_raise_is_told_to_delete_it(secret):
    source = "raise NotImplementedError()\nreturn W - learning_rate * slopes"
    error = failure("descend", source, secret=secret)
    assert error.mistake == "leftover_raise" and "Delete the line" in prose(error)


@pytest.mark.parametrize("body", ["raise NotImplementedError()", "pass", "...", "'To do.'"])
def test_not_attempted_is_one_line(body):
    error = failure("gradient", body)
    assert error.mistake == "not_attempted"
    assert "not attempted yet" in str(error) and "\n" not in str(error)


def test_qualities_are_judged_apart():
    naive = "return np.exp(scores) / np.exp(scores).sum(axis=1, keepdims=True)"
    softmax = Answer("softmax", naive).define()
    check(softmax, "values")
    assert not passes("softmax", softmax) and passes("gradient", Answer("gradient", RIGHT).define())
    assert failure("softmax", naive, quality="overflow").mistake == "no_shift"


def test_a_check_leaves_fitted_estimators_alone():
    prelude = """
        from sklearn.linear_model import LogisticRegression
        from sklearn.pipeline import make_pipeline
        from sklearn.preprocessing import StandardScaler
        scaler, regression = StandardScaler().fit([[0], [2]]), LogisticRegression()"""
    source = "return make_pipeline(scaler, regression).fit(X_train, y_train)"
    function = Answer("fit_customer_model", source, prelude=prelude).define()
    with pytest.raises(AssertionError, match="reuses one model"):
        check(function)
    notebook = function.__globals__
    assert notebook["scaler"].mean_ == [1] and not hasattr(notebook["regression"], "coef_")


def test_a_library_routine_is_blamed_on_the_learners_line():
    error = failure("one_hot", "import pandas as pd\nreturn pd.get_dummies(labels)")
    assert error.mistake == "library_routine" and error.lines == [3]


def test_a_forbidden_routine_works_again_afterwards():
    from scipy.special import softmax

    with pytest.raises(AssertionError, match="scipy.special.softmax"):
        check(softmax)
    assert softmax([0, 0]).tolist() == [0.5, 0.5]


@pytest.mark.parametrize("body", ["raise ValueError(X)", "print(X)\nreturn X", "return 3.7 * P"])
def test_hidden_inputs_never_reach_the_message(body):
    assert not any(map(str.isdigit, str(failure("gradient", body, secret="s"))))


def test_a_pipe_without_the_tick_still_gets_the_verdict(monkeypatch):
    pipe = io.TextIOWrapper(io.BytesIO(), "cp1252", write_through=True)
    monkeypatch.setattr(sys, "stdout", pipe)
    check(Answer("gradient", RIGHT).define())
    assert pipe.buffer.getvalue().strip() == b"gradient is right."


def test_misuse_is_explained():
    with pytest.raises(TypeError, match="the function itself"):
        check("gradient")
    with pytest.raises(ValueError, match="Did you mean 'gradient'"):
        hint("gradeint")
    with pytest.raises(ValueError, match="no quality called 'speed'"):
        check(Answer("gradient", RIGHT).define(), "speed")


def test_hints_come_in_steps(capsys):
    hint("gradient")
    assert 'hint("gradient", 2)' in capsys.readouterr().out
    hint("gradient", 9)
    assert capsys.readouterr().out.startswith("Hint 3 of 3")


KEYS = st.sampled_from(["array", "shape", "kind", "tuple", "dict", "opaque", "text", "lines"])
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=2),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=3),
    max_leaves=8,
)


@settings(max_examples=75, derandomize=True, deadline=None)
@given(
    st.sampled_from(sorted(exercises())), JSON, st.sampled_from(["value", "error", "replies", ""])
)
def test_a_malformed_reply_is_wrong_and_never_a_crash(name, junk, key):
    reply = {"value": None, "printed": "", "seconds": 0, key: junk} if key else junk
    assert examine(name, lambda _: reply, thorough=True).status == "wrong"


def test_the_calling_side_imports_no_judge():
    for path in Path(calling.__file__).parent.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.ImportFrom) and node.module.startswith("autograder"):
                assert node.module.startswith(calling.__name__), path


def test_finding_the_exercises_loads_nothing_heavy():
    code = "from autograder import hint; hint('softmax'); import sys; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], encoding="utf-8").split()
    assert not {"scipy", "pandas", "sklearn", "matplotlib", "nbgrader"} & set(loaded)


def test_a_key_that_only_the_error_behind_names_is_shown():
    """scikit-learn 1.6 reports a missing column this way."""
    error = ValueError("A given column is not a column of the dataframe")
    error.__cause__ = KeyError("top_category")
    assert describe_error(error)["text"].endswith("dataframe: 'top_category'")


def test_another_exercise_that_an_answer_calls_is_named():
    source = """
    def recall_per_class(counts):
        return np.diag(counts) / counts.sum()
    def precision_per_class(counts):
        return recall_per_class(counts.T)
    """
    with pytest.raises(AssertionError, match="It calls `recall_per_class`"):
        check(Answer("precision_per_class", source).define())

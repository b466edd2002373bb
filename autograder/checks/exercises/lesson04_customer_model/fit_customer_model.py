"""The check for `fit_customer_model`."""

import re
from functools import cache
from typing import Any

import numpy as np

from autograder.checks.exercises import habits
from autograder.checks.inputs import MANY
from autograder.checks.model import Case, Exercise, Mistake

_FEATURES = ["orders_last_year", "avg_order_value", "discount_share", "tenure_months"]
_FEATURES += ["apparel_views", "home_views"]


@cache
def _training_case() -> Case:
    """Overlapping classes of unequal size, in which every feature matters.

    It is the same for every secret: a model can't be typed in, and no grade should rest on luck.
    """
    rng = np.random.default_rng(0)
    classes, n, d = np.array([7, 2, 5, 3]), MANY, len(_FEATURES)
    k = np.concatenate([rng.permutation(np.resize([0, 0, 1, 2, 3], size)) for size in (n, 30)])
    centres = np.array([np.roll(np.linspace(-1, 1, len(classes)), j) for j in range(d)]).T
    # The new customers are typical of their classes, so that a sound model gets them right.
    noise = rng.normal(size=(len(k), d)) * np.where(np.arange(len(k)) < n, 1, 0.25)[:, None]
    sizes = np.array([4, 40, 0.1, 12, 5, 5])
    X = (sizes * (0.5 + centres[k] + noise)).round(3)
    X[:, 0] = (X[:, 0] * 4).round() / 4  # in the other units, this is a column of integers
    X[1], k[1] = X[0], k[0]  # two customers are alike
    units = np.array([1024, 1 / 4096, 64, 1 / 1024, 1 / 4096, 64])
    return Case(
        {"X_train": X[:n], "y_train": classes[k[:n]]},
        options={"names": _FEATURES, "new": X[n:], "units": units},
        facts={"true": classes[k[n:]], "sizes": sizes},
    )


def _close(report: Any, other: str) -> bool:
    # Loose enough for a solver that shuffles.
    return bool(abs(report[other] - report["P"]).max() < 0.03)


def _weights(report: Any, case: Case) -> np.ndarray | None:
    """Each feature's pull on the log odds, if those are straight lines as in softmax regression."""
    if "P" not in report or (report["P"] <= 0).any():
        return None
    odds = np.log(report["P"][:, 1:] / report["P"][:, :1])
    features = case.options["new"] / case.facts["sizes"]
    features, odds = features - features.mean(axis=0), odds - odds.mean(axis=0)
    weights = np.linalg.lstsq(features, odds)[0]
    return weights if abs(features @ weights - odds).max() < 1e-3 else None


def _has_step(report: Any, pattern: str) -> bool:
    return any(re.search(pattern, step) for step in report["steps"])


def _is_another_model(report: Any, case: Case) -> bool:
    # Unscaled features can push a true softmax regression's probabilities down to exactly 0.
    *preparation, last = report["steps"]
    if last == "LogisticRegression" and "P" in report:
        # With nothing else to bend the odds, it is the solver, which fits one class at a time.
        is_plain = preparation == ["StandardScaler"] and (report["P"] > 0).all()
        return is_plain and _weights(report, case) is None
    return _has_step(report, "Discriminant") or _weights(report, case) is None


_MODEL_FAULTS = [
    habits.no_classifier(
        "no_classifier", observed=lambda a: "result" in a.value and _has_step(a.value, "Scaler")
    ),
    habits.not_a_model("not_a_model", observed=lambda a: "result" in a.value),
    Mistake(
        "not_fitted",
        "not fitted",
        "Asked to predict, your model says that it isn't fitted. Building a pipeline only lists "
        "the steps. Is its `fit` called, with `X_train` and `y_train`?",
        observed=lambda a: "unfitted" in a.value,
    ),
    Mistake(
        "other_model",
        "not softmax regression",
        "Your model isn't softmax regression. scikit-learn calls that `LogisticRegression`, not "
        "`LinearRegression`. Use its default solver, with nothing wrapped round it.",
        observed=lambda a: _is_another_model(a.value, a.case),
    ),
    Mistake(
        "labels_replaced",
        "predicts something other than the labels",
        "Your model's predictions aren't the labels that it was given. scikit-learn takes any "
        "strings or integers, so can you fit on `y_train` as it is?",
        observed=lambda a: not set(a.value["classes"].tolist()) <= set(a.case["y_train"].tolist()),
    ),
    Mistake(
        "shared_model",
        "reuses one model for every call",
        "Two calls of your function returned the very same step, so fitting one model "
        "changes the other. Make new steps inside the function.",
        observed=lambda a: a.value["shared"],
    ),
    Mistake(
        "scaled_outside",
        "new customers aren't scaled like the training ones",
        "Your model learns the same thing in any units, but then misreads new customers who come "
        "in those units. Is the scaler a step of the pipeline that you return, so that they go "
        "through it too? And is that pipeline fitted on the table as it came, before any scaling?",
        observed=lambda a: (
            _close(a.value, "P_in_mixed_units") and not _close(a.value, "P_in_other_units")
        ),
    ),
    Mistake(
        "no_scaling",
        "its answers change with the units",
        "Given the same features in other units, as cents for dollars, your model gives other "
        "answers. Does every column, whole numbers too, go through a scaler first? Is the pipeline "
        "fitted as a whole?",
        observed=lambda a: not _close(a.value, "P_in_other_units"),
    ),
    Mistake(
        "some_rows",
        "the scaler sees only some of the rows",
        "Your scaler saw only some of the rows. The test set has been held back already. Do you "
        "train on everything that you are given?",
        observed=lambda a: any(rows < len(a.case["y_train"]) for rows in a.value["rows"]),
    ),
    Mistake(
        "stopped_early",
        "training cut short",
        "`max_iter` stops your training after only a few steps, before it has found good weights.",
        observed=lambda a: a.value.get("most_iterations") == a.value.get("iterations", 0) < 5,
    ),
    Mistake(
        "extra_step",
        "more than scaling before the regression",
        "Your model doesn't weigh each feature as it was scaled. Are there just two steps: plain "
        "scaling, then softmax regression?",
        observed=lambda a: _weights(a.value, a.case) is None or _has_step(a.value, "PCA|Select"),
    ),
    Mistake(
        "some_features",
        "ignores some features",
        "Some features make no difference to your model. Does every column of `X_train` reach the "
        "regression, however many there are?",
        observed=lambda a: (abs(np.array(_weights(a.value, a.case))).max(axis=1) < 1e-9).any(),
    ),
]


def _judge_model(report: Any, case: Case) -> str:
    if fault := habits.complaint(_MODEL_FAULTS, report, case):
        return fault
    accuracy = np.mean(report["classes"][report["P"].argmax(axis=1)] == case.facts["true"])
    if accuracy < 0.6:
        return (
            f"Your model gets only {accuracy:.0%} of some easy new customers right. Try the "
            "default settings, and keep each row with its label."
        )
    return ""


FIT_CUSTOMER_MODEL = Exercise(
    "fit_customer_model",
    lambda rng: [_training_case()],
    shapes={"X_train": "n d"},
    probe=f"{__package__}.fit_customer_model_probe:fit",
    judge=_judge_model,
    hints=[
        "You have met both steps already, in steps 2 and 3 above. Which comes first?",
        "Give `make_pipeline` a new scaler and a new regression, each made with round brackets "
        "and not yet fitted. You needn't call `transform`: the pipeline does that.",
        "The pipeline has a `fit`, like any model. Call it with the features and the labels, and "
        "return the pipeline.",
    ],
    mistakes=[
        habits.steps_in_a_list(
            "steps_in_a_list",
            raises=r"(Last|intermediate) step.*'[\[(]|unpack non-iterable|Pipeline.__init__",
            code=["make_pipeline(...)", "Pipeline(...)", "_.fit(...)"],
        ),
        Mistake(
            "steps_reversed",
            "steps in the wrong order",
            "The regression comes before another step. Data flows through a pipeline from first "
            "step to last, so the scaler goes first and the regression last.",
            raises="intermediate steps should be transformers.*LogisticRegression",
        ),
        Mistake(
            "no_labels",
            "fitted without the labels",
            "You call `fit` without the labels. The regression needs the right answers to learn.",
            raises="requires y to be passed",
        ),
        Mistake(
            "fitted_elsewhere",
            "returns a model fitted on other data",
            "Your function never calls `fit`, so its model was fitted somewhere else. Make new "
            "steps inside the function, and fit them on the arguments.",
            raises="feature names|features, but",
            code=lambda source: source.definitions and not source.uses("fit"),
        ),
        *_MODEL_FAULTS,
    ],
)

"""The check for `household_model`."""

from collections.abc import Callable
from typing import Any

import numpy as np

from autograder.checks.exercises import habits
from autograder.checks.exercises.lesson08_capstone import leakage
from autograder.checks.model import Attempt, Case, Exercise, Mistake

BAR = 0.51
_CASE = Case({})  # the probe has the data, so every secret gets this one case
HABITS = {"orders", "avg_order_value", "discount_share", "tenure_months"}


def _knows_the_answers(report: dict[str, Any]) -> bool:
    opinions = leakage.indicators(report["predicted"]), report["chances"] / 1e4
    return any(map(leakage.foresees_luck, opinions))


def _strange_labels(report: dict[str, Any]) -> bool:
    return not np.isin(report["predicted"], leakage.classes()).all()


def _judge_model(report: dict[str, Any], _: Case) -> str:
    if report["form"] != "model" or _strange_labels(report) or _knows_the_answers(report):
        return "Its predictions don't count."
    accuracy = np.mean(report["predicted"] == leakage.labels())
    if accuracy >= BAR:
        return ""
    baseline = leakage.indicators(leakage.labels()).mean(axis=0).max()
    return (
        f"Trained on each half of the households and tested on the other, its accuracy is "
        f"{np.floor(1000 * accuracy) / 1000:.3f}. The baseline is {baseline:.3f} "
        f"and the bar is {BAR}. Which columns say the most about what a household buys?"
    )


def _form(form: str) -> Callable[[Attempt], bool]:
    return lambda attempt: attempt.value["form"] == form


def _swamped(attempt: Attempt) -> bool:
    *preparation, classifier = attempt.value["parts"]
    columns = set(attempt.value["columns"])
    return (
        classifier in ("KNeighborsClassifier", "SVC", "NearestCentroid")
        and set(preparation) <= {"ColumnTransformer", "OneHotEncoder", "OrdinalEncoder"}
        and bool(columns & {"orders", "avg_order_value"} and columns - HABITS)
    )


HOUSEHOLD_MODEL = Exercise(
    "household_model",
    lambda rng: [_CASE],
    hints=[
        "The first attempt failed because of its columns, not its classifier. Four columns of X "
        "were left out. What do they describe?",
        "What a household bought before says a lot about what it will buy next. Start from the "
        "code for `habits_model`, and give it columns about that.",
        'Number columns can be "passthrough". A column of words needs a OneHotEncoder, as in '
        "`favourite_model`. Return the pipeline without calling `fit`.",
    ],
    probe=f"{__package__}.household_model_probe:cross_predict",
    judge=_judge_model,
    mistakes=[
        Mistake(
            "wrong_parameters",
            "takes the wrong parameters",
            "It is called as `household_model()`, with no data. Return an untrained model, and "
            "the check will do the training.",
            raises=r"TypeError: household_model\(\) missing",
        ),
        Mistake(
            "class_not_instance",
            "brackets missing after a class",
            "You name a kind of model or step without making one. Put brackets after its name, "
            "as in `LogisticRegression()`.",
            observed=_form("class"),
        ),
        habits.not_a_model("not_a_model", observed=_form("not a model")),
        habits.steps_in_a_list("steps_in_a_list", observed=_form("steps in a list")),
        habits.no_classifier("no_classifier", observed=_form("no classifier")),
        Mistake(
            "regressor",
            "a regressor instead of a classifier",
            "Your model ends with a regressor, which predicts a number. Choosing a category takes "
            "a classifier. (`LogisticRegression` is one, despite its name.)",
            observed=_form("regressor"),
        ),
        Mistake(
            "knows_the_answers",
            "has seen the test labels",
            "Your model predicts differently once I wipe the models that were trained beforehand, "
            "and what the notebook stores about each household beyond `X`. That lets the test "
            "labels leak in. Can it learn all it needs in its own `fit`?",
            observed=_form("leans on labels"),
        ),
        Mistake(
            "label_as_feature",
            "asks for the label as a column",
            "Your model asks for `top_category` or `favourite_aisle`, and is given neither. "
            "Nobody knows those on 30 June, so using them would be a leak. Name only the eight "
            "columns of X.",
            raises="'top_category'|'favourite_aisle'",
        ),
        habits.missing_column("unknown_column"),
        habits.words_as_numbers("words_not_encoded"),
        Mistake(
            "column_not_in_list",
            "a step gets a flat column",
            "A step was given one flat column where it needs a table. Is each column's name in "
            "square brackets, even when there is just one?",
            raises="1D data passed|Expected a 2-dimensional|should be 2D",
        ),
        Mistake(
            "strange_labels",
            "not one label for each row",
            'Each row needs one prediction: "meat", "produce" or "drugstore", spelled like that.',
            observed=lambda attempt: _strange_labels(attempt.value),
        ),
        Mistake(
            "knows_the_answers",
            "has seen the test labels",
            "Your model foresees which households will break the pattern of others like them, far "
            "more often than luck allows. It can know that only from their own labels, which is a "
            "leak. Does it use anything worked out from `y` beforehand?",
            observed=lambda attempt: _knows_the_answers(attempt.value),
        ),
        Mistake(
            "one_class",
            "always predicts the same class",
            "Your model gives every household the same label, so it can't beat the baseline.",
            observed=lambda attempt: len(set(attempt.value["predicted"])) == 1,
        ),
        Mistake(
            "habits_only",
            "uses only the shopping habits",
            f"Its accuracy is below {BAR}. It sees only the shopping habits, and no classifier "
            "can find what they don't hold. Give it columns about what the households bought.",
            observed=lambda attempt: set() < set(attempt.value["columns"]) <= HABITS,
        ),
        Mistake(
            "unscaled_distances",
            "distances between unscaled columns",
            "Its accuracy is below the bar. It measures how far apart households are, and gets "
            "columns in the hundreds beside ones between 0 and 1. Which of those will decide the "
            "distances?",
            observed=_swamped,
        ),
    ],
)

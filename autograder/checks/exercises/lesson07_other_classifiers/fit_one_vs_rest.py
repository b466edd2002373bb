"""The check for `fit_one_vs_rest`."""

from collections.abc import Callable

import numpy as np

from autograder.checks.inputs import Arguments, Draw, spread
from autograder.checks.model import Attempt, Exercise, Mistake


def _input(draw: Draw) -> Arguments:
    """The probe tells the rows apart by their first number."""
    X = draw.numbers(draw.n, draw.d) * 1.0
    X[:, 0] = draw.rng.permutation(draw.n) + 0.5
    classes = draw.classes(draw.K)
    labels = np.array(draw.labels(classes, draw.n))
    return {"make_model": "YesNoModel", "X": X, "labels": labels, "classes": classes}


# A real model can't be trained for a class with no examples, and X is only handed on.
_WITHOUT = ["one_row", "few_rows", "absent", "absent_first", "one_class", "repeats", "whole"]
_WITHOUT += ["zeros", "all_zero", "positive", "ties", "tiny", "many_features"]


def _form(form: str) -> Callable[[Attempt], bool]:
    return lambda attempt: isinstance(attempt.value, dict) and attempt.value.get("form") == form


_NOT_CALLED = (
    "maker_not_called",
    "never calls make_model",
    "`make_model` isn't a model: it makes one when you call it, with brackets.",
)

FIT_ONE_VS_REST = Exercise(
    "fit_one_vs_rest",
    lambda rng: spread(rng, _input, without=_WITHOUT),
    hints=[
        "The lesson trained one such model, `home_model`. You need the same steps for each class.",
        "Start with an empty list and loop over `classes`. Each turn needs a new model of its "
        "own, trained on all of X and on that class's yes/no answers.",
        "Inside the loop: call `make_model` with empty brackets, call the model's `fit` with X and "
        "the comparison of `labels` with this class, and append the model. Return after the loop.",
    ],
    shapes={"X": "n d", "answers": "K n"},
    forbidden=["sklearn.multiclass:OneVsRestClassifier"],
    probe=f"{__package__}.fit_one_vs_rest_probe:training",
    returns=["answers"],
    mistakes=[
        Mistake(
            "shared_model",
            "one model trained again and again",
            "Your list holds the same model several times. Each `fit` wipes out the one before, "
            "so only the last class is remembered. Where does each class get a new model?",
            malformed=_form("shared"),
        ),
        Mistake(
            "not_fitted",
            "models not trained",
            "A model in your list is untrained. Is `fit` called on the very model that you keep?",
            malformed=_form("untrained"),
        ),
        Mistake(*_NOT_CALLED, malformed=_form("classes")),
        Mistake(*_NOT_CALLED, raises="called on make_model itself"),
        Mistake(
            "ignores_make_model",
            "ignores make_model",
            "Your models don't come from `make_model()`. The point of one-vs-rest is that the "
            "caller picks the kind of yes/no model.",
            malformed=_form("other models"),
        ),
        Mistake(
            "trained_on_labels",
            "not trained on True and False",
            "A model is trained on the labels themselves, or on other answers than True and False "
            "(or 1 and 0). Which yes/no question should each one learn to answer?",
            malformed=_form("other answers"),
            on=["plain"],
        ),
        Mistake(
            "other_rows",
            "not trained on X as given",
            "A model was trained on something other than the whole of `X`, as it is. Its own "
            "class's rows show it yes. Which rows show it no?",
            malformed=_form("other rows"),
        ),
        Mistake(
            "not_a_list",
            "not a list of models",
            "Return a plain list that holds the trained models themselves and nothing else, one "
            "for each class.",
            malformed=_form("not a list"),
        ),
        Mistake(
            "empty_list",
            "an empty list",
            "Your list is empty. Is each model appended to it once it is trained?",
            observed=lambda attempt: attempt.value["answers"].size == 0,
        ),
        Mistake(
            "class_order",
            "models not in the order of classes",
            "The models follow the labels, sorted or as they first appear. Which order does the "
            "task ask for? Each row of `answers` is what one of your models was taught: 1 is yes.",
            wrong={"in classes": ["in sorted(classes)", "in dict.fromkeys(labels)"]},
        ),
    ],
)

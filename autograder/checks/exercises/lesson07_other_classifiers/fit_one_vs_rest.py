"""The check for `fit_one_vs_rest`."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy.random import Generator

from autograder.checks.model import Attempt, Case, Exercise, Mistake
from autograder.checks.random_inputs import class_names, distinct_rows, indicators


def _training_cases(rng: Generator) -> Iterator[Case]:
    kinds: list[list[Any]] = [class_names(rng, 3), [30, 10, 40, 20], [2, 0, 1], class_names(rng, 2)]
    for n, d, classes in zip((5, 7, 8, 6), (2, 3, 5, 4), kinds, strict=True):
        Y = indicators(rng, n, len(classes))
        labels = np.array(classes)[Y.argmax(axis=1)]
        arguments = {"make_model": "YesNoModel", "X": distinct_rows(rng, n, d), "labels": labels}
        yield Case(
            arguments | {"classes": classes},
            {"answers": Y.T},
            name="words" if labels.dtype.kind == "U" else "numbers",
        )


def _form(*forms: str) -> Callable[[Attempt], bool]:
    return lambda attempt: isinstance(attempt.value, dict) and attempt.value.get("form") in forms


def _taught(case: Case, classes: Any) -> dict[str, np.ndarray]:
    return {"answers": np.equal.outer(np.array(classes, object), case["labels"].astype(object))}


def _are_taught_alike(attempt: Attempt) -> bool:
    answers = attempt.value["answers"]
    return len(answers) > 1 and not np.ptp(answers, 0).any()


_EXPLAINED = "Below, each row of `answers` is what one of your models was taught: 1 is yes."

_NOT_CALLED = (
    "maker_not_called",
    "never calls make_model",
    "`make_model` isn't a model: it makes one when you call it, with brackets.",
)


FIT_ONE_VS_REST = Exercise(
    "fit_one_vs_rest",
    _training_cases,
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
    mistakes=[
        Mistake(
            "shared_model",
            "one model trained again and again",
            "Your list holds the same model several times. Each `fit` wipes out the one before, "
            "so only the last class is remembered. Make a new model inside the loop.",
            malformed=_form("shared"),
        ),
        Mistake(
            "not_fitted",
            "models not trained",
            "A model in your list is untrained. Call `fit` on the very model that you keep.",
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
            "trained on the labels, not on yes and no",
            "Every model is trained on the labels themselves. Each should learn the answer to one "
            "question: is this label my class, or not?",
            malformed=_form("labels"),
        ),
        *(
            Mistake(
                "not_yes_no",
                "answers aren't True and False",
                "Train each model on True (or 1) for its class and False (or 0) for the rest. With "
                "other answers, there is no telling which column of `predict_proba` means yes.",
                malformed=_form("other answers", "labels"),
                on=[kind],
            )
            for kind in ("words", "numbers")
        ),
        Mistake(
            "other_rows",
            "not trained on X as given",
            "A model was trained on something other than the whole of X. Each needs every row, "
            "as it is: its own class's rows show it yes, and all the others show it no.",
            malformed=_form("other rows"),
        ),
        Mistake(
            "one_model",
            "returns one model",
            "You return a single model. Collect all of them in a list, and return that list "
            "after the loop has finished.",
            malformed=_form("one model"),
        ),
        Mistake(
            "not_a_list",
            "not a list of models",
            "Return a plain list that holds the trained models themselves and nothing else, one "
            "for each class.",
            malformed=_form("not a list", "not models"),
        ),
        Mistake(
            "empty_list",
            "an empty list",
            "Your list is empty. Append each model to it once it is trained.",
            observed=lambda attempt: attempt.value["answers"].size == 0,
        ),
        Mistake(
            "yes_no_swapped",
            "yes and no swapped",
            f"Each model is taught yes for the rest and no for its own class. {_EXPLAINED}",
            gives=lambda case: {"answers": 1 - case.expected["answers"]},
        ),
        Mistake(
            "class_order",
            "models not in the order of classes",
            "Your models follow the labels, sorted or as they first appear. They must follow "
            f"`classes`, so that everyone knows which model is which. {_EXPLAINED}",
            gives=[
                lambda case: _taught(case, sorted(case["classes"])),
                lambda case: _taught(case, list(dict.fromkeys(case["labels"].tolist()))),
            ],
        ),
        Mistake(
            "position_for_label",
            "compares labels with positions",
            "You compare the labels with 0, 1, 2 and so on. Those are positions in `classes`; "
            f"compare with the class at that position. {_EXPLAINED}",
            gives=lambda case: _taught(case, range(len(case["classes"]))),
        ),
        Mistake(
            "fixed_class",
            "the same answers for every model",
            "Every model is taught the same answers. Each should be taught yes for just the rows "
            f"whose label equals its own class. {_EXPLAINED}",
            observed=_are_taught_alike,
        ),
        Mistake(
            "model_per_label",
            "a model for each row",
            "You make one model for each of the {n} labels. Loop over the {K} classes instead.",
            gives=lambda case: _taught(case, case["labels"]),
        ),
        Mistake(
            "only_one_class",
            "only one class gets a model",
            "Your list holds only one model. Every class needs one of its own.",
            gives=[
                lambda case: _taught(case, case["classes"][:1]),
                lambda case: _taught(case, case["classes"][-1:]),
            ],
        ),
    ],
)

EXERCISES = [FIT_ONE_VS_REST]

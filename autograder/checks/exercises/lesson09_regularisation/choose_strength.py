"""The check for `choose_strength`."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy.random import Generator

from autograder.checks.model import Case, Exercise, Mistake, Model
from autograder.checks.random_inputs import indicators, short_numbers

_HELD, _CLASSES = 7, 3


def _search(
    rng: Generator, strengths: list[float], hits: list[int], best: int, **details: Any
) -> Case:
    """Each strength gets its number of `hits` on the validation rows, which share no feature."""
    Y_val = indicators(rng, _HELD, _CLASSES)
    X_val = np.eye(_HELD, _HELD + 1) * abs(short_numbers(rng, _HELD, 1))
    weights = {}
    for strength, right in zip(strengths, hits, strict=True):
        said = np.where(rng.permutation(_HELD)[:, None] < right, Y_val, np.roll(Y_val, 1, axis=1))
        noise = short_numbers(rng, _HELD + 1, _CLASSES) / 10
        weights[strength] = noise + np.vstack([said, np.zeros(_CLASSES)])
    return Case(
        {
            "fit": "<a function that returns weights>",
            "X_train": short_numbers(rng, 4, _HELD + 1),
            "Y_train": indicators(rng, 4, _CLASSES),
            "X_val": X_val,
            "Y_val": Y_val,
            "strengths": strengths,
        },
        {
            "strength": strengths[best],
            "W": weights[strengths[best]],
            "accuracies": np.array(hits) / _HELD,
        },
        options={"weights": weights},
        **details,
    )


def _cases(rng: Generator) -> Iterator[Case]:
    unit = int(rng.integers(2, 9))
    tiny, small, middle, large, huge = (unit / scale for scale in (2000, 200, 20, 2, 0.2))
    yield _search(rng, [small, middle, large], [3, 6, 2], 1, name="rising")
    yield _search(rng, [small, huge, tiny, middle, large], [2, 1, 5, 3, 4], 2, name="unsorted")
    about = "several strengths tie"
    yield _search(
        rng, [middle, large, huge, tiny, small], [6, 6, 2, 6, 6], 1, name="tie", about=about
    )
    yield _search(rng, [large, huge], [5, 5], 1, name="tie", about=about)
    yield _search(rng, [middle], [4], 0, about="there is one strength")
    yield _search(rng, [large, middle, small], [5, 3, 2], 0, name="falling", clue=True)
    # Any way of settling a tie can agree with another by luck, but not so many times over.
    for _ in range(3):
        strengths = [small, huge, large, tiny, middle]
        yield _search(rng, strengths, [4] * 5, 1, name="tie", about=about, clue=True)


def _choosing(pick: Callable[[np.ndarray, np.ndarray], Any]) -> Model:
    """A model that measures rightly, then picks a position from the accuracies and strengths."""

    def model(case: Case) -> dict[str, Any]:
        strength = case["strengths"][pick(case.expected["accuracies"], np.array(case["strengths"]))]
        return case.expected | {"strength": strength, "W": case.options["weights"][strength]}

    return model


def _on_training(case: Case) -> dict[str, Any]:
    said = np.argmax(case["X_train"] @ list(case.options["weights"].values()), axis=-1)
    return {"accuracies": case["Y_train"][np.arange(said.shape[1]), said].mean(axis=1)}


CHOOSE_STRENGTH = Exercise(
    "choose_strength",
    _cases,
    probe=f"{__package__}.choose_strength_probe:search",
    shapes={"X_train": "n d", "Y_train": "n K", "W": "d K"},
    mistakes=[
        Mistake(
            "trained_on_other_rows",
            "trained on something other than the training pile",
            "You call `fit` on something other than `X_train` and `Y_train`. A model that has "
            "seen the validation rows can't be judged by them, so train on the training pile "
            "alone, and on all of it.",
            raises="fit was given something other than",
        ),
        Mistake(
            "scored_on_training",
            "scored on the training pile",
            "Your accuracies are those of the training pile, which always votes for the weakest "
            "penalty. Train on one pile, and score on the other.",
            gives=_on_training,
        ),
        Mistake(
            "lowest_accuracy",
            "the lowest accuracy chosen",
            "You choose the strength with the lowest accuracy. Lower is better for a loss, but "
            "higher is better here.",
            gives=_choosing(lambda scores, _: scores.argmin()),
            on=["rising", "unsorted", "falling"],
        ),
        Mistake(
            "last_strength",
            "the last strength always wins",
            "You choose the last strength in the list, even when an earlier one scored higher. If "
            "you compare each score with the best so far, see that the best so far is kept up to "
            "date.",
            gives=_choosing(lambda scores, _: -1),
            on=["rising", "unsorted", "falling"],
        ),
        Mistake(
            "last_weights",
            "the last weights returned",
            "You return the weights of the last strength that you tried, whichever was best. Keep "
            "the winner's weights when you find it.",
            gives=lambda c: c.expected | {"W": c.options["weights"][c["strengths"][-1]]},
            on=["rising", "unsorted"],
        ),
        Mistake(
            "position_for_strength",
            "the winner's position returned",
            "You return the winner's position in the list. Return the strength at that position.",
            gives=lambda c: {"strength": c.expected["accuracies"].argmax()},
            on=["rising", "unsorted"],
        ),
        Mistake(
            "accuracy_for_strength",
            "the best accuracy returned",
            "The first thing that you return is the best accuracy. It should be the strength that "
            "earned it.",
            gives=lambda c: {"strength": c.expected["accuracies"].max()},
        ),
        Mistake(
            "accuracies_reordered",
            "the accuracies in sorted order",
            "Your accuracies follow the strengths in sorted order. They should follow `strengths` "
            "as it was given.",
            gives=[
                lambda c: {"accuracies": c.expected["accuracies"][np.argsort(c["strengths"])]},
                lambda c: {
                    "accuracies": c.expected["accuracies"][np.argsort(c["strengths"])[::-1]]
                },
            ],
        ),
        Mistake(
            "tie_by_position",
            "a tie settled by position",
            "In a tie you take whichever comes first in the list, or whichever comes last. The "
            "list may be in any order, so compare the tied strengths, and take the largest.",
            gives=[
                _choosing(lambda scores, _: scores.argmax()),
                _choosing(lambda scores, _: -1 - scores[::-1].argmax()),
            ],
        ),
        Mistake(
            "tie_to_weakest",
            "a tie given to the weakest penalty",
            "In a tie you take the smallest strength. The strongest penalty is the largest one.",
            gives=_choosing(lambda scores, strengths: np.lexsort([strengths, -scores])[0]),
        ),
    ],
    hints=[
        "Loop over the strengths. Each turn calls `fit` on the training pile, scores those weights "
        "on the validation pile, and appends the score to a list.",
        "Keep three notes as you go: the best score so far, its strength and its weights. Replace "
        "all three whenever a candidate wins.",
        "A candidate wins if its score is higher than the best so far, or if its score is the same "
        "and its strength is larger.",
    ],
)

EXERCISES = [CHOOSE_STRENGTH]

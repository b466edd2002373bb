"""The check for `choose_strength`."""

from typing import Any

import numpy as np
from numpy.random import Generator

from autograder.checks.inputs import MANY, Cases, plain
from autograder.checks.model import Case, Exercise, Mistake

_HELD = 7


def _search(rng: Generator, hits: dict[float, int], copies: int = 1, **details: Any) -> Case:
    """Each strength gets its number of the validation rows right, as they share no feature.

    The first row, which is the first to be got right, comes `copies` times. The training pile grows
    with that, in its rows and in its numbers.
    """
    draw = plain(rng)
    X, Y = np.eye(_HELD, _HELD + 1) * abs(draw.numbers(_HELD, 1)), draw.one_hot(_HELD, 3)
    weights = {}
    for strength, right in hits.items():
        said = np.where(np.arange(_HELD)[:, None] < right, Y, np.roll(Y, 1, axis=1))
        levels = draw.numbers(_HELD + 1, 1) + draw.numbers(_HELD + 1, 3) / 10
        weights[strength] = (levels + np.vstack([said, [0, 0, 0]])).round(2)
    rows = [0] * copies + [*range(1, _HELD)]
    n = 3 + copies
    X_train, Y_train = draw.numbers(n, _HELD + 1) * round(copies**0.9), draw.one_hot(n, 3)
    piles = {"X_train": X_train, "Y_train": Y_train, "X_val": X[rows], "Y_val": Y[rows]}
    arguments = {"fit": "<a function that returns weights>", **piles, "strengths": list(hits)}
    return Case(arguments, options={"weights": weights}, **details)


def _cases(rng: Generator) -> Cases:
    unit = int(rng.integers(2, 9))
    a, b, c, d, e = (unit / scale for scale in (2000, 200, 20, 2, 0.2))  # weakest first
    yield _search(rng, {b: 3, c: 6, d: 2})
    yield _search(rng, {b: 2, e: 1, a: 5, c: 3, d: 4})
    yield _search(rng, {d: 5, c: 3, b: 2})
    yield _search(rng, {c: 6, d: 6, e: 2, a: 6, b: 6}, about="several strengths tie")
    for about, hits in {
        "two strengths tie": {d: 5, e: 5},
        "there is one strength": {c: 4},
        "several scores are perfect": {b: 7, a: 7, d: 7, c: 7, e: 6},
        "every score is 0": {a: 0, c: 0, b: 0},
        "a strength of 0 is the best": {a: 3, 0: 6, 1: 2},
        "the strengths are tiny": {1e-10: 4, 1e-9: 4, 1e-11: 4},
        "the best comes after a long fall": {10**k: max(6 - k, 1) for k in range(11)} | {7: 7},
    }.items():
        yield _search(rng, hits, about=about)
    # Any way of settling a tie can agree with another by luck, but not so many times over.
    for _ in range(3):
        yield _search(rng, dict.fromkeys([b, e, d, a, c], 4), about="all of them tie", clue=True)
    hits = {b: 3, a: 5, c: 4}
    for copies in 120, MANY:  # the first is small enough for a faulty line to be traced
        yield _search(rng, hits, copies, name="many_rows", about="the scores are close")


_WINS = "score > best_score or (score == best_score and strength > best)"

CHOOSE_STRENGTH = Exercise(
    "choose_strength",
    _cases,
    probe=f"{__package__}.choose_strength_probe:search",
    returns=["strength", "W", "accuracies"],
    shapes={"X_train": "n d", "Y_train": "n K", "W": "d K"},
    mistakes=[
        Mistake(
            "trained_on_other_rows",
            "trained on something other than the training pile",
            "You call `fit` on something other than `X_train` and `Y_train`. Can a model that has "
            "seen the validation rows still be judged by them?",
            raises="fit was given something other than",
        ),
        Mistake(
            "scored_on_training",
            "scored on the training pile",
            "These accuracies are those of the training pile, which always votes for the weakest "
            "penalty. Which pile should do the scoring?",
            wrong={"X_val @": "X_train @", "Y_val.": "Y_train."},
        ),
        Mistake(
            "last_strength",
            "the last strength always wins",
            "The last strength in the list wins, even when an earlier one scored higher. Is the "
            "best score so far kept up to date?",
            wrong={_WINS: "True"},
        ),
        Mistake(
            "position_for_strength",
            "the winner's position returned",
            "The first result is the winner's position in the list. Which strength stands there?",
            wrong={"return best": ["return strengths.index(best)", "return np.argmax(scores)"]},
        ),
        Mistake(
            "last_weights",
            "the last weights returned",
            "These are the weights of the last strength in the list, whichever was best. Where are "
            "the winner's weights kept?",
            wrong={"return best, best_W": "return best, W"},
        ),
        Mistake(
            "tie_not_to_strongest",
            "a tie not given to the strongest penalty",
            "A tie goes to the first or the last in the list, or to the smallest strength. The "
            "list may be in any order. Which of the tied strengths makes the simplest model?",
            wrong={"strength > best": ["False", "True", "strength < best"]},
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

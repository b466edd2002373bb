"""The check for `head_to_head`."""

from typing import Any

import numpy as np
from numpy.random import Generator

from autograder.checks.inputs import MANY, MANY_ROWS, Cases, plain
from autograder.checks.model import Case, Exercise, Mistake


def _contest(rng: Generator, classes: list[Any], counts: list[int], **details: Any) -> Case:
    """`counts`: wins, losses, both right, both wrong alike, and both wrong in different ways."""
    # Neither end is a tie, so that a loop that skips an end miscounts.
    outcomes = np.roll(np.repeat(range(5), counts), -1)
    rng.shuffle(outcomes[1:-1])
    misses = np.array([(0, 1), (2, 0), (0, 0), (1, 1), (1, 2)])[outcomes]
    true = np.resize(rng.permutation(len(classes)), len(misses))
    first, second = np.array(classes)[(true + misses.T) % len(classes)]
    return Case({"true": np.array(classes)[true], "first": first, "second": second}, **details)


def _cases(rng: Generator) -> Cases:
    names, more = plain(rng).classes, int(rng.integers(4, 8))
    yield _contest(rng, names(3), [1, 2, 1, 1, 1])
    yield _contest(rng, names(4), [more, 2, 1, 3, 2])
    yield _contest(rng, [2, 0, 1], [3, more + 1, 4, 1, 3])
    for about, classes, counts in [
        ("the two always agree", names(3), [0, 0, 2, 1, 0]),
        ("the first is always right", names(2), [2, 0, 1, 0, 0]),
        ("there is one row", names(3), [0, 1, 0, 0, 0]),
        ("the labels are much alike", ["toy", "Toy", "toys"], [3, 3, 0, 0, 1]),
    ]:
        yield _contest(rng, classes, counts, about=about)
    yield _contest(rng, [0, 1, 2], [MANY, 300, 1, 1, 1], **MANY_ROWS)


_WIN, _LOSS = "(first == true) & (second != true)", "(first != true) & (second == true)"
_FIRST, _SECOND = {"first == true": "first != second"}, {"second == true": "first != second"}
_OTHER_MISSES = {_WIN: "second != true", _LOSS: "first != true"}
_LEADS = "lead", "max(lead, 0), max(-lead, 0)"

HEAD_TO_HEAD = Exercise(
    "head_to_head",
    _cases,
    hints=[
        "A win needs two things to be true of the same household. What are they?",
        "Go through the three arrays together, with `zip` or by position. Count a win where "
        "`first` matches the true label and `second` doesn't. A loss is the mirror image.",
    ],
    shapes={"true": "n"},
    returns=["result"],  # one pair, which may come as a tuple, a list or an array
    mistakes=[
        Mistake(
            "both_right_counted",
            "those that both get right counted",
            "These counts take in households that both get right. What must the other do, for it "
            "to be a win?",
            wrong={_WIN: "first == true", _LOSS: ["second == true", _LOSS]},
        ),
        Mistake(
            "both_wrong_counted",
            "those that both get wrong counted",
            "These counts take in households that both get wrong. With three classes, can two "
            "predictions differ and still both miss?",
            wrong=[_FIRST, _SECOND, _FIRST | _SECOND, _OTHER_MISSES],
        ),
        Mistake(
            "only_the_gap",
            "only the difference counted",
            "This is how far one is ahead of the other. Can each get some right that the other "
            "misses?",
            wrong=[{"return wins, losses": f"lead = wins - losses; return {x}"} for x in _LEADS],
        ),
        Mistake(
            "ties_counted",
            "ties counted",
            "Every household ends up as a win or a loss. Which is it, where both are right or both "
            "are wrong?",
            wrong={_LOSS: f"~({_WIN})"},
        ),
        Mistake(
            "length_for_count",
            "the length instead of the count",
            "Both counts are {n}, the number of households. `len` counts the Falses too. What "
            "counts only the Trues?",
            wrong={"np.sum": "len"},
        ),
    ],
)

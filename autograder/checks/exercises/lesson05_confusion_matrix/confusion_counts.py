"""The check for `confusion_counts`."""

from typing import Any

import numpy as np

from autograder.checks.exercises import habits
from autograder.checks.inputs import Arguments, Cases, Draw, plain, spread
from autograder.checks.model import Case, Exercise, Mistake


def _pairs(draw: Draw) -> Arguments:
    classes = draw.classes(draw.K)
    true = draw.labels(classes, draw.n)
    predicted = list(true) if draw.has("certain") else [*true[1:], true[0]]
    if draw.has("plain"):  # a pair that repeats, and a right answer
        true, predicted = [*true, true[0], true[1]], [*predicted, predicted[0], true[1]]
    if draw.has("many_rows"):  # a count above 255
        true[:260] = predicted[:260] = [classes[1]] * 260
    return {"true": true, "predicted": predicted, "classes": classes}


def _cases(rng: np.random.Generator) -> Cases:
    yield from spread(rng, _pairs)
    a, b, c = classes = plain(rng).classes(3)
    lists = {"true": [c, a, b, a], "predicted": [b, b, b, c], "classes": classes}
    yield Case(lists, about="a class is never predicted", name="one_sided")
    lists = {"true": [c, a, a, c], "predicted": [b, a, c, b], "classes": classes}
    yield Case(lists, about="a class is predicted but is never the true one", name="one_sided")
    for classes in [a, b, c], [30, 4, 12]:
        true, predicted = np.array(classes)[[[2, 0, 1, 0, 1], [0, 1, 1, 1, 2]]]
        arrays = {"true": true, "predicted": predicted, "classes": classes}
        yield Case(arrays, about="the labels come in arrays")


_PAIRS = "zip(true, predicted)"
_SEARCHED = {
    _PAIRS: "zip(np.searchsorted(classes, true), np.searchsorted(classes, predicted))",
    "position[truth], position[prediction]": "truth, prediction",
}
_MATCHED = {  # each label compared with each position, so that words are never counted
    _PAIRS: f"[pair for pair in {_PAIRS} if set(pair) <= set(range(len(classes)))]",
    "enumerate(classes)": "enumerate(range(len(classes)))",
}
_SHRINKS = (
    "shrinks",
    "goes wrong when a class is absent",
    "A class that is missing from the labels still keeps its row and column, filled with zeros. "
    "Do both your size and your order come from `classes`?",
)
_GAPS: dict[str, Any] = {"on": ["absent", "absent_first", "one_sided"], "right_on": ["plain"]}

CONFUSION_COUNTS = Exercise(
    "confusion_counts",
    _cases,
    example=Case(
        {"true": ["b", "b", "a"], "predicted": ["a", "a", "a"], "classes": ["b", "a"]},
        about="a class is never predicted",
    ),
    shapes={"true": "n", "result": "K K"},
    forbidden=["sklearn.metrics:confusion_matrix"],
    hints=[
        "Do what you did with the pencil: start with an empty grid, and make one tally mark for "
        "each example.",
        "`np.zeros((K, K), dtype=int)` is an empty grid, and `zip(true, predicted)` walks through "
        "the examples a pair at a time. Which row and which column does a pair belong in?",
        "The row is the true label's position in `classes`, and the column is the predicted "
        "label's. Add 1 to that entry, and return the grid once the loop has finished.",
    ],
    mistakes=[
        Mistake(
            "transposed",
            "rows and columns swapped",
            "Your rows are the predicted classes and your columns the true ones. Which label "
            "should pick the row?",
            like="transposed",
        ),
        Mistake(*_SHRINKS, observed=lambda a: a.value.shape == (2, 2), on=["absent"]),
        habits.sorted_classes(
            "sorted_classes",
            wrong=[{"enumerate(classes)": "enumerate(sorted(classes))"}, _SEARCHED],
        ),
        Mistake(*_SHRINKS, observed=lambda a: a.value.size < a.case.expected.size, **_GAPS),
        Mistake(*_SHRINKS, raises="^(Index|Key)Error", **_GAPS),
        Mistake(
            "labels_as_positions",
            "labels used as positions",
            "These counts come from taking a label itself for a row or column number. A label may "
            "be a word, or any integer: where in `classes` does it stand?",
            wrong=[{"position[truth], position[prediction]": "truth, prediction"}, _MATCHED],
            on=["plain", "shuffled_integers"],
        ),
        Mistake(
            "counted_once",
            "counts each pair only once",
            "No count goes above 1. Setting an entry to 1 does that, and so does `+= 1` with whole "
            "arrays as the positions. Is 1 added for each example in turn?",
            wrong={"+= 1": "= 1"},
        ),
        Mistake(
            "shared_rows",
            "every row is the same list",
            "Every row holds the column totals. Are the rows one list repeated, as `[[0] * K] * K` "
            "makes them? Or is the row left out when 1 is added?",
            wrong={"position[truth]": ":"},
        ),
        Mistake(
            "every_pairing",
            "pairs every true label with every prediction",
            "These counts pair each true label with every prediction, as one loop inside another "
            "does. How can you walk through both lists together?",
            wrong={_PAIRS: "((a, b) for a in true for b in predicted)"},
        ),
    ],
)

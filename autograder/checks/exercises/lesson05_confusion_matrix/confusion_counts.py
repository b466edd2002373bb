"""The check for `confusion_counts`."""

from collections.abc import Iterator
from itertools import permutations
from typing import Any

import numpy as np
from numpy.random import Generator

from autograder.checks.comparing import same
from autograder.checks.inputs import Draw, plain, spread
from autograder.checks.model import Attempt, Case, Exercise, Mistake


def _pairs(draw: Draw) -> dict[str, Any]:
    classes = draw.classes(draw.K)
    true = draw.labels(classes, draw.n)
    predicted = list(true) if draw.has("certain") else [*true[1:], true[0]]
    if draw.has("plain"):  # a pair that repeats, and a right answer
        true, predicted = [*true, true[0], true[1]], [*predicted, predicted[0], true[1]]
    if draw.has("many_rows"):  # a count above 255
        true[:260] = predicted[:260] = [classes[1]] * 260
    return {"true": true, "predicted": predicted, "classes": classes}


def _cases(rng: Generator) -> Iterator[Case]:
    yield from spread(rng, _pairs)
    a, b, c = classes = plain(rng).classes(3)
    lists = {"true": [c, a, b, a], "predicted": [b, b, b, c], "classes": classes}
    yield Case(lists, about="a class is never predicted", name="one_sided")
    lists = {"true": [c, a, a, c], "predicted": [b, a, c, b], "classes": classes}
    yield Case(lists, about="a class is predicted but is never the true one", name="one_sided")
    for classes in [a, b, c], [30, 4, 12]:
        true, predicted = np.array(classes)[[[2, 0, 1, 0, 1], [0, 1, 1, 1, 2]]]
        arrays = {"true": true, "predicted": predicted, "classes": classes}
        yield Case(arrays, about="the labels come in arrays", extra=True)


def _is_reordered(attempt: Attempt, kept: Any = slice(None)) -> bool:
    """Whether the result is these rows and columns of the right one, in any order."""
    counts = attempt.case.expected
    orders = permutations(np.arange(len(counts))[kept]) if len(counts) < 5 else []
    return any(same(attempt.value, counts[np.ix_(order, order)]) for order in orders)


def _returning(*results: str) -> list[dict[str, str]]:
    return [{"return counts": f"return {result}"} for result in results]


def _ordered_by(*orders: str) -> list[dict[str, str]]:
    return [{"    position = ": f"    classes = {order}\n    position = "} for order in orders]


_ROW, _COLUMN, _PAIRS = "position[truth]", "position[prediction]", "zip(true, predicted)"
_SHRINKS = (
    "shrinks",
    "goes wrong when a class is absent",
    "A class that is missing from the labels still keeps its row and column, filled with zeros. "
    "Do both your size and your order come from `classes`?",
)
_SORTED = "sorted_classes", "classes sorted instead of in the given order"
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
        Mistake(
            *_SHRINKS,
            observed=lambda a: _is_reordered(a, a.case.expected.any(axis=0)),
            on=["absent"],
        ),
        Mistake(
            *_SORTED,
            "These rows and columns go by sorted order, as with `np.unique`, `np.searchsorted` or "
            "`pd.crosstab`. Is `classes` always sorted?",
            wrong=[
                *_ordered_by("sorted(classes)"),
                {
                    _PAIRS: "zip(*(np.searchsorted(classes, s) for s in (true, predicted)))",
                    _ROW: "truth",
                    _COLUMN: "prediction",
                },
            ],
        ),
        Mistake(
            "order_of_appearance",
            "classes in order of appearance",
            "These rows and columns are in the order in which the labels first turn up. Which "
            "argument gives their order?",
            wrong=_ordered_by("list(dict.fromkeys([*true, *classes]))"),
        ),
        Mistake(
            "other_order",
            "classes in some other order",
            "Your counts are right, but the classes aren't in the order of `classes`. A `set`, "
            "for one, keeps no order.",
            observed=_is_reordered,
            on=["plain"],
        ),
        Mistake(*_SHRINKS, observed=lambda a: a.value.size < a.case.expected.size, **_GAPS),
        Mistake(*_SHRINKS, raises="^(Index|Key)Error", **_GAPS),
        Mistake(
            "absent_is_nan",
            "nan for an absent class",
            "Where a pair of classes never turns up, your matrix has `nan`. That count is 0.",
            observed=lambda a: same(np.nan_to_num(a.value), a.case.expected),
        ),
        Mistake(
            "counted_once",
            "counts each pair only once",
            "No count goes above 1. Setting an entry to 1 does that, and so does `+= 1` with whole "
            "arrays as the positions. Is 1 added for each example in turn?",
            wrong={"+= 1": "= 1"},
        ),
        Mistake(
            "labels_as_positions",
            "uses the labels as positions",
            "These counts come of taking a label itself for a row or column number. A label may "
            "be a word, or any integer: where in `classes` does it stand?",
            wrong=[
                {_ROW: "truth", _COLUMN: "prediction"},
                {_ROW: "truth - 1", _COLUMN: "prediction - 1"},
                lambda true, predicted, classes: [
                    [sum(pair == (i, j) for pair in zip(true, predicted, strict=True)) for j in K]
                    for K in [range(len(classes))]
                    for i in K
                ],
            ],
            on=["plain", "shuffled_integers"],  # on words alone, any result of all zeros would fit
        ),
        Mistake(
            "shared_rows",
            "every row is the same list",
            "Every row holds the column totals. Are the rows one list repeated, as `[[0] * K] * K` "
            "makes them? Or is the row left out when 1 is added?",
            wrong={_ROW: ":"},
        ),
        Mistake(
            "every_pairing",
            "pairs every true label with every prediction",
            "These counts pair each true label with every prediction, as one loop inside another "
            "does. How can you walk through both lists together?",
            wrong={_PAIRS: "((a, b) for a in true for b in predicted)"},
        ),
        Mistake(
            "either_label",
            "or instead of and",
            "These counts take in an example if either its row or its column fits. How many of "
            "the two must fit?",
            wrong=_returning("np.add.outer(counts.sum(1), counts.sum(0)) - counts"),
        ),
        Mistake(
            "sized_by_examples",
            "a row for each example",
            "Your matrix has a row for each example. What should each row stand for?",
            observed=lambda a: a.value.ndim == 2 and len(a.value) == len(a.case["true"]),
            on=["plain"],
        ),
        Mistake(
            "not_a_matrix",
            "a dictionary instead of a matrix",
            "You return a dictionary. Lay its counts out in an array, with a row and a column for "
            "each of `classes`.",
            malformed=lambda attempt: isinstance(attempt.value, dict),
        ),
        Mistake(
            "only_right_answers",
            "counts only the right answers",
            "Your diagonal is right, but the mistakes aren't counted. Does every example get a "
            "tally mark, whether or not its two labels agree?",
            wrong=_returning("np.diag(np.diag(counts))", "np.diag(counts)"),
        ),
        Mistake(
            "only_mistakes",
            "counts only the mistakes",
            "Your diagonal is empty. Where do the right answers get their tally marks?",
            wrong={"+= 1": "+= truth != prediction"},
        ),
        Mistake(
            "one_label_twice",
            "uses one label for both row and column",
            "Everything lands on your diagonal. Which label picks the row, and which the column?",
            wrong=[{_ROW: _COLUMN}, {_COLUMN: _ROW}],
        ),
        Mistake(
            "mirrored",
            "counts each mistake both ways",
            "Each mistake is counted on both sides of the diagonal. Is calling sales billing the "
            "same as calling billing sales?",
            wrong=_returning("counts + counts.T", "counts + counts.T - np.diag(np.diag(counts))"),
        ),
        Mistake(
            "shares_not_counts",
            "shares instead of counts",
            "These are the counts divided by a total. Return the counts themselves.",
            wrong=_returning(*(f"counts / counts.sum({a}, keepdims=True)" for a in (None, 0, 1))),
        ),
        Mistake(
            "one_example",
            "counts only one example",
            "Only the first or the last example is counted. Of the empty grid, the adding and the "
            "`return`, which belongs inside the loop?",
            wrong=[{_PAIRS: f"list({_PAIRS})[{rows}]"} for rows in (":1", "-1:")],
        ),
        Mistake(
            "example_skipped",
            "skips the first or last example",
            "The first or the last example isn't counted. Where does your loop start and stop?",
            wrong=[{_PAIRS: f"list({_PAIRS})[{rows}]"} for rows in ("1:", ":-1")],
        ),
        Mistake(
            "small_integers",
            "counts overflow",
            "A count above 255 starts again from 0, as in an array of 8-bit integers. Would plain "
            "`int` do?",
            observed=lambda a: any(same(a.value, a.case.expected.astype(t)) for t in ("u1", "i1")),
        ),
    ],
)

EXERCISES = [CONFUSION_COUNTS]

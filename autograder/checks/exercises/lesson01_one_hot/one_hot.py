"""The check for `one_hot`."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np
from numpy.random import Generator

from autograder.checks.model import Attempt, Attempts, Case, Exercise, Mistake, Model
from autograder.checks.random_inputs import class_names, indicators


def _labelled(Y: np.ndarray, classes: list[Any], about: str = "", **details: Any) -> Case:
    labels = [classes[column] for column in Y.nonzero()[1]]
    return Case({"labels": labels, "classes": classes}, Y, about=about, **details)


def _label_cases(rng: Generator) -> Iterator[Case]:
    yield _labelled(indicators(rng, 4, 3), class_names(rng, 3), name="ordinary")
    yield _labelled(indicators(rng, 1, 2), class_names(rng, 2), "there is only one label")
    gaps = np.insert(indicators(rng, 6, 3), [1, 3], 0, axis=1)
    yield _labelled(gaps, class_names(rng, 5), "some classes have no example", name="gaps")
    alike = ["car", "cart", "Car", "art"]
    yield _labelled(indicators(rng, int(rng.integers(7, 12)), 4), alike, name="alike")
    yield _labelled(
        indicators(rng, 5, 4), [2, 0, 3, 1], "the labels are integers", name="small_numbers"
    )
    yield _labelled(indicators(rng, 5, 3), [30, -4, 12], "the labels are integers")
    # Here, unlike above, a label's own value isn't its place in sorted order.
    Y = np.identity(4)[[1, 2, 1]]
    yield _labelled(Y, [9, 2, 0, -5], "the labels are integers", name="small_numbers", clue=True)


def _columns(case: Case, order: Sequence[Any]) -> np.ndarray:
    return case.expected[:, [case["classes"].index(name) for name in order]]


def _labels_as_positions(case: Case) -> np.ndarray:
    return np.identity(len(case["classes"]))[case["labels"]]


def _first_of_each(case: Case) -> np.ndarray:
    return case.expected * (case.expected.cumsum(axis=0) == 1)


def _has_columns(attempt: Attempt, wanted: np.ndarray) -> bool:
    """Whether the result has these columns, in any order."""
    got = attempt.value
    return got.shape == wanted.shape and sorted(got.T.tolist()) == sorted(wanted.T.tolist())


def _filled_columns(case: Case) -> np.ndarray:
    return case.expected[:, case.expected.any(axis=0)]


def _matching(is_match: Callable[[str, str], bool]) -> Callable[[Case], Any]:
    return lambda c: c.expected @ [[is_match(a, b) for b in c["classes"]] for a in c["classes"]]


_WIDTH_FROM_LABELS = (
    "width_from_labels",
    "columns taken from the labels present",
    "Your columns come from the labels that happen to turn up. There should be one for "
    "each of the {K} entries of `classes`, in that order, even if nobody has that "
    "label.",
)
_LABELS_AS_INDICES = (
    "labels_as_indices",
    "labels used as column numbers",
    "You use each label as a column number. A label is only a name, even when it is an "
    "integer: its column is its position in `classes`.",
)


def _one_column_for_two(kept: Any, case: Case) -> np.ndarray:
    return case.expected[:, kept] if len(case["classes"]) == 2 else case.expected


def _two_values(attempts: Attempts) -> Model | None:
    got = attempts[0].value
    if got.dtype != float or not got.max() > got.min():
        return None
    return lambda case: np.where(case.expected, got.max(), got.min())


ONE_HOT = Exercise(
    "one_hot",
    _label_cases,
    shapes={"result": "n K"},
    example=_labelled(np.array([[0, 1, 0], [1, 0, 0]]), ["apparel", "home", "accessories"]),
    forbidden=[
        "pandas:get_dummies",
        "sklearn.preprocessing:OneHotEncoder",
        "sklearn.preprocessing:LabelBinarizer",
        "sklearn.preprocessing:MultiLabelBinarizer",
        "sklearn.preprocessing:label_binarize",
    ],
    mistakes=[
        Mistake(
            *_WIDTH_FROM_LABELS,
            observed=lambda a: _has_columns(a, _filled_columns(a.case)),
            on=["gaps"],
        ),
        Mistake(
            *_WIDTH_FROM_LABELS,
            raises="IndexError",
            code=lambda source: bool(source.find("set(labels)", "_.unique(labels, ...)")),
            on=["gaps"],
            right_on=["ordinary"],
        ),
        Mistake(
            "classes_as_count",
            "classes used as a number",
            "You use `classes` as if it were the number of classes. It is the list of their "
            "names, and `len` counts them. The labels are names too, so look each one up in "
            "that list to find its column.",
            raises="cannot be interpreted as an integer",
            code=[
                *(f"_.{name}(classes, ...)" for name in ("eye", "identity", "arange", "zeros")),
                "range(classes)",
                "_((_, classes), ...)",
                "_((classes, _), ...)",
                "_([_, classes], ...)",
                "_.zeros(_, classes)",
            ],
        ),
        Mistake(
            "one_column_for_two",
            "one column for two classes",
            "With two classes you keep just one column, as some libraries do. Here every class "
            "has a column, however few there are.",
            gives=[partial(_one_column_for_two, part) for part in (np.s_[1:], np.s_[:1], 1)],
        ),
        Mistake(
            "sorted_columns",
            "columns sorted instead of following classes",
            "You place the columns by sorted order, as `sorted`, `np.unique` and `np.searchsorted` "
            "do. They must follow the order of `classes`, which needn't be sorted.",
            gives=[
                lambda c: _columns(c, sorted(c["classes"])),
                lambda c: np.identity(len(c["classes"]))[
                    np.searchsorted(c["classes"], c["labels"])
                ],
                lambda c: _columns(
                    c, sorted(c["classes"], key=lambda k: (k not in c["labels"], k))
                ),
            ],
        ),
        Mistake(
            *_LABELS_AS_INDICES,
            gives=[_labels_as_positions, lambda c: np.identity(max(c["labels"]) + 1)[c["labels"]]],
            on=["small_numbers"],
        ),
        Mistake(
            *_LABELS_AS_INDICES,
            raises="IndexError: (only integers|arrays used as indices)",
            code=["_[labels]", "_[_, labels]", "_[labels, _]", "_[_, labels[_]]", "_[labels[_]]"],
        ),
        Mistake(
            "other_order",
            "columns in some other order",
            "Your columns are right, but not in the order of `classes`.",
            observed=lambda a: _has_columns(a, a.case.expected),
        ),
        Mistake(
            "positions_only",
            "column numbers instead of rows",
            "You found each label's column, but return that number. Each label needs a whole row "
            "of {K} entries, with a 1 in that column.",
            gives=lambda c: c.expected.nonzero()[1],
        ),
        Mistake(
            "not_zeros_and_ones",
            "other values than 0 and 1",
            "You mark the right places, but not with 1 among zeros. Use exactly those two values.",
            fitted=_two_values,
        ),
        Mistake(
            "shared_row",
            "every row is the same",
            "Every row holds the ones of all the labels. Either the rows are one list repeated, "
            "as `[row] * n` makes them, or each 1 is written down a whole column.",
            gives=lambda c: np.broadcast_to(c.expected.max(axis=0), c.expected.shape),
        ),
        Mistake(
            "row_not_reset",
            "each row keeps the earlier rows' ones",
            "Each row also holds the ones of the rows before it. Start a fresh row of zeros for "
            "every label.",
            gives=lambda c: np.maximum.accumulate(c.expected),
        ),
        Mistake(
            "repeats_missed",
            "a repeated label gets no 1",
            "When a label comes up again, its row stays empty. That happens with `labels.index`, "
            "which finds only the first place that a label appears. Count the rows as you go.",
            gives=_first_of_each,
        ),
        Mistake(
            "loose_match",
            "similar names treated as one",
            "A label also matches a class whose name is only similar. Two names match only if "
            "they are the very same, capitals and all, which is what `==` asks.",
            gives=[
                _matching(lambda a, b: a in b),
                _matching(lambda a, b: b in a),
                _matching(str.startswith),
                _matching(lambda a, b: a.lower() == b.lower()),
            ],
            on=["alike"],
        ),
    ],
    hints=[
        "The result has a row for each label and a column for each class. Start from all zeros.",
        "Each row needs a single 1. Its column is the position of that row's label in `classes`.",
        "Make the table with `np.zeros`. Loop over `enumerate(labels)`, which gives each row's "
        "number with its label. A list's `.index` method finds the position of an item.",
    ],
)

EXERCISES = [ONE_HOT]

"""The check for `one_hot`."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.random import Generator

from autograder.checks.inputs import Draw, spread
from autograder.checks.model import Attempt, Case, Exercise, Mistake


def _labelled(draw: Draw) -> dict[str, Any]:
    classes = draw.classes(draw.K)
    return {"labels": draw.labels(classes, draw.n), "classes": classes}


def _cases(rng: Generator) -> Iterator[Case]:
    yield from spread(rng, _labelled)
    # Here a label's own value is a column's number, but not its place in sorted order.
    numbers = {"labels": [2, 0, 2], "classes": [9, 2, 0, -5]}
    yield Case(numbers, about="the labels are integers", name="shuffled_integers")


def _has_columns(attempt: Attempt, wanted: np.ndarray) -> bool:
    """Whether the result has these columns, in any order."""
    got = attempt.value
    return got.shape == wanted.shape and sorted(got.T.tolist()) == sorted(wanted.T.tolist())


def _has_other_values(attempt: Attempt) -> bool:
    got, marked = attempt.value, attempt.case.expected == 1
    is_alike = got.shape == marked.shape and got.dtype == float
    return (
        is_alike and np.ptp(got[marked]) == np.ptp(got[~marked]) == 0 < got[marked][0] - got.min()
    )


_COLUMN = "list(classes).index(label)"
_WIDTH_FROM_LABELS = (
    "width_from_labels",
    "no column for a class that nobody has",
    "A class that nobody has still needs its column: one for each of the {K} entries of "
    "`classes`. Where does your number of columns come from?",
)
_LABELS_AS_INDICES = (
    "labels_as_indices",
    "labels used as column numbers",
    "A label is only a name, even when it is an integer. Where in `classes` does it stand?",
)

ONE_HOT = Exercise(
    "one_hot",
    _cases,
    shapes={"result": "n K"},
    example=Case(
        {"labels": ["home", "apparel"], "classes": ["apparel", "home", "accessories"]},
        about="the last class has no examples",
    ),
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
            observed=lambda a: _has_columns(a, a.case.expected[:, a.case.expected.any(axis=0)]),
            on=["absent"],
        ),
        Mistake(
            *_WIDTH_FROM_LABELS,
            raises="IndexError",
            code=lambda source: bool(source.find("set(labels)", "_.unique(labels, ...)")),
            on=["absent_first"],
            right_on=["plain"],
        ),
        Mistake(
            "classes_as_count",
            "classes used as a number",
            "`classes` is the list of the classes' names, not how many there are. What counts "
            "the items of a list?",
            raises="cannot be interpreted as an integer",
            code=[
                *(f"_.{name}(classes, ...)" for name in ("eye", "identity", "arange", "zeros")),
                *("range(classes)", "_((_, classes), ...)", "_((classes, _), ...)"),
                *("_([_, classes], ...)", "_.zeros(_, classes)"),
            ],
        ),
        Mistake(
            "one_column_for_two",
            "one column for two classes",
            "With two classes the result has just one column, as some libraries give. Here every "
            "class has a column, however few there are.",
            wrong=[
                {"return Y": f"return Y[:, {kept}] if len(classes) == 2 else Y"}
                for kept in ("1:", ":1", "1")
            ],
        ),
        Mistake(
            "sorted_columns",
            "columns sorted instead of following classes",
            "These columns go by sorted order, as with `sorted`, `np.unique` or "
            "`np.searchsorted`. Is `classes` always sorted?",
            wrong=[
                {"list(classes)": "sorted(classes)"},
                {_COLUMN: "np.searchsorted(classes, labels)[row]"},
                {"list(classes)": "sorted(set(labels))"},
            ],
        ),
        Mistake(
            *_LABELS_AS_INDICES,
            wrong=[{_COLUMN: "label"}, {_COLUMN: "label", "len(classes)": "max(labels) + 1"}],
            on=["shuffled_integers"],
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
            observed=lambda attempt: _has_columns(attempt, attempt.case.expected),
        ),
        Mistake(
            "positions_only",
            "column numbers instead of rows",
            "These are the numbers of the right columns. How can each become a whole row of {K} "
            "entries, with a 1 in that column?",
            gives=lambda case: case.expected.argmax(axis=1),
        ),
        Mistake(
            "not_zeros_and_ones",
            "other values than 0 and 1",
            "The right places are marked, but not with 1 among zeros.",
            observed=_has_other_values,
        ),
        Mistake(
            "shared_row",
            "every row is the same",
            "Every row holds the ones of all the labels. Are the rows one list repeated, as "
            "`[row] * n` makes them? Or does each 1 go down a whole column?",
            wrong={"Y[row,": "Y[:,"},
        ),
        Mistake(
            "row_not_reset",
            "each row keeps the earlier rows' ones",
            "Each row also holds the ones of the rows before it. Does every label start from a "
            "fresh row of zeros?",
            wrong={"Y[row,": "Y[row:,"},
        ),
        Mistake(
            "repeats_missed",
            "a repeated label gets no 1",
            "When a label comes up again, its row stays empty. Which row would `labels.index` "
            "find for it?",
            wrong={"Y[row,": "Y[labels.index(label),"},
        ),
        Mistake(
            "loose_match",
            "similar names treated as one",
            "A label also gets a 1 for a class whose name is only similar. Which comparison asks "
            "whether two names are the very same, capitals and all?",
            wrong=[
                {_COLUMN: f"[{test} for name in classes]"}
                for test in (
                    *("label in name", "name in label", "label.startswith(name)"),
                    "label.lower() == name.lower()",
                )
            ],
            on=["lookalikes", "plain"],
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

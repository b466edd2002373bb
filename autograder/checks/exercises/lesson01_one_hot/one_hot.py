"""The check for `one_hot`."""

from numpy.random import Generator

from autograder.checks.exercises import habits
from autograder.checks.inputs import Arguments, Cases, Draw, spread
from autograder.checks.model import Attempt, Case, Exercise, Mistake


def _labelled(draw: Draw) -> Arguments:
    classes = draw.classes(draw.K)
    return {"labels": draw.labels(classes, draw.n), "classes": classes}


def _cases(rng: Generator) -> Cases:
    yield from spread(rng, _labelled)
    # Here a label's own value is a column's number, but not its place in sorted order.
    numbers = {"labels": [2, 0, 2], "classes": [9, 2, 0, -5]}
    yield Case(numbers, about="the labels are integers", name="shuffled_integers")


def _lacks_empty_columns(attempt: Attempt) -> bool:
    """Whether the result has just the columns with a 1 in them, in any order."""
    got, wanted = attempt.value, attempt.case.expected[:, attempt.case.expected.any(axis=0)]
    return got.shape == wanted.shape and sorted(got.T.tolist()) == sorted(wanted.T.tolist())


_COLUMN = "list(classes).index(label)"
_SORTED = [{"list(classes)": "sorted(classes)"}, {_COLUMN: "np.searchsorted(classes, labels)[row]"}]
_WIDTH_FROM_LABELS = (
    "width_from_labels",
    "no column for a class that nobody has",
    "A class that nobody has still needs its column: one for each of the {K} entries of "
    "`classes`. Where does your number of columns come from?",
)
_ENCODERS = "OneHotEncoder", "LabelBinarizer", "MultiLabelBinarizer", "label_binarize"

ONE_HOT = Exercise(
    "one_hot",
    _cases,
    shapes={"result": "n K"},
    example=Case(
        {"labels": ["home", "apparel"], "classes": ["apparel", "home", "accessories"]},
        about="the last class has no examples",
    ),
    forbidden=["pandas:get_dummies", *habits.routines("sklearn.preprocessing", *_ENCODERS)],
    mistakes=[
        Mistake(*_WIDTH_FROM_LABELS, observed=_lacks_empty_columns, on=["absent"]),
        Mistake(
            *_WIDTH_FROM_LABELS,
            raises="IndexError",
            code=lambda source: bool(source.find("set(labels)", "_.unique(labels, ...)")),
            on=["absent_first"],
            right_on=["plain"],
        ),
        habits.sorted_classes("sorted_columns", wrong=_SORTED),
        Mistake(
            "labels_as_indices",
            "labels used as column numbers",
            "A label is only a name, even when it is an integer. Where in `classes` does it stand?",
            wrong=[{_COLUMN: "label"}, {_COLUMN: "label", "len(classes)": "max(labels) + 1"}],
            on=["shuffled_integers"],
        ),
        Mistake(
            "positions_only",
            "column numbers instead of rows",
            "These are the numbers of the right columns. How can each become a whole row of {K} "
            "entries, with a 1 in that column?",
            gives=lambda case: case.expected.argmax(axis=1),
        ),
        Mistake(
            "shared_row",
            "every row is the same",
            "Every row holds the ones of all the labels. Are the rows one list repeated, as "
            "`[row] * n` makes them? Or does each 1 go down a whole column?",
            wrong={"Y[row,": "Y[:,"},
        ),
    ],
    hints=[
        "The result has a row for each label and a column for each class. Start from all zeros.",
        "Each row needs a single 1. Its column is the position of that row's label in `classes`.",
        "Make the table with `np.zeros`. Loop over `enumerate(labels)`, which gives each row's "
        "number with its label. A list's `.index` method finds the position of an item.",
    ],
)

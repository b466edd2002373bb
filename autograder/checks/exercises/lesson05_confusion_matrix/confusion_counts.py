"""The check for `confusion_counts`."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import permutations
from typing import Any

import numpy as np

from autograder.checks.comparing import same
from autograder.checks.exercises.lesson05_confusion_matrix.matrices import (
    examples,
    random_counts,
    without,
)
from autograder.checks.model import Attempt, Case, Exercise, Mistake
from autograder.checks.random_inputs import class_names


def _label_case(
    rng: np.random.Generator, counts: Any, classes: list[Any], about: str = "", name: str = ""
) -> Case:
    counts = np.array(counts)
    pairs = rng.permutation(examples(counts))
    # The last class comes first, so that the order of appearance isn't that of the classes.
    pairs = np.roll(pairs, -pairs[:, 0].argmax(), axis=0)
    true, predicted = np.array(classes)[pairs.T].tolist()
    return Case(
        {"true": true, "predicted": predicted, "classes": classes}, counts, about=about, name=name
    )


def _label_cases(rng: np.random.Generator) -> Iterator[Case]:
    small = np.array([[1, 2, 0], [0, 1, 1], [0, 0, 2]])
    yield _label_case(rng, small, class_names(rng, 3), name="ordinary")
    yield _label_case(rng, random_counts(rng, 2), class_names(rng, 2))
    case = _label_case(rng, random_counts(rng, 4), class_names(rng, 4))
    yield case
    arrays = {side: np.array(case[side]) for side in ("true", "predicted")}
    yield replace(case, arguments=case.arguments | arrays, about="the labels come in arrays")
    for counts, about, name in [
        (without(small, 1, 1), "a class never turns up", "absent"),
        (without(small, 2, 2), "the last class never turns up", "absent"),
        (without(small, column=0), "a class is never predicted", "one_sided"),
        (without(small, row=1), "a class is predicted but is never the true one", "one_sided"),
    ]:
        yield _label_case(rng, counts, class_names(rng, 3), about, name)
    yield _label_case(rng, small, [2, 0, 1], "the labels are integers", "integers")
    yield _label_case(rng, random_counts(rng, 3), [30, 4, 12], "the labels are integers")
    yield _label_case(rng, [[260, 2], [1, 3]], class_names(rng, 2), "a count is above 255")
    yield replace(_label_case(rng, small, sorted(class_names(rng, 3))), clue=True, name="sorted")


def _laid_out(case: Case, order: Sequence[Any]) -> np.ndarray:
    """The right counts, with their rows and columns in some other order."""
    places = [case["classes"].index(name) for name in order]
    return case.expected[places][:, places]


def _present(case: Case, *sides: str) -> list[Any]:
    return [name for name in case["classes"] if any(name in case[side] for side in sides)]


def _numbers_for_classes(case: Case) -> np.ndarray:
    """The counts if labels are compared with 0, 1, 2 and so on, which no word equals."""
    matches = np.array([[name == k for name in case["classes"]] for k in range(len(case.expected))])
    return matches @ case.expected @ matches.T


def _cell_of(case: Case, example: int) -> np.ndarray:
    """A matrix that counts just one of the examples."""
    classes = np.array(case["classes"])
    return np.outer(classes == case["true"][example], classes == case["predicted"][example])


def _is_reordered(attempt: Attempt, names: list[Any]) -> bool:
    return any(same(attempt.value, _laid_out(attempt.case, order)) for order in permutations(names))


def _shares(axis: int | None) -> Callable[[Case], np.ndarray]:
    return lambda case: case.expected / case.expected.sum(axis=axis, keepdims=True)


_SHRINKS = "shrinks", "shrinks when a class is absent"

CONFUSION_COUNTS = Exercise(
    "confusion_counts",
    _label_cases,
    example=Case(
        {"true": ["b", "b", "a"], "predicted": ["a", "a", "a"], "classes": ["b", "a"]},
        np.array([[0, 2], [0, 1]]),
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
            "Your rows are the predicted classes and your columns the true ones. It should be the "
            "other way round: the true label picks the row.",
            like="transposed",
        ),
        Mistake(
            *_SHRINKS,
            "You take the classes from the labels that turn up, as `np.unique`, `set` and "
            "`pd.crosstab` do, so an absent class loses its row and column. Take both the size "
            "and the order from `classes`.",
            observed=lambda a: _is_reordered(a, _present(a.case, "true", "predicted")),
            on=["absent"],
        ),
        Mistake(
            "sorted_classes",
            "classes sorted instead of in the given order",
            "You place the classes by sorted order, as `np.unique`, `np.searchsorted` and "
            "`pd.crosstab` do. The rows and columns should follow `classes`, which needn't be "
            "sorted.",
            gives=[
                lambda case: _laid_out(case, sorted(case["classes"])),
                lambda case: _laid_out(case, sorted(_present(case, "true", "predicted"))),
            ],
        ),
        Mistake(
            "sorted_classes",
            "classes sorted instead of in the given order",
            "`np.searchsorted` finds a label's place only in a sorted list, and `classes` "
            "needn't be sorted.",
            code="_.searchsorted(...)",
            on=["ordinary"],
            right_on=["sorted"],
        ),
        Mistake(
            "order_of_appearance",
            "classes in order of appearance",
            "Your rows and columns are in the order in which the labels first turn up. They "
            "should follow `classes`.",
            gives=lambda case: _laid_out(
                case, list(dict.fromkeys([*case["true"], *case["classes"]]))
            ),
        ),
        Mistake(
            "other_order",
            "classes in some other order",
            "Your counts are right, but the classes aren't in the order of `classes`. A `set`, "
            "for one, keeps no order.",
            observed=lambda a: _is_reordered(a, a.case["classes"]),
        ),
        Mistake(
            *_SHRINKS,
            "When a class is missing from the labels, your matrix loses its row or column. Take "
            "the size from `classes`, so that such a class keeps its place, filled with zeros.",
            observed=lambda a: a.value.size < a.case.expected.size,
            on=["absent", "one_sided"],
            right_on=["ordinary"],
        ),
        Mistake(
            *_SHRINKS,
            "It stops when a class is missing from the labels. Take the size and the places "
            "from `classes`, so that such a class keeps its row and column, filled with zeros.",
            raises="^(Index|Key)Error",
            on=["absent", "one_sided"],
            right_on=["ordinary"],
        ),
        Mistake(
            "absent_is_nan",
            "nan for an absent class",
            "Where a pair of classes never turns up, your matrix has `nan`. That count is 0.",
            observed=lambda a: same(np.nan_to_num(a.value), a.case.expected),
        ),
        Mistake(
            "counted_once",
            "counts each pair only once",
            "None of your counts goes above 1. Setting an entry to 1 does that. So does `+= 1` "
            "with whole arrays as the positions: NumPy then adds to a repeated position only "
            "once. And an array of True and False can't hold more. Add 1 for each example in turn.",
            gives=lambda case: case.expected > 0,
        ),
        Mistake(
            "labels_as_positions",
            "uses the labels as positions",
            "You work out a row or column number from the label itself. A label may be a word, "
            "or any integer. Look up its position in `classes`.",
            gives=[
                lambda case: _laid_out(case, range(len(case["classes"]))),
                lambda case: _laid_out(case, np.roll(range(len(case["classes"])), -1).tolist()),
                _numbers_for_classes,
            ],
            on=["ordinary", "integers"],  # on words alone, any result of all zeros would fit
        ),
        Mistake(
            "shared_rows",
            "every row is the same list",
            "Every row of your matrix is the same, and holds the column totals. `[[0] * K] * K` "
            "does that, as it repeats one list K times, and so does leaving out the row when you "
            "add 1. With `np.zeros`, each entry is separate.",
            gives=lambda case: np.broadcast_to(case.expected.sum(axis=0), case.expected.shape),
        ),
        Mistake(
            "every_pairing",
            "pairs every true label with every prediction",
            "You pair each true label with every prediction, as one loop inside another does. "
            "Each goes with just one, at the same position. `zip` walks through both together.",
            gives=lambda case: np.outer(case.expected.sum(axis=1), case.expected.sum(axis=0)),
        ),
        Mistake(
            "either_label",
            "or instead of and",
            "You count an example if either its row or its column fits. Both must: use `and`, or "
            "`&` for arrays.",
            gives=lambda case: (
                np.add.outer(case.expected.sum(1), case.expected.sum(0)) - case.expected
            ),
        ),
        Mistake(
            "sized_by_examples",
            "a row for each example",
            "Your matrix has a row for each example. It needs a row, and a column, for each class.",
            observed=lambda a: a.value.ndim == 2 and len(a.value) == len(a.case["true"]),
            on=["ordinary"],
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
            "Your diagonal is right, but the mistakes aren't counted. Every example gets a tally "
            "mark, whether or not its two labels agree.",
            gives=[
                lambda case: np.diag(np.diag(case.expected)),
                lambda case: np.diag(case.expected),
            ],
        ),
        Mistake(
            "only_mistakes",
            "counts only the mistakes",
            "Your diagonal is empty. The right answers are counted too, and that is where they go.",
            gives=lambda case: case.expected - np.diag(np.diag(case.expected)),
        ),
        Mistake(
            "one_label_twice",
            "uses one label for both row and column",
            "Everything lands on your diagonal, because the same label picks both the row and "
            "the column. The row comes from `true` and the column from `predicted`.",
            gives=[
                lambda case: np.diag(case.expected.sum(axis=1)),
                lambda case: np.diag(case.expected.sum(axis=0)),
            ],
        ),
        Mistake(
            "mirrored",
            "counts each mistake both ways",
            "You count each mistake on both sides of the diagonal. Calling sales billing isn't "
            "the same as calling billing sales: each example goes in one square only.",
            gives=[
                lambda case: case.expected + case.expected.T,
                lambda case: case.expected + case.expected.T - np.diag(np.diag(case.expected)),
            ],
        ),
        Mistake(
            "shares_not_counts",
            "shares instead of counts",
            "You have divided the counts by a total. Return the counts themselves.",
            gives=[_shares(None), _shares(1), _shares(0)],
        ),
        Mistake(
            "one_example",
            "counts only one example",
            "Only the first or the last example is counted. Look at what is inside your loop: "
            "the empty grid belongs before it, the adding in it, and `return` after it.",
            gives=[lambda case: _cell_of(case, 0), lambda case: _cell_of(case, -1)],
        ),
        Mistake(
            "example_skipped",
            "skips the first or last example",
            "The first or the last example isn't counted. Check where your loop starts and stops.",
            gives=[
                lambda case: case.expected - _cell_of(case, 0),
                lambda case: case.expected - _cell_of(case, -1),
            ],
        ),
        Mistake(
            "small_integers",
            "counts overflow",
            "Your counts wrap round, as 8-bit integers do. Use plain `int`.",
            gives=lambda case: case.expected % 256,
        ),
    ],
)

EXERCISES = [CONFUSION_COUNTS]

"""The check for `gradient`."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
from numpy.random import Generator

from autograder.checks.exercises.habits import STAR_FOR_MATRIX_PRODUCT, Y_AS_CLASS_NUMBERS
from autograder.checks.measuring import measured_slopes
from autograder.checks.model import Case, Exercise, Mistake
from autograder.checks.random_inputs import dimensions, indicators, probabilities, short_numbers


def _sloped(X: np.ndarray, P: np.ndarray, Y: np.ndarray, **details: Any) -> Case:
    return Case({"X": X, "P": P, "Y": Y}, measured_slopes(X, np.log(P), Y), **details)


def _gradient_cases(rng: Generator) -> Iterator[Case]:
    def draw(n: int, d: int, K: int, **details: Any) -> Case:
        X, P = short_numbers(rng, n, d), probabilities(rng, n, K)
        return _sloped(X, P, indicators(rng, n, K), **details)

    for n, d, K in dimensions(rng):
        yield draw(n, d, K)
    P = probabilities(rng, 1, 4) + np.array([1, -1, 1, -1]) * 0.000345  # shows any rounding
    yield _sloped(short_numbers(rng, 1, 3), P, indicators(rng, 1, 4), about="there is one example")
    X = short_numbers(rng, 5, 1) * 1000
    about = "there is one feature, and it is large"
    yield _sloped(X, probabilities(rng, 5, 3), indicators(rng, 5, 3), about=about)
    yield draw(3, 3, 3, clue=True)
    yield draw(4, 3, 3, clue=True, name="d_equals_K")


def _from_rows(case: Case, rows: slice) -> np.ndarray:
    return measured_slopes(case["X"][rows], np.log(case["P"][rows]), case["Y"][rows])


def _gap(case: Case) -> np.ndarray:
    return case["P"] - case["Y"]


def _per_example(case: Case) -> np.ndarray:
    return np.array(list(map(np.outer, case["X"], _gap(case))))


def _in_place_of_gap(table: Callable[[np.ndarray, np.ndarray], Any]) -> Callable[[Case], Any]:
    """The slopes, if the features meet this table made from P and Y."""
    return lambda c: np.mean(list(map(np.outer, c["X"], table(c["P"], c["Y"]))), axis=0)


def _entry_by_entry(form: Callable[[np.ndarray], Any], case: Case) -> Any:
    return form(case["X"] * _gap(case))


_ELEMENTWISE = (
    "elementwise",
    "an elementwise product instead of a matrix product",
    "`*` multiplies entry by entry, so it pairs each feature with just one class. Every "
    "feature must meet every class's gap, which is what a matrix product does.",
)


GRADIENT = Exercise(
    "gradient",
    _gradient_cases,
    shapes={"X": "n d", "P": "n K", "Y": "n K", "result": "d K"},
    example=_sloped(np.array([[3, 1]]), np.array([[0.665, 0.245, 0.09]]), np.array([[0, 1, 0]])),
    mistakes=[
        *Y_AS_CLASS_NUMBERS,
        Mistake(
            "true_minus_predicted",
            "true minus predicted",
            "Every slope has the opposite sign. The gap is predicted minus true; the minus that "
            "goes downhill comes later, in the step.",
            like="wrong_sign",
        ),
        Mistake(
            "summed",
            "summed instead of averaging",
            "Your slopes are exactly {n} times too big, and there are {n} examples. You added "
            "them up; the formula averages.",
            like="times_n",
        ),
        Mistake(
            "transposed",
            "transposed",
            "Your result is transposed. It should have the shape of the weights, ({d}, {K}): a "
            "row for each feature and a column for each class.",
            like="transposed",
        ),
        Mistake(
            *_ELEMENTWISE,
            gives=[
                lambda c: c["X"].T * _gap(c) / len(c["X"]),
                lambda c: c["X"].T * _gap(c),
                lambda c: c["X"] * _gap(c) / len(c["X"]),
            ],
        ),
        Mistake(
            *_ELEMENTWISE,
            gives=[
                partial(_entry_by_entry, form)
                for form in (
                    np.asarray,
                    np.transpose,
                    partial(np.sum, axis=0),
                    partial(np.mean, axis=0),
                )
            ],
            on=["d_equals_K"],
        ),
        *STAR_FOR_MATRIX_PRODUCT,
        Mistake(
            "not_transposed",
            "X not transposed",
            "Your product pairs the features of `X` with the examples of the gaps. The axis that "
            "is added over must be the examples on both sides, so `X` has to be turned.",
            gives=[lambda c: c["X"] @ _gap(c) / len(c["X"]), lambda c: c["X"] @ _gap(c)],
        ),
        Mistake(
            "not_averaged",
            "a table of slopes for each example",
            "You return a table of slopes for each of the {n} examples. Average them into one.",
            gives=[_per_example, lambda c: _per_example(c) / len(c["X"])],
        ),
        Mistake(
            "first_example_only",
            "only the first example used",
            "Your slopes come from the first example alone. All {n} should have a say.",
            gives=[
                lambda c: _from_rows(c, np.s_[:1]),
                lambda c: _from_rows(c, np.s_[:1]) / len(c["X"]),
            ],
        ),
        Mistake(
            "last_example_only",
            "only the last example used",
            "Your slopes come from the last example alone. Each turn of a loop should add to the "
            "total, not replace it.",
            gives=[
                lambda c: _from_rows(c, np.s_[-1:]),
                lambda c: _from_rows(c, np.s_[-1:]) / len(c["X"]),
            ],
        ),
        Mistake(
            "example_skipped",
            "one example left out",
            "Your slopes leave out the first or the last example. Check where your loop starts "
            "and stops.",
            gives=[
                lambda c: c.expected - _from_rows(c, np.s_[:1]) / len(c["X"]),
                lambda c: c.expected - _from_rows(c, np.s_[-1:]) / len(c["X"]),
            ],
        ),
        Mistake(
            "no_gap",
            "not the gap between predicted and true",
            "What you multiply the features by isn't the gap. The gap is predicted minus true, "
            "for every class, and it keeps its sign.",
            gives=[
                _in_place_of_gap(lambda P, Y: P),
                _in_place_of_gap(lambda P, Y: Y),
                _in_place_of_gap(np.add),
                _in_place_of_gap(np.multiply),
                _in_place_of_gap(lambda P, Y: abs(P - Y)),
                _in_place_of_gap(lambda P, Y: (P - Y) ** 2),
                _in_place_of_gap(lambda P, Y: (P - Y) * Y),
                _in_place_of_gap(lambda P, Y: (P - Y) * P * (1 - P)),
            ],
        ),
        Mistake(
            "rounded_gap",
            "the gaps rounded",
            "You round the gaps. The lesson did that only to keep the printout tidy, so leave "
            "them in full here.",
            gives=[
                _in_place_of_gap(lambda P, Y: (P - Y).round(2)),
                _in_place_of_gap(lambda P, Y: (P - Y).round(3)),
                _in_place_of_gap(lambda P, Y: (P - Y).round(4)),
            ],
        ),
        Mistake(
            "gap_without_brackets",
            "brackets missing round the gap",
            "`@` and `/` are worked out before `-`, so `P` and `Y` get different treatment. Work "
            "out the gap first, or put it in brackets.",
            gives=[
                lambda c: c["X"].T @ c["P"] - c["Y"] / len(c["X"]),
                lambda c: c["X"].T @ c["P"] / len(c["X"]) - c["Y"],
                lambda c: (c["X"].T @ c["P"] - c["Y"]) / len(c["X"]),
                _in_place_of_gap(lambda P, Y: P * len(P) - Y),
            ],
        ),
        Mistake(
            "averaged_too_early",
            "averaged before multiplying",
            "You multiply the average feature by the average gap. Multiply for each example "
            "first, and average afterwards.",
            gives=lambda c: np.outer(c["X"].mean(axis=0), _gap(c).mean(axis=0)),
        ),
    ],
    hints=[
        "For one example, a slope is a feature times a class's gap. Start with the table of gaps.",
        "Follow the shapes: `X` is (n, d), the gaps are (n, K) and the result is (d, K). Which "
        "matrix product adds over the n examples?",
        "Turn `X` with `.T`, so that it is (d, n), and use `@` with the gaps. That adds the "
        "examples up, so one division is left to do.",
    ],
)

EXERCISES = [GRADIENT]

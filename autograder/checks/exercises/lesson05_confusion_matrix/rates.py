"""The checks for `recall_per_class` and `precision_per_class`, which are each other's mirror."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
from numpy.random import Generator

from autograder.checks.comparing import same
from autograder.checks.inputs import plain, spread
from autograder.checks.model import Attempt, Case, Exercise, Mistake

_LEFTOVER = 12345.678


def _case(counts: Any, **details: Any) -> Case:
    return Case({"counts": np.array(counts)}, options={"leftover": _LEFTOVER}, **details)


def _cases(rng: Generator) -> Iterator[Case]:
    yield from spread(rng, lambda draw: _case(draw.counts(draw.K)), without=["square"])
    counts = plain(rng).counts(3)
    yield _case(counts * [0, 1, 1], about="a class is never predicted")
    yield _case(counts * np.outer([1, 0, 1], [1, 0, 1]), about="a class never turns up")
    yield _case([[1, 0, 0], [0, 0, 2], [0, 3, 4]], about="one class is always right and one never")
    yield _case(counts.astype(float), name="plain")  # which tells an array like it from zeros


def _where_empty(test: Callable[[np.ndarray], Any], attempt: Attempt) -> bool:
    """Right wherever there is something to divide by, and as `test` says elsewhere."""
    empty = np.isnan(attempt.case.expected)
    if attempt.value.shape != empty.shape:
        return False
    rest_right = same(attempt.value[~empty], attempt.case.expected[~empty])
    return rest_right and bool(np.all(test(attempt.value[empty])))


def _mistakes(axis: int) -> list[Mistake]:
    (measure, line), (other_measure, other_line) = _MEASURES[axis], _MEASURES[1 - axis]
    hits, totals, others = "np.diag(counts)", f"counts.sum(axis={axis})", f"counts.sum({1 - axis})"
    rates = f"{hits} / {totals}"
    rule = f"A class's {measure} is its diagonal entry over the total of its {line}."
    nothing = f"For a class whose {line} is all zeros"

    def returning(*results: str) -> list[dict[str, str]]:
        """With nan where there is nothing to divide by, and with 0."""
        forms = "{}", "np.nan_to_num({}, posinf=0)"
        return [{rates: form.format(result)} for result in results for form in forms]

    return [
        Mistake(
            "swapped",
            f"{other_measure} instead of {measure}",
            f"These are shares of each {other_line}'s total, which is {other_measure}. {rule} "
            "Which axis gives that total?",
            wrong=returning(f"{hits} / {others}"),
        ),
        Mistake(
            "grand_total",
            "divided by the whole matrix's total",
            f"These are shares of the whole matrix's total. {rule}",
            wrong={totals: "counts.sum()"},
        ),
        Mistake(
            "accuracy",
            "the accuracy instead",
            f"This is one number, the accuracy. Each class needs a number of its own. {rule}",
            wrong={rates: "counts.trace() / counts.sum()"},
        ),
        Mistake(
            "whole_diagonal",
            "the whole diagonal for every class",
            f"These have the whole diagonal's total on top, as `np.trace` gives. {rule}",
            wrong=returning(f"counts.trace() / {totals}"),
        ),
        Mistake(
            "averaged",
            "one number for all the classes",
            f"This is the total or the average of the classes' {measure}s. How many numbers does "
            "the task ask for?",
            like="collapsed",
            wrong={rates: f"np.nanmean({rates})"},
        ),
        Mistake(
            "not_divided",
            "counts instead of shares",
            f"These are the diagonal's counts, not divided by anything. {rule}",
            wrong={rates: hits},
        ),
        Mistake(
            "upside_down",
            "the fraction upside down",
            f"These fractions are upside down, so they come out above 1. {rule}",
            wrong=returning(f"{totals} / {hits}"),
        ),
        Mistake(
            "mistakes_only_below",
            "right answers left out of the total",
            f"These are divided by the {line}'s mistakes alone. What else is in its total?",
            wrong=returning(f"{hits} / ({totals} - {hits})"),
        ),
        Mistake(
            "diagonal_twice",
            "right answers counted twice in the total",
            f"These have the diagonal entry added to the {line}'s total. Is it there already?",
            wrong=returning(f"{hits} / ({totals} + {hits})"),
        ),
        Mistake(
            "row_and_column",
            "divided by both the row and the column",
            f"These totals take in the {other_line} as well as the {line}. {rule}",
            wrong=returning(
                *(f"{k} * {hits} / ({totals} + {others})" for k in (1, 2)),
                f"{hits} / ({totals} + {others} - {hits})",
            ),
        ),
        Mistake(
            "padded_total",
            "adds 1 to every total",
            "These have 1 added to every total. That avoids dividing by 0, but what does it do to "
            "the classes that aren't empty?",
            wrong={totals: f"({totals} + 1)"},
        ),
        Mistake(
            "other_classes",
            "a rate for the other classes",
            f"These say how often the model is right about what is not in each class. {rule}",
            wrong={rates: f"1 - ({others} - {hits}) / (counts.sum() - {totals})"},
        ),
        Mistake(
            "percentage",
            "percentages instead of shares",
            "Your numbers are percentages. Give shares from 0 to 1, such as 0.75 for 75%.",
            wrong=returning(*(f"(100 * {rates}).round({decimals})" for decimals in (9, 2, 1))),
        ),
        Mistake(
            "stored_as_integers",
            "shares stored in an array of integers",
            "Your shares lose their decimals. An array made from `counts`, as by `np.zeros_like` "
            "or `.copy()`, holds only integers if `counts` does. What does `np.zeros` hold?",
            wrong={rates: f"np.nan_to_num({rates}).astype(counts.dtype)"},
        ),
        Mistake(
            "whole_matrix",
            "divides the whole matrix",
            f"Here every entry of the matrix is divided, not only the diagonal. {rule}",
            wrong=returning(f"counts / {totals}", f"counts / {totals}[:, None]"),
        ),
        Mistake(
            "broadcast",
            "every hit divided by every total",
            "This square comes of dividing a flat array by a column, where NumPy pairs every entry "
            "with every total. Are both of yours flat?",
            wrong=returning(f"{rates}[:, None]"),
        ),
        Mistake(
            "not_the_diagonal",
            "another entry instead of the diagonal",
            f"These have the first or the largest entry of each {line} on top. Where in the "
            "matrix are the right answers?",
            wrong=returning(f"counts.take(0, {axis}) / {totals}", f"counts.max({axis}) / {totals}"),
        ),
        Mistake(
            "nan_for_zero",
            "nan where the answer is 0",
            f"You give nan for a class whose {line} isn't empty. It has no right answers, so its "
            f"{measure} is 0. Keep nan for a {line} whose total is 0.",
            observed=lambda a: same(np.nan_to_num(a.value), np.nan_to_num(a.case.expected)),
        ),
        Mistake(
            "empty_class_dropped",
            "drops a class with nothing to divide by",
            f"{nothing}, there is no number, so the later ones shift out of place. Give 0 or nan.",
            wrong={rates: f"({rates})[{totals} > 0]"},
        ),
        Mistake(
            "empty_class_crashes",
            "divides by zero",
            f"Your function divides by 0 when some counts are 0. {nothing}, give 0 or nan.",
            raises="^ZeroDivisionError",
            right_on=["plain"],
        ),
        Mistake(
            "empty_class_none",
            "None for an empty class",
            f"{nothing}, you give None, which isn't a number. Give 0 or `np.nan` there.",
            malformed=lambda a: np.iterable(a.value) and any(rate is None for rate in a.value),
            right_on=["plain"],
        ),
        Mistake(
            "empty_class_text",
            "text for an empty class",
            f"{nothing}, you give text, which isn't a number. Give 0 or `np.nan`, with no quotes.",
            observed=lambda a: a.value.dtype.kind == "U",
            right_on=["plain"],
        ),
        Mistake(
            "empty_class_unfilled",
            "leaves an empty class's entry unfilled",
            f"{nothing}, your entry is never filled in, so it holds whatever was in memory. "
            "`np.empty` does that, and so does `np.divide` with `where=` but no `out=`.",
            observed=partial(_where_empty, lambda values: values == _LEFTOVER),
        ),
        Mistake(
            "empty_class_value",
            "neither 0 nor nan for an empty class",
            f"{nothing}, there is nothing to divide by. Give 0 or nan there.",
            observed=partial(_where_empty, lambda values: values != 0),
        ),
    ]


_MEASURES = [("precision", "column"), ("recall", "row")]  # by the axis that is added along
_ROUTINES = "recall_score precision_score classification_report precision_recall_fscore_support"


def _exercise(axis: int, *hints: str) -> Exercise:
    return Exercise(
        f"{_MEASURES[axis][0]}_per_class",
        _cases,
        hints,
        shapes={"counts": "K K", "result": "K"},
        mistakes=_mistakes(axis),
        example=_case([[3, 1], [2, 2]]),
        also={f"sum(axis={axis})": f"sum(axis={axis}).clip(1)"},
        forbidden=[f"sklearn.metrics:{name}" for name in _ROUTINES.split()],
        probe=f"{__package__}.rates_probe:in_used_memory",
    )


EXERCISES = [
    _exercise(
        1,
        "In the example, the first class's recall is 3 out of 4. Where in the matrix is the 3, "
        "and which entries add up to the 4?",
        "You need two flat arrays: each class's right answers, and how many truly are that class. "
        "The cell with the small `table` shows how to get both. Divide one by the other.",
    ),
    _exercise(
        0,
        "In the example, the first class's precision is 3 out of 5. Which entries add up to the 5?",
        "The top of the fraction is the same as for recall. The bottom is how often each class was "
        "predicted, which is the total of its column. Which axis gives that?",
    ),
]

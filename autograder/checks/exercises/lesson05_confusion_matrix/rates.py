"""The checks for `recall_per_class` and `precision_per_class`, which are each other's mirror."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from autograder.checks.comparing import same
from autograder.checks.exercises import habits
from autograder.checks.inputs import Cases, plain, spread
from autograder.checks.model import Attempt, Case, Exercise, Mistake, Variant

_LEFTOVER = 12345.678


def _case(counts: Any, **details: Any) -> Case:
    return Case({"counts": np.array(counts)}, options={"leftover": _LEFTOVER}, **details)


def _cases(rng: np.random.Generator) -> Cases:
    yield from spread(rng, lambda draw: _case(draw.counts(draw.K)), without=["square"])
    counts = plain(rng).counts(3)
    yield _case(counts * [0, 1, 1], about="a class is never predicted")
    yield _case(counts * np.outer([1, 0, 1], [1, 0, 1]), about="a class never turns up")
    yield _case([[1, 0, 0], [0, 0, 2], [0, 3, 4]], about="one class is always right and one never")
    yield _case(counts.astype(float), name="plain")  # which shows a change to `counts`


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

    def returning(*results: str) -> Variant:
        """Edits that return each result, with either nan or 0 for a division by zero."""
        return {rates: [form for x in results for form in (x, f"np.nan_to_num({x}, posinf=0)")]}

    return [
        Mistake(
            "swapped",
            f"{other_measure} instead of {measure}",
            f"These are shares of each {other_line}'s total, which is {other_measure}. {rule} "
            "Which axis gives that total?",
            wrong=returning(f"{hits} / {others}"),
        ),
        Mistake(
            "accuracy",
            "the accuracy instead",
            f"This is one number, the accuracy. Each class needs a number of its own. {rule}",
            wrong={rates: "counts.trace() / counts.sum()"},
        ),
        Mistake(
            "mistakes_only_below",
            "right answers left out of the total",
            f"These are divided by the {line}'s mistakes alone. What else is in its total?",
            wrong=returning(f"{hits} / ({totals} - {hits})"),
        ),
        Mistake(
            "grand_total",
            "divided by the total of the whole matrix",
            f"These are shares of all the examples. {rule}",
            wrong={totals: "counts.sum()"},
        ),
        Mistake(
            "diagonal_twice",
            "right answers counted twice in the total",
            f"These totals hold the diagonal entry twice. Isn't it in its {line} already?",
            wrong=returning(f"{hits} / ({totals} + {hits})"),
        ),
        habits.running_total("running_total", wrong=returning(f"{rates}.cumsum()")),
        habits.percentages("percentage", wrong=returning(f"100 * {rates}")),
        Mistake(
            "not_the_diagonal",
            "another entry instead of the diagonal",
            f"These have the first or the largest entry of each {line} on top. Where in the "
            "matrix are the right answers?",
            wrong=returning(f"counts.take(0, {axis}) / {totals}", f"counts.max({axis}) / {totals}"),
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
        forbidden=habits.routines("sklearn.metrics", *_ROUTINES.split()),
        probe=f"{__package__}.rates_probe:in_used_memory",
    )


RECALL = _exercise(
    1,
    "In the example, the first class's recall is 3 out of 4. Where in the matrix is the 3, "
    "and which entries add up to the 4?",
    "You need two flat arrays: each class's right answers, and how many truly are that class. "
    "The cell with the small `table` shows how to get both. Divide one by the other.",
)
PRECISION = _exercise(
    0,
    "In the example, the first class's precision is 3 out of 5. Which entries add up to the 5?",
    "The top of the fraction is the same as for recall. The bottom is how often each class was "
    "predicted, which is the total of its column. Which axis gives that?",
)

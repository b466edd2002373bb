"""What the checks for recall and precision share."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np

from autograder.checks.comparing import same
from autograder.checks.exercises.lesson05_confusion_matrix.matrices import (
    examples,
    random_counts,
    without,
)
from autograder.checks.model import Attempt, Case, Exercise, Mistake

_LEFTOVER = 12345.678


def _rate_case(counts: Any, side: int, about: str = "") -> Case:
    """How often the model is right, among the examples in each row (side 0) or column (side 1)."""
    counts = np.array(counts)
    pairs = examples(counts)
    right = pairs[:, 0] == pairs[:, 1]
    groups = [[right[labels == k] for k in range(len(counts))] for labels in pairs.T]
    rates = [np.array([g.mean() if len(g) else np.nan for g in group]) for group in groups]
    sizes = [np.array([len(g) for g in group]) for group in groups]
    facts = {
        "hits": np.array([g.sum() for g in groups[0]]),
        "totals": sizes[side],
        "other_totals": sizes[1 - side],
        "other_rates": rates[1 - side],
    }
    return Case(
        {"counts": counts},
        np.nan_to_num(rates[side]),
        also=[rates[side]],
        about=about,
        name="edge" if about else "ordinary",
        options={"leftover": _LEFTOVER},
        facts=facts,
    )


def _rate_cases(side: int) -> Callable[[np.random.Generator], Iterator[Case]]:
    def cases(rng: np.random.Generator) -> Iterator[Case]:
        yield _rate_case(random_counts(rng, 3), side)
        yield _rate_case(random_counts(rng, 2).astype(float), side)
        yield _rate_case(random_counts(rng, 5), side)
        for counts, about in [
            (without(random_counts(rng, 3), row=1), "a class has no true examples"),
            (without(random_counts(rng, 3), column=0), "a class is never predicted"),
            (without(random_counts(rng, 4), 3, 3), "a class never turns up"),
            ([[1, 0, 0], [0, 0, 2], [0, 3, 4]], "one class is always right and one never"),
        ]:
            yield _rate_case(counts, side, about)

    return cases


def _from(formula: Callable[..., Any]) -> Callable[[Case], Any]:
    """A mistake written in terms of the hits, the right totals and the other totals."""
    return lambda case: formula(*(case.facts[k] for k in ("hits", "totals", "other_totals")))


def _as_percentages(decimals: int, empty: float, case: Case) -> np.ndarray:
    return np.where(case.facts["totals"], 100 * case.expected, empty).round(decimals)


def _where_empty(test: Callable[[np.ndarray], Any]) -> Callable[[Attempt], bool]:
    """Right wherever there is something to divide by, and as `test` says elsewhere."""

    def observed(attempt: Attempt) -> bool:
        empty = attempt.case.facts["totals"] == 0
        if attempt.value.shape != empty.shape:
            return False
        rest_right = same(attempt.value[~empty], attempt.case.expected[~empty])
        return rest_right and bool(np.all(test(attempt.value[empty])))

    return observed


def rate_mistakes(measure: str, line: str, other_measure: str, other_line: str) -> list[Mistake]:
    rule = f"A class's {measure} is its diagonal entry over the total of its {line}."
    along = int(line == "row")
    nothing = f"For a class whose {line} is all zeros"
    return [
        Mistake(
            "swapped",
            f"{other_measure} instead of {measure}",
            f"You divide by each {other_line}'s total, which gives {other_measure}. {rule} "
            "Remember that `axis=1` adds along each row, and `axis=0` down each column.",
            gives=[
                lambda case: case.facts["other_rates"],
                lambda case: np.nan_to_num(case.facts["other_rates"]),
            ],
        ),
        Mistake(
            "grand_total",
            "divided by the whole matrix's total",
            f"You divide by the total of the whole matrix. {rule}",
            gives=_from(lambda hits, totals, _: hits / totals.sum()),
        ),
        Mistake(
            "accuracy",
            "the accuracy instead",
            f"You return one number, the accuracy. Each class needs a number of its own. {rule}",
            gives=_from(lambda hits, totals, _: hits.sum() / totals.sum()),
        ),
        Mistake(
            "whole_diagonal",
            "the whole diagonal for every class",
            f"You add up the whole diagonal, as `np.trace` does. {rule}",
            gives=_from(lambda hits, totals, _: hits.sum() / totals),
        ),
        Mistake(
            "averaged",
            "one number for all the classes",
            f"You add up or average the classes' {measure}s. Return them all, one for each class.",
            like="collapsed",
            gives=lambda case: case.expected[case.facts["totals"] > 0].mean(),
        ),
        Mistake(
            "not_divided",
            "counts instead of shares",
            f"You return the diagonal's counts, without dividing. {rule}",
            gives=_from(lambda hits, *_: hits),
        ),
        Mistake(
            "upside_down",
            "the fraction upside down",
            f"Your fraction is upside down, so it comes out above 1. {rule}",
            gives=_from(lambda hits, totals, _: totals / hits),
        ),
        Mistake(
            "mistakes_only_below",
            "right answers left out of the total",
            f"You divide by the {line}'s mistakes alone. Its total includes the right answers.",
            gives=_from(lambda hits, totals, _: hits / (totals - hits)),
        ),
        Mistake(
            "diagonal_twice",
            "right answers counted twice in the total",
            f"You add the diagonal entry to the {line}'s total, which includes it already.",
            gives=_from(lambda hits, totals, _: hits / (totals + hits)),
        ),
        Mistake(
            "row_and_column",
            "divided by both the row and the column",
            f"Your total takes in the {other_line} as well as the {line}. {rule}",
            gives=[
                _from(lambda hits, totals, others: hits / (totals + others)),
                _from(lambda hits, totals, others: 2 * hits / (totals + others)),
                _from(lambda hits, totals, others: hits / (totals + others - hits)),
            ],
        ),
        Mistake(
            "padded_total",
            "adds 1 to every total",
            "You add 1 to every total. That avoids dividing by 0, but changes all the other "
            "answers too. Treat only the empty classes specially.",
            gives=_from(lambda hits, totals, _: hits / (totals + 1)),
        ),
        Mistake(
            "other_classes",
            "a rate for the other classes",
            f"You work out how often the model is right about what is not in each class. {rule}",
            gives=[
                _from(lambda hits, totals, others: 1 - (others - hits) / (totals.sum() - totals)),
            ],
        ),
        Mistake(
            "percentage",
            "percentages instead of shares",
            "Your numbers are percentages. Give shares from 0 to 1, such as 0.75 for 75%.",
            gives=[
                partial(_as_percentages, decimals, empty)
                for decimals in (9, 2, 1)
                for empty in (0, np.nan)
            ],
        ),
        Mistake(
            "stored_as_integers",
            "shares stored in an array of integers",
            "Your shares lose their decimals. An array made from `counts`, as by `np.zeros_like` "
            "or `.copy()`, holds only integers if `counts` does. `np.zeros` holds decimals.",
            gives=lambda case: case.expected.astype(case["counts"].dtype),
        ),
        Mistake(
            "whole_matrix",
            "divides the whole matrix",
            f"You divide every entry of the matrix. Only the diagonal is wanted. {rule}",
            gives=[
                lambda case: case["counts"] / case.facts["totals"],
                lambda case: case["counts"] / case.facts["totals"][:, None],
            ],
        ),
        Mistake(
            "broadcast",
            "every hit divided by every total",
            "You divide a flat array by a column, so NumPy pairs every entry with every total and "
            "makes a square. Keep both flat: here `keepdims` is not wanted.",
            gives=_from(lambda hits, totals, _: hits / totals[:, None]),
        ),
        Mistake(
            "not_the_diagonal",
            "another entry instead of the diagonal",
            f"You take the first or the largest entry of each {line}. The right answers are on "
            "the diagonal, where the row and the column are the same class.",
            gives=[
                lambda case: case["counts"].take(0, axis=along) / case.facts["totals"],
                lambda case: case["counts"].max(axis=along) / case.facts["totals"],
            ],
        ),
        Mistake(
            "nan_for_zero",
            "nan where the answer is 0",
            f"You give nan for a class whose {line} isn't empty. It has no right answers, so its "
            f"{measure} is 0. Keep nan for a {line} whose total is 0.",
            observed=lambda a: same(np.nan_to_num(a.value), a.case.expected),
        ),
        Mistake(
            "empty_class_dropped",
            "drops a class with nothing to divide by",
            f"{nothing}, you give no number, so the later ones shift out of place. Give 0 or nan.",
            gives=lambda case: case.expected[case.facts["totals"] > 0],
        ),
        Mistake(
            "empty_class_crashes",
            "divides by zero",
            f"Your function divides by 0 when some counts are 0. {nothing}, give 0 or nan.",
            raises="^ZeroDivisionError",
            right_on=["ordinary"],
        ),
        Mistake(
            "empty_class_none",
            "None for an empty class",
            f"{nothing}, you give None, which isn't a number. Give 0 or `np.nan` there.",
            malformed=lambda a: np.iterable(a.value) and any(rate is None for rate in a.value),
            right_on=["ordinary"],
        ),
        Mistake(
            "empty_class_text",
            "text for an empty class",
            f"{nothing}, you give text, which isn't a number. Give 0 or `np.nan`, with no quotes.",
            observed=lambda a: a.value.dtype.kind == "U",
            right_on=["ordinary"],
        ),
        Mistake(
            "empty_class_unfilled",
            "leaves an empty class's entry unfilled",
            f"{nothing}, your entry is never filled in, so it holds whatever was in memory. "
            "`np.empty` does that, and so does `np.divide` with `where=` but no `out=`.",
            observed=_where_empty(lambda values: values == _LEFTOVER),
        ),
        Mistake(
            "empty_class_value",
            "neither 0 nor nan for an empty class",
            f"{nothing}, there is nothing to divide by. Give 0 or nan there.",
            observed=_where_empty(lambda values: values != 0),
        ),
    ]


_RATE_ROUTINES = [
    "sklearn.metrics:recall_score",
    "sklearn.metrics:precision_score",
    "sklearn.metrics:classification_report",
    "sklearn.metrics:precision_recall_fscore_support",
]


def rate_exercise(name: str, side: int, mistakes: list[Mistake], hints: list[str]) -> Exercise:
    return Exercise(
        name,
        _rate_cases(side),
        hints,
        shapes={"counts": "K K", "result": "K"},
        mistakes=mistakes,
        example=_rate_case([[3, 1], [2, 2]], side),
        forbidden=_RATE_ROUTINES,
        probe=f"{__package__}.rates_probe:in_used_memory",
    )

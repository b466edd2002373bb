"""The check for `head_to_head`."""

import ast
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy.random import Generator

from autograder.checks.model import Case, Exercise, Mistake
from autograder.checks.random_inputs import class_names
from autograder.checks.source import Source


def _contest(rng: Generator, classes: list[Any], counts: list[int], about: str = "") -> Case:
    """`counts`: wins, losses, both right, both wrong alike, and both wrong in different ways."""
    # Neither end is a tie, so that a loop that skips an end miscounts.
    outcomes = np.roll(np.repeat(range(5), counts), -1)
    rng.shuffle(outcomes[1:-1])
    misses = np.array([(0, 1), (2, 0), (0, 0), (1, 1), (1, 2)])[outcomes]
    true = np.resize(rng.permutation(len(classes)), len(misses))
    first, second = np.array(classes)[(true + misses.T) % len(classes)]
    arguments = {"true": np.array(classes)[true], "first": first, "second": second}
    facts = dict(zip(("wins", "losses", "right", "alike", "unlike"), counts, strict=True))
    return Case(arguments, counts[:2], about=about, facts=facts | {"outcomes": outcomes})


def _contests(rng: Generator) -> Iterator[Case]:
    more = int(rng.integers(4, 8))
    yield _contest(rng, class_names(rng, 3), [1, 3, 2, 1, 1])
    yield _contest(rng, class_names(rng, 4), [more, 2, 1, 3, 2])
    yield _contest(rng, [2, 0, 1], [3, more + 1, 4, 1, 3])
    yield _contest(rng, class_names(rng, 3), [2, 0, 1, 1, 0], "there are no losses")
    yield _contest(rng, class_names(rng, 3), [0, 0, 2, 1, 0], "the two always agree")


def _plus(wins: str = "", losses: str = "") -> Callable[[Case], Any]:
    """The right counts, with these other kinds of row added to them."""
    return lambda case: [
        count + sum(case.facts[kind] for kind in kinds.split())
        for count, kinds in zip(case.expected, (wins, losses), strict=True)
    ]


def _counting_only(rows: slice) -> Callable[[Case], Any]:
    return lambda case: np.bincount(case.facts["outcomes"][rows], minlength=2)[:2]


def _compares_a_conjunction(source: Source) -> ast.AST | None:
    """Python reads `a == b & c != d` as `a == (b & c) != d`."""
    conjunctions = set(source.find_all("_ & _"))
    comparisons = (node for node in source.walk() if isinstance(node, ast.Compare))
    return next((c for c in comparisons if conjunctions & {c.left, *c.comparators}), None)


HEAD_TO_HEAD = Exercise(
    "head_to_head",
    _contests,
    hints=[
        "A win needs two things to be true of the same household. What are they?",
        "Go through the three arrays together, with `zip` or by position. Count a win where "
        "`first` matches the true label and `second` doesn't. A loss is the mirror image.",
    ],
    shapes={"true": "n"},
    mistakes=[
        Mistake(
            "swapped",
            "wins and losses swapped",
            "Your counts are the wrong way round. The wins come first: those only `first` gets.",
            gives=lambda case: case.expected[::-1],
        ),
        Mistake(
            "both_right_counted",
            "counts those that both get right",
            "You count households that both get right. It is a win only if the other is wrong.",
            gives=[_plus("right", "right"), _plus("right"), _plus(losses="right")],
        ),
        Mistake(
            "both_wrong_counted",
            "counts those that both get wrong",
            "You count households that both get wrong. With three classes, two predictions can "
            "differ and still both miss, so compare each one with the true label.",
            gives=[
                _plus(losses="unlike"),
                _plus("unlike"),
                _plus("unlike", "unlike"),
                _plus(losses="alike unlike"),
                _plus("alike unlike", "alike unlike"),
            ],
        ),
        Mistake(
            "ties_counted",
            "counts ties",
            "Every household ends up as a win or a loss. Where both are right, or both are "
            "wrong, it is neither.",
            gives=_plus(losses="right alike unlike"),
        ),
        Mistake(
            "ignores_second",
            "counts only what first gets right and wrong",
            "Those are how many `first` gets right and wrong, whatever `second` says. A win needs "
            "`second` to be wrong, and a loss needs it to be right.",
            gives=_plus("right", "alike unlike"),
        ),
        Mistake(
            "skips_an_end",
            "skips the first or last household",
            "Your loop misses a household at one end. `range(n)` runs from 0 to n - 1, which is "
            "every position.",
            gives=[_counting_only(np.s_[1:]), _counting_only(np.s_[:-1])],
        ),
        Mistake(
            "either_for_both",
            "or instead of and",
            "You count a household if either condition holds. A win needs both at once.",
            gives=_plus("right alike unlike", "right alike unlike"),
        ),
        Mistake(
            "length_for_count",
            "the length instead of the count",
            "Both of your counts are {n}, the number of households. `len` counts the Falses too; "
            "`sum` counts only the Trues.",
            gives=lambda case: [len(case["true"])] * 2,
        ),
        Mistake(
            "missing_brackets",
            "comparisons without brackets",
            "`&` is worked out before `==` and `!=`, so put each comparison in round brackets.",
            raises="ufunc 'bitwise_and'|for &: '(numpy.)?str",
            code=_compares_a_conjunction,
        ),
        Mistake(
            "only_the_gap",
            "returns only the gap",
            "You return wins minus losses. Return both counts, as `(wins, losses)`.",
            gives=lambda case: np.subtract(*case.expected),
        ),
        Mistake(
            "shares_not_counts",
            "shares instead of counts",
            "Those are shares of the {n} households. Count them instead of averaging.",
            like="over_n",
        ),
        Mistake(
            "not_counted",
            "not added up",
            "You mark the right households with True and False. Now count the Trues.",
            gives=lambda case: [case.facts["outcomes"] == kind for kind in (0, 1)],
        ),
    ],
)

EXERCISES = [HEAD_TO_HEAD]

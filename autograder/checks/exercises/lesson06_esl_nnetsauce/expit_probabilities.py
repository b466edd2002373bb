"""The check for `expit_probabilities`."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from autograder.checks.comparing import has_right_form, same
from autograder.checks.model import Attempt, Case, Exercise, Mistake
from autograder.checks.random_inputs import dimensions, probabilities


def _expit_case(scores: Any, P: Any, totals: Any, **details: Any) -> Case:
    """`totals` are what the rows add up to before they become the probabilities `P`."""
    facts = {"totals": np.array(totals), "squashed": np.array(P) * np.c_[totals]}
    arguments = {"scores": np.array(scores, float)}
    # The tolerance leaves room for e typed as 2.718, which is how the lesson gives it.
    return Case(arguments, np.array(P), tolerance=1e-4, facts=facts, **details)


def _expit_cases(rng: np.random.Generator) -> Iterator[Case]:
    def backwards(P: np.ndarray, totals: np.ndarray, **details: Any) -> Case:
        squashed = P * totals[:, None]
        return _expit_case(np.log(squashed / (1 - squashed)), P, totals, **details)

    def ordinary(n: int, K: int, **details: Any) -> Case:
        P = probabilities(rng, n, K)
        return backwards(P, rng.permutation(np.linspace(0.6, 0.97, n)) / P.max(axis=1), **details)

    for n, _, K in dimensions(rng):
        yield ordinary(n, K, name="ordinary")
    yield backwards(probabilities(rng, 1, 4), np.array([1.3]), about="there is only one customer")
    yield backwards(probabilities(rng, 2, 3), np.array([0.01, 0.02]), about="every score is low")
    # So far out, expit is 0 or 1 to thirteen decimals.
    sides = rng.permuted([[1, 0, -1], [1, 1, 1]], axis=1)
    P = (sides + 1) / [[3], [6]]
    yield _expit_case(
        sides * rng.integers(30, 51, (2, 3)), P, [1.5, 3], about="scores are far from 0"
    )
    yield ordinary(3, 3, clue=True)


def _of_squashed(change: Callable[[np.ndarray], Any]) -> Callable[[Case], Any]:
    return lambda case: change(case.facts["squashed"])


def _shares_of(*forms: Callable[[np.ndarray], np.ndarray]) -> Callable[[Attempt], bool]:
    """Whether each row is in proportion to one of these forms of the scores, not their expit."""

    def fits(attempt: Attempt, parts: np.ndarray) -> bool:
        totals = np.c_[parts.sum(axis=1)]
        usable = np.isfinite(totals[:, 0]) & (abs(totals[:, 0]) > 1e-9)
        scale = abs(parts[usable]).max(axis=1, keepdims=True)
        shares = attempt.value / np.c_[attempt.value.sum(axis=1)]
        return same((shares * totals)[usable] / scale, parts[usable] / scale)

    return lambda a: has_right_form(a) and any(fits(a, form(a.case["scores"])) for form in forms)


def _expit(scores: np.ndarray) -> np.ndarray:
    from scipy.special import expit

    return expit(scores)


def _is_out_by_a_factor_per_row(attempt: Attempt) -> bool:
    return attempt.value.all() and same(
        attempt.value / attempt.value.max(axis=1, keepdims=True),
        attempt.case.expected / attempt.case.expected.max(axis=1, keepdims=True),
    )


EXPIT_PROBABILITIES = Exercise(
    "expit_probabilities",
    _expit_cases,
    hints=[
        "There are two steps: put every score through expit, then make each row add up to 1. Do "
        "the first, and print the result.",
        "Each customer needs a total of their own, so add up along the rows, with `axis=1`. Add up "
        "what came out of expit, not the scores.",
        "The totals must stand in a column, of shape (n, 1), so that each divides its own row. "
        "`keepdims=True` keeps them that way.",
    ],
    shapes={"scores": "n K", "result": "n K"},
    example=_expit_case([[1.25, -0.5, 0.25]], [[0.45270364, 0.21988173, 0.32741463]], [1.71701703]),
    mistakes=[
        Mistake(
            "not_normalised",
            "didn't divide by the row's total",
            "The expit step is right, but your rows don't add up to 1. Divide each number by its "
            "row's total.",
            gives=_of_squashed(np.asarray),
        ),
        Mistake(
            "whole_matrix_sum",
            "divided by the whole table's total",
            "Your whole table adds up to 1, so the customers share one lot of probability. Each "
            "row needs its own total: tell `sum` which `axis` to add along.",
            gives=_of_squashed(lambda squashed: squashed / squashed.sum()),
        ),
        Mistake(
            "wrong_axis",
            "divided by the column's total",
            "Your columns add up to 1, where the rows should. A row is one customer, and `axis=1` "
            "adds along it.",
            gives=_of_squashed(lambda squashed: squashed / sum(squashed)),
        ),
        Mistake(
            "no_keepdims",
            "row totals lined up with the columns",
            "Your row totals are in a flat list, which NumPy lines up with the columns. Use "
            "`keepdims=True` in the sum, so that each total stays beside its own row.",
            gives=lambda c: c.facts["squashed"] / c.facts["totals"],
        ),
        Mistake(
            "total_of_raw_scores",
            "divided by the total of the raw scores",
            "You divide by the total of the scores as they came in. Add up the numbers that come "
            "out of expit instead.",
            gives=lambda c: c.facts["squashed"] / np.c_[c["scores"].sum(axis=1)],
        ),
        Mistake(
            "steps_swapped",
            "divided first, expit second",
            "You divide by the row's total first and apply expit second, so your rows don't add up "
            "to 1. Swap the two steps.",
            gives=lambda c: _expit(c["scores"] / np.c_[c["scores"].sum(axis=1)]),
        ),
        Mistake(
            "upside_down",
            "the fraction upside down",
            "Each of your numbers is 1 over the right one. The row's total goes underneath.",
            gives=lambda c: 1 / c.expected,
            on=["ordinary"],
        ),
        Mistake(
            "softmax",
            "softmax instead of expit",
            "You use the exponentials of the scores, as softmax does. nnetsauce shares out "
            "their expit, 1 / (1 + e^−f), which never goes above 1.",
            observed=_shares_of(np.exp),
            on=["ordinary"],
        ),
        Mistake(
            "softmax_after_expit",
            "softmax after expit",
            "You apply expit and then softmax, which takes an exponential as well. After expit the "
            "numbers are already positive, so just divide by the row's total.",
            observed=_shares_of(lambda scores: np.exp(_expit(scores))),
            on=["ordinary"],
        ),
        Mistake(
            "exponent_sign",
            "wrong sign in the exponent",
            "Your lowest score gets the highest probability, because you compute expit(−f). Check "
            "the minus sign in 1 / (1 + e^−f).",
            observed=_shares_of(lambda scores: _expit(-scores)),
            on=["ordinary"],
        ),
        Mistake(
            "not_one_over",
            "1 + e^−f instead of 1 over it",
            "You share out 1 + e^−f, where it should be 1 divided by that. Mind the brackets: "
            "Python reads `1 / 1 + x` as `(1 / 1) + x`.",
            observed=_shares_of(lambda scores: 1 + np.exp(-scores)),
            on=["ordinary"],
        ),
        Mistake(
            "exponential_only",
            "e^−f instead of expit",
            "You share out e^−f alone, so the lowest score wins. Expit has two more steps: add 1 "
            "to it, then divide 1 by the result.",
            observed=_shares_of(lambda scores: np.exp(-scores)),
            on=["ordinary"],
        ),
        Mistake(
            "mixed_forms",
            "two forms of expit mixed up",
            "You compute e^f / (1 + e^−f). Expit is 1 / (1 + e^−f), or equally e^f / (1 + e^f), "
            "and yours has the top of one with the bottom of the other.",
            observed=_shares_of(lambda scores: np.exp(scores) * _expit(scores)),
            on=["ordinary"],
        ),
        Mistake(
            "wrong_denominator",
            "a slip under expit's fraction bar",
            "Your curve isn't expit. Under the fraction bar it needs 1 plus e^−f, and yours has "
            "1 minus e^−f.",
            observed=_shares_of(lambda scores: 1 / (1 - np.exp(-scores))),
            on=["ordinary"],
        ),
        Mistake(
            "shifted_scores",
            "shifted the scores first",
            "You subtract the largest score first. That is harmless in softmax, where the shift "
            "cancels, but with expit it changes the answer. Use the scores as they are.",
            observed=_shares_of(
                lambda scores: _expit(scores - scores.max()),
                lambda scores: _expit(scores - np.c_[scores.max(axis=1)]),
            ),
            on=["ordinary"],
        ),
        Mistake(
            "no_expit",
            "no expit",
            "You share out the scores themselves, so a negative score gives a negative "
            "probability. Put them through expit first.",
            observed=_shares_of(np.asarray),
            on=["ordinary"],
        ),
        Mistake(
            "clipped_scores",
            "clipped instead of expit",
            "You cut the scores off at 0 and share out what is left. That rules some classes out "
            "altogether. This exercise asks for expit, which bends them smoothly.",
            observed=_shares_of(lambda scores: scores.clip(0), lambda scores: scores.clip(0, 1)),
            on=["ordinary"],
        ),
        Mistake(
            "winners",
            "returned the winning classes",
            "You return the position of each row's winner. Stop one step earlier, and return the "
            "whole table of probabilities.",
            gives=lambda c: c.expected.argmax(axis=1),
        ),
        Mistake(
            "wrong_total",
            "divided by something other than the row's total",
            "Within each row your numbers are in the right proportions, but they don't add up to "
            "1. Look at what you divide by: it should be that row's own total, after expit.",
            observed=lambda a: has_right_form(a) and _is_out_by_a_factor_per_row(a),
        ),
    ],
)

EXERCISES = [EXPIT_PROBABILITIES]

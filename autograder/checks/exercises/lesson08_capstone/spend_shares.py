"""The check for `spend_shares`."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy.random import Generator

from autograder.checks.comparing import has_right_form, same
from autograder.checks.model import Case, Exercise, Mistake
from autograder.checks.random_inputs import class_names


def _spending_case(
    rng: Generator, before: list[list[float]], late: bool = True, about: str = ""
) -> Case:
    """`before[k]` holds the dollars of each of class k's purchases before the cutoff."""
    classes, month = class_names(rng, len(before)), int(rng.integers(3, 11))
    cutoff = f"2017-{month:02}-15"
    earlier = [f"2017-{month:02}-14", "2016-12-28", f"2017-{month - 1:02}-20"]
    rows = [
        (earlier[(k + turn) % 3], k, float(dollars), "before")
        for k in reversed(range(len(classes)))
        for turn, dollars in enumerate(before[k])
    ]
    if late:
        # Out of date order: there are late ones among the early ones.
        rows.insert(len(rows) // 2, (cutoff, 1, 9.5, "on"))
        days = [f"2017-{month:02}-16", "2018-01-03"]
        after = [(days[k % 2], k, 7.25 + 4 * k, "after") for k in range(len(classes))]
        rows = rows[:1] + after[:1] + rows[1:] + after[1:]
    purchases = [(day, classes[k], dollars) for day, k, dollars, _ in rows]
    dates, columns, amounts, periods = map(np.array, zip(*rows, strict=True))
    # The table has a row for each purchase, with its dollars in its class's column.
    table = np.identity(len(classes))[columns] * amounts[:, None]
    return Case(
        {"purchases": purchases, "cutoff": cutoff, "classes": classes},
        _shares(list(map(sum, before))),
        about=about,
        facts={
            "dates": dates,
            "periods": periods,
            "table": table,
            "early": table[periods == "before"],
        },
        name="absent" if about else "ordinary",
    )


def _spending_cases(rng: Generator) -> Iterator[Case]:
    a, b, c = (int(rng.integers(low, low + 5)) + 0.25 for low in (3, 11, 23))
    # The totals are multiples of 7, so no share is a round number.
    yield _spending_case(rng, [[a, 20 - a], [29]])
    yield _spending_case(rng, [[b], [c, 40 - c], [a, 30 - b, 21 - a]])
    # Three turns apart, the two purchases of b dollars are alike in their date too.
    yield _spending_case(rng, [[c], [b, 2, 3, b], [a], [72 - a - 2 * b - c]])
    missing = [[b], [], [a, 49 - a - b]]
    yield _spending_case(rng, missing, True, "a class is bought only later")
    yield _spending_case(rng, missing, False, "a class is never bought")


def _shares(amounts: Any) -> np.ndarray:
    return np.asarray(amounts) / np.linalg.norm(amounts, 1)


def _spent(case: Case) -> np.ndarray:
    return case.facts["early"].sum(axis=0)


def _keeping(rows: Callable[[Case], Any]) -> Callable[[Case], Any]:
    return lambda case: _shares(case.facts["table"][rows(case)].sum(axis=0))


def _counting(*periods: str) -> Callable[[Case], Any]:
    return _keeping(lambda case: np.isin(case.facts["periods"], periods))


def _comparing(part: slice) -> Callable[[Case], Any]:
    return _keeping(lambda case: [day[part] < case["cutoff"][part] for day in case.facts["dates"]])


def _dividing_in_place(case: Case) -> np.ndarray:
    spent = _spent(case)
    for k in range(len(spent)):
        spent[k] /= spent.sum()
    return spent


def _one_of_each(end: int) -> Callable[[Case], Any]:
    return lambda c: _shares(
        [(list(filter(None, amounts)) or [0])[end] for amounts in c.facts["early"].T]
    )


_ABSENT_CLASS = (
    "absent_class",
    "a class with no purchases is missing",
    "A class with no purchase before the cutoff still needs its share, which is 0. "
    "Start from `classes`, not from the categories that you happen to meet.",
)

SPEND_SHARES = Exercise(
    "spend_shares",
    _spending_cases,
    hints=[
        "There are two steps: add up each class's dollars, then turn the sums into shares. Which "
        "purchases should the first step skip?",
        "Start a running sum at 0 for every class, in a dictionary or a list. Loop over the "
        "purchases, and add each one's dollars to its class only if its date is early enough.",
        "After the loop, add the classes' sums together. Divide each sum by that total, going "
        "through `classes` in order.",
    ],
    shapes={"result": "K"},
    mistakes=[
        Mistake(
            "cutoff_day_counted",
            "counts the cutoff day",
            "You count a purchase made on the cutoff day. That day belongs to the label, so it "
            "is a small leak. Keep only the dates strictly before it.",
            gives=_counting("before", "on"),
        ),
        Mistake(
            "ignores_cutoff",
            "leaks purchases from after the cutoff",
            "You count every purchase, whatever its date. The later ones are what we are trying "
            "to predict, so that is a leak.",
            gives=_counting("before", "on", "after"),
        ),
        Mistake(
            "after_cutoff",
            "counts the wrong side of the cutoff",
            "You count the purchases after the cutoff instead of those before it. An earlier "
            "date is the smaller one.",
            gives=[_counting("after"), _counting("on", "after")],
            on=["ordinary"],
        ),
        Mistake(
            "part_of_the_date",
            "compares only part of the date",
            "You compare only part of each date. The year, the month and the day all matter, and "
            "`<` on the whole text takes care of all three.",
            gives=[_comparing(np.s_[5:7]), _comparing(np.s_[5:]), _comparing(np.s_[:7])],
        ),
        Mistake(
            "fixed_cutoff",
            "a fixed cutoff",
            "The cutoff won't always be 1 July 2017. Compare with the argument `cutoff`.",
            gives=_keeping(lambda case: case.facts["dates"] < "2017-07-01"),
        ),
        Mistake(
            "total_leaks",
            "the total includes later purchases",
            "Each class's dollars are right, but you divide by the total of all the purchases. "
            "That lets the future leak in, and the shares don't add up to 1.",
            gives=lambda case: _spent(case) / case.facts["table"].sum(),
        ),
        Mistake(
            "dollars_not_shares",
            "dollars instead of shares",
            "Those are the right dollars. Now divide each by their total.",
            gives=_spent,
        ),
        Mistake(
            "total_changes",
            "the total changes as you divide",
            "You work the total out again after some sums have already become shares. Work it "
            "out once, before you divide any of them.",
            gives=_dividing_in_place,
        ),
        Mistake(
            "counts_purchases",
            "counts purchases instead of dollars",
            "You give each class's share of the number of purchases. Add up the dollars instead.",
            gives=lambda case: _shares(np.count_nonzero(case.facts["early"], axis=0)),
        ),
        Mistake(
            "overwrites",
            "keeps one purchase of each class",
            "Only one purchase of each class counts. `=` replaces the running sum; `+=` adds.",
            gives=[_one_of_each(0), _one_of_each(-1)],
        ),
        Mistake(
            "assumes_date_order",
            "assumes the purchases are in date order",
            "You stop at the first purchase that is too late. They can come in any order, so skip "
            "that one and carry on.",
            gives=_keeping(
                lambda case: np.logical_and.accumulate(case.facts["periods"] == "before")
            ),
        ),
        Mistake(
            "first_purchase_only",
            "only the first purchase counts",
            "Only the first purchase counts. Every one before the cutoff should.",
            gives=_keeping(lambda case: [0]),
        ),
        Mistake(
            "cents_dropped",
            "cents cut off",
            "The cents are lost as you add up. An array of integers cuts off what is put in it, "
            "and so does `int`.",
            gives=lambda c: _shares(np.floor(c.facts["early"]).sum(axis=0)),
        ),
        Mistake(
            "divided_by_count",
            "divides by the number of purchases",
            "You divide by a number of purchases. A share is out of the total dollars.",
            gives=[
                lambda c: _spent(c) / len(c["purchases"]),
                lambda c: _spent(c) / len(c.facts["early"]),
            ],
        ),
        Mistake(
            "percentages",
            "percentages instead of shares",
            "Those are percentages. Shares run from 0 to 1, so leave out the 100.",
            gives=[
                lambda case: 100 * case.expected,
                lambda case: np.round(100 * case.expected, 2),
                lambda case: np.round(100 * case.expected, 1),
                lambda case: np.round(100 * case.expected),
            ],
        ),
        Mistake(
            "class_order",
            "not in the order of classes",
            "The shares are right, but not in the order of `classes`. Build the result by going "
            "through `classes` as it is given.",
            observed=lambda a: has_right_form(a) and same(sorted(a.value), sorted(a.case.expected)),
            on=["ordinary"],
        ),
        Mistake(*_ABSENT_CLASS, gives=lambda case: case.expected[case.expected > 0]),
        Mistake(*_ABSENT_CLASS, raises="^KeyError", on=["absent"], right_on=["ordinary"]),
        Mistake(
            "classes_typed_in",
            "the lesson's classes are typed in",
            "You type in the names of the lesson's three classes. They won't always be those, "
            "so take them from the argument `classes`.",
            raises="^(Key|Value)Error",
            code=lambda source: bool(source.find('"meat"') and source.find('"produce"')),
        ),
        Mistake(
            "returns_dict",
            "returns a dictionary",
            "You return a dictionary. Return just the shares, as a list in the order of `classes`.",
            malformed=lambda attempt: isinstance(attempt.value, dict),
        ),
    ],
)

EXERCISES = [SPEND_SHARES]

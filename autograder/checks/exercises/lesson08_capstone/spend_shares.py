"""The check for `spend_shares`."""

from typing import Any

from numpy.random import Generator

from autograder.checks.comparing import same
from autograder.checks.exercises import habits
from autograder.checks.inputs import MANY, Cases, plain
from autograder.checks.model import Case, Exercise, Mistake


def _spending(rng: Generator, before: Any, late: bool = True, **details: Any) -> Case:
    """`before[k]` holds the dollars of each of class k's purchases before the cutoff."""
    classes, month = plain(rng).classes(len(before)), int(rng.integers(3, 11))
    cutoff = f"2017-{month:02}-15"
    earlier = [f"2017-{month:02}-14", "2014-12-28", f"2017-{month - 1:02}-20"]
    purchases = [
        (earlier[(k + turn) % 3], classes[k], dollars)
        for k in reversed(range(len(classes)))
        for turn, dollars in enumerate(before[k])
    ]
    if late:  # out of date order: there are late ones among the early ones
        purchases.insert(len(purchases) // 2, (cutoff, classes[1], 9.5))
        purchases.insert(2, (f"2017-{month:02}-16", classes[0], 7.25))
        purchases.append(("2018-01-03", classes[-1], 11.25))
    return Case({"purchases": purchases, "cutoff": cutoff, "classes": classes}, **details)


def _cases(rng: Generator) -> Cases:
    a, b, c = (int(rng.integers(low, low + 5)) + 0.25 for low in (3, 11, 23))
    # The totals are multiples of 7, so no share is a round number.
    yield _spending(rng, [[a, 20 - a], [29.0]], name="plain")
    yield _spending(rng, [[b], [c, 40 - c], [a, 30 - b, 21 - a]], name="plain")
    # Three turns apart, the two purchases of b dollars are alike in their date too.
    yield _spending(rng, [[c], [b, 2.0, 3.0, b], [a], [72 - a - 2 * b - c]], name="plain")
    yield _spending(
        rng, [[b], [], [a, 49 - a - b]], name="absent", about="a class is bought only later"
    )
    for about, before in {
        "there is one purchase": [[], [c], []],
        "the dollars are integers": [[3, 0, 5], [8], [5]],
        "only a few cents were spent": [[0.03], [0.0, 0.11], [0.07]],
        "one purchase is very large": [[25_000.5], [a], [b]],
    }.items():
        yield _spending(rng, before, False, about=about)
    many = [[k + 1.5] * (MANY // 12) for k in range(12)]
    yield _spending(rng, many, name="many_rows", about="there are many purchases")


_EARLY, _ADD, _TOTAL = "date < cutoff", "spent[category] += dollars", "sum(spent.values())"
_SHARE = "spent[name] / total"
_ABSENT_CLASS = (
    "absent_class",
    "a class with no purchases is missing",
    "A class with no purchase before the cutoff still needs its share. Do you start from "
    "`classes`, or from the categories that you happen to meet?",
)

SPEND_SHARES = Exercise(
    "spend_shares",
    _cases,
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
            "the cutoff day counted",
            "These shares take in a purchase made on the cutoff day. That day belongs to the "
            "label, so it is a small leak. Which dates are strictly before it?",
            wrong={_EARLY: "date <= cutoff"},
        ),
        Mistake(
            "ignores_cutoff",
            "purchases from after the cutoff leak in",
            "These shares take in every purchase, whatever its date. Which ones are we trying to "
            "predict?",
            wrong={_EARLY: "True"},
        ),
        Mistake(
            "part_of_the_date",
            "only part of the date compared",
            "These shares come from comparing only part of each date. What does `<` make of the "
            "whole text?",
            wrong=[{_EARLY: f"date[{part}] < cutoff[{part}]"} for part in ("5:7", "5:", ":7")],
        ),
        Mistake(
            "total_leaks",
            "the total includes later purchases",
            "Each class's dollars are right, but they are shares of all the purchases, which lets "
            "the future leak in. What total makes the shares add up to 1?",
            wrong={_TOTAL: "sum(dollars for *_, dollars in purchases)"},
        ),
        Mistake(
            "dollars_not_shares",
            "dollars instead of shares",
            "These are the right dollars. What share of their total is each?",
            wrong={" / total": ""},
        ),
        Mistake(
            "counts_purchases",
            "purchases counted instead of dollars",
            "These are each class's share of the number of purchases. What should be added up?",
            wrong={"+= dollars": "+= 1"},
        ),
        Mistake(
            "overwrites",
            "one purchase of each class kept",
            "Only one purchase of each class counts. Is each one added to the running sum, or does "
            "it replace it?",
            wrong={"+=": ["=", "= spent[category] or"]},
        ),
        Mistake(
            "assumes_date_order",
            "the purchases taken to be in date order",
            "These shares stop at the first purchase that is too late. Can an earlier one follow?",
            wrong={_ADD: f"{_ADD}\n        else: break"},
        ),
        Mistake(
            "class_order",
            "not in the order of classes",
            "The shares are right, but not their order. Do you follow `classes` as it is given?",
            observed=lambda a: a.value.ndim == 1 and same(sorted(a.value), sorted(a.case.expected)),
            on=["plain"],
        ),
        Mistake(
            "returns_dict",
            "returns a dictionary",
            "You return a dictionary. How can you list its shares in the order of `classes`?",
            malformed=lambda attempt: isinstance(attempt.value, dict),
        ),
        habits.percentages(
            "percentages", wrong={_SHARE: [f"100 * {_SHARE}", f"round(100 * {_SHARE}, 2)"]}
        ),
        Mistake(*_ABSENT_CLASS, wrong={"in classes]": "in classes if spent[name]]"}),
        Mistake(*_ABSENT_CLASS, raises="^KeyError", on=["absent"], right_on=["plain"]),
    ],
)

"""The check for `route`."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy.random import Generator

from autograder.checks.comparing import same
from autograder.checks.model import Attempt, Case, Exercise, Mistake
from autograder.checks.random_inputs import class_names


def _routing_case(
    rng: Generator, classes: list[str], tops: list[int], threshold: int, about: str = ""
) -> Case:
    """Rows whose largest probabilities are `tops`, in hundredths like the threshold."""
    K = len(classes)
    winners = np.resize(np.roll(range(K), -1), len(tops))
    rows = []
    for top, winner in zip(tops, winners, strict=True):
        rest = rng.permutation(np.bincount(np.arange(100 - top) % (K - 1)))
        rows.append(np.insert(rest, winner, top))
    P, sure = np.array(rows) / 100, np.array(tops) >= threshold
    return Case(
        {"P": P, "classes": classes, "threshold": threshold / 100},
        np.where(sure, np.array(classes)[winners], "person"),
        about=about,
        facts={"winners": winners, "sure": sure, "tops": np.array(tops) / 100},
    )


def _routing_cases(rng: Generator) -> Iterator[Case]:
    def teams(K: int) -> list[str]:
        return [f"{name} team" for name in class_names(rng, K)]

    low, high = int(rng.integers(56, 64)), int(rng.integers(76, 88))
    yield _routing_case(rng, teams(3), [low + 20, low - 2, low + 2, 40], low)
    yield _routing_case(rng, teams(2), [high - 3, high + 5, high + 1, 55, high - 1], high)
    yield _routing_case(rng, teams(4), [31, 34, 90, 37, 28, 45, 32], 20)
    yield _routing_case(rng, teams(5), [24, 60, 33], 0, "the threshold is 0")
    yield _routing_case(rng, teams(3), [high, low], high, "a probability equals the threshold")
    yield _routing_case(rng, ["vip", "ads", "web"], [low, high], 70, "the class names are short")
    # Rounding to two decimals or three would let the first row through.
    near = _routing_case(rng, teams(3), [high - 1, low], high, "no row quite reaches the threshold")
    near["P"][0, :2] += -0.0096, 0.0096
    near.facts["tops"][0] += 0.0096
    yield near


def _sent(case: Case, sure: Any = None, names: Any = None) -> np.ndarray:
    """The right result, but for who counts as sure or what each is called."""
    names = np.array(case["classes"])[case.facts["winners"]] if names is None else names
    return np.where(case.facts["sure"] if sure is None else sure, names, "person")


def _calling_it(word: str) -> Callable[[Case], Any]:
    return lambda case: np.where(case.facts["sure"], _sent(case), word)


def _says(attempt: Attempt, names: Any) -> bool:
    """Whether the sure rows get these numbers. Beside "person", they may have become text."""
    wanted = _sent(attempt.case, names=np.array(names, str)).tolist()
    return [str(entry).removesuffix(".0") for entry in attempt.value.flat] == wanted


def _past_the_threshold(end: int) -> Callable[[Case], Any]:
    def gives(case: Case) -> np.ndarray:
        reached = [
            np.append(np.flatnonzero(row >= case["threshold"])[::end], 0) for row in case["P"]
        ]
        return _sent(case, names=[case["classes"][places[0]] for places in reached])

    return gives


ROUTE = Exercise(
    "route",
    _routing_cases,
    hints=[
        "Decide one row at a time. You need two things from it: its largest probability, and "
        "where that is.",
        "Loop over the rows of P. Compare the row's largest number with the threshold. If it is "
        "big enough, use its position to look up a name in `classes`.",
    ],
    shapes={"P": "n K", "result": "n"},
    example=Case(
        {
            "P": np.array([[0.1, 0.9], [0.6, 0.4]]),
            "classes": ["sales", "support"],
            "threshold": 0.7,
        },
        ["support", "person"],
        facts={"winners": [1, 0], "sure": np.array([True, False]), "tops": np.array([0.9, 0.6])},
    ),
    mistakes=[
        Mistake(
            "strict_threshold",
            "more than, instead of at least",
            'A probability exactly equal to the threshold is "at least" the threshold, so that '
            "message should go to its class.",
            gives=lambda case: _sent(case, case.facts["tops"] > case["threshold"]),
        ),
        Mistake(
            "comparison_reversed",
            "sends the sure ones to a person",
            "Your comparison is the wrong way round: the doubtful messages go to a class, and the "
            "sure ones to a person.",
            gives=[
                lambda case: _sent(case, ~case.facts["sure"]),
                lambda case: _sent(case, case.facts["tops"] <= case["threshold"]),
            ],
        ),
        Mistake(
            "ignores_threshold",
            "never sends to a person",
            "Every message goes to its likeliest class, however unsure the model is. Compare each "
            "row's own largest probability with the threshold.",
            gives=lambda case: _sent(case, True),
        ),
        Mistake(
            "whole_table_max",
            "one decision for the whole table",
            "You compare the largest number in all of P with the threshold, so one sure message "
            "lets every other through. Use each row's own largest probability.",
            gives=[
                lambda case: _sent(case, case["P"].max() >= case["threshold"]),
                lambda case: _sent(case, True) if any(case.facts["sure"]) else "person",
                lambda case: _sent(case, True) if any(case.facts["sure"]) else ["person"],
            ],
        ),
        Mistake(
            "rounded_first",
            "rounds before comparing",
            "A probability just short of the threshold gets through. Compare it as it is, without "
            "rounding.",
            gives=lambda case: _sent(case, case.facts["tops"].round(2) >= case["threshold"]),
        ),
        Mistake(
            "positions",
            "positions instead of labels",
            "You return the position of the likeliest class. Look its name up in `classes`.",
            observed=lambda a: _says(a, a.case.facts["winners"]),
        ),
        Mistake(
            "position_compared",
            "compares the position with the threshold",
            "You compare the position of the largest probability with the threshold. `argmax` "
            "gives where it is; `max` gives how large it is.",
            gives=lambda case: _sent(case, np.array(case.facts["winners"]) >= case["threshold"]),
        ),
        Mistake(
            "sorted_classes",
            "assumes sorted classes",
            "You look the names up in alphabetical order. P's columns follow `classes` as given.",
            gives=lambda c: _sent(c, names=np.sort(c["classes"])[c.facts["winners"]]),
        ),
        Mistake(
            "any_class_past_threshold",
            "not the likeliest class",
            "With a low threshold, several classes can reach it. You take the first or last of "
            "those, but the message should go to the likeliest.",
            gives=[_past_the_threshold(1), _past_the_threshold(-1)],
        ),
        Mistake(
            "least_likely",
            "picks the least likely class",
            "You pick the class with the smallest probability, not the largest.",
            gives=lambda c: _sent(c, names=np.array(c["classes"])[c["P"].argmin(axis=1)]),
        ),
        Mistake(
            "probability_for_name",
            "probabilities instead of labels",
            "You return the largest probability itself. Use its position to look up a name.",
            observed=lambda a: _says(a, a.case.facts["tops"]),
        ),
        Mistake(
            "person_misspelt",
            '"person" is spelled differently',
            'The doubtful messages need exactly the string "person", in lower case.',
            gives=[_calling_it("Person"), _calling_it("human"), _calling_it("a person")],
        ),
        Mistake(
            "class_for_person",
            'the last class instead of "person"',
            'The doubtful messages all get the last name in `classes`, instead of "person". If you '
            "mark them with -1, remember that position -1 means the last item of a list.",
            gives=lambda case: _calling_it(case["classes"][-1])(case),
        ),
        Mistake(
            "none_for_person",
            'None instead of "person"',
            'Some of your entries are None. A doubtful message needs the string "person".',
            malformed=lambda a: (
                isinstance(a.value, list)
                and same(["person" if name is None else name for name in a.value], a.case.expected)
            ),
        ),
        Mistake(
            "person_always_added",
            'adds "person" for every row',
            'You add "person" even after adding a class. Put that line under an `else`.',
            gives=lambda c: [x for name in _sent(c) for x in dict.fromkeys([name, "person"])],
        ),
        Mistake(
            "fixed_threshold",
            "a fixed threshold",
            "You compare with a fixed number. Use the argument `threshold`.",
            gives=[
                lambda case: _sent(case, case.facts["tops"] >= 0.7),
                lambda case: _sent(case, case.facts["tops"] >= 0.5),
            ],
        ),
        Mistake(
            "doubtful_dropped",
            "doubtful messages left out",
            'The doubtful messages are missing from your list. Each needs the entry "person".',
            gives=lambda case: _sent(case)[case.facts["sure"]],
        ),
        Mistake(
            "person_cut_short",
            '"person" is cut short',
            "A NumPy array of strings has room only for its longest name, and cuts off anything "
            "longer that is stored in it. Build a plain list instead.",
            gives=[
                lambda case: _sent(case).astype(np.array(case["classes"]).dtype),
                lambda case: _sent(case).astype("U1"),
                lambda case: _sent(case).astype("U6"),
            ],
        ),
    ],
)

EXERCISES = [ROUTE]

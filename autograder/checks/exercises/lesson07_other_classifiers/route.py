"""The check for `route`."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.random import Generator

from autograder.checks.comparing import same
from autograder.checks.exercises.ties import EVERY_TIED_LABEL, any_allowed, tied
from autograder.checks.inputs import Draw, plain, spread
from autograder.checks.model import Case, Exercise, Mistake


def _input(draw: Draw) -> dict[str, Any] | None:
    """The threshold lies just above the lowest of the rows' largest probabilities."""
    P = draw.probabilities(draw.n, draw.K)
    threshold = min(round(float(P.max(axis=1).min()) + 0.005, 3), 1)
    if draw.n > 3 and P.max() < threshold:
        return None
    return {"P": P, "classes": draw.classes(draw.K), "threshold": threshold}


def _cases(rng: Generator) -> Iterator[Case]:
    yield from spread(rng, _input, without=["ties", "integer_labels", "shuffled_integers"])
    teams = [f"{name} team" for name in plain(rng).classes(3)]
    P = np.array([[0.05, 0.15, 0.8], [0.3, 0.38, 0.32], [0.7, 0.2, 0.1]])
    for threshold in 0.25, 0.9:  # several classes reach the first, and none the second
        yield Case({"P": P, "classes": teams, "threshold": threshold})
    for about, rows, classes, threshold in [
        ("the threshold is 0", P, teams, 0),
        ("a probability equals the threshold", P, teams, 0.7),
        ("no row quite reaches the threshold", P + [-4e-5, 8e-5, -4e-5], teams, 0.8),
        ("the class names are short", P, ["vip", "ads", "web"], 0.5),
        ("two classes are very close", np.array([[0.4998, 0.5002, 0]]), teams, 0.4),
    ]:
        yield Case({"P": rows, "classes": classes, "threshold": threshold}, about=about, extra=True)
    arguments = {"P": np.array([[0.5, 0.5, 0], [0.4, 0.2, 0.4]]), "classes": teams}
    yield tied(arguments | {"threshold": 0.45}, [teams[:2], ["person"]])


def _past_the_threshold(end: int) -> dict[str, str]:
    return {"row.argmax()": f"(row >= threshold).nonzero()[0][{end}]"}


_NAME, _SURE, _OTHERWISE = "classes[row.argmax()]", "row.max() >= threshold", ' else "person"'

ROUTE = Exercise(
    "route",
    _cases,
    hints=[
        "Decide one row at a time. You need two things from it: its largest probability, and "
        "where that is.",
        "Loop over the rows of P. Compare the row's largest number with the threshold. If it is "
        "big enough, use its position to look up a name in `classes`.",
    ],
    shapes={"P": "n K", "result": "n"},
    returns=["result"],
    judge=any_allowed,
    example=Case(
        {"P": np.array([[0.1, 0.9], [0.6, 0.4]]), "classes": ["sales", "support"], "threshold": 0.7}
    ),
    mistakes=[
        Mistake(
            "strict_threshold",
            "more than, instead of at least",
            "A probability exactly equal to the threshold goes to a person. Is it “at least” the "
            "threshold?",
            wrong={">=": ">"},
        ),
        Mistake(
            "comparison_reversed",
            "the sure ones sent to a person",
            "The doubtful messages go to a class, and the sure ones to a person. Which way round "
            "is the comparison?",
            wrong=[{">=": "<"}, {">=": "<="}],
        ),
        Mistake(
            "whole_table_max",
            "one decision for the whole table",
            "One sure message lets every other through, as when the largest number in all of `P` "
            "is compared. Whose largest probability should decide about a row?",
            wrong=[
                {"row.max()": "P.max()"},
                *(
                    {_SURE: "True", "in P]": f"in P] if P.max() >= threshold else {once}"}
                    for once in ("'person'", ["person"])
                ),
            ],
        ),
        Mistake(
            "ignores_threshold",
            "nothing sent to a person",
            "Every message goes to its likeliest class, however unsure the model is. Is each row's "
            "own largest probability compared with the threshold?",
            wrong={_SURE: "True"},
        ),
        Mistake(
            "rounded_first",
            "rounded before comparing",
            "A probability just short of the threshold gets through, as it does once it is "
            "rounded. Is it compared just as it is?",
            wrong=[{"row.max()": f"row.max().round({decimals})"} for decimals in (1, 2, 3, 4)],
        ),
        Mistake(
            "positions",
            "positions instead of labels",
            "These are the positions of the likeliest classes. Where are their names?",
            wrong={_NAME: "row.argmax()"},
        ),
        Mistake(
            "position_compared",
            "the position compared with the threshold",
            "These results come of comparing the winner's position with the threshold. Which of "
            "`max` and `argmax` says how large it is?",
            wrong={"row.max()": "row.argmax()"},
        ),
        Mistake(
            "sorted_classes",
            "the classes taken in sorted order",
            "These names come of looking the winners up in alphabetical order. Which order do the "
            "columns of `P` follow?",
            wrong={"classes[": "sorted(classes)["},
        ),
        Mistake(
            "any_class_past_threshold",
            "not the likeliest class",
            "With a low threshold, several classes can reach it, and these are the first or last "
            "of those. Which of them should get the message?",
            wrong=[_past_the_threshold(0), _past_the_threshold(-1)],
        ),
        Mistake(
            "probability_for_name",
            "probabilities instead of labels",
            "These are the largest probabilities themselves. Which class does each belong to?",
            wrong={_NAME: "row.max()"},
        ),
        Mistake(
            "person_misspelt",
            '"person" is spelled differently',
            "The doubtful messages get another word. Which exact string does the task ask for?",
            wrong=[{'"person" for': f"{word!r} for"} for word in ("Person", "human", "a person")],
        ),
        Mistake(
            "class_for_person",
            'the last class instead of "person"',
            'The doubtful messages all get the last name in `classes`, instead of "person". If '
            "they are marked with -1, which item of a list is at that position?",
            wrong={_OTHERWISE: " else classes[-1]"},
        ),
        Mistake(
            "none_for_person",
            'None instead of "person"',
            "Some of your entries are None. Which string does a doubtful message need?",
            malformed=lambda a: (
                isinstance(a.value, list)
                and same(["person" if name is None else name for name in a.value], a.case.expected)
            ),
        ),
        Mistake(
            "person_always_added",
            '"person" added for every row',
            'There is a "person" even after a class has been chosen. Is that line under an `else`?',
            gives=lambda c: [x for name in c.expected for x in dict.fromkeys([name, "person"])],
        ),
        Mistake(
            "doubtful_dropped",
            "doubtful messages left out",
            "The doubtful messages are missing from the list. Which entry does each need?",
            gives=lambda case: [name for name in case.expected if name != "person"],
        ),
        Mistake(
            "person_cut_short",
            '"person" is cut short',
            "A NumPy array of strings has room only for its longest name, and cuts off anything "
            "longer that is stored in it. Would a plain list do that?",
            gives=[
                lambda case: np.array(case.expected, np.array(case["classes"]).dtype),
                lambda case: np.array(case.expected, "U1"),
                lambda case: np.array(case.expected, "U6"),
            ],
        ),
        EVERY_TIED_LABEL,
    ],
)

EXERCISES = [ROUTE]

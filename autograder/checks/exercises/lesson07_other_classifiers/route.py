"""The check for `route`."""

import numpy as np

from autograder.checks.exercises import habits
from autograder.checks.exercises.ties import EVERY_TIED_LABEL, any_allowed, tied
from autograder.checks.inputs import Arguments, Cases, Draw, plain, spread
from autograder.checks.model import Case, Exercise, Mistake


def _input(draw: Draw) -> Arguments | None:
    """The threshold lies just above the lowest of the rows' largest probabilities."""
    P = draw.probabilities(draw.n, draw.K)
    threshold = min(round(float(P.max(axis=1).min()) + 0.005, 3), 1)
    if draw.n > 3 and P.max() < threshold:
        return None
    return {"P": P, "classes": draw.classes(draw.K), "threshold": threshold}


def _cases(rng: np.random.Generator) -> Cases:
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
        yield Case({"P": rows, "classes": classes, "threshold": threshold}, about=about)
    arguments = {"P": np.array([[0.5, 0.5, 0], [0.4, 0.2, 0.4]]), "classes": teams}
    yield tied(arguments | {"threshold": 0.45}, [teams[:2], ["person"]])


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
        habits.strict_threshold("strict_threshold", wrong={">=": ">"}),
        Mistake(
            "whole_table_max",
            "one decision for the whole table",
            "One sure message lets every other through, as when the largest number in all of `P` "
            "is compared. Whose largest probability should decide about a row?",
            wrong={"row.max()": "P.max()"},
        ),
        habits.positions("positions", wrong={"classes[row.argmax()]": "row.argmax()"}),
        habits.sorted_classes("sorted_classes", wrong={"classes[": "sorted(classes)["}),
        Mistake(
            "any_class_past_threshold",
            "not the likeliest class",
            "With a low threshold, several classes can reach it, and these are the first or last "
            "of those. Which of them should get the message?",
            wrong=[{"row.argmax()": f"(row >= threshold).nonzero()[0][{end}]"} for end in (0, -1)],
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
            gives=lambda case: np.array(case.expected, np.array(case["classes"]).dtype),
        ),
        EVERY_TIED_LABEL,
    ],
)

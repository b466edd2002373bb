"""The check for `average_precision`."""

from autograder.checks.exercises import habits
from autograder.checks.exercises.lesson11_ranking import rankings
from autograder.checks.model import Mistake

AVERAGE_PRECISION = rankings.exercise(
    "average_precision",
    mistakes=[
        Mistake(
            "every_threshold",
            "averaged over the negatives' scores too",
            "This averages the precision at every score. Whose scores should take a turn as the "
            "threshold?",
            wrong={"scores[positive]": ["scores", "np.unique(scores)"]},
        ),
        habits.ties_by_order("ties_by_order", wrong=rankings.ties_broken("precisions = []")),
        habits.strict_threshold("strict_threshold", wrong={">=": ">"}),
        Mistake(
            "pooled",
            "one share of all the picks together",
            "This adds up the hits and the picks of every threshold, and divides once. Which comes "
            "first, each threshold's share or the average?",
            wrong={"append(positive[picked].mean())": "extend(positive[picked])"},
        ),
        Mistake(
            "recall",
            "recalls instead of precisions",
            "This averages the share of the positives that are picked, which is recall. "
            "Precision is a share of what?",
            wrong={"positive[picked]": "picked[positive]"},
        ),
    ],
    hints=[
        "Follow the table. Loop over the positives' scores, and let each be the threshold.",
        "At each threshold, make the mask `picked`. Use it to take those rows out of `positive`, "
        "and find the share of them that are `True`.",
    ],
)

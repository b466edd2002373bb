"""The check for `auc`."""

import numpy as np

from autograder.checks.exercises import habits
from autograder.checks.exercises.lesson11_ranking import rankings
from autograder.checks.model import Mistake

_PAIRS = "(len(positives) * len(negatives))"

AUC = rankings.exercise(
    "auc",
    mistakes=[
        Mistake(
            "ties_miscounted",
            "a tie not counted as half a win",
            "This is right until a positive ties with a negative. How much of a win is a tie, and "
            "is each counted just once?",
            wrong={"0.5 *": ["0 *", "1 *", "1.5 *"]},
        ),
        habits.ties_by_order("ties_by_order", wrong=rankings.ties_broken("positives, negatives =")),
        Mistake(
            "against_everyone",
            "positives played against each other too",
            "This counts a positive's wins over every row. Who should its opponents be?",
            wrong={"> negatives": "> scores", "== negatives": "== scores"},
        ),
        Mistake(
            "one_game_each",
            "each positive plays only one negative",
            "This pairs the positives off with the negatives, as `zip` does. How many negatives "
            "should each positive meet?",
            wrong=lambda s, p: (
                np.mean([np.sign(a - b) + 1 for a, b in zip(s[p], s[~p], strict=False)]) / 2
            ),
        ),
        Mistake(
            "ties_left_out",
            "tied pairs left out",
            "This is the share of wins among the pairs that don't tie. What does a tie add to the "
            "wins, and to the games?",
            wrong={"0.5 *": "0 *", _PAIRS: "np.sum(positives[:, None] != negatives)"},
        ),
    ],
    hints=[
        "First split the scores in two, with the masks `positive` and `~positive`.",
        "For one positive's score, `score > negatives` is `True` for each negative that it beats, "
        "and a sum counts those. Count its ties in the same way.",
        "Add up the wins and half the ties over all the positives. Divide once, at the end.",
    ],
)

"""The check for `auc`."""

from autograder.checks.exercises.lesson11_ranking import rankings
from autograder.checks.model import Exercise, Mistake

_PAIRS = "(len(positives) * len(negatives))"

AUC = Exercise(
    "auc",
    rankings.with_ties,
    shapes={"scores": "n", "positive": "n"},
    example=rankings.NINE,
    forbidden=rankings.METRICS,
    mistakes=[
        Mistake(
            "ties_lose",
            "a tie counted as a loss",
            "This is right until a positive ties with a negative, and then too low. How much of a "
            "win is a tie?",
            wrong={"0.5 *": "0 *"},
        ),
        Mistake(
            "ties_win",
            "a tie counted as a whole win or more",
            "This is right until a positive ties with a negative, and then too high. Does a tie "
            "get counted just once, as half a win?",
            wrong=[{"0.5 *": "1 *"}, {"score > negatives": "score >= negatives"}],
        ),
        Mistake(
            "ties_by_order",
            "ties settled by the order of the rows",
            "Here a tie is a win or a loss, depending on which row came first. Sorting has to put "
            "one of them ahead, so how will you give each tie a half?",
            wrong=rankings.ties_broken("positives, negatives ="),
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

EXERCISES = [AUC]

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
        Mistake(
            "against_everyone",
            "positives played against each other too",
            "This counts a positive's wins over every row. Who should its opponents be?",
            wrong={"> negatives": "> scores", "== negatives": "== scores"},
        ),
        Mistake(
            "negative_wins",
            "the chance that the negative wins",
            "This is 1 minus the AUC. In a win, which of the two has the higher score?",
            gives=lambda case: 1 - case.expected,
        ),
        Mistake(
            "never_below_half",
            "a poor ranking turned round",
            "This is never below 0.5. But a ranking can be worse than dice. What should it score "
            "if the positives come last?",
            gives=lambda case: max(case.expected, 1 - case.expected),
        ),
        Mistake(
            "wrong_total",
            "the wins not divided by the number of pairs",
            "This has the right wins, over the wrong total. Each positive plays each negative "
            "once, so how many games are there?",
            wrong=[
                {_PAIRS: total}
                for total in (
                    "1",
                    "len(scores)",
                    "len(scores) ** 2",
                    "len(positives)",
                    "len(negatives)",
                    "(len(scores) * (len(scores) - 1) / 2)",
                )
            ],
        ),
        Mistake(
            "no_brackets",
            "divided by one count and multiplied by the other",
            "Python reads `a / b * c` as `(a / b) * c`. Are both counts below the line?",
            wrong=[{_PAIRS: _PAIRS[1:-1]}, {_PAIRS: "len(negatives) * len(positives)"}],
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

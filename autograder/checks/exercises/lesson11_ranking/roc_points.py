"""The check for `roc_points`."""

from autograder.checks.exercises import habits
from autograder.checks.exercises.lesson11_ranking import rankings
from autograder.checks.model import Mistake

_FALSE = {"picked[~positive]": "(~positive)[picked]"}
_TRUE = {"picked[positive]": "positive[picked]"}
_THRESHOLDS = "np.unique(scores)[::-1]"


def _row_by_row(order: str) -> dict[str, str]:
    return {
        f"threshold in {_THRESHOLDS}": "taken in range(1, len(scores) + 1)",
        "scores >= threshold": f"np.argsort({order}) < taken",
    }


ROC_POINTS = rankings.exercise(
    "roc_points",
    mistakes=[
        Mistake(
            "rising_threshold",
            "thresholds from the lowest to the highest",
            "After the start, these rows jump to `[1, 1]` and work back. In which order does "
            "`np.unique` give the scores?",
            wrong={"[::-1]": ""},
        ),
        habits.strict_threshold(
            "strict_threshold", wrong={">=": ">", "[[0, 0]]": ["[[0, 0]]", "[]"]}
        ),
        Mistake(
            "ties_split",
            "a row for every score, even a repeated one",
            "There are too many rows when scores tie. A threshold takes tied scores all together, "
            "so how many rows should they make?",
            wrong=[
                {"np.unique": "np.sort"},
                _row_by_row("np.argsort(-scores, kind='stable')"),
                _row_by_row("np.argsort(scores, kind='stable')[::-1]"),
            ],
        ),
        Mistake(
            "wrong_total",
            "counts, or shares of the wrong total",
            "These are counts, or shares of all the rows or of the picked ones, so the curve "
            "doesn't end at `[1, 1]`. What should each rate be a share of?",
            wrong=[{".mean()": [".sum()", ".sum() / len(scores)"]}, _FALSE, _FALSE | _TRUE],
        ),
    ],
    hints=[
        "Start a list with `[0, 0]`. Then loop over the different scores, highest first, and add "
        "one row for each.",
        "At each threshold, make the mask `picked`, as in the cell above the slider. Split it into "
        "the positives' entries and the negatives'.",
        "The mean of an array of `True` and `False` is the share that are `True`. That turns each "
        "part into its rate.",
    ],
)

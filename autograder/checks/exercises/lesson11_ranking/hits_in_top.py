"""The check for `hits_in_top`."""

import numpy as np

from autograder.checks.exercises import habits
from autograder.checks.exercises.lesson11_ranking.rankings import NOT_FOR_A_RANKING, ranking
from autograder.checks.inputs import Arguments, Cases, Draw, plain, spread
from autograder.checks.model import Case, Exercise, Mistake


def _input(draw: Draw) -> Arguments:
    return ranking(draw) | {"budget": max(3, draw.n * 9 // 10 - 1)}


def _cases(rng: np.random.Generator) -> Cases:
    yield from spread(rng, _input, without=NOT_FOR_A_RANKING)
    rows = ranking(plain(rng))
    for budget in 1, 2, 4:
        yield Case(rows | {"budget": budget})
    yield Case(rows | {"budget": 0}, about="the budget is 0")
    for kind, about in (True, "every row is positive"), (False, "no row is positive"):
        yield Case(rows | {"positive": np.full(5, kind), "budget": 5}, about=about)


HITS_IN_TOP = Exercise(
    "hits_in_top",
    _cases,
    shapes={"scores": "n", "positive": "n"},
    example=Case(
        {"scores": np.array([0.3, 0.8, 0.1, 0.6]), "positive": np.arange(4) < 3, "budget": 2}
    ),
    mistakes=[
        habits.lowest_first("lowest_first", wrong={"[::-1]": ""}),
        Mistake(
            "not_sorted",
            "the rows taken in the order that they came",
            "These are the hits among the first or last rows, whatever their scores. If the scores "
            "are put in order, does `positive` get the same order?",
            wrong=[{"queue[:budget]": ":budget"}, {"np.argsort(scores)": "np.arange(len(scores))"}],
        ),
        Mistake(
            "zero_budget",
            "a budget of 0 picks everyone",
            "With a budget of 0, every positive is counted. -0 is just 0, so what does a slice "
            "from `-budget` to the end hold then?",
            wrong={"queue[:budget]": "queue[: budget or None]"},
        ),
    ],
    hints=[
        "Get the row numbers in order, with the highest score first, as the cell above the task "
        "does. Then keep the first `budget` of them.",
        "An array of row numbers picks those entries out of `positive`. A sum counts the `True`s.",
    ],
)

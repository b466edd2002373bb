"""The check for `yes_probabilities`."""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

from autograder.checks.model import Case, Exercise, Mistake
from autograder.checks.random_inputs import dimensions, distinct_rows


def _asking_cases(rng: Generator) -> Iterator[Case]:
    for n, d, K in [*dimensions(rng), (1, 2, 4)]:
        # Five decimals, so that a rounded result is plainly rounded, and no row sums to 1.
        yeses = rng.uniform(0.3, 0.95, (n, K)).round(5)
        yeses[0, :2] = 0.12347, 0.65432
        yield Case(
            {"models": f"{K} trained models", "X": distinct_rows(rng, n, d)},
            yeses,
            options={"opinions": yeses.T},
            about="there is just one row" * (n == 1),
        )


def _both_columns(case: Case) -> np.ndarray:
    """Shape (K, n, 2)."""
    return np.stack([1 - case.expected.T, case.expected.T], axis=2)


YES_PROBABILITIES = Exercise(
    "yes_probabilities",
    _asking_cases,
    hints=[
        "Begin with one model. Which column of its `predict_proba(X)` means yes?",
        "Make a list with one entry for each model: the whole of its second column. Then stand "
        "those entries side by side, with the tool shown just above the exercise.",
    ],
    shapes={"X": "n d", "result": "n K"},
    probe=f"{__package__}.yes_probabilities_probe:asking",
    mistakes=[
        Mistake(
            "no_column",
            "took the probability of no",
            "Those are the probabilities of no, from column 0. Yes is in column 1.",
            gives=lambda case: 1 - case.expected,
        ),
        Mistake(
            "hard_predictions",
            "yes or no instead of probabilities",
            "You return a plain yes or no, as `predict` does. To pick the most confident model we "
            "need each one's probability, from `predict_proba`.",
            gives=lambda case: case.expected > 0.5,
        ),
        Mistake(
            "scores_returned",
            "scores instead of probabilities",
            "You return each model's scores, as `decision_function` gives them. The "
            "probabilities come from `predict_proba`.",
            gives=lambda case: np.log(case.expected / (1 - case.expected)),
        ),
        Mistake(
            "both_columns",
            "kept both no and yes",
            "You keep both of each model's columns. Keep only the one for yes.",
            gives=[
                _both_columns,
                lambda case: np.hstack(list(_both_columns(case))),
                lambda case: np.vstack(list(_both_columns(case))),
                lambda case: _both_columns(case).T,
            ],
        ),
        Mistake(
            "row_for_column",
            "took a row instead of a column",
            "`table[1]` is row 1: the second visitor's no and yes. For a column, write a colon "
            "first, to mean every row.",
            gives=[lambda c: _both_columns(c)[:, 1], lambda c: _both_columns(c)[:, 1].T],
        ),
        Mistake(
            "first_row_only",
            "only the start of X",
            "You take the probabilities for only the start of X. Give each model all of X, and "
            "keep every row of its reply.",
            gives=[lambda c: c.expected[0], lambda c: c.expected[:1], lambda c: c.expected[:3]],
        ),
        Mistake(
            "row_not_table",
            "one flat row given to predict_proba",
            "`predict_proba` takes a table, even for one visitor. Give it the whole of X at once.",
            raises=r"needs a 2D table of rows, not shape \(\d+,\)",
        ),
        Mistake(
            "notebook_model",
            "asks a model from the notebook",
            "You ask a model from elsewhere in the notebook, such as `home_model`. Ask each of "
            "the models in the argument `models`.",
            # The stand-ins never raise scikit-learn's complaint.
            raises=r"is expecting \d+ features",
        ),
        Mistake(
            "larger_probability",
            "took the larger of no and yes",
            "You take whichever of no and yes is larger, so a sure no looks like a sure yes.",
            gives=lambda case: _both_columns(case).max(axis=2).T,
        ),
        Mistake(
            "normalised",
            "rows rescaled to add up to 1",
            "You divide each row by its total. Return the probabilities as the models gave them.",
            gives=lambda case: case.expected / case.expected.sum(axis=1, keepdims=True),
        ),
        Mistake(
            "end_to_end",
            "columns joined end to end",
            "The models' probabilities follow each other in one long list. Stand them side by "
            "side, as the columns of a table.",
            gives=lambda case: case.expected.T.ravel(),
        ),
        Mistake(
            "one_model",
            "only one model is asked",
            "Your result holds only one model's probabilities. Each model needs a column.",
            gives=[
                lambda case: case.expected[:, 0],
                lambda case: case.expected[:, :1],
                lambda case: case.expected[:, -1],
                lambda case: case.expected[:, -1:],
            ],
        ),
    ],
)

EXERCISES = [YES_PROBABILITIES]

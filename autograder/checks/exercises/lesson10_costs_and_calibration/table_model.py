"""The check for `table_model`.

Any pipeline will do, so it is judged by what it does: each pair of new rows differs in one column,
and the probability of "yes" must follow that column, or ignore it.
"""

import ast
from collections.abc import Iterator
from functools import cache
from itertools import product
from typing import Any

import numpy as np
from numpy.random import Generator

from autograder.checks.exercises.habits import NUMBERS_ONE_HOT
from autograder.checks.model import Attempt, Case, Exercise, Mistake
from autograder.checks.source import Source

# The new rows, in order. Each is the first with one change, but for the last, which is all blank.
_TRIALS = ["base", "id", "name", "number", "tiny", "word", "other_word", "new_word", "blank"]
_NO_EFFECT, _CLEAR_EFFECT = 1e-9, 0.003


@cache
def _case() -> Case:
    """The same for everyone, since training a pipeline is slow beside any other check."""
    import pandas as pd

    rng = np.random.default_rng(0)
    # The label is a vote among three columns, overruled one time in five so that no model can be
    # certain. The word for yes sorts between those for no, so numbering the words won't do.
    rows: list[list[Any]] = []
    for (a, b, c), turn in product(product([0, 1], repeat=3), range(5)):
        sizes = 20 + 40 * a + rng.uniform(-3, 3), (1 + b + rng.uniform(-0.1, 0.1)) / 1000
        region = "north" if c else ["east", "west"][(a + b + turn) % 2]
        rows.append([*sizes, region, "yes" if (a + b + c > 1) != (turn == 0) else "no"])
    rows += [[np.nan, 0.0015, "island", "no"], [40.5, 0.00151, np.nan, "yes"]]
    rows += [[15.5, 0.00215, "east", "rare"], [64.5, 0.00085, "west", "rare"]]
    table = pd.DataFrame(rows, columns=["age", "click_rate", "region", "label"]).round(6)
    table.insert(0, "login", [f"user{k}" for k in rng.permutation(len(table))])
    table.loc[[5, 20], "login"] = np.nan  # two blanks aren't a repeated word
    # Its name holds "age", which catches a test of whether one name is `in` the other.
    table.insert(2, "package", 100 + table["label"].argsort(kind="stable").argsort())
    labels = table.pop("label").to_numpy(str)

    logins = table["login"]
    base = {"login": logins[1], "age": 40, "package": 100, "click_rate": 0.0015, "region": "north"}
    changes: list[dict[str, Any]] = [
        {},
        {"package": table["package"].max()},
        {"login": logins[39]},
        {"age": 60},
        {"click_rate": 0.002},
        {"region": "east"},
        {"region": "west"},
        {"region": "overseas", "login": "newcomer", "package": 999},
        dict.fromkeys(["age", "click_rate", "region"], np.nan),
    ]
    new = pd.DataFrame([base | change for change in changes])
    return Case({"X": table, "id_column": "package"}, options={"labels": labels, "rows": new})


def _cases(_: Generator) -> Iterator[Case]:
    yield _case()


def _effects(value: Any) -> dict[str, float]:
    """How far each change moved the probability of yes."""
    return dict(zip(_TRIALS, value["chances"] - value["chances"][0], strict=True))


def _judge(value: Any, case: Case) -> str:
    if value["form"] != "right":
        return "It should return a pipeline that ends in `LogisticRegression`."
    effects = _effects(value)
    if not max(abs(effects["id"]), abs(effects["name"])) < _NO_EFFECT:
        return "Its predictions depend on a column that only names the row."
    if not min(effects["number"], effects["tiny"]) > _CLEAR_EFFECT:
        return (
            "In the check's table both columns of numbers tell you the label, but it misses that."
        )
    if not max(effects["word"], effects["other_word"]) < -_CLEAR_EFFECT:
        return (
            'In the check\'s table "north" makes "yes" likelier than "east" or "west" does, but it '
            "misses that. Does each word get a one-hot column of its own?"
        )
    return ""


def _moved(attempt: Attempt, *trials: str) -> float:
    """The largest effect of these changes, or NaN, which fails every comparison, if untried."""
    if not isinstance(attempt.value, dict) or attempt.value["form"] != "right":
        return np.nan
    return max(abs(_effects(attempt.value)[trial]) for trial in trials)


def _scaled_beside_filling(source: Source) -> bool:
    """Whether an imputer and a scaler are each paired with the same columns."""

    def columns(step: str) -> set[str]:
        pairs = source.find_all(f"({step}(...), _)", f"(_, {step}(...), _)")
        return {ast.dump(pair.elts[-1]) for pair in pairs if isinstance(pair, ast.Tuple)}

    return bool(columns("SimpleImputer") & columns("StandardScaler"))


def _discarded_drop(source: Source) -> ast.AST | None:
    calls = (node.value for node in source.walk() if isinstance(node, ast.Expr))
    drops = set(source.find_all("_.drop(...)")) - set(source.find_all("_.drop(..., inplace=_)"))
    return next((call for call in calls if call in drops), None)


TABLE_MODEL = Exercise(
    "table_model",
    _cases,
    probe=f"{__package__}.table_model_probe:try_rows",
    judge=_judge,
    mistakes=[
        Mistake(
            "steps_side_by_side",
            "filling and scaling side by side",
            "The pairs of a column transformer work side by side, each on the columns as they "
            "came, so the scaler still gets the blanks. To fill and then scale, chain the two in "
            "a small pipeline, and give that the columns.",
            raises="Input X contains NaN",
            code=_scaled_beside_filling,
        ),
        Mistake(
            "blanks",
            "blank numbers not filled in",
            "A blank reaches a step that can't take one. Every column of numbers needs its blanks "
            "filled first, even one that has none yet: new rows may.",
            raises="Input X contains NaN",
        ),
        NUMBERS_ONE_HOT,
        Mistake(
            "unknown_word",
            "stops at a word that it has never seen",
            "Your encoder stops when a new row has a word that wasn't in the training rows. Its "
            "`handle_unknown` setting says what to do then.",
            raises="Found unknown categories",
        ),
        Mistake(
            "words_as_numbers",
            "words sent to a step for numbers",
            "A column of words reaches a step that needs numbers. Each such column must either go "
            "to the encoder or be left out.",
            raises="could not convert string to float|strategy with non-numeric data",
        ),
        Mistake(
            "missing_column",
            "asks for a column that the table lacks",
            "Your pipeline asks for a column that isn't in the table that it is given. The check's "
            "table has other names than the lesson's, so take them all from the argument `X`.",
            raises="not (a column|columns) of the dataframe",
        ),
        Mistake(
            "not_a_classifier",
            "no classifier returned",
            "What you return can't be trained and then asked to predict. Return one pipeline: the "
            "column transformer, and after it `LogisticRegression()`.",
            observed=lambda a: a.value == {"form": "not a classifier"} and not a.nothing,
        ),
        Mistake(
            "another_classifier",
            "not softmax regression",
            "Your pipeline ends in some other model. This task asks for `LogisticRegression`.",
            observed=lambda a: a.value == {"form": "another classifier"},
        ),
        Mistake(
            "drop_not_kept",
            "the result of `drop` thrown away",
            "The id is still being used as a feature. `drop` returns a new table and leaves the "
            "old one as it was, so its result has to be given a name.",
            observed=lambda a: _moved(a, "id") >= _NO_EFFECT,
            code=_discarded_drop,
        ),
        Mistake(
            "uses_id",
            "the id used as a feature",
            "Two rows that differ only in `id_column` get different probabilities, so the id is "
            "being used as a feature. Keep it out of every list of columns, and don't pass the "
            "remaining columns through.",
            observed=lambda a: _moved(a, "id") >= _NO_EFFECT,
        ),
        Mistake(
            "uses_names",
            "a column of names used as a feature",
            "Your model uses a column of words in which no value repeats, so it can learn each "
            "training row by name. Leave such columns out. Blanks don't count as repeats, so set "
            "them aside, with `.dropna()`, before you look for any.",
            observed=lambda a: _moved(a, "name") >= _NO_EFFECT,
        ),
        Mistake(
            "number_unused",
            "a column of numbers makes no difference",
            "Changing one of the numbers in a row makes no difference to your model. Every column "
            "of numbers but the id should be used as numbers, even if none of its values repeats.",
            observed=lambda a: min(_moved(a, "number"), _moved(a, "tiny")) < 1e-13,
        ),
        Mistake(
            "unscaled",
            "a column of tiny numbers all but ignored",
            "Your model learns from ordinary numbers, but hardly at all from a column of tiny "
            "ones. Unless they are scaled, they need a huge weight, which the penalty won't allow.",
            observed=lambda a: _moved(a, "tiny") < _CLEAR_EFFECT / 10 < _moved(a, "number") / 10,
        ),
        Mistake(
            "words_unused",
            "a column of words makes no difference",
            "Changing the word in a row makes no difference to your model. A column of words that "
            "do repeat should be one-hot encoded and used.",
            observed=lambda a: _moved(a, "word", "other_word") < _NO_EFFECT,
        ),
    ],
    hints=[
        "Start with two empty lists, for the names of the number columns and of the word columns. "
        "Loop over `X.columns`, and put each name in one list, or in neither.",
        "The numbers need two steps, filling and then scaling, so give them a small pipeline of "
        "their own. The words need just the encoder, with the setting from the table of cures.",
        "Give `make_column_transformer` two pairs: the small pipeline with the number columns, and "
        "the encoder with the word columns. Then chain that and the classifier with "
        "`make_pipeline`.",
    ],
)

EXERCISES = [TABLE_MODEL]

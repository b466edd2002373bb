"""The check for `table_model`.

Any pipeline will do, so it is judged by the features that it makes of new rows that differ in just
one column. That doesn't depend on what the classifier happens to learn.
"""

import ast
from functools import cache, partial
from typing import Any

import numpy as np

from autograder.checks.exercises import habits
from autograder.checks.inputs import plain
from autograder.checks.model import Case, Exercise, Mistake
from autograder.checks.source import Source

_ROWS, _ID = 240, "integers_id"  # it holds another name, which catches `name in id_column`
_WORDS = ["few_words", "many_words", "words_with_blanks"]


@cache
def _case() -> Case:
    """One case for every secret, since training a pipeline is slow beside any other check."""
    import pandas as pd

    table = pd.DataFrame(plain(np.random.default_rng(0)).columns(_ROWS))
    numbers = list(table.select_dtypes("number"))
    table["decimals"] /= 1e5
    table["integers"] *= 1000
    table.loc[: _ROWS * 2 // 3, "decimals_with_blanks"] = np.nan
    table["few_words"] = np.resize(["north", "south", "east", "west", "centre"], _ROWS)
    # One word repeats, often enough to survive an encoder that pools the rare ones.
    table["many_words"] = [f"town {max(k, 9)}" for k in range(_ROWS)]
    table.loc[[5, 20], "unique_words"] = np.nan  # two blanks aren't a repeated word
    table.insert(2, _ID, 100 + np.arange(_ROWS))

    values = {name: table[name].dropna().unique()[:5] for name in [*_WORDS, "unique_words", _ID]}
    for name in numbers:  # values that it has seen, and then some between them that it hasn't
        seen = np.unique(table[name].dropna())
        values[name] = seen[[len(seen) // 5, -1]]
        values[f"new {name}"] = seen[0] + np.ptp(seen) * np.array([0.2137, 0.9137])
    changes = [(group, value) for group in values for value in values[group]]
    base = table.iloc[-1].to_dict()
    rows = [base | {group.removeprefix("new "): value} for group, value in changes]
    rows += [base | dict.fromkeys(_WORDS, "overseas"), dict.fromkeys(base, np.nan) | {_ID: 999}]
    options = {
        "labels": np.array(["rare"] * 2 + ["yes", "no"] * (_ROWS // 2 - 1)),
        "rows": pd.DataFrame(rows),
        "types": {"repeated_decimals": "f4", "integers": "i4", "repeated_integers": "u1"},
        "groups": {g: [k for k, (group, _) in enumerate(changes) if group == g] for g in values},
    }
    return Case({"X": table, "id_column": _ID}, options=options, facts={"numbers": numbers})


def _unused(report: Any, groups: list[str]) -> bool:
    return not all(report["directions"][group] for group in groups)


_FAULTS = [
    Mistake(
        "not_a_classifier",
        "not a pipeline that ends in LogisticRegression",
        "What you return can't be trained, or ends in another model. Is it one pipeline, with the "
        "column transformer and then `LogisticRegression()`?",
        observed=lambda a: a.value["form"] == "not a classifier",
    ),
    Mistake(
        "already_fitted",
        "the pipeline is trained already",
        "The pipeline that you return has been trained. `X` is only there to show its columns. "
        "Who calls `fit`, and with which labels?",
        observed=lambda a: a.value["form"] == "trained",
    ),
    Mistake(
        "uses_id",
        "the id used as a feature",
        "Two rows that differ only in `id_column` reach the classifier as different features. Is "
        "the id in one of your lists of columns, or among any that are passed through?",
        observed=lambda a: a.value["directions"][_ID],
    ),
    Mistake(
        "uses_names",
        "a column of names used as a feature",
        "A column of words in which no value repeats reaches the classifier, which can then learn "
        "each row by name. Do you set the blanks aside before you look for repeats?",
        observed=lambda a: a.value["directions"]["unique_words"],
    ),
    Mistake(
        "number_unused",
        "a column of numbers makes no difference",
        "One column of numbers never reaches the classifier. Do you keep all but the id, whether "
        "they are whole or decimal, of any `dtype`, repeat or not, and have blanks or none?",
        observed=lambda a: _unused(a.value, a.case.facts["numbers"]),
    ),
    Mistake(
        "numbers_as_words",
        "new numbers all look alike",
        "In one column, numbers that weren't in the training rows all look alike to your model, as "
        "new words do. Is a column of numbers still numbers when its values repeat?",
        observed=lambda a: _unused(a.value, [f"new {name}" for name in a.case.facts["numbers"]]),
    ),
    Mistake(
        "unscaled",
        "a column of numbers keeps its size",
        "A column of very large or very small numbers reaches the classifier at about that size. "
        "Does every column of numbers go through a scaler?",
        observed=lambda a: (
            not all(0.01 < a.value["distance"][n] < 100 for n in a.case.facts["numbers"])
        ),
    ),
    Mistake(
        "words_unused",
        "a column of words makes no difference",
        "One column of words never reaches the classifier, although some of its values repeat. Do "
        "you keep every such column, however many different words it has?",
        observed=lambda a: _unused(a.value, _WORDS),
    ),
    Mistake(
        "words_not_one_hot",
        "too few columns for the words",
        "Five different words reach the classifier in too few columns, so that some count as lying "
        "between others. Does each word get a column of its own?",
        observed=lambda a: a.value["directions"]["few_words"] < 4,
    ),
]


def _scaled_beside_filling(source: Source) -> bool:
    """Whether an imputer and a scaler are each paired with the same columns."""

    def columns(step: str) -> set[str]:
        pairs = source.find_all(f"({step}(...), _)", f"(_, {step}(...), _)")
        return {ast.dump(pair.elts[-1]) for pair in pairs if isinstance(pair, ast.Tuple)}

    return bool(columns("SimpleImputer") & columns("StandardScaler"))


TABLE_MODEL = Exercise(
    "table_model",
    lambda _: [_case()],
    probe=f"{__package__}.table_model_probe:try_rows",
    judge=partial(habits.complaint, _FAULTS),
    mistakes=[
        Mistake(
            "steps_side_by_side",
            "filling and scaling side by side",
            "The pairs of a column transformer work side by side, each on the columns as they "
            "came, so the scaler still gets the blanks. How do you chain one step after another?",
            raises="Input X contains NaN",
            code=_scaled_beside_filling,
        ),
        Mistake(
            "blanks",
            "a blank reaches a step that can't take it",
            "A blank reaches a step that can't take one. Is every column of numbers filled first, "
            "even one that has no blanks yet? New rows may have some.",
            raises="Input X contains NaN",
        ),
        Mistake(
            "unknown_word",
            "stops at a word that it has never seen",
            "Your encoder stops when a new row has a word that wasn't in the training rows. Its "
            "`handle_unknown` setting says what to do then.",
            raises=r"Found unknown categories \[(nan, )?'",
        ),
        habits.words_as_numbers("words_as_numbers"),
        Mistake(
            "scaled_after_encoding",
            "the one-hot columns are scaled too",
            "A column of many words makes a table that is mostly zeros, which is stored in a way "
            "that the scaler can't take. Can you scale just the numbers, before they are joined?",
            raises="Cannot center sparse|Scaler does not support sparse",
        ),
        habits.missing_column("missing_column"),
        *_FAULTS,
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

"""The vowel recordings of Deterding, Niranjan and Robinson. See vowel.md for the credit."""

from pathlib import Path
from typing import Literal

import pandas as pd


def load_vowels(split: Literal["train", "test"]) -> tuple[pd.DataFrame, pd.Series]:
    """The ten measurements and the vowel of each recording in one split."""
    if split not in ("train", "test"):
        raise ValueError(f"split must be 'train' or 'test', not {split!r}.")
    table = pd.read_csv(Path(__file__).with_name("vowel.csv"), index_col="split", encoding="utf-8")
    rows = table.loc[split].reset_index(drop=True)
    return rows.drop(columns="vowel"), rows["vowel"]

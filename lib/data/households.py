"""Grocery households from 84.51°'s Complete Journey. See households.md for the credit."""

from pathlib import Path

import pandas as pd


def load_households() -> pd.DataFrame:
    """A row per household: its shopping before July 2017, and its top category from then on."""
    return pd.read_csv(Path(__file__).with_name("households.csv"), encoding="utf-8")

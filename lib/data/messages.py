"""Made-up messages to the shop. See messages.md."""

from pathlib import Path

import pandas as pd


def load_messages() -> pd.DataFrame:
    """A row per message: its text, and the team that should answer it."""
    return pd.read_csv(Path(__file__).with_name("messages.csv"), encoding="utf-8")

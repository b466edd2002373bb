"""Only the counted budget ends a search for a repair, so a busy machine changes no result."""

import pytest

from autograder.checks.locating import trials


@pytest.fixture(autouse=True)
def ample_time(monkeypatch):
    monkeypatch.setattr(trials, "MOST_SECONDS", 10)
    monkeypatch.setattr(trials, "THOROUGH_SECONDS", 10)

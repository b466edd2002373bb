"""Only the counted budget ends a search for a repair, so a busy machine changes no result."""

import pytest

from autograder.checks.locating import search


@pytest.fixture(autouse=True)
def ample_time(monkeypatch):
    monkeypatch.setattr(search, "MOST_SECONDS", 10)
    monkeypatch.setattr(search, "THOROUGH_SECONDS", 10)

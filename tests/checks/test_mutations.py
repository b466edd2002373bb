"""Change each model answer in every small way: the check must notice, or nothing has changed."""

import pytest

from autograder.checks.catalogue import oracles
from autograder.verify import mutants, survivors

# The changes that show only on inputs which the task leaves open.
OPEN = {"train_and_keep_best": {"`loss < best_loss` changed to `loss <= best_loss`"}}


@pytest.mark.parametrize("name", oracles())
def test_no_mutant_that_gives_other_results_passes(name, monkeypatch):
    monkeypatch.setattr(survivors, "SECRETS", 1)
    monkeypatch.setattr(mutants, "ASSUMPTIONS", ())  # whether a task allows one takes a person
    found = {survivor.change for survivor in survivors.survivors(oracles()[name])}
    assert found <= OPEN.get(name, set())

"""Slips planted in right answers are traced to their lines, and given no impossible cause.

`python -m benchmarks.slips` plants many more, and groups them by message for a person to read.
"""

import re

import pytest

from tests.checks.slips import sample

# No planted slip can bring these about.
IMPOSSIBLE = {"notebook_global", "library_routine", "leftover_raise", "parameter_order"}
IMPOSSIBLE |= {"class_numbers", "examples_as_columns", "rounded"}

# Answers that fit a model or send a request are too slow, or not safe, to edit.
NOT_EDITED = {"fetch_customers", "fit_customer_model", "household_model", "table_model"}

REPAIRED = re.compile("small change|Moving this line")


@pytest.fixture(scope="module")
def verdicts():
    slips = [s for s in sample(answers_each=1, slips_each=1) if s.answer.exercise not in NOT_EDITED]
    found = [(slip, slip.verdict()) for slip in slips]
    wrong = [(slip, verdict) for slip, verdict in found if verdict.status == "wrong"]
    assert len(wrong) > 20
    return wrong


def test_no_slip_is_given_an_impossible_cause(verdicts):
    assert [(s.now, v.mistake) for s, v in verdicts if v.mistake in IMPOSSIBLE] == []


def test_most_slips_are_told_their_line(verdicts):
    told = [slip.line in verdict.lines for slip, verdict in verdicts]
    assert sum(told) >= 0.75 * len(told)


def test_a_repair_seldom_leaves_out_the_line_of_the_slip(verdicts):
    """It can: a wrong sign on one line is also cured by a wrong sign on the next."""
    repaired = [(slip, verdict) for slip, verdict in verdicts if REPAIRED.search(verdict.message)]
    missed = [slip.now for slip, verdict in repaired if slip.line not in verdict.lines]
    assert len(missed) <= 0.05 * len(repaired), missed

"""Wrong answers that were once misled are shown a faulty line, briefly, and no false cause."""

from functools import partial

import pytest

from autograder.checks.calling import perform
from autograder.checks.display import height
from autograder.checks.examine import examine
from tests.checks.marked import marked_answers

HEADED = [marked for marked in marked_answers() if marked.heading.strip()]


@pytest.mark.parametrize("marked", HEADED, ids=lambda marked: marked.answer.exercise)
def test_a_marked_answer_is_told_the_truth(marked):
    call = partial(perform, marked.answer.define())
    verdict = examine(marked.answer.exercise, call, thorough=True, strict=True)
    shown = set(verdict.lines)
    assert verdict.mistake not in marked.ids("not") and marked.ids("is") <= {verdict.mistake}
    assert shown & marked.faulty, verdict.message
    assert shown <= marked.faulty or "alone" not in marked.heading, verdict.message
    assert height(verdict.message) <= 25

"""Every model-written answer gets its verdict, and a right one passes hidden inputs too."""

import json
import pkgutil

import pytest

from autograder.checks.calling import perform
from autograder.checks.catalogue import draw_cases, exercises
from autograder.checks.examine import examine
from tests.answers import all_answers

ANSWERS = list(all_answers())


def verdict_on(answer, secret=None):
    """Requests and replies go through JSON, as they do under the grader."""
    function = answer.define()

    def call(request):
        return json.loads(json.dumps(perform(function, json.loads(json.dumps(request)))))

    return examine(answer.exercise, call, secret=secret, strict=True)


def listed_ids(name):
    return {part for mistake in exercises()[name].mistakes for part in mistake.id.split("+")}


def is_told_its_mistake(answer, verdict):
    true, listed = set(str(answer.mistake).split("+")), listed_ids(answer.exercise)
    told = set(str(verdict.mistake).split("+"))
    if len(true) == 1 and true <= listed:
        return told == true
    return told & listed <= true


@pytest.mark.parametrize("answer", ANSWERS, ids=lambda a: f"{a.exercise}-{a.mistake or a.right}")
def test_answer_is_judged_and_named(answer, capfd):
    public = verdict_on(answer)
    assert public.status == ("right" if answer.right else "wrong"), public.message
    assert is_told_its_mistake(answer, public), public.message
    # The grader tries the hidden inputs only on an answer that passes the public ones.
    exercise = exercises()[answer.exercise]
    if answer.right and draw_cases(exercise, "a secret") != draw_cases(exercise, None):
        assert verdict_on(answer, "a secret").status == "right"
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize("name", exercises())
def test_every_mistake_has_a_sample_answer(name):
    # Recall and precision are checked by one list of mistakes.
    twins = {"recall_per_class", "precision_per_class"}
    samples = [a for a in ANSWERS if a.exercise in (twins if name in twins else {name})]
    assert listed_ids(name) <= {part for a in samples for part in str(a.mistake).split("+")}


@pytest.mark.parametrize("name", exercises())
def test_exercise_has_hints_in_steps(name):
    assert len(exercises()[name].hints) in (2, 3)


@pytest.mark.parametrize("routine", sorted({r for e in exercises().values() for r in e.forbidden}))
def test_forbidden_routine_exists(routine):
    assert pkgutil.resolve_name(routine)

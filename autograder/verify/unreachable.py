"""Find an exercise's mistakes that no student could ever be told."""

from collections.abc import Iterator, Sequence
from typing import Any

from autograder.checks.calling import perform
from autograder.checks.calling.serialize import encode
from autograder.checks.catalogue import draw_cases
from autograder.checks.diagnosis.known import kinds_of_evidence, outcome
from autograder.checks.examine import examine
from autograder.checks.model import Case, Exercise, Mistake, Model


def unreachable_mistakes(exercise: Exercise) -> Iterator[str]:
    cases = draw_cases(exercise, None)
    for mistake in exercise.mistakes:
        for model in mistake.models:  # one that is malformed raises BrokenCheck
            outcome(model, cases[0])
        if why := _why_not(exercise, mistake, cases):
            yield f"the mistake {mistake.id!r} can never be reached: {why}."


def _why_not(exercise: Exercise, mistake: Mistake, cases: Sequence[Case]) -> str:
    if not kinds_of_evidence(mistake) and not mistake.like:
        return "it has no evidence, such as `gives`"
    if unknown := {*mistake.on, *mistake.right_on} - {case.name for case in cases}:
        return f"no case is named {min(unknown)!r}"
    # What a probe adds to a result can't be made up, nor what a judge would accept.
    if exercise.probe or any(case.expected is None for case in cases):
        return ""
    if kinds_of_evidence(mistake) != {"gives"} or mistake.on or mistake.right_on:
        return ""
    reasons = [_acted_out(exercise, mistake, model, cases) for model in mistake.models]
    return reasons[0] if all(reasons) else ""


def _acted_out(exercise: Exercise, mistake: Mistake, model: Model, cases: Sequence[Case]) -> str:
    """Check an answer that gives the mistake's results, and say why if it isn't told so."""
    by_arguments = {repr([encode(value) for value in c.arguments.values()]): c for c in cases}
    errors: list[Any] = []

    def call(request: dict[str, Any]) -> dict[str, Any]:
        case = by_arguments.get(repr(request.get("arguments")))
        if case is None:
            return {}
        reply = perform(lambda *_: _result(mistake, model, case), request | {"forbidden": []})
        errors.append(reply.get("error"))
        return reply

    verdict = examine(exercise.name, call)
    if verdict.status == "right":
        return "it gives the right result on every case, so add a case that tells them apart"
    if verdict.mistake == mistake.id:
        return ""
    if all(errors):
        return f"its `gives` always raises {errors[0]['kind']}: {errors[0]['text']}"
    if verdict.mistake:
        return f"an answer that makes it is told {verdict.mistake!r}"
    return "an answer that makes it isn't recognised"


def _result(mistake: Mistake, model: Model, case: Case) -> Any:
    if not mistake.covers(case):
        return case.expected
    result = model(case)
    if isinstance(case.expected, dict) and isinstance(result, dict):  # it may give only some parts
        return case.expected | result
    return result

"""Find an exercise's mistakes that no student could ever be told."""

from collections.abc import Iterator, Sequence
from typing import Any

from autograder.checks.calling import perform
from autograder.checks.calling.serialize import encode
from autograder.checks.catalogue import draw_cases
from autograder.checks.diagnosis.known import kinds_of_evidence, plain_models
from autograder.checks.examine import examine
from autograder.checks.model import BrokenCheck, Case, Exercise, Mistake, Model


def unreachable_mistakes(exercise: Exercise) -> Iterator[str]:
    cases = draw_cases(exercise, None)
    for mistake in exercise.mistakes:
        for model in mistake.models:  # one that is malformed raises BrokenCheck
            _try(model, cases[0])
        if why := _why_not(exercise, mistake, cases):
            yield f"the mistake {mistake.id!r} can never be reached: {why}."


def _try(model: Model, case: Case) -> None:
    try:
        model(case)
    except BrokenCheck:
        raise
    except Exception:
        return


def _why_not(exercise: Exercise, mistake: Mistake, cases: Sequence[Case]) -> str:
    if not kinds_of_evidence(mistake) and not mistake.like:
        return "it has no evidence, such as `gives`"
    if unknown := {*mistake.on, *mistake.right_on} - {case.name for case in cases}:
        return f"no case is named {min(unknown)!r}"
    # What a probe adds to a result can't be made up, nor what a judge would accept.
    if exercise.probe or any(case.expected is None for case in cases):
        return ""
    reasons = [_acted_out(exercise, mistake, model, cases) for model in plain_models(mistake)]
    return reasons[0] if reasons and all(reasons) else ""


def _acted_out(exercise: Exercise, mistake: Mistake, model: Model, cases: Sequence[Case]) -> str:
    """Check an answer that does just what the model does. Say so if it isn't told this mistake."""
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
    if set(mistake.id.split("+")) <= set((verdict.mistake or "").split("+")):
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

"""Find the mutants of a model answer that pass its check, and an input that shows each up."""

import ast
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial
from typing import Any, NamedTuple

from autograder.checks.calling import perform
from autograder.checks.calling.quiet import no_warnings
from autograder.checks.catalogue import draw_cases
from autograder.checks.comparing import has_nan_or_inf, is_small, wrong_parts
from autograder.checks.model import BrokenCheck, Case
from autograder.checks.oracle import Oracle
from autograder.checks.trying import Answer
from autograder.verify.mutants import mutants
from autograder.verify.nearby_inputs import nearby

SECRETS = 10
MOST_TURNS = 300_000  # of its loops in one call, after which a mutant is taken to be endless
NEAR_CASES = 6  # how many of the public cases are varied


class Survivor(NamedTuple):
    change: str
    case: Case  # on which it differs from the model answer
    by_luck: bool  # the check itself draws that case, but only with some secrets


@no_warnings()
def survivors(oracle: Oracle) -> list[Survivor]:
    """Raises BrokenCheck if there is no model answer that passes."""
    exercise = oracle.exercise

    def failing(answer: Answer, *secrets: str | None) -> Case | None:
        cases = (case for s in secrets for case in draw_cases(exercise, s) if not case.clue)
        return next((case for case in cases if not answer.attempt(case).passed), None)

    def as_answer(text: str) -> Answer:
        return Answer(exercise, partial(perform, _bounded(oracle, text)))

    secrets, model, found = list(map(str, range(SECRETS))), as_answer(oracle.answer.text), []
    if failing(model, None, *secrets):
        raise BrokenCheck(f"the model answer to {exercise.name} fails its own check")
    near = cache(lambda: list(_near_cases(oracle, model)))
    for text, change in mutants(oracle.answer.text).items():
        if failing(answer := as_answer(text), None):
            continue
        if case := failing(answer, *secrets):
            found.append(Survivor(change, case, by_luck=True))
        elif case := next((case for case in near() if _differs(answer, case)), None):
            found.append(Survivor(change, case, by_luck=False))
    return found


def _differs(answer: Answer, case: Case) -> bool:
    """Whether the result is wrong. No judge is asked, since the case's facts no longer hold."""
    return bool(wrong_parts(answer.attempt(case).parts, case))


def _near_cases(oracle: Oracle, model: Answer) -> Iterator[Case]:
    """Variations of the public cases on which the model answer gives a finite result."""
    public = draw_cases(oracle.exercise, None)
    for case in [case for case in public if is_small(case) and not case.judged][:NEAR_CASES]:
        for arguments in nearby(case.arguments):
            varied = replace(case, arguments=arguments, expected=None, also=(), about="")
            attempt = model.attempt(replace(varied, expected=case.expected))
            if attempt.parts and not has_nan_or_inf(attempt):
                with suppress(BrokenCheck):
                    yield oracle.with_results(varied)


def _bounded(oracle: Oracle, text: str) -> Callable[..., Any]:
    """The function, with a count of the turns that its loops take."""
    tree: Any = ast.parse(text).body[0]
    count = f"_turns += 1\nif _turns > {MOST_TURNS}: raise TimeoutError"
    scopes = [node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)]
    for loop in [node for node in ast.walk(tree) if isinstance(node, ast.For | ast.While)]:
        loop.body[:0] = ast.parse(count).body
    for scope in scopes:
        scope.body[:0] = ast.parse("_turns = 0").body
    return oracle.answer.function(ast.unparse(tree))

"""Recognise the mistakes that an exercise lists."""

import ast
import re
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np

from autograder.checks.comparing import as_array, has_nan_or_inf, has_right_form, named_parts, same
from autograder.checks.diagnosis.finding import Finding, smallest_failure
from autograder.checks.diagnosis.inquiry import Inquiry
from autograder.checks.display import quote
from autograder.checks.locating.search import Extent, try_rewrites
from autograder.checks.model import Attempt, Attempts, Case, Failure, Mistake, Model
from autograder.checks.source import Definition, Source


def known_mistake(inquiry: Inquiry) -> Finding | None:
    mistakes = inquiry.exercise.mistakes
    found = (inquiry.answer.guarded(_recognised, mistake, inquiry) for mistake in mistakes)
    return next(filter(None, found), None)


def mistake_in_part(ordinary: Inquiry) -> Finding | None:
    """A mistake that the edge cases don't bear out, so the code may only resemble it."""
    found = known_mistake(ordinary)
    doubt = (
        "That describes your results on ordinary inputs. On an unusual one they don't fit it, so "
        "there may be a second mistake, or a different one with the same effect."
    )
    return found and replace(found, message=f"{found.message}\n\n{doubt}")


def _recognised(mistake: Mistake, inquiry: Inquiry) -> Finding | None:
    attempts = inquiry.attempts
    if not {*mistake.on, *mistake.right_on} <= {attempt.case.name for attempt in attempts}:
        return None
    if not all(attempt.right for attempt in attempts if attempt.case.name in mistake.right_on):
        return None
    chosen = Attempts(a for a in attempts if not mistake.on or a.case.name in mistake.on)
    wrong = [attempt for attempt in chosen if not attempt.right]
    if not wrong or not kinds_of_evidence(mistake) or not all(_results_fit(mistake, chosen, wrong)):
        return None
    crashed = next((attempt for attempt in wrong if attempt.error), None)
    shown = crashed if mistake.raises else smallest_failure(wrong) if mistake.on else None
    node: Any = None
    if mistake.code:
        error = crashed.error if crashed and mistake.raises else None
        if not (node := _find_code(mistake, inquiry.source, error)):
            return None
        if not mistake.mended_by and _is_harmless(mistake, node, inquiry):
            return None
    if mistake.mended_by:
        repair = try_rewrites(inquiry.answer, chosen, mistake.mended_by)
        if repair is None or repair.extent < Extent.ONE_QUALITY:
            return None
        node = repair.edits[0].node
    line = None if mistake.raises else inquiry.source.line(node)
    where = f"Look at this line:\n\n{quote(line)}" if line else ""
    return replace(Finding.of(mistake), shown=shown, where=where, needs_line=not line)


def kinds_of_evidence(mistake: Mistake) -> set[str]:
    kinds = "gives", "fitted", "raises", "code", "mended_by", "observed", "malformed"
    return {kind for kind in kinds if getattr(mistake, kind)}


def _results_fit(mistake: Mistake, chosen: Attempts, wrong: list[Attempt]) -> Iterator[Any]:
    # Crashing or overflowing on the same cases proves little: a wrong value must match too.
    telling = kinds_of_evidence(mistake) - {"gives", "fitted"} or any(
        attempt.parts and not has_nan_or_inf(attempt) for attempt in wrong
    )
    if mistake.raises:
        error = next((attempt.error for attempt in wrong if attempt.error), None)
        yield error and re.search(mistake.raises, str(error))
    if mistake.gives:
        yield telling and any(_reproduces(model, chosen) for model in mistake.models)
    if mistake.fitted:
        model = mistake.fitted(chosen) if telling and all(map(has_right_form, chosen)) else None
        yield model and _reproduces(model, chosen)
    if mistake.observed:
        yield all(_has_form(attempt) and mistake.observed(attempt) for attempt in wrong)
    if mistake.malformed:
        yield all(not (a.error or a.parts) and mistake.malformed(a) for a in wrong)


def _find_code(mistake: Mistake, source: Source, error: Failure | None) -> Any:
    if callable(mistake.code):
        found = [mistake.code(source)]
    else:
        patterns = [mistake.code] if isinstance(mistake.code, str) else mistake.code
        found = list(source.find_all(*patterns))
    if error:
        found = [n for n in found if not isinstance(n, ast.AST) or source.is_on(n, error.lines)]
    return next(filter(None, found), None)


def _is_harmless(mistake: Mistake, node: Any, inquiry: Inquiry) -> bool:
    """Whether an edit elsewhere puts the answer right, and leaves the suspect code standing."""
    repair = inquiry.repair if isinstance(node, ast.AST) else None
    if repair is None or repair.extent < Extent.EVERYTHING:
        return False
    within = set(ast.walk(node))
    if any(edit.after or edit.node in within for edit in repair.edits):
        return False
    edited = (Source((Definition(1, edit.text),)) for edit in repair.edits)
    return all(_find_code(mistake, source, None) for source in edited)


def _has_form(attempt: Attempt) -> bool:
    return attempt.error is None and bool(attempt.parts or attempt.case.expected is None)


def plain_models(mistake: Mistake) -> list[Model]:
    """The models that identify a mistake with no further evidence."""
    is_plain = kinds_of_evidence(mistake) == {"gives"} and not (mistake.on or mistake.right_on)
    return mistake.models if is_plain else []


@lru_cache(maxsize=4096)
def outcome(model: Model, case: Case) -> dict[str, np.ndarray | None] | None:
    """The parts of the result that a mistake leads to, or None if it leads to an exception."""
    try:
        return {part: as_array(value) for part, value in named_parts(model(case)).items()}
    except (ArithmeticError, LookupError, TypeError, ValueError):  # any other is the model's bug
        return None


def _reproduces(model: Model, attempts: list[Attempt]) -> bool:
    for attempt in attempts:
        parts, tolerance = outcome(model, attempt.case), attempt.case.tolerance
        if parts is None:
            if attempt.error is None:
                return False
        elif attempt.error and attempt.error.kind == "ZeroDivisionError":
            # Plain Python stops where a model's NumPy goes on with nan or inf.
            arrays = {name: part for name, part in parts.items() if part is not None}
            if not has_nan_or_inf(Attempt(attempt.case, parts=arrays)):
                return False
        elif not all(same(attempt.parts.get(k), v, tolerance) for k, v in parts.items()):
            return False
    return True

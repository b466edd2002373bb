"""The second stage: the mistakes that an exercise lists, and those that can happen in any."""

import ast
import re
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np

from autograder.checks.comparing import (
    as_array,
    has_nan_or_inf,
    is_numeric,
    named_parts,
    same,
    wrong_parts,
)
from autograder.checks.diagnosis.everywhere import MISTAKES, decimals_cut_off
from autograder.checks.diagnosis.finding import Finding
from autograder.checks.diagnosis.inquiry import Inquiry
from autograder.checks.model import Attempt, BrokenCheck, Case, Failure, Mistake, Model
from autograder.checks.source import Definition, Source

MATCHES_FOR_A_MISS = 5


def listed_mistake(inquiry: Inquiry) -> Finding | None:
    if inquiry.first.right:
        return None
    mistakes = [*inquiry.exercise.mistakes, *MISTAKES]
    found = (inquiry.answer.guarded(_recognised, mistake, inquiry) for mistake in mistakes)
    return next(filter(None, found), None) or decimals_cut_off(inquiry)


def _recognised(mistake: Mistake, inquiry: Inquiry) -> Finding | None:
    attempts, evidence = inquiry.attempts, kinds_of_evidence(mistake)
    if not {*mistake.on, *mistake.right_on} <= {attempt.case.name for attempt in attempts}:
        return None
    if not all(attempt.right for attempt in attempts if attempt.case.name in mistake.right_on):
        return None
    chosen = [a for a in attempts if not mistake.on or a.case.name in mistake.on]
    wrong = [attempt for attempt in inquiry.failures if attempt in chosen and not attempt.right]
    if not (wrong and evidence and all(_results_fit(mistake, chosen, wrong))):
        return None
    if mistake.raises:
        wrong = [a for a in wrong if a.error and re.search(mistake.raises, str(a.error))]
    is_match = "gives" in evidence and not mistake.mended_by
    shown = sorted(wrong, key=lambda attempt: is_match and attempt.error is not None)
    finding = Finding(mistake.id, mistake.label, mistake.message, shown=shown, is_match=is_match)
    if mistake.code:
        node = _find_code(mistake, inquiry.source, wrong[0].error if mistake.raises else None)
        if not node or (not mistake.mended_by and _is_harmless(mistake, node, inquiry)):
            return None
        # A line that the search proves is surer than the one where the exercise looks.
        is_searched = mistake not in MISTAKES and not mistake.mended_by and inquiry.repair
        if (line := inquiry.source.line(node)) and not is_searched:
            finding = replace(finding, lines=[line])
    if mistake.mended_by:
        within = replace(inquiry, attempts=chosen) if mistake.on else inquiry
        repair = within.locator.repair_by(mistake.mended_by)
        if not (repair and repair.is_whole):
            return None
        finding = replace(finding, lines=repair.lines)
    return finding


def kinds_of_evidence(mistake: Mistake) -> set[str]:
    kinds = "gives", "raises", "code", "mended_by", "observed", "malformed"
    return {kind for kind in kinds if getattr(mistake, kind)}


def _results_fit(mistake: Mistake, chosen: list[Attempt], wrong: list[Attempt]) -> Iterator[Any]:
    # Crashing or overflowing on the same cases proves little: a wrong value must match too.
    needs_a_value = kinds_of_evidence(mistake) == {"gives"}
    covered = [attempt for attempt in chosen if mistake.covers(attempt.case)]
    if mistake.raises:
        error = next((attempt.error for attempt in wrong if attempt.error), None)
        yield error and re.search(mistake.raises, str(error))
    if mistake.gives:
        yield any(_reproduces(model, covered, needs_a_value) for model in mistake.models)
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
    if error and error.lines:  # with none, it came from using what the answer returned
        found = [n for n in found if not isinstance(n, ast.AST) or source.is_on(n, error.lines)]
    return next(filter(None, found), None)


def _is_harmless(mistake: Mistake, node: Any, inquiry: Inquiry) -> bool:
    """Whether an edit elsewhere puts the answer right, and leaves the suspect code standing."""
    repair = inquiry.repair if isinstance(node, ast.AST) and mistake not in MISTAKES else None
    if not (repair and repair.is_whole) or repair.edit.node in set(ast.walk(node)):
        return False
    return bool(_find_code(mistake, Source((Definition(1, repair.edit.text),)), None))


def _has_form(attempt: Attempt) -> bool:
    return attempt.error is None and bool(attempt.parts or attempt.case.expected is None)


@lru_cache(maxsize=16384)
def outcome(model: Model, case: Case) -> dict[str, np.ndarray | None] | None:
    """The parts of the result that a mistake leads to, or None if it leads to an exception."""
    try:
        return {part: as_array(value) for part, value in named_parts(model(case)).items()}
    except BrokenCheck:
        raise
    except Exception:
        return None


def _reproduces(model: Model, attempts: list[Attempt], needs_a_value: bool) -> bool:
    """Whether the answer does what the model does, on every input that can tell them apart."""
    matched, missed = [], []
    for attempt in attempts:
        parts, tolerance = outcome(model, attempt.case), attempt.case.tolerance
        arrays = {name: part for name, part in (parts or {}).items() if part is not None}
        if parts is None:
            fits = attempt.error is not None
        else:
            fits = all(same(attempt.parts.get(k), v, tolerance) for k, v in parts.items())
        differs = not arrays or {*arrays} & {*wrong_parts(arrays, attempt.case)}
        if not differs and not {*arrays} & {*wrong_parts(attempt.parts, attempt.case)}:
            continue  # both are right, as far as the model goes
        modelled = replace(attempt, parts={k: v for k, v in attempt.parts.items() if k in arrays})
        if fits:
            matched.append(modelled)
        elif not attempt.case.about:
            return False
        # At an edge, one way of writing a mistake stops where another gives nan or guards itself.
        elif not (_breaks_down(modelled) or _breaks_down(Attempt(attempt.case, parts=arrays))):
            missed.append(attempt)
    values = [attempt for attempt in matched if not _breaks_down(attempt)]
    if missed:  # perhaps for a second fault. Labels and counts can agree by chance; decimals can't.
        decimals = [
            a
            for a in values
            if any(is_numeric(p) and (p != p.round(3)).any() for p in a.parts.values())
        ]
        return len(decimals) >= MATCHES_FOR_A_MISS * len(missed)
    return bool(values if needs_a_value else matched)


def _breaks_down(attempt: Attempt) -> bool:
    return not attempt.parts or has_nan_or_inf(attempt)

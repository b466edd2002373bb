"""Work out what is wrong.

A cause is named only on evidence: a model of the mistake reproduces the answer's results, its code
or its traceback shows it, or an edit puts it right. Otherwise we say only what was seen.
"""

from collections.abc import Callable, Iterator

from autograder.checks.diagnosis import (
    conduct,
    conventions,
    crashes,
    decimals,
    differences,
    slips,
    symptoms,
)
from autograder.checks.diagnosis.finding import Finding
from autograder.checks.diagnosis.inquiry import Inquiry
from autograder.checks.diagnosis.known import known_mistake, mistake_in_part

Rule = Callable[[Inquiry], Finding | None]


def diagnose(inquiry: Inquiry) -> Finding:
    for rule, evidence in _rules(inquiry):
        if found := inquiry.answer.guarded(rule, evidence):
            found = found.worded_for(inquiry.exercise)
            if found.needs_line and inquiry.thorough:
                found = inquiry.answer.guarded(slips.located, found, inquiry) or found
            return found  # type: ignore[no-any-return]
    return symptoms.describe(inquiry)


def _rules(inquiry: Inquiry) -> Iterator[tuple[Rule, Inquiry]]:
    """Each way to explain the failure, the surest first."""

    def each(*rules: Rule, of: Inquiry | None = inquiry) -> list[tuple[Rule, Inquiry]]:
        return [(rule, of) for rule in rules] if of and of.has_wrong_result else []

    yield conduct.library_routine, inquiry
    yield from each(crashes.wrong_parameters, crashes.unknown_name, conduct.no_result)
    yield from each(crashes.hidden_function)
    yield from each(conventions.parameter_order, conventions.needs_array)
    yield from each(conduct.variable_for_argument, conduct.fills_notebook_variable)
    yield from each(conduct.fixed_result, known_mistake, decimals.rounding)
    yield from each(differences.one_difference, conventions.other_convention)
    # An edge case may fail for a second reason, which shouldn't hide the first.
    ordinary = inquiry.without_edge_cases()
    yield from each(mistake_in_part, decimals.rounding, differences.one_difference, of=ordinary)
    yield from each(crashes.integer_array, conventions.other_layout)
    yield from each(crashes.bypassed_error, slips.whole_repair)
    yield from each(conduct.namesake_variable, decimals.truncation, differences.any_differences)
    yield from each(differences.any_differences, of=ordinary)
    yield from each(slips.partial_repair, crashes.explain_crash)
    yield conduct.changed_arguments, inquiry
    yield decimals.rounding, inquiry
    yield from each(conduct.unrepeatable, conduct.ignored_argument, symptoms.not_finite)

"""Ties that a task leaves open, where any one of several labels is right for a row."""

from typing import Any

from autograder.checks.comparing import as_array
from autograder.checks.model import Attempt, Case, Mistake


def tied(arguments: dict[str, Any], allowed: list[list[str]]) -> Case:
    """A case for `any_allowed` to judge. `allowed` lists each row's right labels."""
    facts = {"allowed": allowed}
    return Case(arguments, facts=facts, about="two classes tie", judged=True)


def any_allowed(value: Any, case: Case) -> str:
    if "allowed" not in case.facts:
        return ""
    labels, allowed = as_array(value), case.facts["allowed"]
    said = labels.tolist() if labels is not None and labels.shape == (len(allowed),) else []
    if said and all(label in choices for label, choices in zip(said, allowed, strict=True)):
        return ""
    rows = "; ".join(" or ".join(map(repr, choices)) for choices in allowed)
    return f"Each row needs just one label, even in a tie. Here those are: {rows}."


def _has_every_label(attempt: Attempt) -> bool:
    allowed, labels = attempt.case.facts.get("allowed", []), as_array(attempt.value)
    return bool(allowed) and labels is not None and labels.tolist() == sum(allowed, [])


EVERY_TIED_LABEL = Mistake(
    "every_tied_label",
    "every label of a tie returned",
    "Where two classes tie, both labels are returned, so there are more labels than rows. How can "
    "you take just one of them?",
    observed=_has_every_label,
)

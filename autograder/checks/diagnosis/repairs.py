"""The fourth stage: a small edit of the learner's own code puts it right."""

from autograder.checks.diagnosis.finding import Finding
from autograder.checks.diagnosis.inquiry import Inquiry


def repair(inquiry: Inquiry) -> Finding | None:
    found = inquiry.repair
    if found is None:
        return None
    kind = found.edit.kind
    if len(found.lines) > 1:  # then the kind of edit may not be the kind of slip
        return Finding("slip", "a line to change", "", shown=found.cured)
    label = f"a line to {'move' if kind.moves else 'change'} ({kind.label})"
    return Finding(kind.id or "slip", kind.label if kind.id else label, "", shown=found.cured)

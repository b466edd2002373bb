"""The fourth stage, a small edit of the learner's own code, and the lines that any stage shows."""

from collections.abc import Sequence
from dataclasses import dataclass

from autograder.checks.diagnosis.crashes import explain_crash
from autograder.checks.diagnosis.finding import Finding
from autograder.checks.diagnosis.inquiry import Inquiry
from autograder.checks.locating.blame import Repair
from autograder.checks.locating.kinds import NOTEBOOK_VARIABLE
from autograder.checks.source import Line


@dataclass(frozen=True)
class Pointer:
    opening: str  # which says how much is known of the lines
    lines: list[Line]
    columns: range = range(0)  # the part of a single line that is marked
    question: str = ""
    others: Sequence[Line] = ()  # where the slip could be instead


def repair(inquiry: Inquiry) -> Finding | None:
    if not (found := inquiry.repair):
        return None
    if found.edit.kind is NOTEBOOK_VARIABLE:
        return Finding("notebook_global", "uses a notebook variable", "", shown=found.cured)
    crash = explain_crash(inquiry)
    return Finding("slip", "a line to change", crash.message if crash else "", shown=found.cured)


def point(inquiry: Inquiry, finding: Finding) -> Pointer | None:
    if finding.lines is not None:
        opening = "Look at these lines:" if finding.lines[1:] else "Look at this line:"
        return Pointer(opening, list(finding.lines)) if finding.lines else None
    # In a whole class, the search is spent only on the answers that nothing else explains.
    if not (inquiry.thorough or "repair" in vars(inquiry)):
        return None
    if inquiry.repair:
        return _proved(inquiry.repair, asks=finding.id == "slip" or not finding.message)
    lines, near = inquiry.locator.shortlist()
    likeliest = "These lines are the likeliest places, though some of them may be fine:"
    opening = likeliest if lines[1:] else "Look at this line:"
    return Pointer(opening, lines, others=near) if lines else None


def _proved(repair: Repair, asks: bool) -> Pointer:
    edit = repair.edit
    effect = "puts it right" if repair.is_whole else "helps, though it may not be all"
    if edit.after:
        return Pointer("Two small changes put it right. Look here:", repair.lines)
    if len(repair.cures) > 1:
        return Pointer(f"A small change {effect}. The place is among these lines:", repair.lines)
    opening = (
        f"{'Moving this line' if edit.kind.moves else 'A small change to this line'} {effect}:"
    )
    return Pointer(opening, repair.cures, edit.columns, edit.kind.advice * asks, repair.doubts)

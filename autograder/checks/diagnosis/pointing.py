"""Point at the lines of a fault, saying how much is known of them."""

from dataclasses import dataclass

from autograder.checks.diagnosis.finding import Finding
from autograder.checks.diagnosis.inquiry import Inquiry
from autograder.checks.locating.blame import MOST_LINES, Repair
from autograder.checks.source import Line


@dataclass(frozen=True)
class Pointer:
    opening: str
    lines: list[Line]
    columns: range = range(0)  # the part of a single line that is marked
    question: str = ""


def point(inquiry: Inquiry, finding: Finding) -> Pointer | None:
    if finding.lines is not None:
        opening = "Look at these lines:" if finding.lines[1:] else "Look at this line:"
        return Pointer(opening, list(finding.lines)) if finding.lines else None
    # In a whole class, the search is spent only on the answers that nothing else explains.
    if not (inquiry.thorough or "repair" in vars(inquiry)):
        return None
    if inquiry.repair and len(inquiry.repair.lines) <= MOST_LINES:
        return _proved(inquiry.repair, asks=not finding.message)
    lines = inquiry.locator.suspects()
    if inquiry.repair or not 0 < len(lines) <= MOST_LINES:
        return None
    if len(lines) == 1:
        return Pointer("Look at this line:", lines)
    return Pointer(
        "I have narrowed it down to these lines. Some of them may be fine:", sorted(lines)
    )


def _proved(repair: Repair, asks: bool) -> Pointer:
    edit = repair.edit
    if len(repair.lines) > 1:
        opening = "A small change puts it right" if repair.is_whole else "A small change helps"
        return Pointer(f"{opening}. The place is among these lines:", sorted(repair.lines))
    change = "Moving this line" if edit.kind.moves else "A small change to this line"
    effect = "puts it right" if repair.is_whole else "helps. Then check again, as there is more"
    return Pointer(f"{change} {effect}:", repair.lines, edit.columns, edit.kind.advice * asks)

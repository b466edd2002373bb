"""Put a repair into words: which line, and what kind of thing to change there."""

from dataclasses import replace

from autograder.checks.diagnosis.finding import Finding
from autograder.checks.diagnosis.inquiry import Inquiry
from autograder.checks.display import quote
from autograder.checks.locating.edits import NOTEBOOK_VARIABLE
from autograder.checks.locating.search import Extent, Repair
from autograder.checks.source import Line

MOST_OTHER_LINES = 2


def whole_repair(inquiry: Inquiry) -> Finding | None:
    repair = inquiry.repair
    return _slip(repair) if repair and repair.extent >= Extent.ONE_QUALITY else None


def partial_repair(inquiry: Inquiry) -> Finding | None:
    return _slip(inquiry.repair) if inquiry.repair else None


def located(finding: Finding, inquiry: Inquiry) -> Finding:
    """A finding that rests on results, with the line where an edit cures it."""
    repair = inquiry.repair
    if repair is None:
        return finding
    kind = repair.edits[0].kind
    is_listed = any(mistake.id == finding.id for mistake in inquiry.exercise.mistakes)
    if is_listed and _other_suspects(repair):
        return finding  # it names the mistake, and a line that may be sound would only distract
    # An exercise's own message has given the advice already, but not which way to move.
    advise = kind is NOTEBOOK_VARIABLE or kind.moves or not is_listed
    return replace(finding, where=_with_doubt(repair, advise))


def _slip(repair: Repair) -> Finding:
    first, message = repair.edits[0], _with_doubt(repair, advise=True)
    if first.kind is NOTEBOOK_VARIABLE and not first.after:
        return Finding("notebook_global", "uses a notebook variable", message, shown=repair.shown)
    one = f"a line to {'move' if first.kind.moves else 'change'} ({first.kind.label})"
    label = "two things to change" if first.after else one
    return Finding("slip", label, message, shown=repair.shown)


def _other_suspects(repair: Repair) -> list[Line]:
    """The lines whose slip the likeliest edit may only be making up for."""
    first, *others = repair.edits
    if first.kind is NOTEBOOK_VARIABLE:
        return []
    steps = [first.after, first] if first.after else [first]
    doubtful = [line for step in steps for line in step.doubtful_lines()]
    lines = dict.fromkeys([*doubtful, *(edit.line for edit in others if not edit.after)])
    shown = {step.line for step in steps}
    return sorted([line for line in lines if line not in shown][:MOST_OTHER_LINES])


def _with_doubt(repair: Repair, advise: bool) -> str:
    """An edit proves that a change works, but not that its line is the one written wrongly."""
    cure = _cure(repair, advise)
    if not (others := _other_suspects(repair)):
        return cure
    lines = "\n".join(map(quote, others))
    return (
        f"I can't be sure which line holds the slip, as one line can make up for another. {cure}"
        f"\n\nOr that {'code' if repair.edits[0].after else 'line'} may be fine, and the slip be "
        f"{'in one of these' if others[1:] else 'here'}:\n\n{lines}"
    )


def _cure(repair: Repair, advise: bool) -> str:
    edit = repair.edits[0]
    if edit.after:
        sections = [f"A pair of small changes {_outcome(repair)}."]
        is_repeated = edit.after.kind is edit.kind  # then one piece of advice follows both lines
        sections += [quote(edit.after.line), edit.after.kind.advice * (advise and not is_repeated)]
        sections += [quote(edit.line), edit.kind.advice * advise]
    else:
        change = "Moving" if edit.kind.moves else "A small change to"
        opening = f"{change} this line {_outcome(repair)}:"
        sections = [opening, quote(edit.line, edit.columns), edit.kind.advice * advise]
    return "\n\n".join(dict.fromkeys(filter(None, sections)))


def _outcome(repair: Repair) -> str:
    if repair.extent == Extent.EVERYTHING and repair.shown.changed and not repair.shown.right:
        return "puts the result right"  # it may still change its arguments
    return {
        Extent.EVERYTHING: "puts it right",
        Extent.ONE_QUALITY: "gets it through one of its checks, which is a start",
        Extent.ORDINARY_CASES: "puts it right on ordinary inputs, which is a start",
        Extent.ONE_PART: f"puts `{repair.part}` right, which is a start",
    }[repair.extent]

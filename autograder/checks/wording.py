"""Put a verdict into words. A verdict on hidden cases uses only fixed text.

A message is paragraphs of prose, each on one line, and blocks of code or numbers, indented.
"""

import ast
import re
from itertools import pairwise
from typing import Any

from autograder.checks.catalogue import exercises
from autograder.checks.comparing import nearest_right, sizes, wrong_parts
from autograder.checks.diagnosis.crashes import describe_failure
from autograder.checks.diagnosis.finding import Finding, failures, smallest_failure
from autograder.checks.diagnosis.inquiry import Inquiry
from autograder.checks.display import block, comparison, listed, quote, side_by_side
from autograder.checks.model import Attempt, Case, Exercise, Verdict
from autograder.checks.source import Line, Source
from autograder.checks.trying import Answer

MOST_EXAMPLES = 50  # a corner of a longer input explains nothing


def right_verdict(title: str, hidden: bool) -> Verdict:
    where = " on the hidden inputs too" if hidden else ""
    return Verdict("right", message=f"✓ {title} is right{where}.")


def unfinished_verdict(answer: Answer, first: Attempt, hidden: bool) -> Verdict:
    name = answer.exercise.name
    lines = first.unfinished.lines[-1:] if first.unfinished else ()
    if lines and answer.guarded(lambda: _has_code_below(answer.source, lines)):
        message = (
            f"✗ {name} stops before it reaches your code. Delete the line "
            "`raise NotImplementedError()`, which only marked where your code was to go"
        )
        message += "." if hidden else f":\n\n{quote(lines[0])}"
        label = "delete the line `raise NotImplementedError()` above the answer"
        return Verdict("wrong", "leftover_raise", label, message)
    message = f'○ {name} is not attempted yet. For a nudge, run hint("{name}").'
    if lines and not (first.empty or hidden):
        message = (
            f"○ {name} is not finished yet: it reaches `raise NotImplementedError()` on line "
            f"{lines[0].number}, in `{lines[0].function}`. Delete that line, and end your code "
            "with a `return`."
        )
    return Verdict("not_attempted", "not_attempted", "not attempted", message)


def _has_code_below(source: Source, lines: tuple[Line, ...]) -> bool:
    for definition in source.definitions:
        body = definition.tree.body
        for statement, following in pairwise(body):
            if isinstance(statement, ast.Raise) and definition.covers(statement, lines):
                # The exercise itself may end by returning a name that the answer is to set.
                is_bare = isinstance(getattr(following, "value", None), ast.Name | ast.Tuple)
                return not (isinstance(following, ast.Return) and is_bare)
    return False


def bare_verdict(title: str) -> Verdict:
    return Verdict("wrong", message=f"✗ {title} is not right yet.")


def fault_verdict(inquiry: Inquiry, title: str, finding: Finding) -> Verdict:
    exercise, attempts = inquiry.exercise, inquiry.attempts
    if inquiry.hidden:
        cause = f": {finding.label}" if finding.label else ""
        message = f"✗ {title} is not right on the hidden inputs{cause}."
        return Verdict("wrong", finding.id, finding.label, message)
    # A size of 1 can't show a factor, so a message that quotes sizes needs a larger case.
    telling = [a for a in failures(attempts) if 1 not in sizes(exercise, a.case).values()]
    quotes_sizes = telling and "{" in finding.message
    shown = finding.shown or smallest_failure(telling if quotes_sizes else attempts)
    known = sizes(exercise, shown.case)
    sections = [
        f"✗ {title} is not right yet" + (f": {finding.label}." if finding.id else "."),
        inquiry.answer.guarded(_other_answers, inquiry),
        _with_sizes(finding.message, known),
        finding.where,
        _crash(inquiry, shown, finding.message + finding.where),
        *(_evidence(exercise, shown) if finding.evidence else []),
        f'For a nudge, run hint("{exercise.name}").',
    ]
    return Verdict("wrong", finding.id, finding.label, "\n\n".join(filter(None, sections)))


def _other_answers(inquiry: Inquiry) -> str:
    """A mistake in one of them would show here too, and look like this function's own."""
    helpers = (definition.tree.name for definition in inquiry.source.definitions[1:])
    names = [name for name in helpers if name != inquiry.exercise.name and name in exercises()]
    advice = "If you wrote that for another exercise, make sure that it passes its own check first."
    return f"It calls {listed(names)}. {advice}" if names else ""


def _with_sizes(message: str, known: dict[str, int]) -> str:
    """Fill in {n} and the like, but not in quoted code."""
    return re.sub(r"(?m)^ .*|\{(\w+)\}", lambda m: str(known.get(m[1], m[0])), message)


def _crash(inquiry: Inquiry, shown: Attempt, said: str) -> str:
    if shown.error is None or shown.used:
        return ""
    source = inquiry.answer.guarded(lambda: inquiry.source) or Source()
    lines = list(dict.fromkeys(shown.error.lines))
    if len(lines) == 1 and quote(lines[0]) in said:
        opening = f"As it is, line {lines[0].number} stops with this error:"
        return describe_failure(shown.error, source, opening, quoting=False)
    return describe_failure(shown.error, source, "Your code stopped here:")


def _inputs(exercise: Exercise, case: Case) -> str:
    def stands_in(value: Any) -> bool:
        """Whether this only describes something that the probe makes, such as a model."""
        return exercise.probe is not None and isinstance(value, str)

    data = [value for value in case.arguments.values() if not stands_in(value)]
    lengths = [len(v) for v in data if hasattr(v, "__len__") and not isinstance(v, str)]
    if not data or max(lengths, default=0) > MOST_EXAMPLES:
        return f"It shows when {case.about}." if case.about else ""
    blocks = [[k, f"({v})"] if stands_in(v) else block(k, v) for k, v in case.arguments.items()]
    where = f", where {case.about}" if case.about else ""
    return f"An input that shows it{where}:\n\n{side_by_side(blocks)}"


def _evidence(exercise: Exercise, shown: Attempt) -> list[str]:
    case = shown.case
    sections = [_inputs(exercise, case)]
    if shown.parts:
        for part in wrong_parts(shown.parts, case) or list(shown.parts):
            wanted = nearest_right(shown)[part]
            blocks = comparison(part, shown.parts[part], wanted, case.tolerance)
            sections.append(side_by_side(blocks))
    if shown.printed.strip():
        sections.append(side_by_side([["it printed", *shown.printed.splitlines()[:6]]]))
    return sections

"""Put a verdict into words. A verdict on hidden cases uses only fixed text.

A message is paragraphs of prose, each on one line, and blocks of code or numbers, indented.
"""

import ast
import re
from itertools import chain, pairwise

from autograder.checks.catalogue import exercises
from autograder.checks.comparing import sizes
from autograder.checks.diagnosis.finding import Finding
from autograder.checks.diagnosis.inquiry import Inquiry
from autograder.checks.diagnosis.pointing import Pointer, point
from autograder.checks.display import height, listed, quote
from autograder.checks.examples import describe_crash, describe_values, example, smallest_first
from autograder.checks.model import Attempt, Verdict
from autograder.checks.source import Line, Source
from autograder.checks.trying import Answer

MOST_ROWS = 25  # of a message, once it is wrapped
MOST_DETAIL = 70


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
        return Verdict("wrong", "leftover_raise", label, message, (lines[0].number,))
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


def fault_verdict(inquiry: Inquiry, title: str, finding: Finding) -> Verdict:
    if inquiry.hidden:
        message = f"✗ {title} is not right on the hidden inputs{_cause(finding)}"
        return Verdict("wrong", finding.id, finding.label, message)
    pointer: Pointer | None = inquiry.answer.guarded(point, inquiry, finding)
    failures = smallest_first(inquiry.exercise, finding.shown or inquiry.failures)
    drafts = (_draft(inquiry, title, finding, pointer, shown) for shown in failures)
    first = next(drafts)  # the fallback, if no example fits
    message, detail, _ = next((draft for draft in chain([first], drafts) if draft[2]), first)
    lines = tuple(sorted({line.number for line in _blamed(pointer)}))
    return Verdict("wrong", finding.id, finding.label, message, lines, detail)


def _blamed(pointer: Pointer | None) -> list[Line]:
    return [*pointer.lines, *pointer.others] if pointer else []


def _cause(finding: Finding) -> str:
    if finding.is_match:
        return f". Its results match those of a known mistake: {finding.label}."
    return f": {finding.label}." if finding.label else "."


def _draft(
    inquiry: Inquiry, title: str, finding: Finding, pointer: Pointer | None, shown: Attempt
) -> tuple[str, str, bool]:
    """The message, the detail that it has no room for, and whether the example is in the first."""
    opening = f"✗ {title} is not right yet{_cause(finding)}"
    sections = [opening, _with_sizes(finding.message, sizes(inquiry.exercise, shown.case))]
    if pointer:
        quoted = "\n".join(quote(line, pointer.columns) for line in pointer.lines)
        instead = (
            ["Or the slip may be here:", *map(quote, pointer.others)] if pointer.others else []
        )
        rows = [pointer.opening, quoted, pointer.question, *instead]
        sections.append("\n".join(filter(None, rows)))
    closing = f'For a nudge, run hint("{inquiry.exercise.name}").'
    about = (finding.shown or inquiry.failures)[0].case.about  # if no ordinary input shows it
    full = example(inquiry.exercise, shown, bool(about)) if finding.needs_example else ""
    brief = f"It goes wrong when {about}." if about and finding.needs_example else ""
    crash = describe_crash(shown, _blamed(pointer)) * finding.needs_example
    values = describe_values(shown) * finding.needs_example
    others = inquiry.answer.guarded(_other_answers, inquiry, _blamed(pointer)) or ""
    # The sections come in this order, but are given room in the order of their worth.
    extras, kept = [others, crash, values, full, brief, closing], set[str]()

    def message(*more: str) -> str:
        chosen = (text for text in extras if text in kept or text in more)
        return "\n\n".join(filter(None, [*sections, *chosen]))

    for text in crash, others, full, closing, values, brief:
        if height(message(text)) <= MOST_ROWS and not (text is brief and full and full in kept):
            kept.add(text)
    printed = "".join(f"\n    {line}" for line in shown.printed.strip().splitlines()[:10])
    left = [text for text in extras[:-2] if text not in kept and height(text) <= MOST_DETAIL]
    detail = "\n\n".join(filter(None, [*left, printed and f"It printed:{printed}"]))
    return message(), detail, not finding.needs_example or bool(full) and full in kept


def _other_answers(inquiry: Inquiry, blamed: list[Line]) -> str:
    """A remark on the other exercises that the answer calls, whose mistakes would show here."""
    helpers = (definition.tree.name for definition in inquiry.source.definitions[1:])
    names = [name for name in helpers if name != inquiry.exercise.name and name in exercises()]
    names = [name for name in names if not blamed or name in {line.function for line in blamed}]
    return (
        f"It calls {listed(names)}. A mistake there would show here too, so check there first."
        if names
        else ""
    )


def _with_sizes(message: str, known: dict[str, int]) -> str:
    """Fill in {n} and the like, but not in quoted code."""
    return re.sub(r"(?m)^ .*|\{(\w+)\}", lambda m: str(known.get(m[1], m[0])), message)

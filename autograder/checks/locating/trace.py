"""What happened inside one call of an answer."""

import ast
from dataclasses import dataclass
from typing import Any, NamedTuple

from autograder.checks.calling.tracing import MOST_NOTES
from autograder.checks.model import Case, Failure
from autograder.checks.source import Line, Source
from autograder.checks.trying import Answer, read_failure

MOST_STEPS = 40_000  # room for an answer in plain loops


class SeenValue(NamedTuple):
    """One value of one expression."""

    node: ast.AST
    digest: str
    contents: str  # "integers" for an array of them, or "decimals"


@dataclass(frozen=True)
class Trace:
    steps: int
    ran: frozenset[Line]
    families: dict[str, dict[str, str]]  # of each function's variables: "integer", "table", ...
    notes: tuple[SeenValue, ...]  # in the order of time
    raised: Failure | None  # the first exception, even if it was caught
    changed: Line | None  # where an argument first changed
    arithmetic: tuple[Line, str] | None  # where NumPy first met an overflow or the like

    @property
    def is_complete(self) -> bool:
        return len(self.notes) < MOST_NOTES


def trace_call(answer: Answer, case: Case, source: Source) -> Trace | None:
    """Trace the answer with this source, which may be edited. None if that is slow or unsafe."""
    if not source.definitions:
        return None
    texts = [definition.text for definition in source.definitions]
    reply = answer.ask(answer.request(case) | {"trace": texts, "most_steps": MOST_STEPS})
    try:
        return _read(reply, source)
    except Exception:  # the reply may be anything
        return None


def _read(reply: Any, source: Source) -> Trace:
    nodes = [list(ast.walk(definition.tree)) for definition in source.definitions]
    function, number, what = reply.get("arithmetic", ("", 0, ""))
    line = source.line_at(function, number)
    return Trace(
        abs(int(reply["steps"])),
        frozenset(filter(None, (source.line_at(*place) for place in reply["ran"][:1000]))),
        {name: dict(families) for name, families in reply["families"].items()},
        tuple(SeenValue(nodes[a][b], str(c), str(d)) for a, b, c, d in reply["notes"][:MOST_NOTES]),
        read_failure(reply["raised"]) if "raised" in reply else None,
        source.line_at(*reply["changed"]) if "changed" in reply else None,
        (line, str(what)[:100]) if line else None,
    )

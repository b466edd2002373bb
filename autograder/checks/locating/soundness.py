"""Rule code out: an expression whose values the model answer also computes is sound.

The converse is false, since right answers take many routes. So nothing here blames anything.
"""

import ast
from collections import defaultdict
from enum import IntEnum

from autograder.checks.calling.noting import COMMONPLACE
from autograder.checks.locating.trace import Trace
from autograder.checks.source import Source, changed_by


class Support(IntEnum):
    """How strongly the model answer vouches for a value."""

    UNKNOWN = 0
    COMMONPLACE = 1  # it has this value, but so does much wrong code: zeros, say, or a size
    PASSING = 2  # it computes this on the way to something else, so a step may be missing
    HELD = 3  # it gives this a name


class Soundness:
    def __init__(self, source: Source, trace: Trace | None, landmarks: dict[str, str]) -> None:
        self.source, self.trace = source, trace
        self._levels = dict.fromkeys(landmarks.get("passing", "").split(), Support.PASSING)
        self._levels |= dict.fromkeys(landmarks.get("held", "").split(), Support.HELD)
        # The first variable to go astray in a loop. Later values are wrong whatever made them.
        self.astray: ast.AST | None = None
        self._seen: dict[ast.AST, list[str]] = defaultdict(list)
        notes = trace.notes if trace else ()
        last_known = {n.node: time for time, n in enumerate(notes) if n.digest in self._levels}
        for time, note in enumerate(notes):
            self._seen[note.node].append(note.digest)
            if last_known.get(note.node, time) < time and self._is_carried(note.node):
                self.astray = note.node
                return
        if trace and not trace.is_complete:
            self._seen.clear()

    def _is_carried(self, node: ast.AST) -> bool:
        """Whether this reads a finished array. One that its own line updates may be half built."""
        if not (isinstance(node, ast.Name) and self.trace):
            return False
        definition = self.source.holding(node)
        family = self.trace.families.get(definition.tree.name, {}).get(node.id)
        statement = definition.statement(node)
        is_lookup = isinstance(definition.parents[node], ast.Subscript | ast.Return)
        return family == "table" and not is_lookup and node.id not in changed_by(statement)

    def _of_digest(self, digest: str) -> Support:
        if digest.startswith(COMMONPLACE) and digest in self._levels:
            return Support.COMMONPLACE
        return self._levels.get(digest, Support.UNKNOWN)

    def of(self, node: ast.AST | None) -> Support:
        """The support for all the values that an expression had until something went astray."""
        digests = self._seen.get(node, []) if node else []
        seen = list(map(self._of_digest, digests))
        if not seen or not all(seen):
            return Support.UNKNOWN
        if len(set(digests)) < len(digests):  # it may be stale: right only for an earlier turn
            return Support.COMMONPLACE
        return min((s for s in seen if s > Support.COMMONPLACE), default=Support.COMMONPLACE)

    def of_first(self, node: ast.AST | None) -> Support:
        """The support for an expression's first value, which no earlier turn has spoilt."""
        digests = self._seen.get(node) if node else None
        return self._of_digest(digests[0]) if digests else Support.UNKNOWN

    def sound_code(self) -> list[ast.AST]:
        """The expressions that a slip is unlikely to be in."""
        sound: list[ast.AST] = []
        for node in self._seen:
            standing = Support.UNKNOWN if isinstance(node, ast.Name) else self.of(node)
            if standing >= Support.PASSING:
                sound += (n for n in ast.walk(node) if isinstance(n, ast.expr) and n is not node)
            # A right value may still be wrong for its place, unless it is only being named.
            parent = self.source.holding(node).parents[node]
            if standing == Support.HELD and isinstance(parent, ast.Assign):
                sound.append(node)
        return sound

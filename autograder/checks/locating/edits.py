"""One edit of one function."""

import ast
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from autograder.checks.locating.rules import Rule
from autograder.checks.locating.scope import Scope
from autograder.checks.source import Definition, Line


@dataclass(frozen=True)
class Kind:
    """A kind of edit. Its advice says what to look at, never what to change it to."""

    advice: str
    rule: Rule
    moves: bool = False  # the line is sound, but in the wrong place


@dataclass(frozen=True, eq=False)
class Edit:
    kind: Kind
    place: int  # of the function, among those of the source
    definition: Definition
    node: ast.AST
    text: str  # the whole function, edited
    after: "Edit | None" = None  # an earlier edit that this one builds on

    @property
    def line(self) -> Line:
        """The edited line as the learner wrote it, before any earlier edit moved or changed it."""
        line = self.definition.line(self.node)
        if self.after is None:
            return line
        written = self.after.definition
        lines = (written.line(node) for node in written.parents if hasattr(node, "lineno"))
        alike = (other for other in lines if other.code == line.code)
        return min(alike, key=lambda a: abs(a.number - line.number), default=self.after.line)

    @property
    def columns(self) -> range:
        """The part of that line's code which is edited."""
        if self.after and self.line == self.after.line:
            return range(0)
        start, end = self.definition.span(self.node)
        before = self.definition.text[:start].rpartition("\n")[2].lstrip()
        return range(len(before), min(len(before) + end - start, len(self.line.code)))


def edits(kinds: Iterable[Kind], scopes: list[Scope], sound: bool = False) -> Iterator[Edit]:
    """The edits of code that isn't known to be sound, or with `sound`, of the rest."""
    sites = [(s, node) for s in scopes for node in s.sites if s.is_sound(node) == sound]
    for kind in kinds:
        for scope, node in sites:
            for text in kind.rule(node, scope):
                yield Edit(kind, scope.place, scope.definition, node, text)

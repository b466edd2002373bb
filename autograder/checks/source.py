"""The code of an answer, to be searched, quoted and edited."""

import ast
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from typing import Any, NamedTuple

from autograder.checks.syntax import match


class Line(NamedTuple):
    function: str
    number: int  # within its cell or file
    code: str


def names_in(tree: ast.AST, context: type = ast.expr_context) -> list[str]:
    """The variables that some code mentions, or with `ast.Load` reads, or with `ast.Store` sets."""
    names = (n for n in ast.walk(tree) if isinstance(n, ast.Name) and isinstance(n.ctx, context))
    return list(dict.fromkeys(name.id for name in names))


def changed_by(statement: ast.AST) -> list[str]:
    """The variables that a statement itself sets or may alter, such as `W` in `W[i] = 0`."""
    match statement:
        case ast.Assign(targets):
            return [name for target in targets for name in _bases(target)]
        case ast.AugAssign(target) | ast.AnnAssign(target) | ast.For(target):
            return _bases(target)
        case ast.Expr(ast.Call(ast.Attribute(target, "append" | "extend" | "insert"))):
            return _bases(target)
        case ast.Expr(ast.Call(ast.Name("print"))):
            return []
    return names_in(statement) if isinstance(statement, ast.Expr) else []


def _bases(target: ast.expr) -> list[str]:
    if isinstance(target, ast.Subscript | ast.Attribute):
        return _bases(target.value)
    if isinstance(target, ast.Tuple):
        return [name for item in target.elts for name in _bases(item)]
    return names_in(target)


def own_expressions(statement: ast.stmt) -> list[ast.expr]:
    """A statement's expressions, without those of the statements within it."""
    return [node for node in ast.iter_child_nodes(statement) if isinstance(node, ast.expr)]


class Definition:
    """One `def`, with the number of its first line."""

    def __init__(self, first: int, text: str) -> None:
        [tree] = ast.parse(text).body
        if not isinstance(tree, ast.FunctionDef):
            raise ValueError("not a function")
        self.first, self.text, self.tree = first, text, tree
        self.lines = text.split("\n")
        self._starts = [0, *accumulate(len(line) + 1 for line in self.lines)]

    @cached_property
    def parents(self) -> dict[ast.AST, ast.AST]:
        return {child: n for n in ast.walk(self.tree) for child in ast.iter_child_nodes(n)}

    @cached_property
    def statements(self) -> list[ast.stmt]:
        """Its statements at every depth, from top to bottom."""
        found = (node for node in self.parents if isinstance(node, ast.stmt))
        return sorted(found, key=lambda statement: statement.lineno)

    @cached_property
    def names(self) -> set[str]:
        """The function's name, and those of the functions within it."""
        return {n.name for n in [self.tree, *self.parents] if isinstance(n, ast.FunctionDef)}

    @property
    def parameters(self) -> list[str]:
        return [parameter.arg for parameter in self.tree.args.posonlyargs + self.tree.args.args]

    def ancestors(self, node: ast.AST) -> Iterator[ast.AST]:
        while node in self.parents:
            node = self.parents[node]
            yield node

    def statement(self, node: ast.AST) -> ast.stmt:
        return next(n for n in [node, *self.ancestors(node)] if isinstance(n, ast.stmt))

    def key(self, node: Any) -> tuple[int, str]:
        """A node's line and code, which identify it even after an edit elsewhere."""
        return node.lineno, self.code(node)

    def span(self, node: Any) -> tuple[int, int]:
        """Where a node starts and ends in the text."""
        start = self._offset(node.lineno, node.col_offset)
        return start, self._offset(node.end_lineno, node.end_col_offset)

    def _offset(self, row: int, utf8_column: int) -> int:
        return self._starts[row - 1] + len(self.lines[row - 1].encode()[:utf8_column].decode())

    def code(self, node: ast.AST) -> str:
        start, end = self.span(node)
        return self.text[start:end]

    def line(self, node: Any) -> Line:
        code = self.lines[node.lineno - 1].strip()
        return Line(self.tree.name, self.first + node.lineno - 1, code)

    def covers(self, node: Any, lines: Iterable[Line]) -> bool:
        rows = range(self.first + node.lineno - 1, self.first + node.end_lineno)
        return any(line.function in self.names and line.number in rows for line in lines)

    def replaced(self, *changes: tuple[ast.AST, str]) -> str:
        """The text with each of these nodes replaced."""
        text = self.text
        for (start, end), new in sorted(((self.span(n), new) for n, new in changes), reverse=True):
            text = text[:start] + new + text[end:]
        return text


@dataclass(frozen=True)
class Source:
    """An answer's function, then the learner's helpers that it uses. Empty if unavailable."""

    definitions: tuple[Definition, ...] = ()

    def walk(self) -> Iterator[ast.AST]:
        for definition in self.definitions:
            yield from definition.parents

    def find(self, *patterns: str) -> ast.AST | None:
        """The first piece of code that fits one of these patterns (see syntax.py)."""
        return next(self.find_all(*patterns), None)

    def find_all(self, *patterns: str) -> Iterator[ast.AST]:
        return (n for p in patterns for n in self.walk() if match(p, n) is not None)

    def uses(self, *names: str) -> ast.AST | None:
        """The first mention of one of these names, bare or after a dot."""
        found = (n for n in self.walk() if getattr(n, "id", getattr(n, "attr", None)) in names)
        return next(found, None)

    def line(self, node: Any) -> Line | None:
        """Where a node begins, or None for anything but a node of this code."""
        if not (isinstance(node, ast.AST) and hasattr(node, "lineno")):
            return None
        return next((d.line(node) for d in self.definitions if node in d.parents), None)

    def is_on(self, node: Any, lines: Iterable[Line]) -> bool:
        """Whether the statement that holds a node takes in one of these lines."""
        definition = self.holding(node)
        return definition.covers(definition.statement(node), lines)

    def holding(self, node: ast.AST) -> Definition:
        return next(definition for definition in self.definitions if node in definition.parents)

    def line_at(self, function: str, number: int) -> Line | None:
        for definition in self.definitions:
            row = number - definition.first
            if function in definition.names and 0 <= row < len(definition.lines):
                return Line(definition.tree.name, number, definition.lines[row].strip())
        return None

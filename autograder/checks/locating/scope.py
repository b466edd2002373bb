"""What an edit of one function may draw on."""

import ast
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from autograder.checks.model import Case
from autograder.checks.source import Definition, names_in

_SELF_CONTAINED = (ast.Name, ast.Call, ast.Attribute, ast.Subscript, ast.List, ast.ListComp)
LARGEST_INTEGER = 2000


def is_large_integer(node: ast.AST) -> bool:
    match node:
        case ast.Constant(int(value)):
            return value > LARGEST_INTEGER
        case ast.BinOp(ast.Constant(int()), ast.Pow(), ast.Constant(int(power))):
            return power > 3
    return False


@dataclass(frozen=True)
class Scope:
    place: int  # of the function, among those of the source
    definition: Definition
    families: dict[str, str] = field(default_factory=dict)  # of its variables, where known
    cleared: Collection[ast.AST] = ()  # statements in which the mistake can't be
    sound: Collection[tuple[int, str]] = ()  # the keys of code in which it is unlikely to be
    # For the answer's own function, not for its helpers:
    cases: Sequence[Case] = ()
    outside: Sequence[str] = ()  # the notebook variables that it reads

    @cached_property
    def sites(self) -> list[ast.AST]:
        """The statements and expressions that are worth editing."""
        return list(self._sites(self.definition.tree.body))

    def _sites(self, nodes: Iterable[ast.AST]) -> Iterator[ast.AST]:
        for node in nodes:
            match node:
                case ast.Expr(ast.Constant() | ast.Call(ast.Name("print"))) | ast.JoinedStr():
                    continue
                case ast.Import() | ast.ImportFrom() | ast.arguments():
                    continue
                case ast.stmt() if node in self.cleared:
                    continue
                case ast.stmt() | ast.expr():
                    yield node
            yield from self._sites(ast.iter_child_nodes(node))

    def is_sound(self, node: ast.AST) -> bool:
        return bool(self.sound) and self.definition.key(node) in self.sound

    def code(self, node: ast.AST) -> str:
        return self.definition.code(node)

    def operand(self, node: ast.AST) -> str:
        """A node's code, bracketed if it needs that to be an operand."""
        return self.code(node) if isinstance(node, _SELF_CONTAINED) else f"({self.code(node)})"

    def indent(self, statement: Any) -> str:
        return self.definition.lines[statement.lineno - 1][: statement.col_offset]

    def between(self, left: ast.AST, right: ast.AST) -> str:
        return self.definition.text[self.definition.span(left)[1] : self.definition.span(right)[0]]

    def changed(self, node: ast.AST, *changes: tuple[ast.AST, str]) -> str:
        """A node's code, with some of its parts replaced."""
        start, end = self.definition.span(node)
        text = self.definition.replaced(*changes)
        return text[start : end + len(text) - len(self.definition.text)]

    def parent(self, node: ast.AST) -> ast.AST | None:
        return self.definition.parents.get(node)

    @cached_property
    def variables(self) -> list[str]:
        """The parameters, but for the likes of `max_iter=10000`, then the names that are set."""
        stored = names_in(self.definition.tree, ast.Store)
        parameters = self.definition.parameters
        defaults = zip(parameters[::-1], self.definition.tree.args.defaults[::-1], strict=False)
        unfit = ["_", *(name for name, value in defaults if is_large_integer(value))]
        return [name for name in dict.fromkeys(parameters + stored) if name not in unfit]

    def of_family(self, *families: str) -> list[str]:
        return [name for name in self.variables if self.families.get(name) in families]

    @cached_property
    def sequences(self) -> list[str]:
        return [name for name in self.definition.parameters if self.families.get(name) == "row"]

    @cached_property
    def sizes(self) -> list[str]:
        """An expression for each different size that the arguments have."""
        found: dict[tuple[int, ...], str] = {}
        arguments = zip(*(case.arguments.values() for case in self.cases), strict=False)
        for name, values in zip(self.definition.parameters, arguments, strict=False):
            for axis, lengths in enumerate(zip(*map(_shape, values), strict=False)):
                found.setdefault(lengths, f"len({name}{'[0]' * axis})")
        return list(found.values())


def _shape(value: object) -> tuple[int, ...]:
    if isinstance(value, list | tuple | str):
        return (len(value),)
    return np.shape(value) if isinstance(value, np.ndarray) else ()

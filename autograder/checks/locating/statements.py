"""Changes to a function's statements. Each rule gives the function's whole new text."""

import ast
from collections.abc import Iterator
from itertools import product
from typing import Any

from autograder.checks.locating.scope import Scope
from autograder.checks.source import names_in
from autograder.checks.syntax import match

_LOOPS = (ast.For, ast.While)


def _block(node: ast.AST, scope: Scope) -> list[ast.stmt]:
    """The statements among which this one stands."""
    blocks = (getattr(scope.parent(node), field, []) for field in ("body", "orelse"))
    return next((block for block in blocks if isinstance(block, list) and node in block), [])


def _placed(scope: Scope, new: list[str], beside: Any, after: bool, removed: Any = None) -> str:
    """The text with new lines next to a statement, indented as it is."""
    lines = list(scope.definition.lines)
    if removed:
        rows = slice(removed.lineno - 1, removed.end_lineno)
        blanks = [""] * (removed.end_lineno - removed.lineno)
        lines[rows] = [scope.indent(removed) + "pass", *blanks]
    place = beside.end_lineno if after else beside.lineno - 1
    lines[place:place] = [scope.indent(beside) + line for line in new]
    return "\n".join(lines)


def _moved(node: Any, scope: Scope, beside: ast.AST, after: bool) -> str:
    lines = scope.definition.lines[node.lineno - 1 : node.end_lineno]
    indent = scope.indent(node)
    return _placed(scope, [line.removeprefix(indent) for line in lines], beside, after, node)


def removed(node: ast.AST, scope: Scope) -> Iterator[str]:
    if isinstance(node, ast.stmt) and not isinstance(node, (*_LOOPS, ast.Break, ast.If)):
        yield scope.definition.replaced((node, "pass"))


def leaves_early(node: ast.AST, scope: Scope) -> Iterator[str]:
    if isinstance(node, ast.Break):
        yield from (scope.definition.replaced((node, new)) for new in ("pass", "continue"))


def special_case(node: ast.AST, scope: Scope) -> Iterator[str]:
    if isinstance(node, ast.If | ast.IfExp):
        yield from (scope.definition.replaced((node.test, always)) for always in ("0", "1"))


def out_of_block(node: ast.AST, scope: Scope) -> Iterator[str]:
    if isinstance(node, ast.stmt):
        for block in scope.definition.ancestors(node):
            if isinstance(block, (*_LOOPS, ast.If)):
                yield from (_moved(node, scope, block, after) for after in (True, False))


def into_loop(node: ast.AST, scope: Scope) -> Iterator[str]:
    if isinstance(node, ast.stmt) and not isinstance(node, (*_LOOPS, ast.Return)):
        for other in _block(node, scope):
            for loop in ast.walk(other) if other is not node else []:
                if isinstance(loop, _LOOPS) and set(names_in(node)) & set(names_in(loop)):
                    comes_later = node.lineno > loop.lineno
                    yield _moved(node, scope, loop.body[-comes_later], comes_later)
                    if not comes_later:
                        yield _moved(node, scope, loop.body[-1], after=True)


def started_afresh(node: ast.AST, scope: Scope) -> Iterator[str]:
    """One of the starting values in `a, b = 0, []` is set again in each turn of a loop."""
    match node:
        case ast.Assign([ast.Tuple(names)], ast.Tuple(values)):
            loops = [s for s in scope.definition.statements if isinstance(s, _LOOPS)]
            for (name, value), loop in product(zip(names, values, strict=False), loops):
                again = f"{scope.code(name)} = {scope.code(value)}"
                yield _placed(scope, [again], loop.body[0], after=False)


def into_condition(node: ast.AST, scope: Scope) -> Iterator[str]:
    if isinstance(node, ast.stmt):
        for other in _block(node, scope):
            if isinstance(other, ast.If) and other is not node:
                for block in filter(None, [other.body, other.orelse]):
                    yield _moved(node, scope, block[-1], after=True)
                if not other.orelse:
                    yield _placed(scope, ["else:", f"    {scope.code(node)}"], other, True, node)


def compared(node: ast.AST, scope: Scope) -> Iterator[str]:
    match node:
        case ast.Expr(ast.Compare(target, [ast.Eq()], [value])):
            yield scope.definition.replaced((node, f"{scope.code(target)} = {scope.code(value)}"))


def reordered(node: ast.AST, scope: Scope) -> Iterator[str]:
    if isinstance(node, ast.Assign | ast.AugAssign | ast.Expr):
        for other in _block(node, scope):
            if other is not node and set(names_in(node)) & set(names_in(other)):
                yield _moved(node, scope, other, after=other.lineno > node.lineno)


def never_filled(node: ast.AST, scope: Scope) -> Iterator[str]:
    if bindings := match("_a = []", node):
        name = scope.code(bindings["_a"])
        nodes = scope.definition.parents
        if not any(match(f"{name}.append(_)", other) is not None for other in nodes):
            for loop in (other for other in nodes if isinstance(other, _LOOPS)):
                for value in names_in(loop, ast.Store):
                    yield _placed(scope, [f"{name}.append({value})"], loop.body[-1], after=True)


def discarded(node: ast.AST, scope: Scope) -> Iterator[str]:
    if isinstance(node, ast.Expr):
        for name in names_in(node):
            if name in scope.variables:
                yield scope.definition.replaced((node, f"{name} = {scope.code(node)}"))


def carried_over(node: ast.AST, scope: Scope) -> Iterator[str]:
    """Give `a = f(a)` a new name for the rest of the turn, so that each turn starts afresh."""
    loops = [block for block in scope.definition.ancestors(node) if isinstance(block, _LOOPS)]
    match node:
        case ast.Assign([ast.Name(name) as target], value) if loops and name in names_in(value):
            span = scope.definition.span
            uses = (n for n in ast.walk(loops[0]) if isinstance(n, ast.Name) and n.id == name)
            later = [use for use in uses if span(use)[0] >= span(value)[1]]
            yield scope.definition.replaced(*((use, "_this_turn") for use in [target, *later]))

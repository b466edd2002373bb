"""Changes to a function's statements. Each rule gives the function's whole new text."""

import ast
from collections.abc import Iterator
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
        lines[rows] = [_indent(scope, removed) + "pass", *blanks]
    place = beside.end_lineno if after else beside.lineno - 1
    lines[place:place] = [_indent(scope, beside) + line for line in new]
    return "\n".join(lines)


def _indent(scope: Scope, node: Any) -> str:
    return str(scope.definition.lines[node.lineno - 1][: node.col_offset])


def _moved(node: Any, scope: Scope, beside: ast.AST, after: bool) -> str:
    lines = scope.definition.lines[node.lineno - 1 : node.end_lineno]
    indent = _indent(scope, node)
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


def _assigned_in_loop(node: ast.AST, scope: Scope) -> tuple[ast.Name, ast.expr, ast.AST] | None:
    """For `name = value` inside a loop: the name, the value and the innermost loop."""
    match node:
        case ast.Assign([ast.Name() as target], value):
            loops = (a for a in scope.definition.ancestors(node) if isinstance(a, _LOOPS))
            return next(((target, value, loop) for loop in loops), None)
    return None


def carried_over(node: ast.AST, scope: Scope) -> Iterator[str]:
    """Give `a = f(a)` a new name for the rest of the turn, so that each turn starts afresh."""
    if found := _assigned_in_loop(node, scope):
        target, value, loop = found
        if target.id in names_in(value):
            span = scope.definition.span
            uses = (n for n in ast.walk(loop) if isinstance(n, ast.Name) and n.id == target.id)
            later = [use for use in uses if span(use) > span(value)]
            yield scope.definition.replaced(*((use, "_this_turn") for use in [target, *later]))


def not_carried_over(node: ast.AST, scope: Scope) -> Iterator[str]:
    """Store `new = old + change` under the old name too, if the loop never sets that."""
    if found := _assigned_in_loop(node, scope):
        target, value, loop = found
        match value:
            case ast.BinOp(ast.Name(old), ast.Add() | ast.Sub()):
                if old not in names_in(loop, ast.Store):
                    yield scope.definition.replaced((target, f"{old} = {target.id}"))


def counted_twice(node: ast.AST, scope: Scope) -> Iterator[str]:
    """Take out of a variable another one that is added to it later."""
    match node:
        case ast.Assign([ast.Name(name)], value):
            for other in scope.definition.parents:
                match other:
                    case ast.BinOp(ast.Name(a), ast.Add(), ast.Name(b)) if name in (a, b):
                        rest = f"{scope.operand(value)} - {a if b == name else b}"
                        yield scope.definition.replaced((value, rest))


def not_returned(node: ast.AST, scope: Scope) -> Iterator[str]:
    has_parts = any(isinstance(case.expected, dict) for case in scope.cases)
    if isinstance(node, ast.Return) and node.value and has_parts:
        code = scope.code(node.value)
        for name in scope.variables if not isinstance(node.value, ast.Tuple) else []:
            for pair in f"{code}, {name}", f"{name}, {code}":
                yield scope.definition.replaced((node.value, pair))

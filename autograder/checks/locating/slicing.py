"""Which statements go into which part of a result, judging by the names that they use."""

import ast
from collections.abc import Sequence

from autograder.checks.source import Definition, Line, names_in

_SIMPLE = (ast.Assign, ast.AugAssign, ast.AnnAssign, ast.Expr)


def statements_by_part(definition: Definition, parts: list[str]) -> dict[str, set[ast.AST]]:
    """Empty unless the function ends by returning these parts as a tuple."""
    match definition.tree.body[-1]:
        case ast.Return(ast.Tuple(items)) if len(items) == len(parts) > 1:
            return {part: _slice(definition, item) for part, item in zip(parts, items, strict=True)}
    return {}


def unrelated_to(definition: Definition, failed: Sequence[Line]) -> set[ast.AST]:
    """The statements that play no part in the lines where an exception was raised."""
    statements = [node for node in definition.parents if isinstance(node, _SIMPLE)]
    failing = [node for node in statements if definition.covers(node, failed)]
    related = set(failing).union(*(_slice(definition, node) for node in failing))
    return set[ast.AST](statements) - related if failing else set()


def _slice(definition: Definition, result: ast.AST) -> set[ast.AST]:
    statements = [node for node in definition.parents if isinstance(node, _SIMPLE)]
    needed, found = _inputs(definition, result), set[ast.AST]()
    while more := [s for s in statements if s not in found and needed & set(_may_change(s))]:
        found.update(more)
        needed = needed.union(*(_inputs(definition, statement) for statement in more))
    return found


def _inputs(definition: Definition, node: ast.AST) -> set[str]:
    """The names that a node reads, and that the loops and conditions round it read."""
    headers = (getattr(b, "test", getattr(b, "iter", None)) for b in definition.ancestors(node))
    return {name for part in filter(None, [node, *headers]) for name in _read_by(part)}


def _read_by(node: ast.AST) -> list[str]:
    return names_in(node, ast.expr_context if isinstance(node, ast.AugAssign) else ast.Load)


def _may_change(statement: ast.stmt) -> list[str]:
    match statement:
        case ast.Assign(targets):
            return [name for target in targets for name in _bases(target)]
        case ast.AugAssign(target) | ast.AnnAssign(target):
            return _bases(target)
        case ast.Expr(ast.Call(ast.Attribute(target, "append" | "extend" | "insert"))):
            return _bases(target)
        case ast.Expr(ast.Call(ast.Name("print"))):
            return []
    return names_in(statement)


def _bases(target: ast.expr) -> list[str]:
    """`W` for `W[i, j]`."""
    if isinstance(target, ast.Subscript | ast.Attribute):
        return _bases(target.value)
    return names_in(target)

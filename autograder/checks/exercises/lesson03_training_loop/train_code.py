"""Find in the code of `train` the ways of training that other tutorials teach."""

import ast
from typing import Any

from autograder.checks.source import Source


def _within(kinds: Any, tree: ast.AST) -> list[Any]:
    return [node for node in ast.walk(tree) if isinstance(node, kinds) and node is not tree]


def _loops(source: Source) -> list[ast.AST]:
    return [node for node in source.walk() if isinstance(node, ast.For | ast.While)]


def _weights_name(source: Source) -> str:
    """What the function calls the first of the results that it returns."""
    for definition in source.definitions[:1]:
        for node in _within(ast.Return, definition.tree):
            if isinstance(node.value, ast.Tuple) and node.value.elts:
                return getattr(node.value.elts[0], "id", "W")
    return "W"


def steps_in_an_inner_loop(source: Source) -> ast.AST | None:
    """A loop within a loop that both scores with the weights and replaces them."""
    W = _weights_name(source)
    updates = set(source.find_all(f"{W} = {W} - _", f"{W} = {W} + _", f"{W} -= _", f"{W} += _"))
    forms = "_ @ {}", "{}.T", "_.dot({})", "_.dot(_, {})", "_.matmul(_, {})"
    scorings = set(source.find_all(*(form.format(W) for form in forms)))
    inner = (loop for outer in _loops(source) for loop in _within(ast.For, outer))
    return next((n for n in inner if updates & {*ast.walk(n)} and scorings & {*ast.walk(n)}), None)


def draws_rows(source: Source) -> ast.AST | None:
    in_loops = {node for loop in _loops(source) for node in ast.walk(loop)}
    draws = source.find_all("_.choice(...)", "_.randint(...)", "_.integers(...)", "_.sample(...)")
    return next((node for node in draws if node in in_loops), None)


def leaves_early(source: Source) -> ast.AST | None:
    for loop in _loops(source):
        if isinstance(loop, ast.While) and isinstance(loop.test, ast.BoolOp):
            return loop
        for choice in _within(ast.If, loop):
            if _within(ast.Break | ast.Return, choice):
                return choice  # type: ignore[no-any-return]
    return None

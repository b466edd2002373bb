"""Change a model answer in every small way, with the edits that also repair a learner's answer."""

import ast
from collections.abc import Iterator
from contextlib import suppress
from itertools import product

from autograder.checks.calling.editing import NUMPY
from autograder.checks.locating import arithmetic, calls
from autograder.checks.locating.scope import Scope
from autograder.checks.source import Definition

# What an answer might take for granted about an argument. Each changes nothing while it holds.
ASSUMPTIONS = (
    *("{0}.astype(int)", "int({0})", "{0}.round(3)", "abs({0})", "{0}.clip(-50, 50)"),
    *("{0} or 1", "min({0}, 1)", "{0}[:100]", "sorted({0})", "list(dict.fromkeys({0}))"),
    "[{0}[0]] * len({0})",
)


def mutants(text: str) -> dict[str, str]:
    """The text of each changed function, with the change in words."""
    definition, found = Definition(1, text), dict[str, str]()
    scope = Scope(0, definition)
    for node, rule in product(scope.sites, _RULES):
        for new in rule(node, scope):
            with suppress(SyntaxError):
                new = new.replace(NUMPY, "np")
                change = f"`{ast.unparse(node)}` changed to `{_tidied(new)}`"
                found.setdefault(_tidied(definition.replaced((node, new))), change)
    for name, assumption in product(definition.parameters, ASSUMPTIONS):
        line, function = f"{name} = {assumption.format(name)}", Definition(1, text).tree
        function.body[:0] = ast.parse(line).body
        found[ast.unparse(function)] = f"`{line}` added at the top"
    return found


def _tidied(code: str) -> str:
    return ast.unparse(ast.parse(code))


def _plain_changes(node: ast.AST, scope: Scope) -> Iterator[str]:
    match node, scope.parent(node):
        case _, ast.If(condition) if node is condition:
            yield from ("True", "False")
        case ((ast.UnaryOp(_, inner) | ast.Attribute(inner, "T")), _):
            yield scope.operand(inner)
        case ast.Constant(bool(truth)), _:
            yield str(not truth)
        case ast.Constant(int(number) | float(number)), _:
            yield from (f"({number + 1})", f"({number - 1})")
        case ast.Expr(), _:
            yield "pass"


_RULES = (
    *(arithmetic.operator, arithmetic.order, arithmetic.surplus, arithmetic.updating),
    *(calls.routine, _plain_changes),
)

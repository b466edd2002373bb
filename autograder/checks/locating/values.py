"""Changes to a number or a variable. Each rule gives the code that could take a node's place."""

import ast
from collections.abc import Iterator
from itertools import permutations

from autograder.checks.locating.rules import is_position, is_value, is_whole, name_of, rewriting
from autograder.checks.locating.scope import Scope
from autograder.checks.source import names_in
from autograder.checks.syntax import match

_COPYING = rewriting(("_a[:]", "_a.copy()"), ("[_a] * _n", "[_a for _turn in range(_n)]"))


def number(node: ast.AST, scope: Scope) -> Iterator[str]:
    parent = scope.parent(node)
    if not isinstance(node, ast.Constant) or getattr(parent, "arg", "") in ("axis", "keepdims"):
        return
    if name_of(getattr(parent, "value", node)) == "shape":  # left to `size`
        return
    if isinstance(node.value, bool):
        yield str(not node.value)
    elif isinstance(node.value, int):
        yield from (f"({n})" for n in dict.fromkeys([node.value + 1, node.value - 1, 0, 1, -1]))
    elif isinstance(node.value, float):
        yield from ("1.0", "0.0", "2.0", "1e-5", "1e-300")
    if type(node.value) in (int, float) and not isinstance(parent, ast.BinOp | ast.Subscript):
        yield from ("1e300", "(-1e300)")  # where the search for a smallest or largest should start


def fixed_number(node: ast.AST, scope: Scope) -> Iterator[str]:
    parent = scope.parent(node)
    is_setting = (
        isinstance(parent, ast.keyword) or name_of(getattr(parent, "value", node)) == "shape"
    )
    if isinstance(node, ast.Constant) and type(node.value) in (int, float) and not is_setting:
        yield from scope.of_family("integer", "number")
        yield from scope.sizes if type(node.value) is int else ()


def size(node: ast.AST, scope: Scope) -> Iterator[str]:
    is_size = any(match(form, node) is not None for form in ("len(_)", "_.shape[_]", "_.size"))
    is_integer = is_value(node, scope) and scope.families.get(name_of(node)) == "integer"
    if is_size or (is_integer and not is_position(node, scope)):
        yield from scope.sizes
        for name in scope.of_family("table", "row") if _is_divisor(node, scope) else ():
            yield from (f"len({name})", f"_numpy.sum({name})")


def _is_divisor(node: ast.AST, scope: Scope) -> bool:
    parent = scope.parent(node)
    return isinstance(parent, ast.BinOp) and isinstance(parent.op, ast.Div) and node is parent.right


def off_by_one(node: ast.AST, scope: Scope) -> Iterator[str]:
    parent = scope.parent(node)
    is_limit = isinstance(parent, ast.Call) and name_of(parent.func) in ("range", "arange")
    if not (is_limit or is_position(node, scope) or isinstance(node, ast.BinOp)):
        return
    match node:
        case ast.BinOp(kept, ast.Add() | ast.Sub(), ast.Constant(1)):
            yield scope.operand(kept)
        case _ if is_value(node, scope) and (is_limit or is_position(node, scope)):
            yield from (f"({scope.code(node)} + 1)", f"({scope.code(node)} - 1)")


def _other_variables(node: ast.AST, scope: Scope, alike: bool) -> Iterator[str]:
    if isinstance(node, ast.Name) and node.id in scope.variables:
        own = scope.families.get(node.id)
        # A crash leaves the later variables unseen, so they may be of any family.
        for name in scope.variables:
            family = scope.families.get(name)
            if (own is None or family is None or family == own) == alike:
                yield name


def variable(node: ast.AST, scope: Scope) -> Iterator[str]:
    return _other_variables(node, scope, alike=True)


def variable_throughout(node: ast.AST, scope: Scope) -> Iterator[str]:
    """One variable for another, where a statement's value reads it more than once."""
    if is_whole(node, scope):
        for name in names_in(node):
            uses = [use for use in ast.walk(node) if isinstance(use, ast.Name) and use.id == name]
            for new in variable(uses[0], scope) if len(uses) > 1 else ():
                yield scope.changed(node, *((use, new) for use in uses))


def unlike_variable(node: ast.AST, scope: Scope) -> Iterator[str]:
    if isinstance(getattr(node, "ctx", None), ast.Load):
        yield from _other_variables(node, scope, alike=False)


def outside_variable(node: ast.AST, scope: Scope) -> Iterator[str]:
    """The whole function, with every use of one of the notebook's variables replaced."""
    if isinstance(node, ast.Name) and node.id in scope.outside:
        uses = [n for n in scope.definition.parents if isinstance(n, ast.Name) and n.id == node.id]
        # An array of the right shape will do where the notebook's only lends its shape.
        blanks = [f"_numpy.zeros(({a}, {b}))" for a, b in permutations(scope.sizes, 2)]
        for new in [*scope.variables, *scope.sizes, *blanks]:
            yield scope.definition.replaced(*((use, new) for use in uses))


def other_pile(node: ast.AST, scope: Scope) -> Iterator[str]:
    """`X_val` and `Y_val` for `X` and `Y`, or the like, all through a statement's value."""
    if is_whole(node, scope):
        names = [n for n in ast.walk(node) if isinstance(n, ast.Name) and n.id in scope.variables]
        for pile in dict.fromkeys("".join(name.partition("_")[1:]) for name in scope.variables):
            renamed = [(name, name.id.partition("_")[0] + pile) for name in names]
            changes = [(name, new) for name, new in renamed if new in scope.variables]
            if sum(name.id != new for name, new in changes) > 1:
                yield scope.changed(node, *changes)


def overwritten(node: ast.AST, scope: Scope) -> Iterator[str]:
    """A loop's variable takes a name that is in use."""
    parent = scope.parent(node)
    if isinstance(parent, ast.For) and node is parent.target and isinstance(node, ast.Name):
        yield "_turn"


def copy(node: ast.AST, scope: Scope) -> Iterator[str]:
    parent = scope.parent(node)
    statement = scope.parent(parent) if isinstance(parent, ast.Tuple) else parent
    is_kept = (
        isinstance(statement, ast.Assign) or name_of(getattr(parent, "func", node)) == "append"
    )
    if isinstance(node, ast.Name) and is_value(node, scope) and is_kept:
        yield from (f"{node.id}.copy()", f"{node.id}.astype(float)")
    elif isinstance(node, ast.Assign) and len(node.targets) > 1:
        yield "; ".join(f"{scope.code(name)} = {scope.code(node.value)}" for name in node.targets)
    elif is_kept:
        yield from _COPYING(node, scope)


def as_array(node: ast.AST, scope: Scope) -> Iterator[str]:
    is_operand = isinstance(scope.parent(node), ast.BinOp | ast.Compare)
    if is_operand and scope.families.get(name_of(node)) == "row":
        yield f"_numpy.array({scope.code(node)})"


def lookup(node: ast.AST, scope: Scope) -> Iterator[str]:
    """A label is used as a position, or a position as a label."""
    if is_value(node, scope) and not isinstance(node, ast.BinOp):
        for sequence in scope.sequences:
            if is_position(node, scope):
                yield f"list({sequence}).index({scope.code(node)})"
            elif is_whole(node, scope) or isinstance(
                scope.parent(node), ast.Compare | ast.ListComp
            ):
                yield f"_numpy.array({sequence})[{scope.code(node)}]"


def looped_over(node: ast.AST, scope: Scope) -> Iterator[str]:
    if node is getattr(scope.parent(node), "iter", None):
        code = scope.operand(node)
        yield from (f"{wrap}({code})" for wrap in ("range", "enumerate", "sorted"))
        yield from (f"range(len({code}))", f"{code}.items()")
        if isinstance(node, ast.Tuple):
            yield f"zip(*{code})"
        yield from rewriting(
            ("range(len(_a))", "_a"),
            ("range(_a)", "_a", "range(len(_a))"),
            ("enumerate(_a)", "_a", "range(len(_a))"),
            ("enumerate(_a, _b)", "zip(_a, _b)"),
        )(node, scope)

"""What the rules for editing are built from: patterns, and the role that a node plays."""

import ast
import re
from collections.abc import Callable, Iterator

from autograder.checks.locating.scope import Scope
from autograder.checks.syntax import match

Rule = Callable[[ast.AST, Scope], Iterator[str]]


def in_place(rule: Rule) -> Rule:
    """Turn a rule that gives a node's replacements into one that gives whole functions."""

    def whole(node: ast.AST, scope: Scope) -> Iterator[str]:
        return (scope.definition.replaced((node, code)) for code in rule(node, scope))

    return whole


def rewriting(*rewrites: tuple[str, ...]) -> Rule:
    """A rule made of patterns (see syntax.py), each followed by its replacements."""

    def rule(node: ast.AST, scope: Scope) -> Iterator[str]:
        for pattern, *replacements in rewrites:
            if (bindings := match(pattern, node)) is not None:
                codes = {name: scope.operand(value) for name, value in bindings.items()}
                for replacement in replacements:
                    code = _filled(replacement, codes)
                    yield f"({code})" if isinstance(node, ast.expr) else code

    return rule


def _filled(replacement: str, codes: dict[str, str]) -> str:
    replacement = re.sub(r"\bnp\.", "_numpy.", replacement)
    return re.sub(r"\b_\w+", lambda name: codes.get(name[0], name[0]), replacement)


def name_of(node: ast.AST) -> str:
    """The name of a variable or an attribute, or an empty string for any other node."""
    return str(getattr(node, "attr", getattr(node, "id", "")))


def is_value(node: ast.AST, scope: Scope) -> bool:
    """Whether this is read as data: not a target, a constant, a module or a routine."""
    if isinstance(node, ast.Name):
        return isinstance(node.ctx, ast.Load) and node.id in scope.variables
    if isinstance(node, ast.Subscript):
        return isinstance(node.ctx, ast.Load) and name_of(node.value) != "shape"
    return isinstance(node, ast.Call | ast.BinOp) and not isinstance(scope.parent(node), ast.Expr)


def may_be_table(node: ast.AST, scope: Scope) -> bool:
    if not is_value(node, scope):
        return False
    if isinstance(node, ast.Name):
        return scope.families.get(node.id, "table") == "table"
    return name_of(getattr(node, "func", node)) not in ("len", "range", "enumerate", "zip")


def is_whole(node: ast.AST, scope: Scope) -> bool:
    """Whether this is all that a statement stores, returns or appends."""
    parent = scope.parent(node)
    if isinstance(parent, ast.Call) and name_of(parent.func) == "append":
        return node in parent.args
    if isinstance(parent, ast.Assign | ast.AugAssign | ast.Return):
        return node is parent.value and not isinstance(node, ast.Tuple)
    return isinstance(parent, ast.Tuple) and isinstance(scope.parent(parent), ast.Return)


def is_position(node: ast.AST, scope: Scope) -> bool:
    parent = scope.parent(node)
    if isinstance(parent, ast.Tuple):
        return is_position(parent, scope)
    is_index = isinstance(parent, ast.Subscript) and node is parent.slice
    return isinstance(node, ast.expr) and (is_index or isinstance(parent, ast.Slice))


def subject_of(node: ast.AST | None, scope: Scope) -> ast.expr | None:
    """What a call or `.T` works on: `x` in `np.log(x)`, `x.sum(axis=1)` and `x.T`."""
    match node:
        case ast.Call(ast.Attribute(subject)) if not _is_library(subject, scope):
            return subject
        case ast.Call(_, [subject, *_]):
            return None if isinstance(subject, ast.GeneratorExp | ast.Starred) else subject
        case ast.Attribute(subject, "T"):
            return subject
    return None


def _is_library(node: ast.AST, scope: Scope) -> bool:
    """Whether this is the like of `np.linalg`. NumPy can crash if it gets one as an array."""
    if isinstance(node, ast.Attribute):
        return _is_library(node.value, scope)
    return isinstance(node, ast.Name) and node.id not in (*scope.variables, *scope.outside)

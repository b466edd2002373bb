"""Changes to a call of a routine. Each rule gives the code that could take a node's place."""

import ast
from collections.abc import Iterator
from itertools import permutations

from autograder.checks.locating.rules import name_of
from autograder.checks.locating.scope import Scope

# Routines that are taken for one another.
_RELATED = [
    ["sum", "mean", "max"],
    ["nansum", "nanmean"],
    ["cumsum", "sum"],
    ["prod", "sum"],
    ["average", "sum"],
    ["median", "mean"],
    ["max", "min", "argmax", "maximum"],
    ["amax", "amin", "argmax", "maximum"],
    ["argmax", "argmin"],
    ["argmin", "min"],
    ["idxmax", "max"],
    ["maximum", "minimum"],
    ["zeros", "ones", "empty", "zeros_like"],
    ["zeros_like", "ones_like", "empty_like"],
    ["log", "log2", "log10", "log1p", "exp"],
    ["exp", "exp2", "expm1"],
    ["dot", "multiply", "outer"],
    ["matmul", "multiply"],
    ["diag", "trace"],
    ["inv", "pinv"],
    ["unique", "sort"],
    ["append", "extend"],
    ["index", "count"],
    ["keys", "values", "items"],
    ["any", "all"],
    ["logical_and", "logical_or"],
    ["hstack", "vstack", "column_stack", "concatenate"],
    ["stack", "column_stack"],
    ["predict", "predict_proba"],
    ["size", "shape"],
    ["len", "sum"],
    ["int", "float"],
]
_ALONG_AN_AXIS = {"sum", "mean", "max", "min", "amax", "amin", "average", "logsumexp", "norm"}
_TAKE_AN_AXIS = _ALONG_AN_AXIS | {"argmax", "argmin", "softmax", "log_softmax", "stack", "any"}
_TAKE_AN_AXIS |= {"all", "concatenate", "cumsum", "sort", "argsort", "count_nonzero", "nansum"}
_TAKE_AN_AXIS |= {"idxmax", "idxmin", "div", "apply", "nanmean", "nanmax"}
_TAKE_A_SHAPE = {"zeros", "ones", "empty", "full"}


def routine(node: ast.AST, scope: Scope) -> Iterator[str]:
    name = name_of(node)
    if name and name not in scope.variables or isinstance(node, ast.Attribute):
        stem = scope.code(node).removesuffix(name)
        for other in dict.fromkeys(n for group in _RELATED if name in group for n in group):
            yield stem + other
        if name in ("max", "min", "sum", "exp", "log") and stem in ("", "math."):
            yield from (f"_numpy.{name}", f"_numpy.{name}imum")


def uncalled(node: ast.AST, scope: Scope) -> Iterator[str]:
    match node, scope.parent(node):
        case _, ast.Call(called) if called is node:
            return
        case ast.Attribute(_, name, ast.Load()), _ if name not in ("T", "shape"):
            yield f"{scope.code(node)}()"


def _with_keyword(call: ast.Call, scope: Scope, keyword: str) -> str:
    code = scope.code(call)[:-1].rstrip().rstrip(",")
    if call.args and isinstance(call.args[-1], ast.GeneratorExp):
        return scope.code(call)
    return f"{code}{', ' * bool(call.args or call.keywords)}{keyword})"


def _keyword(call: ast.Call, name: str) -> ast.expr | None:
    return next((keyword.value for keyword in call.keywords if keyword.arg == name), None)


def _axis_given(call: ast.Call) -> ast.expr | None:
    last = call.args[-1] if call.args else None
    return _keyword(call, "axis") or (last if isinstance(last, ast.Constant) else None)


def _with_axis(call: ast.Call, scope: Scope) -> Iterator[str]:
    keeps = name_of(call.func) in _ALONG_AN_AXIS and not _keyword(call, "keepdims")
    for rest in ["", ", keepdims=True"] if keeps else [""]:
        for number in 1, 0:
            code = _with_keyword(call, scope, f"axis={number}{rest}")
            is_builtin = isinstance(call.func, ast.Name) and call.func.id in ("sum", "max", "min")
            yield "_numpy." * is_builtin + code


def axis(node: ast.AST, scope: Scope) -> Iterator[str]:
    if not (isinstance(node, ast.Call) and name_of(node.func) in _TAKE_AN_AXIS):
        return
    if given := _axis_given(node):
        yield from (scope.changed(node, (given, new)) for new in ("1", "0", "-1", "None"))
        if name_of(node.func) in _ALONG_AN_AXIS and scope.code(given) == "0":
            yield scope.changed(node, (given, "1, keepdims=True"))
    else:
        yield from _with_axis(node, scope)


def kept_axis(node: ast.AST, scope: Scope) -> Iterator[str]:
    if isinstance(node, ast.Call) and name_of(node.func) in _ALONG_AN_AXIS and _axis_given(node):
        if given := _keyword(node, "keepdims"):
            yield from (scope.changed(node, (given, new)) for new in ("True", "False"))
        else:
            yield _with_keyword(node, scope, "keepdims=True")


def shape(node: ast.AST, scope: Scope) -> Iterator[str]:
    match scope.parent(node):
        case ast.Call(routine, [first, *_]) if first is node and name_of(routine) in _TAKE_A_SHAPE:
            yield from (f"({a}, {b})" for a, b in permutations(scope.sizes, 2))
            yield from (f"({a}, {a})" for a in scope.sizes)
            yield from scope.sizes

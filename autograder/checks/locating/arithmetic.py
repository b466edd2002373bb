"""Changes to a formula. Each rule gives the code that could take a node's place."""

import ast
import re
from collections.abc import Iterator
from itertools import combinations

from autograder.checks.locating.rules import is_value, is_whole, may_be_table, name_of, subject_of
from autograder.checks.locating.scope import Scope
from autograder.checks.source import names_in

_OPERATORS = {
    "+": ["-", "*"],
    "-": ["+", "*", "/"],
    "*": ["@", "/", "+", "-"],
    "/": ["*", "//", "-"],
    "//": ["/"],
    "%": ["/", "//"],
    "@": ["*"],
    "**": ["*"],
    "^": ["**", "&"],
    "&": ["|"],
    "|": ["&"],
    "==": ["!=", ">=", "<="],
    "!=": ["=="],
    "<": ["<=", ">", ">="],
    "<=": ["<", ">=", "==", ">"],
    ">": [">=", "<", "<="],
    ">=": [">", "<=", "==", "<"],
    "is": ["=="],
    "is not": ["!="],
    "in": ["==", "not in"],
    "not in": ["in", "!="],
    "and": ["or"],
    "or": ["and"],
}
_OPERATOR = re.compile(r"[-+*/%@^&|<>!=]+|is not|not in|\w+")


def operator(node: ast.AST, scope: Scope) -> Iterator[str]:
    match node:
        case ast.BinOp(a, _, b) | ast.Compare(a, _, [b]) | ast.BoolOp(_, [a, b]):
            suffix = ""
        case ast.AugAssign(a, _, b):
            suffix = "="
        case _:
            return
    code, gap = scope.code(node), scope.between(a, b)
    if found := _OPERATOR.search(gap):
        place = scope.definition.span(a)[1] - scope.definition.span(node)[0]
        before, after = code[: place + found.start()], code[place + found.end() :]
        for symbol in _OPERATORS.get(found[0].removesuffix(suffix), []):
            yield f"{before} {symbol}{suffix} {after}"


def sign(node: ast.AST, scope: Scope) -> Iterator[str]:
    if isinstance(node, ast.UnaryOp):
        yield scope.operand(node.operand)
    elif is_value(node, scope):
        parent = scope.parent(node)
        is_turned = isinstance(parent, ast.Call) and name_of(parent.func) in ("exp", "argsort")
        if is_turned or (is_whole(node, scope) and not isinstance(node, ast.Name)):
            yield f"(-{scope.operand(node)})"


def order(node: ast.AST, scope: Scope) -> Iterator[str]:
    match node:
        case ast.BinOp(_, ast.Add() | ast.Mult()):
            return
        case ast.BinOp(a, _, b) | ast.IfExp(_, a, b) | ast.DictComp(a, b):
            yield scope.changed(node, (a, scope.operand(b)), (b, scope.operand(a)))
        case (
            ast.Call(ast.Attribute(a, "dot"), [b])
            | ast.Subscript(ast.Subscript(_, a), b)
            | ast.ListComp(ast.ListComp(_, [ast.comprehension(_, a)]), [ast.comprehension(_, b)])
        ):
            yield scope.changed(node, (a, scope.code(b)), (b, scope.code(a)))
        case ast.Tuple(items) | ast.Call(_, items):
            for a, b in combinations(items[:4], 2):
                yield scope.changed(node, (a, scope.code(b)), (b, scope.code(a)))


def transpose(node: ast.AST, scope: Scope) -> Iterator[str]:
    parent = scope.parent(node)
    if isinstance(node, ast.Attribute) and node.attr == "T":
        yield scope.operand(node.value)
    elif may_be_table(node, scope) and name_of(parent or node) not in ("T", "shape"):
        by_rows = isinstance(getattr(parent, "op", None), ast.MatMult)
        by_rows |= node is getattr(parent, "iter", None)
        routine = name_of(getattr(parent, "func", parent or node))
        if by_rows or routine in ("dot", "matmul", "solve") or is_whole(node, scope):
            yield f"_numpy.transpose({scope.code(node)})"


def _chain(node: ast.AST, scope: Scope, through_brackets: bool) -> list[str]:
    """An arithmetic expression as its operands, with the operators between them."""
    if not isinstance(node, ast.BinOp):
        return [scope.operand(node)]
    gap = scope.between(node.left, node.right)
    sides = [
        _chain(side, scope, through_brackets)
        if through_brackets or bracket not in gap
        else [scope.operand(side)]
        for side, bracket in [(node.left, ")"), (node.right, "(")]
    ]
    return [*sides[0], gap.strip("() \n\\"), *sides[1]]


def brackets(node: ast.AST, scope: Scope) -> Iterator[str]:
    if isinstance(node, ast.BinOp):
        for through_brackets in False, True:
            chain = _chain(node, scope, through_brackets)[:13]
            for a, b in combinations(range(0, len(chain), 2), 2):
                if through_brackets or b - a + 1 < len(chain):
                    yield " ".join([*chain[:a], "(", *chain[a : b + 1], ")", *chain[b + 1 :]])
    yield from _widened(node, scope)
    yield from _narrowed(node, scope)


def _widened(node: ast.AST, scope: Scope) -> Iterator[str]:
    """`f(a) + b` as `f(a + b)`, `~f(a)` as `f(~a)`, and `f(g(a))` as `g(f(a))`."""
    is_operation = isinstance(node, ast.BinOp | ast.UnaryOp)
    inner = list(ast.iter_child_nodes(node)) if is_operation else [subject_of(node, scope)]
    for call in filter(None, inner):
        if subject := subject_of(call, scope):
            within = scope.changed(node, (call, scope.operand(subject)))
            yield scope.changed(call, (subject, f"({within})"))


def _narrowed(node: ast.AST, scope: Scope) -> Iterator[str]:
    """`f(a + b)` as `f(a) + b`, and as `a + f(b)`."""
    if isinstance(subject := subject_of(node, scope), ast.BinOp):
        for side in subject.left, subject.right:
            call = scope.changed(node, (subject, scope.operand(side)))
            yield f"({scope.changed(subject, (side, call))})"


def surplus(node: ast.AST, scope: Scope) -> Iterator[str]:
    match node:
        case ast.BinOp(a, _, b) | ast.BoolOp(_, [a, b]) | ast.IfExp(_, a, b):
            yield from (scope.operand(a), scope.operand(b))
        case ast.Tuple(items) if items and isinstance(scope.parent(node), ast.Return):
            for kept in combinations(items, len(items) - 1):
                yield ", ".join(map(scope.code, kept))
        case ast.Subscript(subject, _, ast.Load()) if is_value(subject, scope):
            yield scope.operand(subject)
        case ast.Call() if (inner := subject_of(node, scope)) and is_value(node, scope):
            yield scope.operand(inner)
    if isinstance(node, ast.BinOp | ast.Call) and is_whole(node, scope):
        yield from (scope.code(inner) for inner in ast.walk(node) if is_value(inner, scope))
    elif isinstance(node, ast.Call | ast.Subscript) and may_be_table(node, scope):
        yield from (name for name in names_in(node) if scope.families.get(name) == "table")
    if isinstance(node, ast.Call):
        given = [*node.args, *node.keywords]
        for left_out in given if len(given) > 1 else []:
            rest = ", ".join(scope.code(other) for other in given if other is not left_out)
            yield f"{scope.code(node.func)}({rest})"


def scaling(node: ast.AST, scope: Scope) -> Iterator[str]:
    terms = [node] if is_whole(node, scope) and is_value(node, scope) else []
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Sub):
        terms.append(node.right)
    given = [name for name in scope.of_family("number") if name in scope.definition.parameters]
    for term in terms:
        for factor in [*(f"/ {n}" for n in [*scope.sizes, 2]), *(f"* {n}" for n in [*given, 2])]:
            yield scope.changed(node, (term, f"({scope.operand(term)} {factor})"))


def missing_step(node: ast.AST, scope: Scope) -> Iterator[str]:
    parent = scope.parent(node)
    if is_value(node, scope) and not isinstance(parent, ast.Attribute | ast.For):
        code = scope.code(node)
        if scope.families.get(name_of(node)) != "integer":
            for step in "exp", "log", "sum", "mean", "max", "diag", "array", "sort":
                yield f"_numpy.{step}({code})"
            yield from (f"_numpy.{step}({code}, axis=1)" for step in ("sum", "argmax"))
            yield from (f"{scope.operand(node)}[:, None]", f"_numpy.maximum({code}, 0)")
            yield f"({code} - _numpy.max({code}, axis=1, keepdims=True))"


def missing_operand(node: ast.AST, scope: Scope) -> Iterator[str]:
    if is_value(node, scope) and (
        is_whole(node, scope) or subject_of(scope.parent(node), scope) is node
    ):
        code = scope.operand(node)
        for name in scope.of_family("table", "row", "number"):
            yield from (f"({code} {symbol} {name})" for symbol in "-*/@")


def updating(node: ast.AST, scope: Scope) -> Iterator[str]:
    """`=` in place of `+=`, and the other way round."""
    match node:
        case ast.AugAssign(target, _, value):
            yield f"{scope.code(target)} = {scope.operand(value)}"
        case ast.Assign([ast.Name() | ast.Subscript() as target], value):
            if any(
                isinstance(block, ast.For | ast.While) for block in scope.definition.ancestors(node)
            ):
                if isinstance(value, ast.UnaryOp):  # as in `total =+ 1`
                    value = value.operand
                for symbol in "+-":
                    yield f"{scope.code(target)} {symbol}= {scope.operand(value)}"

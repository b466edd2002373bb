"""Change a model answer in every small way."""

import ast
import copy
from collections.abc import Iterator
from typing import Any, NamedTuple

_OPERATORS: dict[type, list[Any]] = {
    ast.Add: [ast.Sub],
    ast.Sub: [ast.Add],
    ast.Mult: [ast.Div, ast.Add],
    ast.Div: [ast.Mult, ast.FloorDiv],
    ast.FloorDiv: [ast.Div],
    ast.MatMult: [ast.Mult],
    ast.BitAnd: [ast.BitOr],
    ast.BitOr: [ast.BitAnd],
    ast.And: [ast.Or],
    ast.Or: [ast.And],
    ast.Eq: [ast.NotEq, ast.LtE, ast.GtE],
    ast.NotEq: [ast.Eq],
    ast.Gt: [ast.Lt, ast.GtE],
    ast.GtE: [ast.LtE, ast.Gt],
    ast.Lt: [ast.Gt, ast.LtE],
    ast.LtE: [ast.GtE, ast.Lt],
}
_TWINS = "sum mean, max min, maximum minimum, argmax argmin, zeros ones, any all, mean median"
_PAIRS = [pair.split() for pair in _TWINS.split(", ")]
_ROUTINES = [*_PAIRS, *(pair[::-1] for pair in _PAIRS), ["log", "log2"], ["exp", "exp2"]]
# What an answer might take for granted about an argument. Each changes nothing while it holds.
ASSUMPTIONS = (
    *("{0}.astype(int)", "int({0})", "{0}.round(3)", "abs({0})", "{0}.clip(-50, 50)"),
    *("{0} or 1", "min({0}, 1)", "{0}[:100]", "sorted({0})", "list(dict.fromkeys({0}))"),
    "[{0}[0]] * len({0})",
)


class Mutant(NamedTuple):
    text: str
    change: str  # in words


def mutants(text: str) -> Iterator[Mutant]:
    function: Any = ast.parse(text).body[0]
    for node in (node for statement in function.body for node in ast.walk(statement)):
        for new in _replacements(node):
            change = f"`{_start(node)}` changed to `{_start(new)}`"
            yield Mutant(ast.unparse(copy.deepcopy(function, {id(node): new})), change)
    for parameter in function.args.args:
        for assumption in ASSUMPTIONS:
            line = f"{parameter.arg} = {assumption.format(parameter.arg)}"
            changed = copy.deepcopy(function)
            changed.body[:0] = ast.parse(line).body
            yield Mutant(ast.unparse(changed), f"`{line}` added at the top")


def _start(node: ast.AST) -> str:
    return ast.unparse(node).partition("\n")[0]


def _replacements(node: ast.AST) -> Iterator[ast.AST]:
    others = [new() for new in _OPERATORS.get(type(getattr(node, "op", None)), [])]
    match node:
        case ast.BinOp(left, op, right):
            yield from (left, right, *(ast.BinOp(left, other, right) for other in others))
            if isinstance(op, ast.Sub | ast.Div | ast.MatMult):
                yield ast.BinOp(right, op, left)
        case ast.BoolOp(_, values):
            yield from (*values, *(ast.BoolOp(other, values) for other in others))
        case ast.AugAssign(target, _, value):
            yield from (ast.AugAssign(target, other, value) for other in others)
            yield ast.parse(f"{ast.unparse(target)} = {ast.unparse(value)}").body[0]
        case ast.Compare(left, [op], right):
            yield from (ast.Compare(left, [new()], right) for new in _OPERATORS.get(type(op), []))
        case ast.UnaryOp(_, inner) | ast.Attribute(inner, "T"):
            yield inner
        case ast.Call(ast.Attribute(inner, "copy" | "astype" | "dropna")):
            yield inner
        case ast.Call(ast.Name("abs" | "sorted") | ast.Attribute(_, "abs" | "sort"), [inner]):
            yield inner
        case ast.Attribute(value, word):
            yield from (ast.Attribute(value, b, ast.Load()) for a, b in _ROUTINES if a == word)
        case ast.Name(word, ast.Load()) if word in ("max", "min", "any", "all"):
            yield from (ast.Name(b, ast.Load()) for a, b in _ROUTINES if a == word)
        case ast.Constant(bool(truth)):
            yield ast.Constant(not truth)
        case ast.Constant(int(number) | float(number)):
            yield from (ast.Constant(number + 1), ast.Constant(number - 1))
        case ast.If(_, body, otherwise):
            yield from (ast.If(ast.Constant(truth), body, otherwise) for truth in (True, False))
        case ast.Expr(ast.Call()):
            yield ast.Pass()

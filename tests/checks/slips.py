"""Plant one slip in a right answer, so that the true cause and its line are known.

The slips are written without regard to the edits that the repair tries.
"""

import ast
import copy
import random
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice

from autograder.checks.calling import perform
from autograder.checks.catalogue import exercises
from autograder.checks.examine import examine
from tests.answers import Answer, all_answers

OPERATORS = {
    ast.Add: [ast.Sub, ast.Mult],
    ast.Sub: [ast.Add],
    ast.Mult: [ast.Div, ast.Add, ast.MatMult],
    ast.Div: [ast.Mult, ast.FloorDiv],
    ast.MatMult: [ast.Mult],
    ast.BitAnd: [ast.BitOr],
    ast.Eq: [ast.NotEq],
    ast.NotEq: [ast.Eq],
    ast.Lt: [ast.Gt, ast.LtE],
    ast.Gt: [ast.Lt],
    ast.GtE: [ast.Gt, ast.LtE],
}
WORDS = {
    "sum": ["mean", "cumsum"],
    "mean": ["sum"],
    "max": ["min", "argmax"],
    "maximum": ["minimum", "max"],
    "argmax": ["argmin", "max"],
    "zeros": ["ones"],
    "log": ["log10", "exp"],
    "exp": ["log"],
    "append": ["extend"],
}


@dataclass(frozen=True)
class Slip:
    answer: Answer
    kind: str
    line: int
    was: str
    now: str

    def verdict(self, thorough=True):
        call = partial(perform, self.answer.define())
        return examine(self.answer.exercise, call, thorough=thorough, strict=True)


def _changes(node, variables):
    match node:
        case ast.BinOp(left, op, right):
            for new in OPERATORS.get(type(op), []):
                yield "operator", ast.BinOp(left, new(), right)
            yield "order", ast.BinOp(right, op, left)
            yield "operand left out", left
            if isinstance(right, ast.BinOp):
                yield "brackets", ast.BinOp(ast.BinOp(left, op, right.left), right.op, right.right)
        case ast.AugAssign(target, op, value):
            yield "= for +=", ast.Assign([target], value, lineno=0)
            for new in OPERATORS.get(type(op), []):
                yield "operator", ast.AugAssign(target, new(), value)
        case ast.Compare(left, [op], right):
            for new in OPERATORS.get(type(op), []):
                yield "operator", ast.Compare(left, [new()], right)
        case ast.UnaryOp(ast.USub(), operand) | ast.Attribute(operand, "T"):
            yield "sign or transpose left out", operand
        case ast.Attribute(value, word):
            for new in WORDS.get(word, []):
                yield "routine", ast.Attribute(value, new, ast.Load())
        case ast.Constant(int(value)) if not isinstance(value, bool):
            yield "number", ast.Constant(value - 1 if value else 1)
        case ast.Tuple([a, b], context):
            yield "order", ast.Tuple([b, a], context)
        case ast.Name(name, ast.Load()) if name in variables and len(variables) > 1:
            others = [other for other in variables if other != name]
            yield "variable", ast.Name(others[node.col_offset % len(others)], ast.Load())
        case ast.Expr(ast.Call(ast.Attribute(items, "append"), [item])):
            yield "+= for append", ast.AugAssign(items, ast.Add(), item)
        case ast.Call(routine, arguments, keywords):
            for keyword in keywords:
                kept = [other for other in keywords if other is not keyword]
                yield "keyword left out", ast.Call(routine, arguments, kept)
            if len(arguments) == 1 and not isinstance(arguments[0], ast.GeneratorExp):
                yield "call left out", arguments[0]


def _indented_wrongly(lines):
    """The last line of a loop dedented, or the line after a loop drawn into it."""
    depths = [len(line) - len(line.lstrip()) for line in lines] + [0]
    for row in range(2, len(lines)):
        if lines[row].endswith(":") or lines[row - 1].endswith(":"):
            continue
        if depths[row] < depths[row - 1]:
            yield row, " " * depths[row - 1] + lines[row].lstrip()
        elif depths[row] > max(depths[row + 1], 4):
            yield row, lines[row][4:]


def slips_of(answer, rng):
    """Every slip, in a random order. Each is made only when asked for, as that is slow."""
    tree = ast.parse(ast.unparse(ast.parse(answer.cell)))  # a statement to a line
    lines = ast.unparse(tree).split("\n")

    def replaced(node, new):
        return ast.unparse(copy.deepcopy(tree, {id(node): new})).split("\n")

    def reindented(row, line):
        return [*lines[:row], line, *lines[row + 1 :]]

    plans = [("indentation", partial(reindented, *change)) for change in _indented_wrongly(lines)]
    for function in (node for node in tree.body if isinstance(node, ast.FunctionDef)):
        stored = [
            n.id
            for n in ast.walk(function)
            if isinstance(getattr(n, "ctx", 0), ast.Store) and hasattr(n, "id")
        ]
        variables = sorted({*stored, *(parameter.arg for parameter in function.args.args)} - {"_"})
        for node in (node for statement in function.body for node in ast.walk(statement)):
            plans += [(k, partial(replaced, node, new)) for k, new in _changes(node, variables)]
    for kind, make in rng.sample(plans, len(plans)):
        new_lines = make()
        try:
            compile("\n".join(new_lines), "slip", "exec")
        except SyntaxError:
            continue
        rows = [i for i, (a, b) in enumerate(zip(lines, new_lines, strict=False)) if a != b]
        spoilt = replace(answer, source="\n".join(new_lines))
        yield from (Slip(spoilt, kind, row + 1, lines[row], new_lines[row]) for row in rows[:1])


def sample(answers_each, slips_each, seed=0):
    """Some slips of some of the right answers to every exercise. Each ends in good time."""
    rng = random.Random(seed)
    right = [a for a in all_answers() if a.right and "while" not in a.source]
    for name in exercises():
        answers = [answer for answer in right if answer.exercise == name]
        for answer in rng.sample(answers, min(answers_each, len(answers))):
            yield from islice(slips_of(answer, rng), slips_each)

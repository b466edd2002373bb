"""Change each worked solution in every small way: the check must notice, or nothing has changed."""

import ast
import copy
from functools import partial

import pytest

from autograder.checks.calling import perform, performing
from autograder.checks.catalogue import exercises
from autograder.checks.examine import examine
from autograder.lessons import SOLUTIONS

OPERATORS = {
    ast.Add: [ast.Sub],
    ast.Sub: [ast.Add],
    ast.Mult: [ast.Div, ast.Add],
    ast.Div: [ast.Mult, ast.FloorDiv],
    ast.MatMult: [ast.Mult],
    ast.Eq: [ast.NotEq, ast.LtE],
    ast.NotEq: [ast.Eq],
    ast.Gt: [ast.Lt],
    ast.Lt: [ast.Gt],
}
WORDS = {
    "sum": "mean",
    "mean": "sum",
    "max": "min",
    "maximum": "minimum",
    "argmax": "argmin",
    "zeros": "ones",
    "log": "log2",
    "exp": "exp2",
}
BEYOND_THE_TASK = {"as_days"}  # helpers within a model answer, which tests/lessons tries
# The changes that leave an answer right, and why.
EQUIVALENT = {
    "numerical_gradient": {"slopes = np.ones((rows, columns))": "every entry is overwritten"},
    "fetch_customers": {
        "response = requests.get(url, timeout=9)": "any timeout will do",
        "response = requests.get(url, timeout=11)": "any timeout will do",
    },
    "expit_probabilities": {
        "squashed = 2 / (1 + np.exp(-scores))": "the factor cancels in each row's shares",
    },
    "table_model": {"pass": "the list of dates, which are optional"},
    "spend_shares": {"spent[category] -= dollars": "the sign cancels in the shares"},
    "train_and_keep_best": dict.fromkeys(
        [
            "loss = rel_entr(Y_val, P_val).sum()",
            "loss = rel_entr(Y_val, P_val).sum() * len(X_val)",
            "loss = rel_entr(Y_val, P_val).mean() / len(X_val)",
        ],
        "a constant factor doesn't move the lowest loss",
    ),
}


def replacements(node):
    match node:
        case ast.BinOp(left, op, right):
            yield from (ast.BinOp(left, new(), right) for new in OPERATORS.get(type(op), []))
            yield from (left, right)
            if isinstance(op, ast.Sub | ast.Div | ast.MatMult):
                yield ast.BinOp(right, op, left)
        case ast.AugAssign(target, op, value):
            yield from (ast.AugAssign(target, new(), value) for new in OPERATORS.get(type(op), []))
        case ast.Compare(left, [op], right):
            yield from (ast.Compare(left, [new()], right) for new in OPERATORS.get(type(op), []))
        case ast.UnaryOp(ast.USub(), operand) | ast.Attribute(operand, "T"):
            yield operand
        case ast.Attribute(value, word) if word in WORDS:
            yield ast.Attribute(value, WORDS[word], ast.Load())
        case ast.Constant(bool(value)):
            yield ast.Constant(not value)
        case ast.Constant(int(value) | float(value)):
            yield from (ast.Constant(value + 1), ast.Constant(value - 1))
        case ast.Expr(ast.Call()):
            yield ast.Pass()


def mutants(function):
    """Each changed function, with the line that changed."""
    original = set(ast.unparse(function).splitlines())
    optional = [n for n in ast.walk(function) if getattr(n, "name", "") in BEYOND_THE_TASK]
    for node in set(ast.walk(function)).difference(*map(ast.walk, optional)):
        for new in replacements(node):
            source = ast.unparse(copy.deepcopy(function, {id(node): new}))
            yield (
                " ".join(line.strip() for line in source.splitlines() if line not in original),
                source,
            )


def worked_solutions():
    for path in sorted(SOLUTIONS.glob("*.py")):
        body = ast.parse(path.read_text(encoding="utf-8")).body
        imports = [ast.unparse(s) for s in body if isinstance(s, ast.Import | ast.ImportFrom)]
        for node in body:
            if isinstance(node, ast.FunctionDef) and node.name in exercises():
                yield pytest.param(node, "\n".join(imports), id=node.name)
                imports.append(ast.unparse(node))  # a later answer may call it


@pytest.mark.parametrize(("function", "imports"), list(worked_solutions()))
def test_every_mutation_is_caught_or_equivalent(function, imports, monkeypatch):
    monkeypatch.setattr(performing, "BATCH_SECONDS", -1)  # so as to stop at the first wrong result

    def passes(source):
        variables = {}
        exec(f"{imports}\n{source}", variables)
        call = partial(perform, variables[function.name])
        return examine(function.name, call, explain=False).status == "right"

    assert passes(ast.unparse(function))
    survivors = {line for line, source in mutants(function) if passes(source)}
    assert survivors == set(EQUIVALENT.get(function.name, ()))


def test_exemptions_name_real_exercises():
    assert set(EQUIVALENT) <= set(exercises())

"""Which statements still run in a cell that failed, hung or crashed.

A right answer shouldn't be lost to a line beside it that works only on the student's computer.
"""

import ast
from typing import Literal

Keep = Literal["all", "values", "definitions", "nothing"]
LESS: dict[Keep, Keep] = {"all": "values", "values": "definitions", "definitions": "nothing"}
DEFINITIONS = (ast.Import, ast.ImportFrom, ast.FunctionDef, ast.ClassDef)


def with_single_imports(statements: list[ast.stmt]) -> list[ast.stmt]:
    """`import a, b` as two statements, so that a missing `a` doesn't take `b` with it."""
    split: list[ast.stmt] = []
    for statement in statements:
        if isinstance(statement, ast.Import):
            split += [ast.copy_location(ast.Import([name]), statement) for name in statement.names]
        else:
            split.append(statement)
    return split


def is_kept(statement: ast.stmt, keep: Keep, avoid: frozenset[str]) -> bool:
    """With "values", assignments run too, unless they use a function named in `avoid`."""
    if keep in ("all", "nothing"):
        return keep == "all"
    if isinstance(statement, ast.Try | ast.If) and keep == "values":
        return any(isinstance(node, DEFINITIONS) for node in ast.walk(statement))
    if not isinstance(statement, ast.Assign | ast.AnnAssign):
        return isinstance(statement, DEFINITIONS)
    if isinstance(statement.value, ast.Constant | ast.Lambda | ast.Name):
        return True
    names = {node.id for node in ast.walk(statement) if isinstance(node, ast.Name)}
    return keep == "values" and not names & avoid

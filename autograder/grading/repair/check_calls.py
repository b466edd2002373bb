"""Split a test cell into its `check(...)` calls and any plain nbgrader test beside them."""

import ast
from dataclasses import dataclass
from functools import lru_cache


@dataclass(frozen=True)
class CheckCall:
    exercise: str
    quality: str | None = None
    secret: str | None = None


def check_calls(source: str) -> tuple[CheckCall, ...]:
    return split_test(source)[0]


@lru_cache(256)
def split_test(source: str) -> tuple[tuple[CheckCall, ...], str]:
    try:
        statements = ast.parse(source).body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return (), source
    calls, plain = [], []
    for statement in statements:
        if call := _as_call(statement):
            calls.append(call)
        elif not (isinstance(statement, ast.ImportFrom) and statement.module == "autograder"):
            plain.append(statement)
    return tuple(calls), ast.unparse(ast.Module(plain, [])) if calls else source


def _as_call(statement: ast.stmt) -> CheckCall | None:
    match statement:
        case ast.Expr(ast.Call(ast.Name("check"), [ast.Name(name), *rest], keywords)):
            try:
                named = {str(word.arg): ast.literal_eval(word.value) for word in keywords}
                return CheckCall(name, *map(ast.literal_eval, rest), **named)
            except (ValueError, TypeError):
                return None
    return None

"""Recognise a test cell that is made only of `check(...)` calls."""

import ast
from dataclasses import dataclass


@dataclass(frozen=True)
class CheckCall:
    exercise: str
    quality: str | None = None
    secret: str | None = None


def check_calls(source: str) -> tuple[CheckCall, ...]:
    """The cell's calls, or none if it does anything else: then it is a plain nbgrader test."""
    try:
        statements = ast.parse(source).body
    except SyntaxError:
        return ()
    calls = []
    for statement in statements:
        match statement:
            case ast.ImportFrom(module="autograder"):
                continue
            case ast.Expr(ast.Call(ast.Name("check"), [ast.Name(name), *rest], keywords)):
                try:
                    named = {str(word.arg): ast.literal_eval(word.value) for word in keywords}
                    calls.append(CheckCall(name, *map(ast.literal_eval, rest), **named))
                except (ValueError, TypeError):
                    return ()
            case _:
                return ()
    return tuple(calls)

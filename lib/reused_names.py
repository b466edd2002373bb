"""Find, in a kernel's history, the lesson's variables that a learner has since changed."""

import ast
import dis
import re
from collections.abc import Iterator
from contextlib import suppress
from types import CodeType, FrameType, FunctionType
from typing import Any

IMPORTS = ast.Import, ast.ImportFrom


def describe_reused_names(block: FrameType) -> list[str]:
    """A sentence for each variable that this code uses, and that a later cell has changed."""
    names = _names_read(block.f_code, block.f_globals)
    first: dict[str, tuple[int, ast.stmt]] = {}
    last: dict[str, tuple[int, ast.stmt]] = {}
    # The last cell in the history is the one that is running.
    for number, statement in _statements(block.f_globals.get("In", [])[:-1]):
        # A value counts once another cell has used it. Until then, it may be a learner's doodle.
        for name in last.keys() & _names_loaded(statement):
            if last[name][0] < number:
                first.setdefault(name, last[name])
        for name in names.intersection(_names_set(statement)):
            last[name] = number, statement
            if name in first and ast.dump(first[name][1]) == ast.dump(statement):
                first[name] = last[name]  # the cell was run again, so it shows a new number
    sentences = []
    for name, (made, original) in first.items():
        number, statement = last[name]
        code = ast.unparse(statement)
        imported_again = all(isinstance(s, IMPORTS) for s in (original, statement))
        harmless = imported_again or isinstance(statement, ast.FunctionDef)
        if code != ast.unparse(original) and not harmless:
            sentences.append(
                f"This cell uses `{name}`, which was set in cell [{made}] and then changed "
                f"in cell [{number}], by `{code.splitlines()[0][:80]}`."
            )
    return sentences


def _names_read(block: CodeType, variables: dict[str, Any]) -> set[str]:
    """The variables that a block uses and doesn't set, counting the notebook functions it names."""
    read: set[str] = set()
    stored: set[str] = set()
    waiting = [block]
    while waiting:
        code = waiting.pop()
        waiting += [inner for inner in code.co_consts if isinstance(inner, CodeType)]
        for step in dis.get_instructions(code):
            if step.opname in ("STORE_NAME", "STORE_GLOBAL"):
                stored.add(step.argval)
            elif step.opname in ("LOAD_NAME", "LOAD_GLOBAL") and step.argval not in read:
                read.add(step.argval)
                value = variables.get(step.argval)
                # This skips the learner's own answers, which `needs` has wrapped.
                if isinstance(value, FunctionType) and value.__globals__ is variables:
                    waiting.append(value.__code__)
    return read - stored


def _statements(history: list[str]) -> Iterator[tuple[int, ast.stmt]]:
    for number, source in enumerate(history):
        with suppress(SyntaxError, ValueError):
            yield from ((number, statement) for statement in ast.parse(source).body)


def _names_loaded(node: ast.AST) -> set[str]:
    names = (child for child in ast.walk(node) if isinstance(child, ast.Name))
    return {name.id for name in names if isinstance(name.ctx, ast.Load)}


def _names_set(node: ast.AST) -> Iterator[str]:
    match node:
        case ast.Name(name, ast.Store()) | ast.FunctionDef(name) | ast.ClassDef(name):
            yield name
        case ast.alias(name, nickname):
            yield nickname or name
        case ast.Subscript(table, ctx=ast.Store() | ast.Del()):
            yield _leading_name(table)
        case ast.Call(method, keywords=options) if "inplace=True" in map(ast.unparse, options):
            yield _leading_name(method)
        case ast.comprehension():
            pass  # its variables are its own
        case _:
            for child in ast.iter_child_nodes(node):
                yield from _names_set(child)


def _leading_name(node: ast.expr) -> str:
    """The `X` of `X.loc` or `X["age"].fillna`."""
    return re.split(r"\W", ast.unparse(node))[0]

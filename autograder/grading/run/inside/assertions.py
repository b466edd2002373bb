"""Run a visible test, and say where it failed and with what values."""

import ast
import builtins
import copy
import inspect
import re
import reprlib
import textwrap
import traceback
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from autograder.checks.calling.inspecting import describe_line, is_learners
from autograder.checks.display import quote
from autograder.checks.source import Line, names_in
from autograder.grading.run.inside.time_limit import TimeIsUp

FILENAME = "<test>"
MOST_VALUES, MOST_LINES, MOST_CHARACTERS = 6, 14, 800
_WORTH_SHOWING = (ast.Name, ast.Call, ast.Attribute, ast.Subscript, ast.BinOp)
# A part of one of these has many values, and the last needn't be the one that failed.
_REPEATS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.Lambda, ast.JoinedStr)
_SHORT = reprlib.Repr()
vars(_SHORT).update(maxlist=20, maxtuple=20, maxset=20, maxdict=12, maxstring=200, maxother=600)


class _Part(NamedTuple):
    statement: ast.stmt
    node: ast.expr
    first: int  # the number of the first part within it


class WatchedTest:
    """A test cell, rewritten so that it keeps the latest value of each part of each statement."""

    def __init__(self, source: str) -> None:
        self._source, self._tree, tree = source, ast.parse(source), ast.parse(source)
        self._as_written: dict[ast.AST, Any] = dict(
            zip(ast.walk(tree), ast.walk(self._tree), strict=True)
        )
        self._parts: list[_Part] = []
        self._values: dict[int, Any] = {}  # by the number of the part, the latest last
        for statement in [node for node in self._as_written if isinstance(node, ast.stmt)]:
            field = "test" if isinstance(statement, ast.Assert | ast.If) else "value"
            if whole := getattr(statement, field, None):
                setattr(statement, field, self._watched(whole, statement, is_whole=True))
        self._code = compile(ast.fix_missing_locations(tree), FILENAME, "exec")

    def failure(self, namespace: dict[str, Any]) -> str:
        """An account for the student, or "" if the test passes."""
        namespace.update(__forget__=self._forget, __keep__=self._keep)
        try:
            exec(self._code, namespace)
        except BaseException as error:
            return "\n\n".join(self._account(error))
        return ""

    def _watched(
        self, node: Any, statement: ast.stmt, is_whole: bool = False, is_base: bool = False
    ) -> Any:
        """A base, such as `table` in `table.shape` or `f` in `f(x)`, isn't worth showing."""
        first = len(self._parts)
        base = node.value if isinstance(node, ast.Attribute | ast.Subscript) else None
        for field, child in ast.iter_fields(node) if not isinstance(node, _REPEATS) else ():
            if isinstance(child, list):
                child[:] = [item and self._watched(item, statement) for item in child]
            elif isinstance(child, ast.AST):
                inner = self._watched(child, statement, is_base=child is base or field == "func")
                setattr(node, field, inner)
        is_read = isinstance(getattr(node, "ctx", ast.Load()), ast.Load)
        if not (is_whole or (is_read and not is_base and isinstance(node, _WORTH_SHOWING))):
            return node
        number = ast.Constant(len(self._parts))
        self._parts.append(_Part(self._as_written[statement], self._as_written[node], first))
        forgotten = ast.Call(ast.Name("__forget__", ast.Load()), [number], [])
        kept = ast.Call(ast.Name("__keep__", ast.Load()), [forgotten, node], [])
        return ast.copy_location(kept, node)

    def _forget(self, number: int) -> int:
        """What an earlier turn of a loop left must not be shown beside this turn's values."""
        for inner in range(self._parts[number].first, number + 1):
            self._values.pop(inner, None)
        return number

    def _keep(self, number: int, value: Any) -> Any:
        may_change = type(value) in (list, dict, set, np.ndarray)
        self._values[number] = copy.copy(value) if may_change else value
        return value

    def _account(self, error: BaseException) -> Iterator[str]:
        frames = list(traceback.walk_tb(error.__traceback__))
        in_test = [(frame, row) for frame, row in frames if frame.f_code.co_filename == FILENAME]
        statements = self._leading_to([self._statement_at(row) for _, row in in_test])
        variables = in_test[-1][0].f_globals | dict(in_test[-1][0].f_locals)
        yield "This was still running:" if isinstance(error, TimeIsUp) else "This test failed:"
        yield _indented("\n".join(map(self._quoted, statements)))
        if values := self._described(statements, variables):
            yield _indented("\n".join(values))
        if isinstance(error, TimeIsUp):
            return
        text = _cut(str(error).strip("\n"))
        is_failed_assertion = isinstance(error, AssertionError)
        if not is_failed_assertion:
            text = f"{type(error).__name__}: {text}".removesuffix(": ")
        if text:
            lead = "It says:" if is_failed_assertion else "It stopped with"
            yield f"{lead}\n\n{_indented(text)}" if "\n" in text else f"{lead} {text}"
        in_cells = [each for each in frames if is_learners(each[0].f_code.co_filename)]
        if in_cells[-1][0].f_code.co_filename != FILENAME:
            yield quote(Line(*describe_line(*in_cells[-1])))

    def _statement_at(self, row: int) -> ast.stmt:
        statements = (node for node in ast.walk(self._tree) if isinstance(node, ast.stmt))
        return [s for s in statements if s.lineno <= row <= (s.end_lineno or 0)][-1]

    def _leading_to(self, failed: list[ast.stmt]) -> list[ast.stmt]:
        """These statements, any `if` that chose one, and the calls that gave them their values."""
        nodes = list(ast.walk(self._tree))
        found = {*failed, *(n for n in nodes if isinstance(n, ast.If) and failed[-1] in n.body)}
        wanted = {name for statement in found for name in names_in(statement, ast.Load)}
        for statement in (self._parts[number].statement for number in reversed(self._values)):
            stored = wanted.intersection(names_in(statement, ast.Store))
            if isinstance(statement, ast.Assign) and stored:
                wanted -= stored
                found |= {statement} if isinstance(statement.value, ast.Call) else set()
        return sorted(found, key=lambda statement: statement.lineno)

    def _quoted(self, statement: ast.stmt) -> str:
        """An assertion's message is shown apart, and an `if` without its block."""
        if isinstance(statement, ast.Assert):
            return f"assert {self._text(statement.test)}"
        code = textwrap.dedent(ast.get_source_segment(self._source, statement, padded=True) or "")
        return _cut(code.partition("\n")[0] if hasattr(statement, "body") else code)

    def _text(self, node: ast.expr) -> str:
        return _cut(ast.get_source_segment(self._source, node) or "")

    def _described(self, statements: list[ast.stmt], variables: dict[str, Any]) -> list[str]:
        """The values that the quoted lines don't already show."""
        lines = {}
        for number, value in self._values.items():
            statement, node, _ = self._parts[number]
            is_evident = node is getattr(statement, "test", getattr(statement, "value", None))
            is_evident &= not isinstance(node, ast.Name)
            names = (n for n in names_in(node) if n in variables or not hasattr(builtins, n))
            used = map(variables.get, names)
            is_literal = all(map(inspect.ismodule, used))  # as `np.array([1, 2])` is
            if statement in statements and not (is_evident or is_literal or callable(value)):
                text = _cut(_SHORT.repr(value))
                gap = "\n" + _indented(text) if "\n" in text else f" {text}"
                lines[ast.unparse(node)] = f"{self._text(node)} is{gap}"
        return list(lines.values())[-MOST_VALUES:]


def _cut(text: str) -> str:
    """An address in memory would make the feedback differ at each grading."""
    lines = re.sub(r" at 0x[0-9a-f]+", "", text).splitlines()
    whole = "\n".join(line for line in lines if line.strip())
    kept = "\n".join(whole.split("\n")[:MOST_LINES])[:MOST_CHARACTERS]
    return kept if kept == whole else f"{kept} ..."


def _indented(text: str) -> str:
    return textwrap.indent(text, "    ")

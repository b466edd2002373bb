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
from typing import Any

import numpy as np

from autograder.checks.calling.inspecting import describe_line, learners_frames
from autograder.checks.display import quote
from autograder.checks.source import Line, names_in
from autograder.grading.run.inside.time_limit import TimeIsUp

TEST_FILE = "<test>"
MOST_VALUES, MOST_LINES, MOST_CHARACTERS = 6, 14, 800
_WORTH_SHOWING = (ast.Name, ast.Call, ast.Attribute, ast.Subscript, ast.BinOp)
# A part of one of these has many values, and the last needn't be the one that failed.
_REPEATS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.Lambda, ast.JoinedStr)
_SHORT = reprlib.Repr()
vars(_SHORT).update(maxlist=20, maxtuple=20, maxset=20, maxdict=12, maxstring=200, maxother=600)


class WatchedTest:
    """A test cell, rewritten so that it keeps the latest value of each part of each statement."""

    def __init__(self, source: str) -> None:
        self._source, tree = source, ast.parse(source)
        self._statements = [node for node in ast.walk(tree) if isinstance(node, ast.stmt)]
        # Each part's statement, its text, and the number of the first part within it.
        self._parts: list[tuple[ast.stmt, str, int]] = []
        self._values: dict[int, Any] = {}  # by the number of the part, the latest last
        for statement in self._statements:
            field = "test" if isinstance(statement, ast.Assert | ast.If) else "value"
            if whole := getattr(statement, field, None):
                setattr(statement, field, self._watched(whole, statement))
        self._code = compile(ast.fix_missing_locations(tree), TEST_FILE, "exec")

    def failure(self, namespace: dict[str, Any]) -> str:
        """An account for the student, or "" if the test passes."""
        namespace.update(__forget__=self._forget, __keep__=self._keep)
        try:
            exec(self._code, namespace)
        except BaseException as error:
            return "\n\n".join(filter(None, self._account(error)))
        return ""

    def _watched(self, node: Any, statement: ast.stmt, is_base: bool = False) -> Any:
        """A base, such as `table` in `table.shape` or `f` in `f(x)`, isn't worth showing."""
        first, has_base = len(self._parts), isinstance(node, ast.Attribute | ast.Subscript)
        for field, child in ast.iter_fields(node) if not isinstance(node, _REPEATS) else ():
            if isinstance(child, list):
                child[:] = [item and self._watched(item, statement) for item in child]
            elif isinstance(child, ast.AST):
                base = field == ("value" if has_base else "func")
                setattr(node, field, self._watched(child, statement, base))
        is_read = isinstance(getattr(node, "ctx", ast.Load()), ast.Load)
        is_whole = node in ast.iter_child_nodes(statement)
        if not (is_whole or (is_read and not is_base and isinstance(node, _WORTH_SHOWING))):
            return node
        number = ast.Constant(len(self._parts))
        is_evident = is_whole and not isinstance(node, ast.Name)
        self._parts.append((statement, "" if is_evident else self._text(node), first))
        forgotten = ast.Call(ast.Name("__forget__", ast.Load()), [number], [])
        kept = ast.Call(ast.Name("__keep__", ast.Load()), [forgotten, node], [])
        return ast.copy_location(kept, node)

    def _forget(self, number: int) -> int:
        """What an earlier turn of a loop left must not be shown beside this turn's values."""
        for inner in range(self._parts[number][2], number + 1):
            self._values.pop(inner, None)
        return number

    def _keep(self, number: int, value: Any) -> Any:
        may_change = type(value) in (list, dict, set, np.ndarray)
        self._values[number] = copy.copy(value) if may_change else value
        return value

    def _account(self, error: BaseException) -> Iterator[str]:
        frames = learners_frames(traceback.walk_tb(error.__traceback__))
        in_test = [(frame, row) for frame, row in frames if frame.f_code.co_filename == TEST_FILE]
        statements = self._leading_to([self._statement_at(row) for _, row in in_test])
        variables = in_test[-1][0].f_globals | dict(in_test[-1][0].f_locals)
        yield "This was still running:" if isinstance(error, TimeIsUp) else "This test failed:"
        yield _indented("\n".join(map(self._quoted, statements)))
        yield _indented("\n".join(self._described(statements, variables)))
        if not isinstance(error, TimeIsUp):
            lead, text = "It says:", _cut(str(error))
            if not isinstance(error, AssertionError):
                lead, text = "It stopped with", f"{type(error).__name__}: {text}".removesuffix(": ")
            yield text and _after(lead, text, "\n\n")
            yield quote(Line(*describe_line(*frames[-1]))) if frames[-1] not in in_test else ""

    def _statement_at(self, row: int) -> ast.stmt:
        return [s for s in self._statements if s.lineno <= row <= (s.end_lineno or 0)][-1]

    def _leading_to(self, failed: list[ast.stmt]) -> list[ast.stmt]:
        """These statements, any `if` that chose one, and the calls that gave them their values."""
        choices = (s for s in self._statements if isinstance(s, ast.If) and failed[-1] in s.body)
        found = {*failed, *choices}
        wanted = {name for statement in found for name in names_in(statement, ast.Load)}
        for statement, _, _ in (self._parts[number] for number in reversed(self._values)):
            if stored := wanted.intersection(names_in(statement, ast.Store)):
                wanted -= stored
                match statement:
                    case ast.Assign(_, ast.Call(_, [_, ast.Call()])):  # within `__keep__`
                        found.add(statement)
        return sorted(found, key=lambda statement: statement.lineno)

    def _quoted(self, statement: ast.stmt) -> str:
        """An assertion's message is shown apart, and an `if` without its block."""
        if isinstance(statement, ast.Assert):
            return f"assert {_cut(self._text(statement.test))}"
        code = _cut(self._text(statement))
        return code.partition("\n")[0] if hasattr(statement, "body") else code

    def _text(self, node: ast.AST) -> str:
        return ast.get_source_segment(self._source, node) or ""

    def _described(self, statements: list[ast.stmt], variables: dict[str, Any]) -> list[str]:
        """The values that the quoted lines don't already show."""
        lines = {}
        for number, value in self._values.items():
            statement, text, _ = self._parts[number]
            if statement in statements and text and not callable(value):
                names = names_in(ast.parse(f"({text})"))
                used = [
                    variables.get(n) for n in names if n in variables or n not in vars(builtins)
                ]
                if not all(map(inspect.ismodule, used)):  # `np.array([1, 2])` speaks for itself
                    lines[text] = _after(f"{_cut(text)} is", _cut(_SHORT.repr(value)), "\n")
        return list(lines.values())[-MOST_VALUES:]


def _after(lead: str, text: str, gap: str) -> str:
    return lead + (gap + _indented(text) if "\n" in text else f" {text}")


def _cut(text: str) -> str:
    """An address in memory would make the feedback differ at each grading."""
    lines = [line for line in re.sub(r" at 0x[0-9a-f]+", "", text).splitlines() if line.strip()]
    kept = "\n".join(lines[:MOST_LINES])[:MOST_CHARACTERS]
    return kept if kept == "\n".join(lines) else f"{kept} ..."


def _indented(text: str) -> str:
    return textwrap.indent(text, "    ")

"""Follow a wrong value back to the statements that made it, passing over those that are sound."""

import ast
from collections.abc import Iterator

from autograder.checks.locating.rules import name_of
from autograder.checks.locating.soundness import Soundness, Standing
from autograder.checks.locating.trace import Trace
from autograder.checks.source import Definition, changed_by, own_expressions

_LOOPS = (ast.For, ast.While)
_JUMPS = (ast.Break, ast.Continue, ast.Return)
# What a statement may use and still work nothing out.
_ROUTINE_CALLS = {"len", "range", "enumerate", "zip", "append", "array", "asarray", "list", "float"}
_ROUTINE_CALLS |= {"errstate", "copy", "tolist", "shape"}


class Follower:
    def __init__(self, soundness: Soundness, trace: Trace | None) -> None:
        self._soundness, self._trace, self._source = soundness, trace, soundness.source
        self._reached: dict[ast.stmt, None] = {}

    def suspects(self, starts: list[ast.AST]) -> list[ast.stmt]:
        """The statements that went into these expressions and can't be ruled out, nearest first."""
        for start in starts:
            self._reach(self._source.holding(start).statement(start), start)
        return [statement for statement in self._reached if not self._is_cleared(statement)]

    def _reach(self, statement: ast.stmt, only: ast.AST | None = None) -> None:
        if statement in self._reached and only is None:
            return
        self._reached[statement] = None
        definition = self._source.holding(statement)
        for expression in own_expressions(statement) if only in (None, statement) else [only]:
            self._follow(expression, definition)
        for control in self._controls(statement, definition):
            self._reach(control)

    def _follow(self, node: ast.AST, definition: Definition) -> None:
        standing = self._soundness.of(node)
        if isinstance(node, ast.Name) and standing != Standing.HELD:
            for maker in self._makers(node, definition):
                self._reach(maker)
        elif standing < Standing.PASSING:
            for child in ast.iter_child_nodes(node):
                self._follow(child, definition)

    def _makers(self, name: ast.Name, definition: Definition) -> Iterator[ast.stmt]:
        """The statements that may have set a variable, or the `return`s of a helper."""
        loops = [a for a in definition.ancestors(name) if isinstance(a, _LOOPS)]
        last = (loops[-1].end_lineno or 0) if loops else definition.statement(name).lineno
        for statement in reversed(definition.statements):
            if statement.lineno <= last and name.id in changed_by(statement):
                yield statement
        for other in self._source.definitions:
            for helper in (n for n in ast.walk(other.tree) if isinstance(n, ast.FunctionDef)):
                returns = (n for n in ast.walk(helper) if isinstance(n, ast.Return))
                yield from returns if helper.name == name.id else ()

    def _controls(self, statement: ast.stmt, definition: Definition) -> Iterator[ast.stmt]:
        """The loops and conditions that a statement is under, and the ways out of those loops."""
        for block in definition.ancestors(statement):
            if isinstance(block, (*_LOOPS, ast.If)):
                yield block
            if isinstance(block, _LOOPS):
                yield from (n for n in ast.walk(block) if isinstance(n, _JUMPS))

    def _is_cleared(self, statement: ast.stmt) -> bool:
        definition = self._source.holding(statement)
        if self._trace and not definition.covers(statement, self._trace.ran):
            return True
        if self._soundness.astray and not any(map(self._soundness.was_seen, ast.walk(statement))):
            return True  # it ran only afterwards
        match statement:
            case ast.Break() | ast.Continue():
                return False
            case ast.Return() if any(
                isinstance(a, _LOOPS) for a in definition.ancestors(statement)
            ):
                return False
            case ast.Assign([ast.Name() | ast.Tuple()], value) if self._is_right(value):
                return True
            case ast.Expr(ast.Call(ast.Attribute(_, "append"), [value])) if self._is_right(value):
                return True
            case ast.AugAssign() | ast.Assign([ast.Subscript()]):
                return False
        return all(map(_is_routine, own_expressions(statement)))

    def _is_right(self, value: ast.expr) -> bool:
        if isinstance(value, ast.Tuple):
            return all(self._is_right(item) or _is_routine(item) for item in value.elts)
        standing = self._soundness.of(value)
        # Any small number turns up somewhere in the model answer, but not any shape.
        is_count = name_of(getattr(value, "func", value)) in ("len", "max", "sum", "int")
        return standing == Standing.HELD or (standing == Standing.COMMONPLACE and not is_count)


def _is_routine(node: ast.AST) -> bool:
    """Whether this only names, measures or collects values. The search tries every slip in such."""
    match node:
        case ast.Name() | ast.Constant() | ast.Attribute(ast.Name(), "shape" | "inf" | "size"):
            return True
        case ast.Subscript(ast.Attribute(ast.Name(), "shape")):
            return True
        case ast.Tuple(items) | ast.List(items):
            return all(map(_is_routine, items))
        case ast.Call(routine, items) if name_of(routine) in _ROUTINE_CALLS:
            is_plain = _is_routine(getattr(routine, "value", routine))
            return is_plain and all(map(_is_routine, items))
    return False

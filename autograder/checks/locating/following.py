"""Follow a wrong value back to the statements that made it, passing over those that are sound."""

import ast
from collections.abc import Iterator

from autograder.checks.locating.rules import name_of
from autograder.checks.locating.soundness import Soundness, Support
from autograder.checks.source import Definition, changed_by, names_in, own_expressions

_LOOPS = (ast.For, ast.While)
_JUMPS = (ast.Break, ast.Continue, ast.Return)
# What a statement may use and still work nothing out.
_PLUMBING = {"len", "range", "enumerate", "zip", "append", "array", "asarray", "list", "float"}
_PLUMBING |= {"errstate", "copy", "tolist", "shape", "zeros", "zeros_like", "default_rng"}


class Follower:
    """Finds the statements that went into some wrong values and can't be ruled out."""

    def __init__(self, soundness: Soundness, wrong: list[ast.AST]) -> None:
        self._soundness, self._source = soundness, soundness.source
        self._reached: set[ast.stmt] = set()
        self._doubted: set[ast.stmt] = set()
        self._is_choice = False
        for node in wrong:
            self._start(node, self._source.holding(node))

    def suspects(self) -> list[ast.stmt]:
        return [statement for statement in self._reached if not self._is_cleared(statement)]

    def feeders(self) -> Iterator[ast.stmt]:
        """The statements that give a suspect a right value, which may still lack a step."""
        for statement in self.suspects():
            definition = self._source.holding(statement)
            for node in (n for part in own_expressions(statement) for n in ast.walk(part)):
                makers = self._makers(node, definition) if isinstance(node, ast.Name) else ()
                yield from (m for m in makers if not all(map(_is_plumbing, own_expressions(m))))

    def _start(self, node: ast.AST, definition: Definition) -> None:
        """A wrong value that the model answer also has was wrongly chosen from among right ones."""
        statement = definition.statement(node)
        node = getattr(node, "value", None) or node if isinstance(node, ast.Return) else node
        if self._soundness.of(node) >= Support.PASSING:
            self._is_choice = True
            self._doubted.add(statement)
        self._doubted.update(self._makers(node, definition) if isinstance(node, ast.Name) else ())
        self._reach(statement, node)

    def _reach(self, statement: ast.stmt, only: ast.AST | None = None) -> None:
        """Follow one part of a statement, or all of it."""
        if statement in self._reached and only is None:
            return
        self._reached.add(statement)
        definition = self._source.holding(statement)
        for part in own_expressions(statement) if only in (None, statement) else [only]:
            self._follow(part, definition)
        for control in _controls(statement, definition):
            self._reach(control)

    def _follow(self, node: ast.AST, definition: Definition) -> None:
        standing = Support.UNKNOWN if self._is_choice else self._soundness.of(node)
        if isinstance(node, ast.Name) and standing != Support.HELD:
            for maker in self._makers(node, definition):
                self._reach(maker)
        elif standing < Support.PASSING:
            for child in ast.iter_child_nodes(node):
                self._follow(child, definition)

    def _makers(self, name: ast.Name, definition: Definition) -> Iterator[ast.stmt]:
        """The statements that may have set a variable or passed it in, or a helper's `return`s."""
        inner = next(a for a in definition.ancestors(name) if isinstance(a, ast.FunctionDef))
        if name.id in (parameter.arg for parameter in inner.args.args):
            calls = self._source.find_all(f"{inner.name}(...)")
            yield from (self._source.holding(call).statement(call) for call in calls)
        loops = _loops_round(name, definition)
        last = (loops[-1].end_lineno or 0) if loops else definition.statement(name).lineno - 1
        is_own = name.id in (*definition.parameters, *names_in(definition.tree, ast.Store))
        for statement in definition.statements:
            if is_own and statement.lineno <= last and name.id in changed_by(statement):
                yield statement
        for other in self._source.definitions:
            for helper in (n for n in ast.walk(other.tree) if isinstance(n, ast.FunctionDef)):
                returns = (n for n in ast.walk(helper) if isinstance(n, ast.Return))
                yield from returns if helper.name == name.id else ()

    def _is_set_up(self, value: ast.expr) -> bool:
        """Whether a value is a size or an empty start, unlike a number to count from or to beat."""
        if isinstance(value, ast.Name | ast.Constant) and ast.unparse(value) != "None":
            return False
        return name_of(value) != "inf" and not (isinstance(value, ast.List) and value.elts)

    def _is_cleared(self, statement: ast.stmt) -> bool:
        definition, trace = self._source.holding(statement), self._soundness.trace
        if trace is None:  # then no edit was tried either
            return False
        if not definition.covers(statement, trace.ran):
            return True
        is_repeated = bool(_loops_round(statement, definition))
        is_plumbing = all(map(_is_plumbing, own_expressions(statement)))
        match statement:
            case ast.For(_, ast.Call(ast.Name("range"), limits)):
                # No traced value shows that a limit such as `1` or `n - 1` is right.
                offsets = (n for n in limits if isinstance(n, ast.BinOp) or ast.unparse(n) == "1")
                return is_plumbing and not any(offsets)
            case ast.For(target, items):
                uses = (n for n in ast.walk(statement) if getattr(n, "id", "") in names_in(target))
                reads = (use for use in uses if isinstance(getattr(use, "ctx", None), ast.Load))
                is_given = {*names_in(items)} <= {*definition.parameters, *_PLUMBING}
                is_known = all(map(self._soundness.of, reads))
                return is_plumbing and is_given and is_known and not is_repeated
            case ast.Return():
                return is_plumbing and not (is_repeated or statement in self._doubted)
            case ast.Expr(ast.Call(ast.Attribute(_, "append"), [value])):
                is_own = name_of(value) not in definition.parameters
                return (is_plumbing and is_own) or self._soundness.of(value) == Support.HELD
            case ast.Assign([ast.Name() | ast.Tuple(), *_], value) if is_plumbing:
                # In a loop, it may be in the wrong place.
                return not is_repeated and all(map(self._is_set_up, _items(value)))
            case ast.Assign([ast.Name() | ast.Tuple()], value) if statement not in self._doubted:
                return all(self._soundness.of(item) == Support.HELD for item in _items(value))
        return False


def _items(value: ast.expr) -> list[ast.expr]:
    return value.elts if isinstance(value, ast.Tuple) else [value]


def _loops_round(node: ast.AST, definition: Definition) -> list[ast.For | ast.While]:
    return [block for block in definition.ancestors(node) if isinstance(block, _LOOPS)]


def _controls(statement: ast.stmt, definition: Definition) -> Iterator[ast.stmt]:
    """The loops and conditions that a statement is under, and the ways out of those loops."""
    for block in definition.ancestors(statement):
        if isinstance(block, (*_LOOPS, ast.If)):
            yield block
        if isinstance(block, _LOOPS):
            yield from (n for n in ast.walk(block) if isinstance(n, _JUMPS))


def _is_plumbing(node: ast.AST) -> bool:
    """Whether this only names, measures or collects values. The search tries every slip in such."""
    match node:
        case (
            ast.Name()
            | ast.Constant(None | 0 | 1)
            | ast.Attribute(ast.Name(), "shape" | "inf" | "size")
        ):
            return True
        case ast.Subscript(ast.Attribute(ast.Name(), "shape")) | ast.Dict([]):
            return True
        case ast.BinOp(ast.Name(), ast.Add() | ast.Sub(), ast.Constant(1)):
            return True
        case ast.Tuple(items) | ast.List(items):
            return all(map(_is_plumbing, items))
        case ast.Call(routine, items) if name_of(routine) in _PLUMBING:
            subject = getattr(routine, "value", routine)
            return (name_of(subject) == "random" or _is_plumbing(subject)) and all(
                map(_is_plumbing, items)
            )
    return False

"""The edits to try in any Python, such as the answers of an ordinary nbgrader assignment."""

import ast
import builtins
from collections.abc import Iterator
from itertools import chain, product

from autograder.checks.locating import kinds, statements
from autograder.checks.locating.edits import Kind
from autograder.checks.locating.rules import in_place, is_value, is_whole, name_of, rewriting
from autograder.checks.locating.scope import Scope
from autograder.checks.syntax import match

_COMPARISONS = ast.Eq, ast.NotEq, ast.Lt, ast.LtE, ast.Gt, ast.GtE
_COMMON_STEPS = "abs", "int", "len", "list", "sorted", "str", "sum"
_SIMPLEST = "0", "1", "True", "False"


def operator(node: ast.AST, scope: Scope) -> Iterator[str]:
    """Any other arithmetic on the same operands, or another comparison in any link of a chain."""
    if isinstance(node, ast.BinOp):
        yield from (f"({scope.operand(node.left)} {s} {scope.operand(node.right)})" for s in "+-*/")
    elif isinstance(node, ast.Compare):
        for link, new in product(range(len(node.ops)), _COMPARISONS):
            ops = [*node.ops[:link], new(), *node.ops[link + 1 :]]
            yield ast.unparse(ast.Compare(node.left, ops, node.comparators))


def unknown_name(node: ast.AST, scope: Scope) -> Iterator[str]:
    """Replace every use of a name that is read as data but never set, as a misspelling is."""
    if isinstance(node, ast.Name) and not (node.id in scope.variables or node.id in vars(builtins)):
        uses = [use for use in scope.sites if isinstance(use, ast.Name) and use.id == node.id]
        if node is uses[0] and node is not getattr(scope.parent(node), "func", None):
            for new in scope.variables:
                yield scope.definition.replaced(*((use, new) for use in uses))


def _results(scope: Scope) -> list[str]:
    lengths = (f"len({name})" for name in scope.definition.parameters)
    return [*scope.variables, *lengths, *_SIMPLEST]


def returned_value(node: ast.AST, scope: Scope) -> Iterator[str]:
    if isinstance(node, ast.Return):
        yield from (f"return {result}" for result in _results(scope))


def missing_return(node: ast.AST, scope: Scope) -> Iterator[str]:
    """The function can reach its end, where it returns None."""
    last = next(s for s in reversed(scope.definition.tree.body) if s in scope.sites)
    if node is last and not isinstance(last, ast.Return):
        for result in _results(scope):
            yield f"{scope.definition.text}\n{scope.indent(last)}return {result}"


def _beginning_with(statement: str, scope: Scope) -> str:
    first = scope.definition.tree.body[0]
    both = f"{statement}\n{scope.indent(first)}{scope.code(first)}"
    return scope.definition.replaced((first, both))


def empty_input(node: ast.AST, scope: Scope) -> Iterator[str]:
    """An item is taken from an argument that may have none."""
    found = match("_a[_]", node) or match("max(_a)", node) or match("min(_a)", node)
    if found and (name := name_of(found["_a"])) in scope.definition.parameters:
        for result in name, "0", "False":
            yield _beginning_with(f"if len({name}) == 0: return {result}", scope)


def never_started(node: ast.AST, scope: Scope) -> Iterator[str]:
    if found := match("_a += _", node) or match("_a.append(_)", node):
        yield from (_beginning_with(f"{name_of(found['_a'])} = {x}", scope) for x in ("0", "[]"))


def part_of_item(node: ast.AST, scope: Scope) -> Iterator[str]:
    """Whole items are compared or kept where a part of each is needed."""
    if isinstance(node, ast.Compare) and len(node.ops) == 1:
        for place in 0, 1:
            sides = (node.left, node.comparators[0])
            yield scope.changed(node, *((s, f"{scope.operand(s)}[{place}]") for s in sides))
    elif is_value(node, scope) and isinstance(scope.parent(node), ast.Compare):
        yield from (f"{scope.operand(node)}[{place}]" for place in (0, 1))


def one_more_or_less(node: ast.AST, scope: Scope) -> Iterator[str]:
    is_compared = isinstance(scope.parent(node), ast.Compare)
    if is_value(node, scope) and (is_whole(node, scope) or is_compared):
        yield from (f"({scope.code(node)} {sign} 1)" for sign in "+-")


def opposite(node: ast.AST, scope: Scope) -> Iterator[str]:
    if node is getattr(scope.parent(node), "test", None):
        yield f"not {scope.operand(node)}"
    elif is_value(node, scope) and isinstance(scope.parent(node), ast.Return):
        yield from (f"not {scope.operand(node)}", f"{scope.operand(node)}[::-1]")


def not_returned(node: ast.AST, scope: Scope) -> Iterator[str]:
    if isinstance(node, ast.Expr):
        yield f"return {scope.code(node)}"


def changed_in_place(node: ast.AST, scope: Scope) -> Iterator[str]:
    """The None from a method such as `sort` is taken for the changed list."""
    match node:
        case ast.Call(ast.Attribute(changed, "sort" | "reverse" | "append" | "extend")):
            yield f"({scope.code(node)} or {scope.operand(changed)})"


def missing_step(node: ast.AST, scope: Scope) -> Iterator[str]:
    """A value lacks a common call, a call of a function that was passed in, or a factor."""
    if is_value(node, scope) and not isinstance(scope.parent(node), ast.Attribute):
        for step in (*_COMMON_STEPS, *scope.definition.parameters):
            yield f"{step}({scope.code(node)})"
        yield from (f"({scope.operand(node)} {step})" for step in ("/ 2", "* 2", "** 2"))


_EMPTY = rewriting(
    *((f"_a {s} {e}", f"len(_a) {s} 0") for s in ("==", "!=", "is") for e in ("[]", "()"))
)
_ADDING = rewriting(
    ("_a += _b", "_a += [_b]", "_a += (_b,)"),
    ("_a + _b", "_a + [_b]", "_a + (_b,)"),
)
_BRACKETED = rewriting(("_a[_b]", "_a(_b)"), ("(_a,)", "_a"), ("[_a]", "_a"))

_LIKELY = [
    Kind("Where does this name get its value?", unknown_name),
    Kind("Should the operator here be a different one?", in_place(operator)),
    Kind("Does this know every kind of empty input?", in_place(_EMPTY)),
    Kind("What is returned if the function gets past this?", missing_return),
    Kind("What becomes of this value?", in_place(not_returned)),
    Kind("What does this method return?", in_place(changed_in_place)),
    Kind("Does this store anything?", statements.compared),
    Kind("What does this variable start as?", never_started),
    Kind("Which of these should change?", in_place(rewriting(("_a = _b", "_b = _a")))),
    *chain(*kinds.TIERS[:-1]),
    Kind("Does this need its brackets?", in_place(_BRACKETED)),
    Kind("Does this add one item, or each of its parts?", in_place(_ADDING)),
    Kind("Do you need the whole item, or a part of it?", in_place(part_of_item)),
    Kind("Is this the wrong way round?", in_place(opposite)),
    Kind("Is this off by one?", in_place(one_more_or_less)),
    Kind("Is this what should be returned?", in_place(returned_value)),
]
_LAST_RESORT = [
    Kind("Does this work for every size of input?", empty_input),
    Kind("Is a step missing here?", in_place(missing_step)),
    *kinds.TIERS[-1],
]
TIERS = [_LIKELY, _LAST_RESORT]

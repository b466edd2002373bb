"""The edits to try, the likeliest first, and what each says about the line that it mends."""

import ast
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import pairwise, permutations

from autograder.checks.locating import arithmetic, calls, statements, values
from autograder.checks.locating.kind import Kind
from autograder.checks.locating.rules import Rule, in_place, rewriting
from autograder.checks.locating.scope import Scope
from autograder.checks.source import Definition, Line, names_in


@dataclass(frozen=True, eq=False)
class Edit:
    kind: Kind
    place: int  # of the function, among those of the source
    definition: Definition
    node: ast.AST
    text: str  # the whole function, edited
    after: "Edit | None" = None  # an earlier edit that this one builds on

    @property
    def line(self) -> Line:
        return self._written(self.node)

    def _written(self, node: ast.AST) -> Line:
        """A node's line as the learner wrote it, before any earlier edit."""
        line = self.definition.line(node)
        written = self.after.definition if self.after else self.definition
        return line._replace(code=written.lines[line.number - written.first].strip())

    @property
    def columns(self) -> range:
        """The part of that line's code which is edited."""
        start, end = self.definition.span(self.node)
        before = self.definition.text[:start].rpartition("\n")[2].lstrip()
        return range(len(before), min(len(before) + end - start, len(self.line.code)))

    def overruled_lines(self) -> list[Line]:
        """The lines that make a value which this edit stops using, or has to rework."""
        overruled = set(names_in(self.node, ast.Load))
        if not (self.kind.reworks and isinstance(self.node, ast.Name)):
            overruled.difference_update(names_in(ast.parse(self.text), ast.Load))
        statements = (node for node in self.definition.parents if isinstance(node, ast.Assign))
        return [self._written(s) for s in statements if overruled & {*names_in(s, ast.Store)}]

    def later_uses(self) -> list[ast.Name]:
        """Where the variable that the edited statement sets is read, further down."""
        holders = [self.node, *self.definition.ancestors(self.node)]
        statement = next((node for node in holders if isinstance(node, ast.Assign)), None)
        if statement is None:
            return []
        names, last = names_in(statement, ast.Store), statement.end_lineno or 0
        reads = (n for n in self.definition.parents if isinstance(n, ast.Name) and n.id in names)
        return [n for n in reads if isinstance(n.ctx, ast.Load) and n.lineno > last]

    def doubtful_lines(self) -> list[Line]:
        """The lines whose slip this edit may only be making up for, before it or after it."""
        later = self.later_uses()[:1] if self.kind is TRANSPOSE or self._redefines() else []
        return [*self.overruled_lines(), *map(self._written, [*later, *self._bypassed()])]

    def _bypassed(self) -> list[ast.stmt]:
        """The first statement of each branch or `except` that the edit may only be avoiding."""
        if self.kind is CONDITION and isinstance(self.node, ast.If):
            never = self.text == self.definition.replaced((self.node.test, "0"))
            return (self.node.body if never else self.node.orelse)[:1]
        path = [self.node, *self.definition.ancestors(self.node)]
        tries = (b for a, b in pairwise(path) if isinstance(b, ast.Try) and a in b.body)
        return [handler.body[0] for block in tries for handler in block.handlers]

    def _redefines(self) -> bool:
        """Whether it drops a term from a variable, which may be sound and just wrongly used."""
        statement = self.definition.parents.get(self.node)
        return (
            self.kind is SURPLUS
            and isinstance(statement, ast.Assign)
            and isinstance(self.node, ast.BinOp)
            and isinstance(self.node.op, ast.Add | ast.Sub)
            and not {*names_in(statement, ast.Store)} & {*names_in(self.node)}
        )


def _rewrites(*rewrites: tuple[str, ...]) -> Rule:
    return in_place(rewriting(*rewrites))


def _outside_variable(node: ast.AST, scope: Scope) -> Iterator[str]:
    """Replace every use of one of the notebook's variables."""
    if isinstance(node, ast.Name) and node.id in scope.outside:
        uses = [n for n in scope.definition.parents if isinstance(n, ast.Name) and n.id == node.id]
        # An array of the right shape will do where the notebook's only lends its shape.
        blanks = [f"_numpy.zeros(({a}, {b}))" for a, b in permutations(scope.sizes, 2)]
        for new in [*scope.variables, *scope.sizes, *blanks]:
            yield scope.definition.replaced(*((use, new) for use in uses))


NOTEBOOK_VARIABLE = Kind(
    "a notebook variable",
    "This name comes from elsewhere in the notebook, so it stays the same whatever your function "
    "is given. Wherever you use it, work from the arguments instead.",
    _outside_variable,
)
TRANSPOSE = Kind(
    "a transpose",
    "Try this with its rows and columns the other way round.",
    in_place(arithmetic.transpose),
    reworks=True,
)
SURPLUS = Kind("a step too many", "Try this with a part taken out.", in_place(arithmetic.surplus))
VARIABLE = Kind(
    "the choice of variable", "Try a different variable here.", in_place(values.variable)
)
CONDITION = Kind(
    "a condition",
    "This condition treats some inputs or turns differently. Check whether it has to, and what it "
    "does with them.",
    statements.special_case,
)
UNLIKE_VARIABLE = replace(VARIABLE, rule=in_place(values.unlike_variable))
# Slips that one misunderstanding often puts in two places.
REPEATED = [
    Kind(
        "an axis",
        "Look at the axis that this works along. `axis=0` runs down each column, `axis=1` runs "
        "along each row, and NumPy takes the whole table when there is none.",
        in_place(calls.axis),
    ),
    Kind(
        "an axis kept or dropped",
        "This has the right numbers in the wrong shape for what comes next. Read about `keepdims`.",
        in_place(calls.kept_axis),
    ),
    Kind(
        "a copy not made",
        "This makes no copy. It is one array or list in two places, so changing one changes both.",
        in_place(values.copy),
    ),
    Kind(
        "`and` or `or` between arrays",
        "`and` and `or` take a single True or False on each side. NumPy has other operators for "
        "combining arrays entry by entry.",
        in_place(arithmetic.entry_by_entry),
    ),
    Kind(
        "a label and its position mixed up",
        "A label and its position in a list are different things. This is one of them, where the "
        "other is needed.",
        in_place(values.lookup),
        reworks=True,
    ),
]
# Slips so common that a short answer may well hold two.
COMMON = [
    SURPLUS,
    Kind(
        "two things swapped",
        "Try two of the things here the other way round.",
        in_place(arithmetic.order),
    ),
    Kind("an operator", "Try a different operator here.", in_place(arithmetic.operator)),
    TRANSPOSE,
    Kind(
        "the choice of routine",
        "This isn't the routine that you need here, though a related one is. Check exactly what "
        "it gives back.",
        in_place(calls.routine),
    ),
    # Last, since a sign can make up for many other slips.
    Kind("a sign", "Try the opposite of this.", in_place(arithmetic.sign), cures="values"),
]
# When one of these cures an answer, no other line need be considered.
_DECISIVE = [
    NOTEBOOK_VARIABLE,
    Kind(
        "half of the result",
        "This returns one thing, and two are asked for.",
        statements.not_returned,
        cures="form",
    ),
    Kind(
        "a loop left early",
        "This leaves the loop before its work is done.",
        statements.leaves_early,
    ),
    Kind(
        "a list never filled",
        "Nothing is ever appended to this list. Add to it on each turn of the loop.",
        statements.never_filled,
    ),
    Kind(
        "comparing instead of storing",
        "Two equals signs ask whether two things are equal. Nothing is stored.",
        statements.compared,
    ),
    Kind(
        "a result thrown away",
        "This line works out a value, but doesn't store it anywhere.",
        statements.discarded,
    ),
    Kind(
        "a routine named but not called",
        "This names a routine without calling it. A call needs round brackets after the name.",
        in_place(calls.uncalled),
        cures="form",
    ),
    Kind(
        "the wrong sort of brackets",
        "Check the brackets. Round ones call a routine, square ones pick an item, and a value "
        "such as `.shape` is not called.",
        _rewrites(
            ("_a(_b)", "_a[_b]", "_a * _b"),
            ("_a(_b, _c)", "_a[_b, _c]"),
            ("_a.T()", "_a.T"),
            ("_a.shape()", "_a.shape"),
            ("_a.size()", "_a.size"),
            ("_a.append[_b]", "_a.append(_b)"),
            ("_a.index[_b]", "_a.index(_b)"),
        ),
        cures="form",
    ),
    Kind(
        "brackets missing",
        "The two things that you give this routine belong together, as one argument. A shape or "
        "a list needs brackets of its own, inside those of the call.",
        _rewrites(("_a(_b, _c)", "_a((_b, _c))", "_a([_b, _c])")),
        cures="form",
    ),
    Kind(
        "a routine that returns None",
        "This routine changes what it is given, and returns None. So None is all that you get.",
        _rewrites(
            ("_a.shuffle(_b)", "_a.permutation(_b)"),
            ("_b = _a.shuffle(_b)", "_a.shuffle(_b)"),
            ("_a.sort()", "np.sort(_a)"),
            ("_a.reverse()", "_a[::-1]"),
        ),
        cures="form",
    ),
    Kind(
        "`reshape` in place of a transpose",
        "`reshape` keeps the entries in their reading order. It doesn't turn rows into columns.",
        _rewrites(("_a.reshape(...)", "_a.T")),
        cures="values",
    ),
    Kind(
        "the way of adding to a list",
        "This doesn't add one item to the end of the list. Look at how `.append` does that: it "
        "changes the list itself, and returns nothing.",
        _rewrites(
            ("_a += _b", "_a.append(_b)"),
            ("_a = _a + _b", "_a.append(_b)"),
            ("_a = _a.append(_b)", "_a.append(_b)"),
            ("_a[_] = _b", "_a.append(_b)"),
            ("np.append(_a, _b)", "_a.append(_b)"),
        ),
    ),
    Kind(
        "replacing and updating mixed up",
        "Should this line replace the old value, or build on it? It does the other one.",
        in_place(arithmetic.updating),
    ),
    Kind(
        "what a loop runs over",
        "Look at what each turn of this loop is handed: an item, a position, or one item from "
        "each of two lists. `range`, `enumerate` and `zip` give different things.",
        in_place(values.looped_over),
    ),
    Kind(
        "a variable overwritten",
        "The loop's variable has a name that you already use for something else, and so it "
        "overwrites that value.",
        in_place(values.overwritten),
    ),
    Kind(
        "a value overwritten in a loop",
        "This overwrites a value that the next turn of the loop still needs as it was.",
        statements.carried_over,
    ),
    Kind(
        "an update that the loop never sees",
        "The new value gets a name of its own, so the next turn starts from the old one again.",
        statements.not_carried_over,
    ),
]
_LIKELIEST = [
    CONDITION,  # first, since many other edits to a condition also make it always true or false
    *REPEATED,
    Kind(
        "a shape",
        "This isn't the shape that the array needs. Work it out from the sizes of the arguments.",
        in_place(calls.shape),
        cures="form",
    ),
    Kind("a line too many", "Try your function without this line.", statements.removed),
    Kind(
        "out of a loop or an `if`",
        "This line belongs outside the loop or `if` that it is in.",
        statements.out_of_block,
        moves=True,
    ),
    Kind(
        "into a loop",
        "This has to happen on every turn of a loop, but stands outside that loop.",
        statements.into_loop,
        moves=True,
    ),
    Kind(
        "under a condition",
        "This line runs every time, but should depend on the `if` above it.",
        statements.into_condition,
        moves=True,
    ),
    Kind(
        "something counted twice",
        "This already includes something that you add to it later.",
        statements.counted_twice,
        cures="values",
    ),
    *COMMON,
    Kind("off by one", "This is off by one.", in_place(values.off_by_one)),
    Kind("a number", "Try a different value here.", in_place(values.number)),
]
_LIKELY = [
    VARIABLE,
    Kind(
        "a size",
        "A different size is needed here. Should it count rows or columns, and of what?",
        in_place(values.size),
    ),
    Kind(
        "a value typed in",
        "This is typed in. Try something that depends on what your function is given.",
        in_place(values.fixed_number),
    ),
    Kind(
        "where the brackets go",
        "Try the same steps in another order: look at what the brackets enclose.",
        in_place(arithmetic.brackets),
    ),
    Kind(
        "whole numbers only",
        "This makes an array of whole numbers when it is given one, or told to. Such an array "
        "cuts the decimals off whatever is stored in it.",
        _rewrites(
            ("_.zeros_like(_a, ...)", "np.zeros(np.shape(_a))"),
            ("_.empty_like(_a, ...)", "np.zeros(np.shape(_a))"),
            ("_a.copy()", "_a.astype(float)"),
            ("_.copy(_a)", "np.array(_a, float)"),
        ),
    ),
]
_LESS_LIKELY = [
    Kind(
        "a missing factor",
        "This needs multiplying or dividing by something.",
        in_place(arithmetic.scaling),
        reworks=True,
        cures="values",
    ),
    Kind(
        "earlier or later",
        "This line runs too early or too late.",
        statements.reordered,
        moves=True,
    ),
    UNLIKE_VARIABLE,
]
_UNLIKELY = [
    Kind(
        "a missing step",
        "Something more has to be done to this value before it is used.",
        in_place(arithmetic.missing_step),
        reworks=True,
    ),
    Kind(
        "a value left out",
        "Another of your variables has to be brought in here.",
        in_place(arithmetic.missing_operand),
        reworks=True,
    ),
]
PLAUSIBLE = [*_DECISIVE, *_LIKELIEST, *_LIKELY]
TIERS = [_DECISIVE, _LIKELIEST, _LIKELY, _LESS_LIKELY, _UNLIKELY]


def edits(kinds: Iterable[Kind], scopes: list[Scope]) -> Iterator[Edit]:
    for kind in kinds:
        for scope in scopes:
            for node in scope.sites:
                for text in kind.rule(node, scope):
                    yield Edit(kind, scope.place, scope.definition, node, text)

"""Slips of Python and of its libraries, which can happen in any exercise."""

import ast
import re
from typing import Any

from autograder.checks.diagnosis.finding import Finding, seen
from autograder.checks.diagnosis.inquiry import Inquiry
from autograder.checks.locating.rules import name_of
from autograder.checks.model import Mistake
from autograder.checks.source import Source, changed_by

_ASSEMBLERS = "make_pipeline", "Pipeline", "make_column_transformer", "ColumnTransformer"


def _compared_conjunction(source: Source) -> ast.AST | None:
    """Python reads `a >= b & c < d` as `a >= (b & c) < d`."""
    joined = set(source.find_all("_ & _", "_ | _"))
    comparisons = (node for node in source.walk() if isinstance(node, ast.Compare))
    return next((c for c in comparisons if joined & {c.left, *c.comparators}), None)


def _steps(source: Source) -> list[ast.AST]:
    """All that is handed to a pipeline or a column transformer, or stored on the way to one."""
    given: list[ast.AST] = [n.value for n in source.walk() if isinstance(n, ast.Assign)]
    for node in source.walk():
        if isinstance(node, ast.Call) and name_of(node.func) in _ASSEMBLERS:
            given += [*node.args, *(keyword.value for keyword in node.keywords)]
    for node in given:
        given += getattr(node, "elts", [])
    return given


def _uncalled_class(source: Source) -> ast.AST | None:
    names = (node for node in _steps(source) if isinstance(node, ast.Name | ast.Attribute))
    return next((n for n in names if re.fullmatch(r"([A-Z][a-z]+){2,}|SVC", name_of(n))), None)


def _reversed_pair(source: Source) -> ast.AST | None:
    made = {n for s in source.find_all("_ = _(...)") for n in changed_by(s) if _makes_a_step(s)}
    for pair in (node for node in _steps(source) if isinstance(node, ast.Tuple) and node.elts):
        last = pair.elts[-1]
        if name_of(last) in made or _makes_a_step(last) or ast.unparse(last) == "'passthrough'":
            return pair
    return None


def _makes_a_step(node: ast.AST) -> bool:
    call = node.value if isinstance(node, ast.Assign) else node
    return isinstance(call, ast.Call) and bool(re.match("[A-Z]|make_pipe", name_of(call.func)))


_CUT_OFF = "integer_array", "stores decimals in an array of integers"
_MADE_FROM_INTEGERS = (
    "An array made from integers, as by `np.zeros_like` or `.copy()`, holds only integers too. "
    "How can you ask for `float`?"
)
MISTAKES = [
    Mistake(
        "comparison_brackets",
        "comparisons without brackets",
        "Python works out `&` and `|` before `==`, `<` and the like. Where do you need brackets?",
        raises=r"bitwise_(and|or)|for [&|]:|truth value",
        code=_compared_conjunction,
    ),
    Mistake(
        "elementwise",
        "an entry-by-entry product instead of a matrix product",
        "`*` multiplies two tables entry by entry, so their shapes would have to match. Which "
        "operator gives the matrix product?",
        raises="could not be broadcast",
        mended_by=[("_a * _b", "_a @ _b")],
    ),
    Mistake(
        *_CUT_OFF,
        f"A result with decimals has to go into an array that can't hold it. {_MADE_FROM_INTEGERS}",
        raises=r"Cannot cast ufunc .*dtype\('float.* to dtype\('u?int",
    ),
    Mistake(
        "class_not_instance",
        "brackets missing after a class",
        "This names a kind of model or step without making one. Compare `StandardScaler` with "
        "`StandardScaler()`.",
        raises="instance|'self'|positional argument|__sklearn_tags__",
        code=_uncalled_class,
    ),
    Mistake(
        "pair_reversed",
        "a column transformer's pair is reversed",
        "In each pair, what to do comes first and the list of columns comes second.",
        raises=r"\(type <class '(list|str|pandas.*Index)'>\) doesn't|specification of the columns",
        code=_reversed_pair,
    ),
    Mistake(
        "numbers_one_hot",
        "a column of numbers is one-hot encoded",
        "A column of numbers reaches an encoder, which takes each value for a category of its own "
        "and then meets new ones. Which columns hold words?",
        raises=r"Found unknown categories \[(np\.\w+\()?\d",
    ),
]


def decimals_cut_off(inquiry: Inquiry) -> Finding | None:
    """The trace shows a number with decimals going into an array of integers."""
    source = inquiry.source
    stores: list[Any] = list(source.find_all("_[_] = _", "_[_] += _", "_[_] -= _"))
    notes = inquiry.trace.notes if stores and inquiry.trace else ()
    contents = {(note.node, note.contents) for note in notes}
    for store in stores:
        target: Any = store.targets[0] if isinstance(store, ast.Assign) else store.target
        if {(target.value, "integers"), (store.value, "decimals")} <= contents:
            name = changed_by(store)[0]
            message = (
                f"`{name}` holds integers, so it cuts the decimals off what line "
                f"{source.holding(store).line(store).number} stores in it. {_MADE_FROM_INTEGERS}"
            )
            return seen(*_CUT_OFF, message, source.line(source.find(f"{name} = _") or store))
    return None

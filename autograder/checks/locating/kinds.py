"""The kinds of edit to try, the likeliest first, and the question that each puts to a learner."""

from autograder.checks.locating import arithmetic, calls, statements, values
from autograder.checks.locating.kind import Kind
from autograder.checks.locating.rules import Rule, in_place, rewriting


def _rewrites(*rewrites: tuple[str, ...]) -> Rule:
    return in_place(rewriting(*rewrites))


CONDITION = Kind(
    "a condition",
    "This treats some inputs differently. Does the task ask for that?",
    statements.special_case,
)
# Slips that one misunderstanding often puts in two places.
_REPEATED = [
    Kind(
        "an axis",
        "Which way should this work: down each column (`axis=0`) or along each row (`axis=1`)? "
        "With no axis, NumPy takes the whole table.",
        in_place(calls.axis),
    ),
    Kind(
        "an axis kept or dropped",
        "What shape does this have, and what shape does the next step need? Look up `keepdims`.",
        in_place(calls.kept_axis),
    ),
    Kind(
        "a copy not made",
        "Is this a copy, or one array or list under two names?",
        in_place(values.copy),
    ),
    Kind(
        "`and` or `or` between arrays",
        "`and` and `or` take one True or False on each side. What combines arrays entry by entry?",
        in_place(arithmetic.entry_by_entry),
    ),
    Kind(
        "a label and its position mixed up",
        "Is this a label or its position in a list, and which do you need?",
        in_place(values.lookup),
        reworks=True,
    ),
    Kind("the choice of data", "Which examples should this use?", in_place(values.other_pile)),
]
# Slips so common that a short answer may well hold two.
_COMMON = [
    Kind("an operator", "Is this the operation that you need?", in_place(arithmetic.operator)),
    Kind("two things swapped", "Are these the right way round?", in_place(arithmetic.order)),
    Kind(
        "the choice of function",
        "What exactly does this give back, and is that what you need?",
        in_place(calls.routine),
    ),
    Kind(
        "more than is needed", "Does the task call for all of this?", in_place(arithmetic.surplus)
    ),
    Kind(
        "rows and columns",
        "What are the rows of this, and what should they be?",
        in_place(arithmetic.transpose),
        reworks=True,
    ),
    # Last, since a sign can make up for many other slips.
    Kind("a sign", "Should this be positive or negative?", in_place(arithmetic.sign)),
]
_DISTINCT = [
    Kind(
        "uses a notebook variable",
        "This name comes from elsewhere in the notebook. Which of your arguments should it be?",
        values.outside_variable,
        id="notebook_global",
    ),
    Kind("half of the result", "How many things does the task ask for?", statements.not_returned),
    Kind("a loop left early", "Is the loop's work done by now?", statements.leaves_early),
    Kind("a list never filled", "Where is anything added to this list?", statements.never_filled),
    Kind("a result thrown away", "Where is this value stored?", statements.discarded),
    Kind(
        "a function named but not called",
        "Does this call the function, or only name it?",
        in_place(calls.uncalled),
    ),
    Kind(
        "the wrong sort of brackets",
        "Round brackets after a name call it, and square ones pick an item. Multiplying needs a "
        "`*` or an `@`. Which do you mean here?",
        _rewrites(
            ("_a(_b)", "_a[_b]", "_a * _b", "_a @ _b"),
            ("_a(_b, _c)", "_a[_b, _c]"),
            ("_a.T()", "_a.T"),
            ("_a.shape()", "_a.shape"),
            ("_a.size()", "_a.size"),
            ("_a.append[_b]", "_a.append(_b)"),
            ("_a.index[_b]", "_a.index(_b)"),
        ),
    ),
    Kind(
        "brackets missing",
        "Are these two arguments, or one? A shape or a list needs brackets of its own.",
        _rewrites(("_a(_b, _c)", "_a((_b, _c))", "_a([_b, _c])")),
    ),
    Kind(
        "a function that returns None",
        "This changes what it is given. What does it give back?",
        _rewrites(
            ("_a.shuffle(_b)", "_a.permutation(_b)"),
            ("_b = _a.shuffle(_b)", "_a.shuffle(_b)"),
            ("_a.sort()", "np.sort(_a)"),
            ("_a.reverse()", "_a[::-1]"),
        ),
    ),
    Kind(
        "`reshape` in place of a transpose",
        "`reshape` keeps the entries in their reading order. Do you want rows to become columns?",
        _rewrites(("_a.reshape(...)", "_a.T")),
    ),
    Kind(
        "the way of adding to a list",
        "Does this add one item to the list? `.append` changes the list itself, and returns None.",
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
        "Should this line replace the old value, or build on it?",
        in_place(arithmetic.updating),
    ),
    Kind(
        "what a loop runs over",
        "What is each turn of this loop handed: an item, a position, or a pair?",
        in_place(values.looped_over),
    ),
    Kind(
        "a variable overwritten",
        "Do you already use this name for something else?",
        in_place(values.overwritten),
    ),
    Kind(
        "a value overwritten in a loop",
        "This overwrites a value. Does the next turn of the loop still need the old one?",
        statements.carried_over,
    ),
    Kind(
        "an update that the loop never sees",
        "Which value does the next turn of the loop start from?",
        statements.not_carried_over,
    ),
]
_LIKELIEST = [
    CONDITION,  # first, since many other edits to a condition also make it always true or false
    *_REPEATED,
    Kind(
        "out of a loop or an `if`",
        "Should this line be inside the loop or `if` that it is in?",
        statements.out_of_block,
        moves=True,
    ),
    Kind("into a loop", "How often should this line run?", statements.into_loop, moves=True),
    Kind(
        "under a condition",
        "Should this line run whatever the `if` above it finds?",
        statements.into_condition,
        moves=True,
    ),
    Kind("a line too many", "What do you need this line for?", statements.removed),
    *_COMMON,
    Kind("off by one", "Where should this start or end?", in_place(values.off_by_one)),
    Kind("a number", "Is this the value that you need?", in_place(values.number)),
    Kind("a shape", "What shape should this array have?", in_place(calls.shape)),
]
_LIKELY = [
    Kind("the choice of variable", "Is this the one that you need?", in_place(values.variable)),
    Kind("a size", "Should this count rows or columns, and of what?", in_place(values.size)),
    Kind(
        "a value typed in",
        "Should this be the same whatever your function is given?",
        in_place(values.fixed_number),
    ),
    Kind(
        "a missing factor",
        "Should this be multiplied or divided by something?",
        in_place(arithmetic.scaling),
        reworks=True,
    ),
    Kind(
        "where the brackets go",
        "In what order are these steps taken?",
        in_place(arithmetic.brackets),
    ),
    Kind(
        "something counted twice",
        "Does this already include something that you add to it later?",
        statements.counted_twice,
    ),
    Kind(
        "earlier or later",
        "Does this line run at the right moment?",
        statements.reordered,
        moves=True,
    ),
]
_UNLIKELY = [
    Kind(
        "a missing step",
        "Is this value ready to be used as it is?",
        in_place(arithmetic.missing_step),
        reworks=True,
    ),
    Kind(
        "the choice of variable", "Is this the one that you need?", in_place(values.unlike_variable)
    ),
    Kind(
        "a value left out",
        "Does another of your variables play a part here?",
        in_place(arithmetic.missing_operand),
        reworks=True,
    ),
]
TIERS = [_DISTINCT, _LIKELIEST, _LIKELY, _UNLIKELY]
OFTEN_TWICE = [*_REPEATED, *_COMMON]

"""The kinds of edit to try, the likeliest first, and the question that each puts to a learner."""

from autograder.checks.locating import arithmetic, calls, statements, values
from autograder.checks.locating.edits import Kind
from autograder.checks.locating.rules import in_place, rewriting

NOTEBOOK_VARIABLE = Kind(
    "This name comes from elsewhere in the notebook. Which of your arguments should it be?",
    values.outside_variable,
)
CONDITION = Kind("Does the task treat these inputs differently?", statements.special_case)
REMOVAL = Kind("What do you need this line for?", statements.removed)
_WHICH_ONE = "Is this the one that you need?"
_BRACKETS = rewriting(
    ("_a(_b)", "_a[_b]", "_a * _b", "_a @ _b"),
    ("_a(_b, _c)", "_a[_b, _c]"),
    ("_a.T()", "_a.T"),
    ("_a.shape()", "_a.shape"),
    ("_a.size()", "_a.size"),
    ("_a.append[_b]", "_a.append(_b)"),
    ("_a.index[_b]", "_a.index(_b)"),
)
_ONE_ARGUMENT = rewriting(("_a(_b, _c)", "_a((_b, _c))", "_a([_b, _c])"))
_GIVES_NONE = rewriting(
    ("_a.shuffle(_b)", "_a.permutation(_b)"),
    ("_b = _a.shuffle(_b)", "_a.shuffle(_b)"),
    ("_a.sort()", "np.sort(_a)"),
    ("_a.reverse()", "_a[::-1]"),
)
_APPENDING = rewriting(
    ("_a += _b", "_a.append(_b)"),
    ("_a = _a + _b", "_a.append(_b)"),
    ("_a = _a.append(_b)", "_a.append(_b)"),
    ("_a[_] = _b", "_a.append(_b)"),
    ("np.append(_a, _b)", "_a.append(_b)"),
)

_LIKELY = [
    NOTEBOOK_VARIABLE,
    Kind("Is the loop's work done by now?", statements.leaves_early),
    Kind("Where is anything added to this list?", statements.never_filled),
    Kind("Where is this value stored?", statements.discarded),
    Kind("Does this call the function, or only name it?", in_place(calls.uncalled)),
    Kind("Do you mean to call this, to pick an item, or to multiply?", in_place(_BRACKETS)),
    Kind("Are these two arguments, or one that needs its own brackets?", in_place(_ONE_ARGUMENT)),
    Kind("This changes what it is given. What does it give back?", in_place(_GIVES_NONE)),
    Kind("Does this add one item to the list, and keep the list?", in_place(_APPENDING)),
    Kind("Should this replace the old value, or build on it?", in_place(arithmetic.updating)),
    Kind("What should each turn of this loop be handed?", in_place(values.looped_over)),
    Kind("Do you already use this name for something else?", in_place(values.overwritten)),
    Kind("Does the next turn of the loop still need the old value?", statements.carried_over),
    CONDITION,  # before the many other edits that also make a condition always true or false
    Kind("Should this work down each column, or along each row?", in_place(calls.axis)),
    Kind("What shape has this, and what shape does the next step need?", in_place(calls.kept_axis)),
    Kind("Is this a copy, or one array or list under two names?", in_place(values.copy)),
    Kind("Do you need a label here, or its position in a list?", in_place(values.lookup)),
    Kind("Which examples should this use?", in_place(values.other_pile)),
    Kind("Does this line belong inside its loop or `if`?", statements.out_of_block, moves=True),
    Kind("How often should this line run?", statements.into_loop, moves=True),
    Kind("Should this line run whatever the `if` finds?", statements.into_condition, moves=True),
    REMOVAL,
    Kind("Is this the operation that you need?", in_place(arithmetic.operator)),
    Kind("Are these the right way round?", in_place(arithmetic.order)),
    Kind("What exactly does this give back, and is that what you need?", in_place(calls.routine)),
    Kind("Does the task call for all of this?", in_place(arithmetic.surplus)),
    Kind("What are the rows of this, and what should they be?", in_place(arithmetic.transpose)),
    Kind("Is a minus sign missing here, or a `-` or `~` too many?", in_place(arithmetic.sign)),
    Kind("Where should this start or end?", in_place(values.off_by_one)),
    Kind("Is this the value that you need?", in_place(values.number)),
    Kind("What shape should this array have?", in_place(calls.shape)),
    Kind(_WHICH_ONE, in_place(values.variable)),
    Kind("Is each of these the variable that you need?", in_place(values.variable_throughout)),
    Kind("What should this be a count of?", in_place(values.size)),
    Kind("Should this be the same for every input?", in_place(values.fixed_number)),
    Kind("Should this be multiplied or divided by something?", in_place(arithmetic.scaling)),
    Kind("In what order are these steps taken?", in_place(arithmetic.brackets)),
    Kind("Does this line run at the right moment?", statements.reordered, moves=True),
]
_UNLIKELY = [
    Kind(
        "Does something have to be done to this before it is used?",
        in_place(arithmetic.missing_step),
    ),
    Kind(_WHICH_ONE, in_place(values.unlike_variable)),
    Kind("Does another of your variables play a part here?", in_place(arithmetic.missing_operand)),
]
TIERS = [_LIKELY, _UNLIKELY]
